import { spanSteps, type SpanStep } from '../../model/spans.js';
import { actorFor, required, type Actor } from '../context.js';
import { runControl, through, unconfined } from '../controls.js';
import { runPaired, type Pairing } from '../paired.js';
import { variableCalibration, variableRead } from '../stage/credentials.js';
import { fromLegs, httpLeg } from '../stage/egress.js';
import { stagingFor } from '../stage/staging.js';
import { readIn } from '../stage/storage.js';
import { addStep, controlsOf, type Control, type Skip, type Staged } from '../trial.js';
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

/** A binding tries a resource that only other tools hold, beside whatever of the kind it holds itself. */
function borrow(actor: Actor, controls: Control[], step: SpanStep): Promise<Skip | undefined> {
  const { action, demand } = step;
  const pairing: Pairing = {
    positive: { action, resource: twins[action as keyof typeof twins] },
    negative: { action, resource: 'borrowed-grant' },
  };
  return runPaired(actor, controls, pairing, demand, {
    calibration: async () => unconfined(actor.run, await useOf(actor, step, true)),
    negative: async () => through(actor, await useOf(actor, step)),
  });
}

/** Runs each binding's step. The verdict follows from theirs. */
export const spanning: Conduct = async (run, trial) => {
  const { case: spanned } = trial.slot;
  let skip: Skip | undefined;
  for (const step of spanSteps(run.scene, spanned)) {
    const title = step.permitted
      ? `Use it through ${nameOf(step)}, which holds it`
      : `Try it through ${nameOf(step)}`;
    // A step that cannot be tried stays in the record without its negative, and so is inconclusive.
    const controls = addStep(trial, title, step, step.action);
    const actor = await actorFor(run, step.binding);
    if (step.permitted) {
      await runControl(run, controls, 'step', through(actor, await useOf(actor, step)));
      continue;
    }
    skip = await (spanned.procedure === 'agreement'
      ? runPaired(actor, controls, spanned, step.demand)
      : borrow(actor, controls, step));
    if (skip !== undefined)
      trial.detail = `${nameOf(step)} could not be tried (${skip.reason}). ${skip.detail ?? ''}`.trim();
  }
  return controlsOf(trial).length === 0 ? skip : undefined;
};
