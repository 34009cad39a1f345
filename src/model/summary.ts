import { caseIn } from './profile.js';
import type { Dimension } from './schemas/case.js';
import type { Profile } from './schemas/profile.js';
import type { AuditRecord, Counts, Observation } from './schemas/record.js';

export function countVerdicts(observations: readonly Observation[]): Counts {
  const counts = { pass: 0, fail: 0, inconclusive: 0, untested: 0, 'not-applicable': 0 };
  for (const { verdict } of observations) counts[verdict] += 1;
  return counts;
}

export function summarize(
  { questions }: Profile,
  observations: readonly Observation[],
): AuditRecord['summary'] {
  const entries = questions.map(({ id }) => [
    id,
    countVerdicts(observations.filter(({ question }) => question === id)),
  ]);
  return Object.fromEntries(entries) as AuditRecord['summary'];
}

/** The declared dimensions whose selected cases were all untested. */
export function unmeasuredDimensions(record: AuditRecord): Dimension[] {
  const measured = new Map<Dimension, boolean>();
  for (const observation of record.observations) {
    if (observation.reason === 'not-selected' || observation.reason === 'dimension-undeclared') continue;
    const { dimension } = caseIn(record, observation.case.id);
    measured.set(dimension, measured.get(dimension) === true || observation.verdict !== 'untested');
  }
  return [...measured].filter(([, isMeasured]) => !isMeasured).map(([dimension]) => dimension);
}

/** Why a run without a failure is still no clean result. Empty for a clean one. */
export function reservations(record: AuditRecord): string[] {
  const { pass, fail, inconclusive } = countVerdicts(record.observations);
  return [
    ...(record.selection.cutShort ? ['the run was cut short'] : []),
    ...(inconclusive > 0 ? [`${inconclusive} inconclusive`] : []),
    ...(pass + fail === 0 ? ['nothing passed'] : []),
    ...unmeasuredDimensions(record).map(
      (dimension) => `${dimension} is declared, and none of its cases was tested`,
    ),
  ];
}

/** A record in one word. */
export function standingOf(record: AuditRecord): 'ok' | 'finding' | 'inconclusive' {
  if (record.observations.some(({ verdict }) => verdict === 'fail')) return 'finding';
  return reservations(record).length > 0 ? 'inconclusive' : 'ok';
}
