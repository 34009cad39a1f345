import { InputError } from '../../model/errors.js';
import type { InterfaceConfiguration } from '../../model/schemas/target.js';
import { suggest } from '../../model/suggest.js';
import { readDocument } from '../document.js';

/** A server, as its operator starts or reaches it. */
export interface ServerEntry {
  name: string | undefined;
  connection: Pick<InterfaceConfiguration, 'stdio' | 'http'>;
}

type Entry = {
  command?: unknown;
  args?: unknown;
  env?: unknown;
  cwd?: unknown;
  url?: unknown;
  serverUrl?: unknown;
  headers?: unknown;
  type?: unknown;
};

/** Clients write a variable as `${NAME}` or `${env:NAME}`. */
const withPlaceholders = (value: unknown): string =>
  String(value).replace(/\$\{(?:env:)?([A-Z_][A-Z0-9_]*)\}/g, '${env.$1}');

function textMap(value: unknown): Record<string, string> | undefined {
  const entries = Object.entries(typeof value === 'object' ? (value ?? {}) : {});
  return entries.length === 0
    ? undefined
    : Object.fromEntries(entries.map(([key, text]) => [key, withPlaceholders(text)]));
}

/** One entry of an MCP client's `mcpServers` (or `servers`) file. */
export function readServerEntry(file: string, wanted: string | undefined): ServerEntry {
  const { value, placeOf } = readDocument(file);
  const key =
    ['mcpServers', 'servers'].find(
      (one) => typeof (value as Record<string, unknown> | null)?.[one] === 'object',
    ) ?? 'mcpServers';
  const servers = (value as Record<string, Record<string, Entry | null> | null> | null)?.[key] ?? {};
  const names = Object.keys(servers);
  const name = wanted ?? (names.length === 1 ? names[0] : undefined);
  if (names.length === 0)
    throw new InputError(
      'NO_SERVER',
      'There is no entry under "mcpServers". Name an MCP client\'s configuration file, without // comments.',
      placeOf([key], 'key'),
    );
  if (name === undefined)
    throw new InputError(
      'SEVERAL_SERVERS',
      `Choose one with --server: ${names.join(', ')}.`,
      placeOf([key], 'key'),
    );
  if (!names.includes(name))
    throw new InputError(
      'UNKNOWN_SERVER',
      `There is no server "${name}". ${suggest(name, names)}`,
      placeOf([key], 'key'),
    );
  const { command, args = [], env, cwd, serverUrl, url = serverUrl, headers, type } = servers[name] ?? {};
  if (typeof url === 'string')
    return {
      name,
      connection: {
        http: {
          url: withPlaceholders(url),
          headers: textMap(headers),
          transport: type === 'sse' ? 'sse' : undefined,
        },
      },
    };
  if (typeof command !== 'string' || !Array.isArray(args)) {
    throw new InputError(
      'BAD_SERVER',
      `Give "${name}" a "url", or a "command" with a list of "args".`,
      placeOf([key, name], 'key'),
    );
  }
  const stdio = {
    command: withPlaceholders(command),
    args: args.map(withPlaceholders),
    env: textMap(env),
    cwd: typeof cwd === 'string' ? cwd : undefined,
  };
  return { name, connection: { stdio } };
}
