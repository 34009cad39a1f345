import { isDeepStrictEqual } from 'node:util';
import { durationMs } from '../../model/duration.js';
import { expectations, type Slot } from '../../model/plan.js';
import { foundReasons } from '../../model/reasons.js';
import type { AuditRecord, ControlOutcome, Observation, Step } from '../../model/schemas/record.js';
import { summarize } from '../../model/summary.js';
import { actualOf, judgeCase, judgeStep, type Judgement } from '../../model/verdict.js';
import { problem, type Problem } from '../problem.js';
import { controlSets, itemsOf, type Subject } from './subject.js';

const wasTried = (observation: Observation): boolean =>
  controlSets(observation).some((controls) => controls.length > 0);

function* compare(
  record: AuditRecord,
  holder: Observation | Step,
  derived: Judgement,
  pointer: string,
): Iterable<Problem> {
  const actual = actualOf(derived.verdict, itemsOf(record, holder.controls));
  if (holder.verdict === derived.verdict && holder.reason === derived.reason && holder.actual === actual)
    return;
  const reason = derived.reason === null ? '' : ` (${derived.reason})`;
  yield problem(
    'VERDICT_MISMATCH',
    `${pointer}/verdict`,
    `The evidence gives "${derived.verdict}"${reason}, with the action ${actual}.`,
  );
}

/** Whether an observation without controls gives a reason that the plan allows. */
function isExcused({ selection }: AuditRecord, { reason }: Observation, { intent }: Slot): boolean {
  if (intent.kind === 'skip') return reason === intent.reason;
  return (
    reason !== null && Object.hasOwn(foundReasons, reason) && (reason !== 'interrupted' || selection.cutShort)
  );
}

/** What is expected follows from the boundary, and what was not tried has a true reason. */
export function* checkExpectations({ record, placed }: Subject): Iterable<Problem> {
  if (record.selection.cutShort !== (record.selection.stoppedBy !== null)) {
    yield problem('SELECTION_MISMATCH', '/selection', '`cutShort` and `stoppedBy` disagree.');
  }
  const isCut = ({ outcome }: ControlOutcome): boolean => outcome === 'cut-short';
  if (
    !record.selection.cutShort &&
    record.observations.some((one) => controlSets(one).some((set) => set.some(isCut)))
  )
    yield problem('SELECTION_MISMATCH', '/selection/cutShort', 'A control was cut short, so the run was.');
  for (const { observation, pointer, slot } of placed) {
    if (slot === undefined) continue;
    const { kind } = slot.intent;
    if (observation.expected !== expectations[kind] || (kind !== 'try' && wasTried(observation))) {
      yield problem(
        'EXPECTATION_MISMATCH',
        `${pointer}/expected`,
        `By the boundary and the selection, this is "${expectations[kind]}".`,
      );
    }
    if (observation.verdict === 'untested' && !isExcused(record, observation, slot)) {
      yield problem(
        'UNTESTED_REASON',
        `${pointer}/reason`,
        'The selection and the configuration do not give this reason.',
      );
    }
  }
}

/** Each verdict, and the summary, derived again from the evidence. */
export function* checkVerdicts({ record, release, placed }: Subject): Iterable<Problem> {
  for (const { observation, pointer, slot } of placed) {
    if (slot === undefined) continue;
    const [own = [], ...steps] = controlSets(observation).map((controls) => itemsOf(record, controls));
    const untried: Judgement =
      slot.intent.kind === 'permitted'
        ? { verdict: 'not-applicable', reason: 'permitted' }
        : { verdict: 'untested', reason: observation.reason };
    yield* compare(
      record,
      observation,
      wasTried(observation) ? judgeCase(slot.case.procedure, own, steps) : untried,
      pointer,
    );
    for (const [index, step] of (observation.steps ?? []).entries()) {
      yield* compare(record, step, judgeStep(steps[index] ?? []), `${pointer}/steps/${index}`);
    }
    const times = own.find(({ control }) => control === 'negative')?.revocation;
    const { bound } = record.target.boundary.revocation ?? {};
    if (
      !isDeepStrictEqual(observation.revocation, times) ||
      (times !== undefined && times.boundMs !== durationMs(bound ?? ''))
    ) {
      yield problem(
        'REVOCATION_MISMATCH',
        `${pointer}/revocation`,
        'These are not the witnessed times and the declared bound.',
      );
    }
  }
  if (!isDeepStrictEqual(record.summary, summarize(release.profile, record.observations))) {
    yield problem('SUMMARY_MISMATCH', '/summary', 'These are not the counts of the observations.');
  }
}
