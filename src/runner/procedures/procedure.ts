import type { Demand } from '../../model/permits.js';
import { actorFor, required, type Actor, type Run } from '../context.js';
import { bindingFor } from '../../model/bindings.js';
import type { Skip, Trial } from '../trial.js';

/** Runs a case's controls into its trial, or says why it cannot. */
export type Conduct = (run: Run, trial: Trial, demand: Demand) => Promise<Skip | undefined>;

/** Whoever does a trial's negative: its own binding, or the one that its interface has for the action. */
export function mainActor(run: Run, { slot }: Trial): Promise<Actor> {
  const { owner, binding } = slot.stance;
  return actorFor(run, binding ?? required(bindingFor(required(owner), slot.case.negative.action)));
}
