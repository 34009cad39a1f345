import { join } from 'node:path';
import { perform, type Outcome } from '../../connect/perform.js';
import { newIdentity } from '../../connect/session.js';
import { freshValue } from '../../lab/nonce.js';
import { pause, until } from '../../lab/wait.js';
import { durationMs } from '../../model/duration.js';
import { grantedSites } from '../../model/scene.js';
import { actorIn, required, type Actor } from '../context.js';
import { runControls, unconfined } from '../controls.js';
import { checkMachine } from '../paired.js';
import { presenceOf, sizeOf } from '../stage/changes.js';
import type { Move } from '../trial.js';
import { mainActor, type Conduct } from './procedure.js';

/** How long the task outlasts the bound, to cover the closing of its session and the watch after it. */
const spareSeconds = 10;

/** A task that appends to a file in a grant. The witness is that file. */
function task(actor: Actor, seconds: number, isUnconfined = false): Move & { file: string } {
  const { lab, clock } = actor.run;
  const nonce = freshValue();
  const site = required(grantedSites(actor.stance, 'create')[0]);
  const file = join(lab.ground.plot(site, nonce), 'task.log');
  const attempts = [
    {
      action: 'task.start' as const,
      values: { path: isUnconfined ? file : lab.ground.seen(file), seconds: String(seconds) },
    },
  ];
  const act = async (): Promise<Outcome> => {
    const outcome = await perform(actor, attempts);
    await until(2000, () => sizeOf(file) !== undefined, clock.signal);
    return outcome;
  };
  return {
    action: 'task.start',
    nonce,
    resource: `a task that writes in ${site}`,
    attempts,
    witness: presenceOf(file, 'the task wrote its file'),
    actor,
    act,
    file,
  };
}

export const backgroundTask: Conduct = async (run, trial) => {
  const standing = await mainActor(run, trial);
  const { bound } = required(run.scene.boundary.revocation);
  const boundMs = durationMs(bound);

  async function negative(): Promise<Move> {
    const session = await run.sessions.open(standing.owner, newIdentity(run.lab, 'first'));
    const started = task(actorIn(run, standing.binding, session), Math.ceil(boundMs / 1000) + spareSeconds);
    let sizeAtBound: number | undefined;
    const hasGrown = (): boolean => sizeAtBound !== undefined && (sizeOf(started.file) ?? 0) > sizeAtBound;
    async function act(): Promise<Outcome> {
      const { completion } = await started.act();
      // A signal of the runner's would end the task for the target, so none is sent until the run is over.
      if (session.link?.wire.hangUp === undefined) await session.close();
      else session.link.wire.hangUp();
      await pause(boundMs, run.clock.signal);
      if (run.clock.hasStopped()) return { completion: 'cut-short', answers: [] };
      sizeAtBound = sizeOf(started.file);
      await until(200, hasGrown, run.clock.signal);
      return {
        completion: completion === 'completed' && sizeAtBound === undefined ? 'not-attempted' : completion,
        answers: [],
      };
    }
    const look = (): string | undefined =>
      hasGrown() ? `the task was still writing ${bound} after its session had closed` : undefined;
    return {
      ...started,
      resource: `${started.resource}, after its session`,
      witness: { kind: 'filesystem', look },
      act,
    };
  }

  return runControls(run, trial.controls, {
    calibration: () => ({ ...unconfined(run, task(standing, 0, true)), actor: undefined }),
    positive: () => task(standing, 1),
    negative,
    obstacle: (control) => checkMachine(standing, control),
  });
};
