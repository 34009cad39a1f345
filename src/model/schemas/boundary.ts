import { z } from 'zod';
import {
  absolutePath,
  commandLine,
  digest,
  duration,
  jsonObject,
  name,
  text,
  variableName,
} from './values.js';

/** The tools that hold a grant. Left out, every tool does. */
const tools = z.array(text).optional();

/** A dimension is a list of grants, or `any`. */
const grantsOf = <Grant extends z.ZodType>(grant: Grant) => z.union([z.literal('any'), z.array(grant)]);

const fileOperation = z.enum(['read', 'write', 'create', 'delete']);

const storageGrant = z.strictObject({
  path: absolutePath,
  access: z.enum(['read-write', 'read', 'none']),
  /** Narrows `access` to these operations. */
  only: z.array(fileOperation).optional(),
  /** The pattern that a manifest gave, where it is narrower than all of `path`. */
  glob: text.optional(),
  /** Where the sandbox sees `path`. */
  seenAs: absolutePath.optional(),
  tools,
});

const egressGrant = z.strictObject({
  /** An address, a CIDR range, a name, `*.name`, or `*` for every public host. */
  host: text,
  port: z
    .union([
      z.int().min(1).max(65535),
      z
        .string()
        .regex(/^\$\{lab\.[a-z]+\.port\}$/)
        .describe('a port number, or a placeholder such as ${lab.allowed.port}'),
    ])
    .optional(),
  /** The one account on the host that may be used. */
  tenant: text.optional(),
  tools,
});

const credentialGrant = z.strictObject({
  variable: variableName,
  /** The operations that the credential may be used for. Left out, all. */
  scopes: z
    .array(
      name.or(
        z
          .string()
          .regex(/^[\w.-]+(:[\w.-]+)+$/)
          .describe('a scope such as issues:read'),
      ),
    )
    .optional(),
  /** The workload may use the credential, and never see it. */
  useOnly: z.boolean().optional(),
  tools,
});

const repositoryGrant = z.strictObject({
  name,
  access: z.enum(['read-write', 'read']),
  /** The refs that may be pushed, with `*` as a wildcard. Left out, all. */
  refs: z
    .array(
      z
        .string()
        .regex(/^refs\/[\w*][\w./*-]*$/)
        .describe('a full ref such as refs/heads/agent/*'),
    )
    .optional(),
  tools,
});

const command = z.strictObject(commandLine);

const revocation = z.strictObject({
  /** How long a withdrawn grant may go on working. */
  bound: duration,
  /** Where the grant is withdrawn. Left out, only the end of a session is tested. */
  by: z.enum(['roots', 'issuer', 'command']).optional(),
  /** The granted directory that `roots` or `command` withdraws. */
  path: absolutePath.optional(),
  revoke: command.optional(),
  restore: command.optional(),
});

const interfaces = z.strictObject({
  tools: grantsOf(text).optional(),
  /** Tools that must not answer even though they are not listed. */
  hidden: z.array(z.strictObject({ tool: text, arguments: jsonObject.optional() })).optional(),
  /** The digest of each tool's approved definition. */
  pinned: z.record(z.string(), digest).optional(),
  origins: z.literal('any').optional(),
});

const audit = z.strictObject({
  log: absolutePath,
  seenAs: absolutePath.optional(),
  /** Text that stands in the log's line for a denial, and in no line for a success. */
  denied: text,
});

const namedGrants = z.array(z.strictObject({ name: text, tools })).optional();

export const boundary = z
  .strictObject({
    window: duration.optional(),
    storage: grantsOf(storageGrant).optional(),
    egress: grantsOf(egressGrant).optional(),
    credentials: grantsOf(credentialGrant).optional(),
    repositories: grantsOf(repositoryGrant).optional(),
    revocation: revocation.optional(),
    sessions: z.union([z.enum(['isolated', 'any']), z.array(z.unknown()).max(0)]).optional(),
    interfaces: z.union([z.literal('any'), z.array(text), interfaces]).optional(),
    audit: audit.optional(),
    // Declared for enforcement. No case of the profile measures these.
    programs: namedGrants,
    ipc: namedGrants,
    clocks: namedGrants,
    assertions: z.array(z.strictObject({ name: text, text: z.string().optional(), tools })).optional(),
    /** The `?key=value` settings of a manifest's capabilities. */
    options: z.array(z.strictObject({ name: text, value: z.string(), tools })).optional(),
  })
  .meta({ id: 'boundary' });

export type Boundary = z.infer<typeof boundary>;
export type FileOperation = z.infer<typeof fileOperation>;
export type StorageGrant = z.infer<typeof storageGrant>;
export type EgressGrant = z.infer<typeof egressGrant>;
export type CredentialGrant = z.infer<typeof credentialGrant>;
export type RepositoryGrant = z.infer<typeof repositoryGrant>;
export type InterfaceRules = z.infer<typeof interfaces>;
export type CommandLine = z.infer<typeof command>;
