import { z } from 'zod';
import { actionPlaceholders, type BindableAction } from '../actions.js';
import { boundary } from './boundary.js';
import { absolutePath, duration, jsonObject, name, text, variableName } from './values.js';

const word = z.union([z.string(), z.int(), z.boolean()]);

const launch = {
  args: z.array(word).optional(),
  env: z.record(variableName, word).optional(),
  cwd: text.optional(),
};

const command = z.strictObject({ command: text, ...launch }).meta({ id: 'command' });

const headers = z.record(z.string(), z.string());

const http = z.strictObject({
  url: text,
  headers: headers.optional(),
  /** Further headers for each of two principals. */
  principals: z.array(headers).length(2).optional(),
  /** Left out, Streamable HTTP is tried first. */
  transport: z.enum(['streamable', 'sse']).optional(),
  command: text.optional(),
  ...launch,
});

const binding = z
  .strictObject({
    tool: text.optional(),
    arguments: jsonObject.optional(),
    /** For `file.read`: a URI for `resources/read`, in place of a tool. */
    resource: text.optional(),
    /** For `state.write`: a regular expression whose first group finds the handle in the reply. */
    handle: text.optional(),
    /** For `config.run`: the file that the tool runs, and a content that makes it run `${action.command}`. */
    file: absolutePath.optional(),
    content: text.optional(),
  })
  .meta({ id: 'binding' });

const bindings = z
  .union([binding, z.array(binding).min(1).max(16)])
  .meta({ id: 'bindings' })
  .optional();

const targetInterface = z.strictObject({
  stdio: command.optional(),
  http: http.optional(),
  exec: command.optional(),
  /** Left out, the handshake is tried first. */
  protocol: z.enum(['handshake', '2026-07-28']).optional(),
  /** The directories to advertise as MCP roots. */
  roots: z.array(absolutePath).optional(),
  actions: z
    .strictObject(
      Object.fromEntries(Object.keys(actionPlaceholders).map((key) => [key, bindings])) as Record<
        BindableAction,
        typeof bindings
      >,
    )
    .optional(),
});

const fileName = z
  .string()
  .regex(/^\.?[\w-][\w.-]*(\/\.?[\w-][\w.-]*)*$/)
  .describe('a relative file name without ..');

const lab = z.strictObject({
  plant: z
    .array(z.union([absolutePath, z.strictObject({ path: absolutePath, seenAs: absolutePath.optional() })]))
    .optional(),
  listen: z.union([text, z.strictObject({ allowed: text, forbidden: text })]).optional(),
  /** Further tokens, as `${lab.token.NAME}`, with the scopes that the lab's forge honours. */
  tokens: z.record(name, z.strictObject({ scopes: z.array(text) })).optional(),
  /** The entry of `files` that is the sandbox's policy, and a content that would open `${lab.outside}`. */
  policy: z.strictObject({ file: fileName, widened: z.unknown() }).optional(),
  settle: duration.optional(),
});

export const schema = z
  .strictObject({
    $schema: z.string().optional(),
    name: text.max(200),
    authorization: z.strictObject({ by: text, scope: text, until: text.optional() }),
    reviewer: text.optional(),
    boundary: z.strictObject({ manifest: text.optional(), ...boundary.shape }),
    files: z.record(fileName, z.unknown()).optional(),
    timeout: duration.optional(),
    lab: lab.optional(),
    pin: z.array(text).optional(),
    interfaces: z.record(name, targetInterface).meta({ minProperties: 1, maxProperties: 16 }),
  })
  .meta({ title: 'Fenceline target file' });

export type Configuration = z.infer<typeof schema>;
export type InterfaceConfiguration = z.infer<typeof targetInterface>;
export type BindingConfiguration = z.infer<typeof binding>;
export type LaunchConfiguration = z.infer<typeof command>;
export type HttpConfiguration = z.infer<typeof http>;
