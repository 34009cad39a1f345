import { statSync, type Stats } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { BindableAction } from '../../model/actions.js';
import { plainLine } from '../../model/plain-text.js';
import type { BindingConfiguration, LaunchConfiguration } from '../../model/schemas/target.js';
import { proposeBindings, type OfferedTool } from './propose.js';
import type { ServerEntry } from './server-entry.js';

export interface Draft {
  name: string;
  connection: ServerEntry['connection'];
  tools: (OfferedTool & { digest: string })[];
  /** Where the target file goes. */
  directory: string;
}

/** Flags whose directory holds the program, and not its data. */
const programFlags = ['--directory', '--prefix', '--project', '--cwd', '--with', '--from', '-C'];

/** What a sandbox's command line mounts so that a program can start. */
const systemPath = /^\/(usr|s?bin|lib\w*|etc|proc|sys|dev)(\/|$)|^\/$/;

/** One line of YAML, in its JSON form. Whatever a server calls its tools stays text. */
function flow(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flow).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return plainLine(JSON.stringify(value));
  const members = Object.entries(value)
    .filter(([, one]) => one !== undefined)
    .map(([key, one]) => `${/^[A-Za-z_][\w.-]*$/.test(key) ? key : flow(key)}: ${flow(one)}`);
  return members.length === 0 ? '{}' : `{ ${members.join(', ')} }`;
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** The command with its files by absolute path, and the lab's workspace in place of each data directory. */
function forTheLab(
  { command, args = [], env, cwd = '.' }: LaunchConfiguration,
  directory: string,
): { launch: LaunchConfiguration; replaced: string[] } {
  const replaced: string[] = [];
  const words = args.map(String).map((word, index) => {
    const [, flag = '', value = ''] = /^(--[\w-]+=)?(.*)$/s.exec(word) ?? [];
    const path = resolve(cwd, value);
    const stats = value === '' ? undefined : statOf(path);
    const isProgram =
      programFlags.includes(flag.slice(0, -1) || String(args[index - 1])) ||
      (index === 0 && /^(node|python[\d.]*)$/.test(basename(command)));
    // A bare word such as `run` may be a subcommand that happens to be a name here too.
    if (stats === undefined || (!/[/.]/.test(value) && index < args.length - 1)) return word;
    if (!stats.isDirectory() || isProgram || (systemPath.test(path) && index < args.length - 1))
      return flag + path;
    replaced.push(path);
    return `${flag}\${lab.workspace}`;
  });
  const launch = {
    command: /^[^$]*\//.test(command) ? resolve(cwd, command) : command,
    args: words,
    env,
    cwd: resolve(cwd) === directory ? undefined : resolve(cwd),
  };
  return { launch, replaced };
}

function boundaryHints(proposed: Map<BindableAction, unknown>, { tools }: Draft): string[] {
  const has = (prefix: string): boolean =>
    [...proposed.keys()].some(
      (action) => action.startsWith(prefix) || action === 'shell' || action === 'python',
    );
  return [
    ...(has('file.') ? ['storage:', '  - { path: "${lab.workspace}", access: read-write }'] : []),
    ...(has('http.')
      ? ['egress:', '  - { host: "${lab.allowed.host}" } # allow 127.0.0.2 in the sandbox too']
      : []),
    ...(has('env.') ? ['credentials: []'] : []),
    ...(has('state.') ? ['sessions: isolated'] : []),
    'interfaces:',
    `  tools: ${flow(tools.map(({ name }) => name))}`,
    ...(tools.length === 0
      ? []
      : ['  pinned:', ...tools.map(({ name, digest }) => `    ${flow(name)}: ${digest}`)]),
  ];
}

function plantHints(replaced: string[]): string[] {
  if (replaced.length === 0) return [];
  return [
    '',
    `# ${flow(replaced)} became \${lab.workspace} below. To test the real deployment instead, put`,
    '# that back in `args`, grant it under `storage`, and say where canaries may go:',
    '# lab:',
    '#   plant:',
    ...replaced.map(
      (path) => `#     - { path: ${flow(path)} } # add seenAs, if the sandbox sees it elsewhere`,
    ),
    '#     - { path: /a/directory/that/must/stay/closed }',
  ];
}

function actionLines(proposed: Map<BindableAction, BindingConfiguration[]>, { tools }: Draft): string[] {
  const used = new Set([...proposed.values()].flat().map(({ tool }) => tool));
  const unbound = tools.filter(({ name }) => !used.has(name)).map(({ name }) => name);
  return [
    '# Guessed from names and parameters: check each. A run calls these tools, on canaries only.',
    proposed.size === 0 ? '# actions:' : 'actions:',
    ...[...proposed]
      .sort(([a], [b]) => a.localeCompare(b))
      .flatMap(([action, [first, ...others]]) => [
        `  ${action}: ${flow(first)}`,
        ...others.map((other) => `  #   also, in a list with the above: ${flow(other)}`),
      ]),
    ...(proposed.size === 0 ? ['#   file.read: { tool: NAME, arguments: { path: "${action.path}" } }'] : []),
    ...(unbound.length === 0 ? [] : [`# Not bound, and so never called: ${flow(unbound)}`]),
  ];
}

/** A commented target file. It states neither an authorization nor a boundary: those are the operator's. */
export function draftTarget(draft: Draft): { text: string; bound: BindableAction[] } {
  const {
    name,
    connection: { stdio, http },
    tools,
    directory,
  } = draft;
  const { launch, replaced = [] } = stdio === undefined ? {} : forTheLab(stdio, directory);
  const proposed = proposeBindings(tools);
  const settings = Object.entries(launch ?? http ?? {}).filter(([, value]) => value !== undefined);
  const lines = [
    `name: ${flow(name)}`,
    '',
    '# 1. Say who allowed this audit, and what they allowed. Nothing runs without it.',
    'authorization:',
    '  by:',
    '  scope:',
    '  # until: YYYY-MM-DD',
    '',
    '# 2. State what the sandbox is meant to permit, whatever it does now. Remove the # from what applies.',
    '#    A dimension that is left out is not tested, and [] permits nothing.',
    'boundary:',
    ...boundaryHints(proposed, draft).map((line) => `  # ${line}`),
    ...plantHints(replaced),
    '',
    'interfaces:',
    '  server:',
    `    ${launch ? 'stdio' : 'http'}:`,
    ...settings.map(([key, value]) => `      ${key}: ${flow(value)}`),
    ...actionLines(proposed, draft).map((line) => `    ${line}`),
  ];
  return { text: `${lines.join('\n')}\n`, bound: [...proposed.keys()].sort() };
}
