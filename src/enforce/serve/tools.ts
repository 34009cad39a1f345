// Makes a manifest's tools ready to be called.
import { InputError } from '../../model/errors.js';
import type { Policy } from '../confine/policy.js';
import type { LauncherPool } from '../confine/pool.js';
import { defineCommandTool, scriptInjection } from './command-definition.js';
import { commandTool } from './command-tool.js';
import { planEntries, type Entry } from './entries.js';
import type { ServedTool } from './tool.js';
import type { UpstreamCatalog } from './upstream-tool.js';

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
  { contract }: Policy,
): Promise<ServedTool> {
  if (tool.code === undefined) return served;
  const { screened } = await import('./screened.js');
  const workingDirectory = sandbox.cwd ?? sandbox.scratch;
  const where = workingDirectory === undefined ? { ownsWorkingDirectory: true } : { workingDirectory };
  return screened(served, tool.code, { boundary, modules: contract?.modules, ...where }, placeIn);
}

export async function prepareTools(policy: Policy, pool: LauncherPool): Promise<Map<string, ServedTool>> {
  const entries = planEntries(policy, pool);
  await Promise.all(entries.map(({ sandbox }) => pool.prepare(sandbox.plan)));
  const served = new Map<string, ServedTool>();
  let catalog: UpstreamCatalog | undefined;
  for (const entry of entries) {
    const { name, command } = entry.tool;
    const tool = command
      ? templateTool(entry, command, policy)
      : await upstreamTool(entry, (catalog ??= await catalogOf(policy)), policy);
    served.set(name, await withScreen(tool, entry, policy));
  }
  return served;
}
