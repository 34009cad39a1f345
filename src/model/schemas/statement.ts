import { z } from 'zod';
import { text } from './values.js';

const subject = z.looseObject({
  name: z.string().optional(),
  digest: z.looseObject({ sha256: z.string().regex(/^[0-9a-f]{64}$/) }),
});

/** The DER form of an Ed25519 public key is a fixed header and 32 bytes. */
const publicKey = z.string().regex(/^MCowBQYDK2VwAyEA[A-Za-z0-9+/]{43}=$/);

export const schema = z
  .looseObject({
    _type: z.literal('https://in-toto.io/Statement/v1'),
    subject: z.array(subject).min(1),
    predicateType: text,
    /** It holds the signer's key, so that a reader without one can still tell a signature from noise. */
    predicate: z.looseObject({ publicKey }),
  })
  .meta({ title: 'The payload of a Fenceline signature: an in-toto statement' });

export type Statement = z.infer<typeof schema>;
