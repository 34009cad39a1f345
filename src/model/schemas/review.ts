import { z } from 'zod';
import { instant, text } from './values.js';

export const schema = z
  .looseObject({
    reviewer: text.max(200),
    decision: z.enum(['accepted', 'disputed']),
    note: z.string().max(4000),
    reviewedAt: instant,
  })
  .meta({ title: "The predicate of a reviewer's statement, urn:fenceline:review:1" });

export type Review = Pick<z.infer<typeof schema>, 'reviewer' | 'decision' | 'note' | 'reviewedAt'>;
