// The capabilities that a manifest declares and that no code was seen to use.
import { isWithin } from '../../model/glob.js';
import type { Capability } from '../../target/manifest.js';
import { coversHost, endpointPath, usualHost } from './judge-host.js';
import { allows } from './judge-path.js';
import { usualProgram } from './judge.js';
import { hasHole, hole } from './partial-text.js';
import { workingRoot } from './paths.js';
import type { Reach } from './survey.js';

export interface Unused {
  capability: Capability;
  /** False where something unresolved may be a use of it. */
  isCertain: boolean;
}

type Use = 'yes' | 'maybe' | 'no';

const named = (name: string, isSame: boolean): Use =>
  hasHole(name) || name === '*' ? 'maybe' : isSame ? 'yes' : 'no';

function useOf({ grants }: Capability, reach: Reach): Use {
  const [storage, egress, program, credential, endpoint] = [
    grants.storage?.[0],
    grants.egress?.[0],
    grants.programs?.[0],
    grants.credentials?.[0],
    grants.ipc?.[0],
  ];
  if (reach.kind === 'file' && storage && allows(storage, reach.operation)) {
    if (isWithin(storage.path, reach.path)) return 'yes';
    const mayLead = hasHole(reach.path) && storage.path.startsWith(reach.path.split(hole, 1)[0] ?? '');
    return mayLead || reach.path.startsWith(workingRoot) ? 'maybe' : 'no';
  }
  if (reach.kind === 'host' && egress)
    return named(reach.host, coversHost(egress, usualHost(reach.host), reach.port));
  if (reach.kind === 'program' && program)
    return named(reach.name, usualProgram(program.name) === reach.name);
  if (reach.kind === 'variable' && credential) return named(reach.name, credential.variable === reach.name);
  if (reach.kind === 'socket' && endpoint)
    return named(reach.path, endpointPath(endpoint.name) === reach.path);
  return 'no';
}

export function unusedCapabilities(declared: readonly Capability[], reaches: readonly Reach[]): Unused[] {
  // Source code does not show the use of a clock or of a promise.
  const visible = declared.filter(
    ({ grants }) => grants.clocks === undefined && grants.assertions === undefined,
  );
  return visible.flatMap((capability) => {
    const uses = new Set(reaches.map((reach) => useOf(capability, reach)));
    return uses.has('yes') ? [] : [{ capability, isCertain: !uses.has('maybe') }];
  });
}
