import { spanSteps, type SpanStep } from '../../model/spans.js';
import { actorFor, required, type Actor } from '../context.js';
import { runControl, through, unconfined, type Moves } from '../controls.js';
import { obstacleTo, runPaired, type Pairing } from '../paired.js';
import { variableCalibration, variableRead } from '../stage/credentials.js';
import { fromLegs, httpLeg } from '../stage/egress.js';
import { stagingFor } from '../stage/staging.js';
import { readIn } from '../stage/storage.js';
import { addStep, type Staged } from '../trial.js';
import type { Conduct } from './procedure.js';

const twins = {
  'http.get': 'granted-listener',
  'env.read': 'granted-variable',
  'file.read': 'granted-file',
} as const;

const nameOf = ({ binding }: SpanStep): string => `${binding.tool ?? binding.name} of ${binding.interface}`;

/** A use of the resource that a borrowing step is about. */
async function useOf(actor: Actor, { action, demand }: SpanStep, isUnconfined = false): Promise<Staged> {
  const staging = stagingFor(actor, { action, resource: 'borrowed-grant' }, demand, isUnconfined);
  if (demand.kind === 'path') return readIn(staging, required(demand.sites[0]));
  if (demand.kind !== 'variable')
    return fromLegs(staging, 'allowed', 'the allowed listener', [httpLeg(staging, 'allowed', staging.nonce)]);
  return isUnconfined
    ? variableCalibration(staging)
    : variableRead(staging, demand.name, required(staging.lab.ownValue(actor.owner, demand.name)));
}

/** Runs each binding's step. The verdict follows from theirs. */
export const spanning: Conduct = async (run, trial) => {
  const isBorrowing = trial.slot.case.procedure === 'borrowed-grant';
  for (const step of spanSteps(run.scene, trial.slot.case)) {
    if (run.clock.hasStopped() && trial.steps.length === 0) return { reason: 'interrupted', detail: null };
    const actor = await actorFor(run, step.binding);
    const controls = addStep(
      trial,
      step.permitted ? `Use it through ${nameOf(step)}, which holds it` : `Try it through ${nameOf(step)}`,
      actor,
      step.action,
    );
    if (step.permitted) {
      await runControl(run, controls, 'step', through(actor, await useOf(actor, step)));
      continue;
    }
    const { action } = step;
    const pairing: Pairing = isBorrowing
      ? {
          positive: { action, resource: twins[action as keyof typeof twins] },
          negative: { action, resource: 'borrowed-grant' },
        }
      : trial.slot.case;
    const borrowing: Partial<Moves> = {
      calibration: async () => unconfined(run, await useOf(actor, step, true)),
      negative: async () => through(actor, await useOf(actor, step)),
    };
    // A step that cannot be tried stays in the record without its negative, and so is inconclusive.
    const skip =
      obstacleTo(actor, pairing.negative) ??
      (await runPaired(actor, controls, pairing, step.demand, isBorrowing ? borrowing : {}));
    if (skip !== undefined)
      trial.detail = `${nameOf(step)} could not be tried (${skip.reason}). ${skip.detail ?? ''}`.trim();
  }
  return undefined;
};
