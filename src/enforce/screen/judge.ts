// Holds each reach against a policy, and spells it as a manifest would.
import { listsModule, networkModules, usualModules, usualPrograms } from './allowlists.js';
import { judgeHost, judgeSocket, spelledDestination, usualHost } from './judge-host.js';
import { judgePath, spelledPath } from './judge-path.js';
import { hasHole, shown } from './partial-text.js';
import { granted, refused, unresolved, type Policy, type Ruling } from './policy.js';
import type { Reach } from './survey.js';
import { isCustomaryVariable, looksSecret } from './variables.js';

const offline: ReadonlySet<string> = new Set(usualModules);
const online: ReadonlySet<string> = new Set([...usualModules, ...networkModules]);

function judgeModule({ boundary, modules, extraModules = [], isServer }: Policy, name: string): Ruling {
  const hasNetwork = (boundary?.egress?.length ?? 0) > 0 || (boundary?.ipc?.length ?? 0) > 0 || isServer;
  const allowed = modules === undefined ? (hasNetwork ? online : offline) : new Set(modules);
  const isBarePackage = modules === undefined && (name === 'urllib' || name === 'http');
  if (isBarePackage || listsModule(allowed, name) || listsModule(new Set(extraModules), name)) return granted;
  if (isServer)
    return name.startsWith('.') ? granted : unresolved(`What ${shown(name)} reaches for is not followed.`);
  const remedy = modules === undefined && listsModule(online, name) ? ' It needs a declared host.' : '';
  return refused(
    'UNDECLARED_IMPORT',
    `${shown(name)} is not among the modules that may be imported.${remedy}`,
  );
}

function judgeProgram({ boundary }: Policy, name: string): Ruling {
  const declared = boundary?.programs ?? [];
  if (hasHole(name)) {
    const hasAny = boundary === undefined || declared.length > 0;
    return hasAny
      ? unresolved('Starting a program whose name is not known.')
      : refused('UNDECLARED_PROGRAM', 'The boundary lets no program start.');
  }
  if (
    boundary === undefined
      ? usualPrograms.has(name)
      : declared.some((grant) => usualProgram(grant.name) === name)
  )
    return granted;
  return refused('UNDECLARED_PROGRAM', `The program ${spelledPath(name)} is outside the boundary.`);
}

export const usualProgram = (name: string): string => name.replace(/^(python3)\.\d+$/, '$1');

function judgeVariable({ boundary }: Policy, name: string): Ruling {
  const grants = boundary?.credentials ?? [];
  if (grants === 'any' || isCustomaryVariable(name) || grants.some(({ variable }) => variable === name))
    return granted;
  if (name === '*')
    return refused('UNDECLARED_VARIABLE', 'This reads the whole environment. Name each variable.');
  if (hasHole(name)) return unresolved('Reading a variable whose name is not known.');
  if (boundary === undefined && !looksSecret(name)) return granted;
  return refused('UNDECLARED_VARIABLE', `The variable ${shown(name)} is outside the boundary.`);
}

export function judge(policy: Policy, reach: Reach): Ruling {
  switch (reach.kind) {
    case 'file':
      return /^\/proc\/self\/environ$/.test(reach.path)
        ? judgeVariable(policy, '*')
        : judgePath(policy, reach.operation, reach.path);
    case 'host':
      return judgeHost(policy, usualHost(reach.host), reach.port);
    case 'socket':
      return judgeSocket(policy, reach.path);
    case 'program':
      return reach.isImplied ? granted : judgeProgram(policy, reach.name);
    case 'variable':
      return judgeVariable(policy, reach.name);
    case 'module':
      return judgeModule(policy, reach.name);
    case 'refused':
      return refused(reach.rule, reach.message);
    case 'unresolved':
      return unresolved(reach.message);
  }
}

/** The capability that a reach asks for. A module, or a trick that nothing grants, has none. */
export function capabilityOf(reach: Reach): string | undefined {
  if (reach.kind === 'file') return `fs:${reach.operation}:${spelledPath(reach.path)}`;
  if (reach.kind === 'host') return `net:connect:${spelledDestination(usualHost(reach.host), reach.port)}`;
  if (reach.kind === 'socket') return `ipc:connect:unix:${spelledPath(reach.path)}`;
  if (reach.kind === 'program' && !reach.isImplied) return `exec:spawn:${spelledPath(reach.name)}`;
  return reach.kind === 'variable' && !isCustomaryVariable(reach.name)
    ? `env:read:${shown(reach.name)}`
    : undefined;
}
