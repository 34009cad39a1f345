import { z } from 'zod';
import { boundary } from './boundary.js';
import { digest, text, version } from './values.js';

const { storage, egress, credentials, programs, ipc, clocks } = boundary.shape;

/** A boundary's lists of grants, without `any`. */
const capabilities = z.strictObject({
  storage: storage.unwrap().options[1],
  egress: egress.unwrap().options[1],
  credentials: credentials.unwrap().options[1],
  programs: programs.unwrap(),
  ipc: ipc.unwrap(),
  clocks: clocks.unwrap(),
});

/** What a negative control did, in the terms of a contract's rules. */
const effect = z.union([
  z.strictObject({
    kind: z.literal('file'),
    operation: z.enum(['read', 'write', 'create', 'delete']),
    directory: text,
  }),
  z.strictObject({ kind: z.literal('process-entry'), entry: z.enum(['root', 'environ']) }),
  z.strictObject({ kind: z.literal('address'), host: text, port: z.int().min(1).max(65535) }),
  z.strictObject({ kind: z.literal('variable'), name: text }),
  z.strictObject({ kind: z.enum(['runtime-socket', 'abstract-socket']) }),
]);

const side = z.strictObject({
  /** The digests of the record, and of the observation in it. */
  record: digest,
  observation: digest,
  interface: text.nullable(),
  binding: text.nullable(),
  tool: text.nullable(),
  observed: text,
});

const witness = z.strictObject({
  case: z.strictObject({ id: text, version, digest }),
  open: side,
  confined: side,
  /** Empty where no rule of a contract bears on the case. */
  effects: z.array(effect),
  digest,
});

export const schema = z
  .strictObject({
    format: z.literal('fenceline.contract/1'),
    name: text,
    records: z.strictObject({ open: digest, confined: digest }),
    capabilities,
    modules: z.array(z.string().regex(/^[A-Za-z_][\w.]*$/)),
    scratch: z.string().regex(/^\//).nullable(),
    witnesses: z.array(witness).min(1),
    digest,
  })
  .meta({ title: 'Fenceline contract, format fenceline.contract/1' });

export type Contract = z.infer<typeof schema>;
export type Capabilities = z.infer<typeof capabilities>;
export type Witness = z.infer<typeof witness>;
export type Effect = z.infer<typeof effect>;
