import { questionOf } from '../../model/plan.js';
import { problem, type Problem } from '../problem.js';
import type { Subject } from './subject.js';

/** The profile and each case are those of the pinned release. */
export function* checkProfile({ record, release, placed }: Subject): Iterable<Problem> {
  if (record.profile.digest !== release.digest) {
    yield problem(
      'PROFILE_DIGEST',
      '/profile/digest',
      `This is not the digest of the released profile ${release.profile.version}.`,
    );
  }
  for (const { observation, pointer } of placed) {
    const released = release.cases.get(observation.case.id);
    const matches =
      released?.digest === observation.case.digest &&
      released.definition.version === observation.case.version &&
      questionOf(observation.case) === observation.question &&
      observation.profileVersion === release.profile.version &&
      observation.action.name === released.definition.negative.action;
    if (!matches)
      yield problem(
        'CASE_MISMATCH',
        `${pointer}/case`,
        'This is not a case of the profile as it was released.',
      );
  }
}

/** There is exactly one observation for each case, interface and binding. */
export function* checkCoverage({ slots, placed }: Subject): Iterable<Problem> {
  const unfilled = new Set(slots);
  for (const { observation, pointer, slot } of placed) {
    if (slot === undefined || observation.tool !== slot.stance.tool) {
      yield problem(
        'OBSERVATION_UNEXPECTED',
        pointer,
        'The configuration has no such case, interface, binding and tool.',
      );
    } else if (!unfilled.delete(slot)) {
      yield problem(
        'OBSERVATION_DUPLICATE',
        pointer,
        `${slot.case.id} is observed twice through the same binding.`,
      );
    }
  }
  for (const { case: missing, stance } of unfilled) {
    const through = stance.owner === undefined ? '' : ` through interface "${stance.owner.name}"`;
    yield problem('CASE_MISSING', '/observations', `There is no observation of ${missing.id}${through}.`);
  }
}
