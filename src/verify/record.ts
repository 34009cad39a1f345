import fitsSchema from '#schemas/record';
import { InputError } from '../model/errors.js';
import { plan } from '../model/plan.js';
import { findRelease, type Release } from '../model/profile.js';
import { sceneOf, type Scene } from '../model/scene.js';
import type { AuditRecord } from '../model/schemas/record.js';
import { checkCoverage, checkProfile } from './checks/coverage.js';
import { checkControls } from './checks/controls.js';
import { checkDeclaration } from './checks/declaration.js';
import { checkDigests } from './checks/digests.js';
import { checkEvidence } from './checks/evidence.js';
import { checkLayout } from './checks/layout.js';
import { checkSteps } from './checks/steps.js';
import type { Check, Subject } from './checks/subject.js';
import { checkTimes } from './checks/times.js';
import { checkExpectations, checkVerdicts } from './checks/verdicts.js';
import { planOversize } from './plan-size.js';
import { mostProblems, problem, type Problem } from './problem.js';
import { readTextFile } from './read-text.js';
import { parseShaped } from './shape.js';

/** A record is there only when it is valid. Valid means consistent: it says nothing of who wrote it. */
export type Validation =
  { valid: true; problems: Problem[]; record: AuditRecord } | { valid: false; problems: Problem[] };

export const mostRecordBytes = 64 * 2 ** 20;

const checks: Check[] = [
  checkDigests,
  checkProfile,
  checkDeclaration,
  checkLayout,
  checkCoverage,
  checkEvidence,
  checkControls,
  checkTimes,
  checkExpectations,
  checkSteps,
  checkVerdicts,
];

const invalid = (...problems: Problem[]): Validation => ({ valid: false, problems });

function subjectOf(record: AuditRecord, release: Release, scene: Scene): Subject {
  const slots = plan(release.profile, scene, record.selection.cases);
  const keyOf = (id: string, owner?: string | null, binding?: string | null): string =>
    `${id}\n${owner ?? ''}\n${binding ?? ''}`;
  const byKey = new Map(
    slots.map((slot) => [keyOf(slot.case.id, slot.stance.owner?.name, slot.stance.binding?.name), slot]),
  );
  const placed = record.observations.map((observation, index) => ({
    observation,
    pointer: `/observations/${index}`,
    slot: byKey.get(keyOf(observation.case.id, observation.interface, observation.binding)),
  }));
  return { record, release, scene, slots, placed };
}

function problemsOf(subject: Subject): Problem[] {
  const problems: Problem[] = [];
  for (const check of checks) {
    for (const found of check(subject)) if (problems.push(found) === mostProblems) return problems;
  }
  return problems;
}

/** Checks the text of a record, and derives each of its verdicts again from its evidence. */
export function validateRecord(text: string): Validation {
  if (Buffer.byteLength(text) > mostRecordBytes)
    return invalid(problem('TOO_LARGE', '', 'The limit is 64 MiB.'));
  const parsed = parseShaped<AuditRecord>(text.replace(/^\uFEFF/, ''), fitsSchema, 'a fenceline.record/1');
  if ('problem' in parsed) return invalid(parsed.problem);
  const record = parsed.value;
  const release = findRelease(record.profile);
  if (release === undefined) {
    return invalid(
      problem('PROFILE_UNKNOWN', '/profile', 'This validator does not hold that profile. Use a newer one.'),
    );
  }
  const scene = sceneOf(record.target.configuration, record.target.boundary, record.target.lab);
  const oversize = planOversize(scene, record.selection.cases);
  if (oversize !== undefined) return invalid(problem('TOO_LARGE', '/target/boundary', oversize));
  const problems = problemsOf(subjectOf(record, release, scene));
  return problems.length === 0 ? { valid: true, problems, record } : { valid: false, problems };
}

export function validateRecordFile(file: string): Validation {
  return validateRecord(readTextFile(file, mostRecordBytes));
}

/** The record in a file, for commands that work on valid records only. */
export function readValidRecord(file: string): AuditRecord {
  const validation = validateRecordFile(file);
  if (validation.valid) return validation.record;
  const [first] = validation.problems;
  const detail = `${first?.code} at "${first?.pointer}": ${first?.message} Run fenceline validate to see every problem.`;
  throw new InputError('INVALID_RECORD', detail, { file });
}
