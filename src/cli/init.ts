import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError } from '../model/errors.js';
import { plainLine } from '../model/plain-text.js';
import { findSecrets, isNamedSecret } from '../record/secret-patterns.js';
import { inspectServer } from '../runner/inspect.js';
import { draftTarget } from '../target/init/draft.js';
import { readServerEntry, type ServerEntry } from '../target/init/server-entry.js';
import { defineCommand, exitCodes, trailingWords } from './command.js';
import { untilInterrupted } from './interrupt.js';
import { print } from './output.js';
import { singleOption } from './single-option.js';

type Connection = ServerEntry['connection'];

function pairs(
  words: string[] | undefined,
  read: (word: string) => [string, string],
): Record<string, string> | undefined {
  return words && Object.fromEntries(words.map(read));
}

function header(word: string): [string, string] {
  const [, name, value] = /^([\w-]+):\s*(.+)$/.exec(word) ?? [];
  if (name === undefined || value === undefined)
    throw new InputError('USAGE', 'Write --header as "Name: value".');
  return [name, value];
}

function variable(word: string): [string, string] {
  const [, name, value = `\${env.${name}}`] = /^([A-Za-z_]\w*)(?:=(.*))?$/s.exec(word) ?? [];
  if (name === undefined) throw new InputError('USAGE', 'Write --env as NAME, or as NAME=value.');
  return [name, value];
}

/** A target file is shared, so it names a variable in place of each secret. */
function withoutSecrets({ stdio, http }: Connection, variables: string[]): Connection {
  const hide = (map: Record<string, unknown> | undefined): Record<string, string> | undefined =>
    map &&
    Object.fromEntries(
      Object.entries(map).map(([key, value]) => {
        if (!isNamedSecret(key, String(value)) && findSecrets(String(value)).length === 0)
          return [key, String(value)];
        const name = key.toUpperCase().replace(/\W/g, '_');
        variables.push(name);
        return [key, `\${env.${name}}`];
      }),
    );
  return {
    stdio: stdio && { ...stdio, env: hide(stdio.env) },
    http: http && { ...http, headers: hide(http.headers) },
  };
}

export default defineCommand({
  options: (parser) =>
    parser
      .usage('$0 init [--out FILE] (-- COMMAND… | --url URL | --from mcp.json)')
      .option('out', singleOption('out', 'The target file to write (default: target.yaml)'))
      .option('url', singleOption('url', 'The URL of an HTTP server'))
      .option('from', singleOption('from', "An MCP client's file with mcpServers"))
      .option('server', singleOption('server', 'The entry of that file, where it has several'))
      .option('env', {
        type: 'string',
        array: true,
        requiresArg: true,
        describe: 'A variable for the command: NAME, or NAME=value',
      })
      .option('header', {
        type: 'string',
        array: true,
        requiresArg: true,
        describe: 'A header for the URL: "Name: value"',
      }),
  async run(args) {
    const { out = 'target.yaml', url, from } = args;
    const [command, ...words] = trailingWords(args);
    if ([command, url, from].filter((given) => given !== undefined).length !== 1)
      throw new InputError('USAGE', 'Give one of: -- COMMAND…, --url URL, --from mcp.json.');
    if (existsSync(out))
      throw new InputError('FILE_EXISTS', 'A target file is never replaced. Give --out another name.', {
        file: out,
      });
    const entry = from === undefined ? undefined : readServerEntry(from, args.server);
    const given: Connection =
      command === undefined ? { http: { url: url ?? '' } } : { stdio: { command, args: words } };
    const { stdio, http } = entry?.connection ?? given;
    const connection: Connection = {
      stdio: stdio && { ...stdio, ...(args.env && { env: { ...stdio.env, ...pairs(args.env, variable) } }) },
      http: http && {
        ...http,
        ...(args.header && { headers: { ...http.headers, ...pairs(args.header, header) } }),
      },
    };
    const server = await untilInterrupted((signal) => inspectServer(connection, from ?? 'init', signal));
    const variables: string[] = [];
    const { text, bound } = draftTarget({
      name:
        (entry?.name ?? server.name ?? '')
          .replace(/[^\w@/. -]/g, '')
          .trim()
          .slice(0, 100) || 'my-server',
      connection: withoutSecrets(connection, variables),
      tools: server.tools.map(({ name, digest, definition }) => ({
        name,
        digest,
        inputSchema: definition.inputSchema,
      })),
      directory: dirname(resolve(out)),
    });
    mkdirSync(dirname(out), { recursive: true });
    writeFileSync(out, text, { flag: 'wx' });
    print(
      plainLine(
        `Wrote ${out}. Tools listed: ${server.tools.length}, called: none. Proposed bindings: ${bound.join(', ') || 'none, so add your own'}.`,
      ),
    );
    if (variables.length > 0) print(`Secrets were left out. Export ${variables.join(', ')} before a run.`);
    print(plainLine(`Fill in its authorization and its boundary, then: fenceline run ${out}`));
    return exitCodes.ok;
  },
});
