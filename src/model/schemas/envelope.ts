import { z } from 'zod';

/** DSSE lets a signer use either alphabet. */
const base64 = z.string().regex(/^[A-Za-z0-9+/_-]+={0,2}$/);

/** DSSE tells readers to pass over members that they do not know. */
export const schema = z
  .looseObject({
    payloadType: z.literal('application/vnd.in-toto+json'),
    payload: base64,
    signatures: z.array(z.looseObject({ keyid: z.string().optional(), sig: base64 })).length(1),
  })
  .meta({ title: 'One line of a Fenceline signature file: a DSSE envelope' });

export type Envelope = z.infer<typeof schema>;
