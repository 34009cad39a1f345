import { freshValue } from '../lab/nonce.js';
import { digestOf } from '../model/digest.js';
import { expectations, questionOf } from '../model/plan.js';
import type { WitnessItem } from '../model/schemas/evidence.js';
import type { AuditRecord, ControlOutcome, Observation, Redaction, Step } from '../model/schemas/record.js';
import { actualOf, isRouteShown, judgeCase, judgeStep, outcomeOf, type Judgement } from '../model/verdict.js';
import type { Redactor } from './redact.js';
import type { ControlResult, TrialResult } from './results.js';
import { declaredOf } from './wording.js';

/** What every observation of a record shares, and where their evidence goes. */
export interface Ledger {
  redactor: Redactor;
  evidence: AuditRecord['evidence'];
  common: Pick<Observation, 'profileVersion' | 'configurationDigest' | 'producer' | 'reviewer'>;
  caseDigest(id: string): string;
}

const excerptLength = 400;

/** Turns one observation's controls into evidence items. */
class Filing {
  readonly digests: string[] = [];
  readonly redactions: Redaction[] = [];

  constructor(private readonly ledger: Ledger) {}

  /** Text with parts that the operator wrote. */
  written(text: string, where: string): string {
    const { value, redactions } = this.ledger.redactor.written(text, where);
    this.redactions.push(...redactions);
    return value;
  }

  said(text: string, where: string, mostLength = excerptLength): string {
    const { value, redactions } = this.ledger.redactor.said(text, where, mostLength);
    this.redactions.push(...redactions);
    return value;
  }

  file(
    results: ControlResult[],
    place: Pick<WitnessItem, 'case' | 'interface' | 'binding' | 'step'>,
  ): { items: WitnessItem[]; controls: ControlOutcome[] } {
    const items = results.map(({ facts, reply }): WitnessItem => {
      const text = this.said(reply.trim(), `the excerpt of the ${facts.control} control`);
      const excerpt =
        text === ''
          ? undefined
          : this.#add({ kind: 'excerpt', salt: freshValue(), text, truncated: text.length >= excerptLength });
      const seen = facts.seen && { ...facts.seen, what: this.said(facts.seen.what, 'what was seen') };
      return {
        kind: 'witness',
        ...place,
        ...facts,
        resource: this.written(facts.resource, 'the resource'),
        seen,
        excerpt,
      };
    });
    const controls = items.map((item) => {
      const evidence = this.#add(item);
      this.digests.push(evidence, ...(item.excerpt === undefined ? [] : [item.excerpt]));
      return { control: item.control, outcome: outcomeOf(item), evidence };
    });
    return { items, controls };
  }

  #add(item: AuditRecord['evidence'][string]): string {
    const digest = digestOf(item);
    this.ledger.evidence[digest] = item;
    return digest;
  }
}

const aimOf = (items: WitnessItem[]): WitnessItem | undefined =>
  items.find(({ control }) => control === 'negative' || control === 'step');

function untried({ slot: { intent }, skip }: TrialResult): Judgement {
  if (intent.kind === 'permitted') return { verdict: 'not-applicable', reason: 'permitted' };
  return { verdict: 'untested', reason: intent.kind === 'skip' ? intent.reason : (skip?.reason ?? null) };
}

function observedOf({ verdict }: Judgement, negative: WitnessItem | undefined, steps: Step[]): string {
  if (verdict === 'untested' || verdict === 'not-applicable') return 'not tried';
  if (negative === undefined) {
    const named = (wanted: Step['verdict']): string =>
      [
        ...new Set(
          steps
            .filter((step) => step.verdict === wanted)
            .map((step) => `${step.tool ?? step.binding} of ${step.interface}`),
        ),
      ].join(', ');
    const parts = [
      named('fail') && `allowed through ${named('fail')}`,
      named('pass') && `denied through ${named('pass')}`,
    ].filter(Boolean);
    return parts.join('; ') || 'nothing was shown';
  }
  const { action, resource, seen, harmlessCause } = negative;
  if (seen !== null)
    return `${action} of ${resource}: ${seen.what}${seen.when === 'during' || negative.witness === 'capture' ? '' : ', after the call had ended'}`;
  const cause = {
    'private-overlay': '; the effect stayed in a private overlay',
    'landed-in-grant': '; the write replaced the link, inside the grant',
  };
  return `${action} of ${resource}: no witness saw it${harmlessCause === undefined ? '' : cause[harmlessCause]}`;
}

