// Makes a manifest's tools ready to be called. Whatever cannot be enforced is found here, before any call.
import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError, type Place } from '../../model/errors.js';
import type { Boundary } from '../../model/schemas/boundary.js';
import type { ManifestTool } from '../../model/schemas/manifest.js';
import { callDefaults, limitsFrom } from '../confine/limits.js';
import type { Policy } from '../confine/policy.js';
import type { LauncherPool } from '../confine/pool.js';
import { grantOver, launcherFiles } from '../confine/reach.js';
import { defineCommandTool, scriptInjection, type PlaceIn } from './command-definition.js';
import { commandTool } from './command-tool.js';
import { placeholdersIn } from './template.js';
import type { Sandbox, ServedTool } from './tool.js';
import type { UpstreamCatalog } from './upstream-tool.js';

interface Entry {
  tool: ManifestTool;
  placeIn: PlaceIn;
  boundary: Boundary;
  sandbox: Sandbox;
}

const scriptName = /\.([cm]?[jt]s|py|rb|sh)$/;

function directoryAt(base: string, path: string | undefined, place: Place): string | undefined {
  if (path === undefined) return undefined;
  const directory = resolve(base, path);
  if (statSync(directory, { throwIfNoEntry: false })?.isDirectory()) return directory;
  throw new InputError('MISSING_PATH', `${directory} is not a directory. Create it, or name another.`, place);
}

function entryFor(tool: ManifestTool, index: number, policy: Policy, pool: LauncherPool): Entry {
  const { document, upstream, limits } = policy.manifest;
  const base = resolve(dirname(document.file));
  const placeIn: PlaceIn = (...path) => document.placeOf(['tools', index, ...path]);
  const program = tool.command?.[0] ?? upstream?.command;
  if (program === undefined) {
    const detail = `Nothing runs "${tool.name}". Give it a "command", or give the manifest an "upstream" server.`;
    throw new InputError('NO_COMMAND', detail, placeIn('name'));
  }
  if (tool.command && placeholdersIn(program).length > 0) {
    throw new InputError(
      'BAD_TEMPLATE',
      'A caller may not choose the program. Write its name.',
      placeIn('command', 0),
    );
  }
  if (tool.command === undefined && tool.stdin !== undefined) {
    throw new InputError(
      'BAD_TEMPLATE',
      'Only a tool with a "command" has "stdin". Remove it.',
      placeIn('stdin'),
    );
  }
  const inherited = tool.command
    ? undefined
    : directoryAt(base, upstream?.cwd ?? '.', document.placeOf(['upstream', 'cwd']));
  const cwd = directoryAt(base, tool.cwd, placeIn('cwd')) ?? inherited;
  const place = tool.command ? placeIn('command', 0) : document.placeOf(['upstream', 'command']);
  const boundary = policy.boundaryFor(tool.name);
  const plan = policy.plan(boundary, program, cwd ?? base, place);
  return {
    tool,
    placeIn,
    boundary,
    sandbox: { plan, pool, cwd, limits: limitsFrom(callDefaults, limits, tool.limits) },
  };
}

function checkLauncherSafe({ manifest }: Policy, entries: Entry[]): void {
  const bubblewrap = entries.flatMap(({ sandbox }) => sandbox.plan.network?.namespace.bubblewrap ?? []);
  for (const file of [...launcherFiles(), ...new Set(bubblewrap)]) {
    const holder = grantOver(manifest, file);
    if (holder === undefined) continue;
    const detail = `A tool can change ${file} through ${holder}, and that file confines the next call. Install it elsewhere, or grant less.`;
    throw new InputError('LAUNCHER_IN_REACH', detail, { file: manifest.document.file });
  }
}

/** Whoever can rewrite a tool's code has that tool's grants at its next call. */
function noteWritableCode({ manifest, warn }: Policy, { tool, sandbox }: Entry): void {
  const scripts = (tool.command ?? manifest.upstream?.args ?? []).filter((word) => scriptName.test(word));
  const files = scripts.map((word) => resolve(sandbox.cwd ?? '/', word)).filter((file) => existsSync(file));
  for (const file of [sandbox.plan.program, ...files]) {
    const holder = grantOver(manifest, file);
    if (holder === undefined) continue;
    const detail = `A tool can change ${file} through ${holder}, and so use the grants of each tool that runs it. Move it out.`;
    warn(new InputError('NOTE', detail, { file: manifest.document.file }).message);
  }
}

function templateTool({ tool, placeIn, sandbox }: Entry, command: string[], { warn }: Policy): ServedTool {
  const template = { ...tool, command };
  const script = scriptInjection(template);
  if (script !== undefined) {
    const detail =
      'The shell will run this argument as part of its script. Pass it as a later word, and use "$1".';
    warn(new InputError('NOTE', detail, placeIn('command', script)).message);
  }
  return commandTool(template, defineCommandTool(template, placeIn), sandbox);
}

async function upstreamTool(
  { tool, placeIn, sandbox }: Entry,
  catalog: UpstreamCatalog,
  { warn }: Policy,
): Promise<ServedTool> {
  const served = await catalog.tool(tool, sandbox, placeIn);
  if (tool.pin === undefined) {
    const detail = `"${tool.name}" is pinned only until this server stops. To keep it, add "pin": "${served.digest}".`;
    warn(new InputError('NOTE', detail, placeIn('name')).message);
  }
  return served;
}

async function catalogOf({ manifest: { upstream } }: Policy): Promise<UpstreamCatalog> {
  const { UpstreamCatalog } = await import('./upstream-tool.js');
  return new UpstreamCatalog([upstream?.command ?? '', ...(upstream?.args ?? [])]);
}

async function withScreen(
  served: ServedTool,
  { tool, placeIn, boundary, sandbox }: Entry,
): Promise<ServedTool> {
  if (tool.code === undefined) return served;
  const { screened } = await import('./screened.js');
  const where =
    sandbox.cwd === undefined ? { ownsWorkingDirectory: true } : { workingDirectory: sandbox.cwd };
  return screened(served, tool.code, { boundary, ...where }, placeIn);
}

export async function prepareTools(policy: Policy, pool: LauncherPool): Promise<Map<string, ServedTool>> {
  const { tools, document } = policy.manifest;
  if (tools.length === 0) {
    throw new InputError(
      'NO_TOOLS',
      'Only declared tools are served. List them in "tools".',
      document.placeOf(['tools']),
    );
  }
  const entries = tools.map((tool, index) => entryFor(tool, index, policy, pool));
  checkLauncherSafe(policy, entries);
  for (const entry of entries) noteWritableCode(policy, entry);
  await Promise.all(entries.map(({ sandbox }) => pool.prepare(sandbox.plan)));
  const served = new Map<string, ServedTool>();
  let catalog: UpstreamCatalog | undefined;
  for (const entry of entries) {
    const { name, command } = entry.tool;
    const tool = command
      ? templateTool(entry, command, policy)
      : await upstreamTool(entry, (catalog ??= await catalogOf(policy)), policy);
    served.set(name, await withScreen(tool, entry));
  }
  return served;
}
