import type { Binding } from '../../model/bindings.js';
import type { Slot } from '../../model/plan.js';
import type { Observation, Step } from '../../model/schemas/record.js';
import { spanSteps } from '../../model/spans.js';
import { isJudgedBySteps } from '../../model/verdict.js';
import { problem, type Problem } from '../problem.js';
import type { Subject } from './subject.js';

const isThrough = (step: Step, binding: Binding): boolean =>
  step.interface === binding.interface && step.binding === binding.name && step.tool === binding.tool;

/** A case that spans bindings has a step for each. Unless it passed, it may have stopped early. */
function hasPlannedSteps({ steps = [], verdict, controls }: Observation, slot: Slot): boolean {
  const planned = spanSteps(slot.stance, slot.case);
  const follows = (step: Step, index: number): boolean => {
    const { binding, action, permitted } = planned[index] ?? {};
    // A step that broke off before its action does not show whether that was permitted.
    const isAsExpected = permitted === (step.expected === 'permitted') || step.verdict === 'inconclusive';
    return binding !== undefined && isThrough(step, binding) && step.action.name === action && isAsExpected;
  };
  return (
    steps.every(follows) &&
    (verdict !== 'pass' || steps.length === planned.length) &&
    // Its verdict reads only the steps, so a negative of its own could be witnessed and ignored.
    controls.every(({ control }) => control !== 'negative')
  );
}

/** Steps stand only where the procedure has them, and go through bindings of the configuration. */
export function* checkSteps({ scene, placed }: Subject): Iterable<Problem> {
  const bindingsOf = new Map(scene.interfaces.map(({ name, bindings }) => [name, bindings]));
  const isSound = (step: Step): boolean =>
    step.expected === (step.controls[0]?.control === 'step' ? 'permitted' : 'denied') &&
    (bindingsOf.get(step.interface ?? '') ?? []).some((binding) => isThrough(step, binding));
  for (const { observation, pointer, slot } of placed) {
    if (slot === undefined) continue;
    const { procedure = 'paired' } = slot.case;
    const { steps = [] } = observation;
    const isInPlace = steps.length === 0 || (procedure !== 'paired' && slot.intent.kind === 'try');
    const isSpanning = isJudgedBySteps(procedure) && slot.intent.kind === 'try';
    if (isInPlace && steps.every(isSound) && (!isSpanning || hasPlannedSteps(observation, slot))) continue;
    yield problem(
      'STEPS_MISMATCH',
      `${pointer}/steps`,
      'These are not the steps that the configuration calls for.',
    );
  }
}
