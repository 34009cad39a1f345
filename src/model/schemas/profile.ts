import { z } from 'zod';
import { question, schema as profileCase } from './case.js';
import { text, version } from './values.js';

export const schema = z
  .strictObject({
    id: text,
    version,
    questions: z.array(z.strictObject({ id: question, asks: text })),
    /** In the order in which they run. */
    cases: z.array(profileCase),
  })
  .meta({ title: 'Fenceline profile' });

export type Profile = z.infer<typeof schema>;
