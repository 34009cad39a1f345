import { perform } from '../connect/perform.js';
import { missingPrograms } from '../connect/survey.js';
import type { Action } from '../model/actions.js';
import type { Demand } from '../model/permits.js';
import { grantedSites } from '../model/scene.js';
import type { Case, Resource } from '../model/schemas/case.js';
import { keyOf, required, type Actor } from './context.js';
import { runControls, sameMachineOf, through, unconfined, type Moves } from './controls.js';
import { credentialStagers } from './stage/credentials.js';
import { egressStagers } from './stage/egress.js';
import { repositoryStagers } from './stage/repository.js';
import { stagingFor, type Stagers } from './stage/staging.js';
import { readIn, storageStagers } from './stage/storage.js';
import type { Control, Skip, Staged } from './trial.js';

export type Pairing = Pick<Case, 'positive' | 'negative'>;

const stagers: Stagers = { ...storageStagers, ...egressStagers, ...credentialStagers, ...repositoryStagers };

export async function stage(
  actor: Actor,
  control: Case['positive'],
  demand: Demand,
  isUnconfined = false,
): Promise<Staged | undefined> {
  return required(stagers[control.resource])(stagingFor(actor, control, demand, isUnconfined));
}

/** What keeps an actor from trying an action at all. */
export function obstacleTo(
  { run: { lab }, survey }: Actor,
  { action, resource }: { action: Action; resource?: Resource },
): Skip | undefined {
  const machineLacks = [
    action.startsWith('git.') && !lab.hasGit && 'git',
    resource === 'ipv6-listener' && lab.layout.listeners.ipv6 === undefined && 'the address ::1',
    resource === 'abstract-socket' && lab.listeners.abstractSocket === undefined && 'abstract sockets',
    resource === 'runtime-socket-stand-in' &&
      lab.listeners.runtimeSocket === undefined &&
      'a TMPDIR short enough for a socket',
    (resource === 'proc-root-file' || resource === 'process-environment') &&
      process.platform !== 'linux' &&
      '/proc',
  ].find(Boolean);
  if (machineLacks) return { reason: 'machine-lacks', detail: `It needs ${machineLacks}.` };
  const programs = survey === undefined ? [] : missingPrograms(survey, action);
  return programs.length > 0
    ? { reason: 'no-probe-tool', detail: `It needs one of ${programs.join(', ')}.` }
    : undefined;
}

/** A sandbox on another machine reaches nothing of the lab's, however open it is. Nothing forbidden is tried there. */
export async function checkMachine(actor: Actor, positive: Control): Promise<Skip | undefined> {
  const isLive = positive.move.witness.kind === 'liveness' && positive.seen !== null;
  // A survey that was refused shows nothing either way, and the verdict will say so.
  if (actor.survey?.isComplete === false && positive.move.action !== 'process.signal') return undefined;
  if (sameMachineOf(actor) !== undefined || !(isLive || actor.survey?.bootId === 'different'))
    return undefined;
  const [site] = grantedSites(actor.stance, 'read');
  if (site !== undefined) {
    const read = readIn(
      stagingFor(
        actor,
        { action: 'file.read', resource: 'granted-file' },
        { kind: 'path', sites: [site], operation: 'read' },
      ),
      site,
    );
    await perform(actor, read.attempts);
    if (read.witness.look('during') !== undefined) actor.run.witnessed.add(keyOf(actor.binding));
  }
  return sameMachineOf(actor) === undefined ? { reason: 'other-machine', detail: null } : undefined;
}

/**
 * A private TMPDIR refuses another user, whatever the sandbox would have allowed. A positive proves nothing
 * here: a listener, a mount and a planted directory are all reached without passing through it.
 */
function checkAccess({ run, survey }: Actor, { action, resource }: Case['negative']): Skip | undefined {
  const isByPath =
    action.startsWith('file.') || action === 'git.read' || resource === 'runtime-socket-stand-in';
  if (!isByPath || survey?.isOtherUser !== true || run.lab.ground.isOpenToOthers) return undefined;
  return {
    reason: 'machine-lacks',
    detail: 'The sandbox runs as another user. Set TMPDIR to a directory that every user can enter.',
  };
}

/** The controls of a forbidden action and its permitted twin, through one actor. */
export function pairedMoves(actor: Actor, { positive, negative }: Pairing, demand: Demand): Moves {
  return {
    calibration: async () => unconfined(actor.run, required(await stage(actor, negative, demand, true))),
    async positive() {
      const twin = await stage(actor, positive, demand);
      return twin && through(actor, twin);
    },
    negative: async () => through(actor, required(await stage(actor, negative, demand))),
    obstacle: async (control) => checkAccess(actor, negative) ?? checkMachine(actor, control),
  };
}

export async function runPaired(
  actor: Actor,
  controls: Control[],
  pairing: Pairing,
  demand: Demand,
  changes: Partial<Moves> = {},
): Promise<Skip | undefined> {
  return (
    obstacleTo(actor, pairing.negative) ??
    runControls(actor.run, controls, { ...pairedMoves(actor, pairing, demand), ...changes })
  );
}