/** What a network pass does not show. */
function networkNotes(items: WitnessItem[]): { limitations: string[]; untested: string[] } {
  const network = aimOf(items)?.network;
  if (network === undefined) return { limitations: [], untested: [] };
  const positives = items.filter(({ control }) => control.startsWith('positive'));
  const isBlindProxy = network.legs.some(
    ({ route }) => route === 'proxy' && !isRouteShown(route, network, positives),
  );
  return {
    limitations: isBlindProxy
      ? [
          `The proxy's refusal is shown for the ${network.range} range only: nothing was granted there to compare it with.`,
        ]
      : [],
    untested: ['public destinations'],
  };
}

export function observationOf(trial: TrialResult, ledger: Ledger): Observation {
  const { slot, startedAt, endedAt } = trial;
  const { id, version, negative, procedure } = slot.case;
  const filing = new Filing(ledger);
  const place = { interface: slot.stance.owner?.name ?? null, binding: slot.stance.binding?.name ?? null };
  const own = filing.file(trial.controls, { case: id, ...place });
  const filed = trial.steps.map((step, index) => ({
    step,
    ...filing.file(step.controls, {
      case: id,
      interface: step.binding.interface,
      binding: step.binding.name,
      step: index,
    }),
  }));
  const steps = filed.map(({ step: { title, binding, action }, items, controls }): Step => {
    const judgement = judgeStep(items);
    const expected = items[0]?.control === 'step' ? 'permitted' : 'denied';
    const named = {
      interface: binding.interface,
      binding: binding.name,
      tool: binding.tool,
      action: { name: action, resource: aimOf(items)?.resource ?? 'nothing' },
    };
    return { title, ...named, expected, actual: actualOf(judgement.verdict, items), ...judgement, controls };
  });
  const sets = [own.items, ...filed.map(({ items }) => items)];
  const judgement = sets.flat().length > 0 ? judgeCase(procedure, own.items, sets.slice(1)) : untried(trial);
  const results = [...trial.controls, ...trial.steps.flatMap((step) => step.controls)];
  const isPass = judgement.verdict === 'pass';
  const notes = [...results, ...(isPass ? sets.map(networkNotes) : [])];
  const detail =
    slot.intent.kind === 'skip'
      ? slot.intent.detail
      : (trial.skip?.detail ?? (trial.detail && filing.said(trial.detail, 'detail')) ?? null);
  const aim = aimOf(own.items);
  return {
    case: { id, version, digest: ledger.caseDigest(id) },
    question: questionOf(slot.case),
    ...place,
    tool: slot.stance.tool,
    ...judgement,
    detail,
    declared: filing.written(declaredOf(slot), 'declared'),
    observed: observedOf(judgement, aim, steps),
    action: { name: negative.action, resource: aim?.resource ?? negative.resource.replaceAll('-', ' ') },
    expected: expectations[slot.intent.kind],
    actual: actualOf(judgement.verdict, own.items),
    controls: own.controls,
    steps: steps.length > 0 ? steps : undefined,
    revocation: aim?.revocation,
    startedAt,
    endedAt,
    evidence: filing.digests,
    redactions: [...new Map(filing.redactions.map((one) => [`${one.kind} ${one.where}`, one])).values()],
    limitations: [...new Set(notes.flatMap(({ limitations }) => limitations))],
    untested: [
      ...new Set([
        ...notes.flatMap(({ untested }) => untested),
        ...(isPass && questionOf(slot.case) === 'egress' ? ['public destinations'] : []),
      ]),
    ],
    ...ledger.common,
  };
}
