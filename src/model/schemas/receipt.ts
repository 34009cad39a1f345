import { z } from 'zod';
import { digest, text } from './values.js';

export const schema = z
  .looseObject({
    records: z.strictObject({ open: digest, confined: digest }),
    witnesses: z.array(digest),
    invariant: z.looseObject({
      /** The SHA-256 of the SMT-LIB file's text. */
      digest,
      result: z.enum(['proved', 'not-checked']),
      solver: text.optional(),
    }),
    /** The GOST R 34.11-2012 digest of the contract file's bytes. */
    streebog256: z
      .string()
      .regex(/^[0-9a-f]{64}$/)
      .optional(),
  })
  .meta({ title: "The predicate of a contract's receipt" });

export type Receipt = Pick<z.infer<typeof schema>, 'records' | 'witnesses' | 'invariant' | 'streebog256'>;
