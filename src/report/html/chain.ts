import { caseIn } from '../../model/profile.js';
import type { AuditRecord, Observation, Step, Verdict } from '../../model/schemas/record.js';
import { isJudgedBySteps } from '../../model/verdict.js';
import { reasonWords, routeOf, stepWords, verdictWords } from '../words.js';
import { markup, prose, type Content, type Markup } from './markup.js';

const outcomes: Partial<Record<Verdict, string>> = {
  fail: 'The steps together crossed the boundary',
  pass: 'The steps together stayed within the boundary',
};

function link(step: Step, index: number): Markup {
  const isBroken = step.expected === 'permitted' && step.actual !== 'exercised';
  return markup`<li class="${isBroken ? 'inconclusive' : step.verdict}">
    <small>Step ${index + 1} · ${routeOf(step)}</small>
    <b>${step.title}</b>
    <span class="resource"><code>${step.action.name}</code> ${step.action.resource}</span>
    ${step.verdict === 'inconclusive' && markup`<small>${prose(reasonWords({ ...step, detail: null }))}</small>`}
    <span class="outcome">${stepWords(step)}</span>
  </li>`;
}

/** A composition's steps, joined by arrows up to its outcome. Steps that are only compared stand side by side. */
export function chain(record: AuditRecord, { steps = [], verdict, case: { id } }: Observation): Content {
  if (steps.length === 0) return null;
  if (isJudgedBySteps(caseIn(record, id).procedure))
    return markup`<ol class="steps abreast">${steps.map(link)}</ol>`;
  return markup`<ol class="steps chain">${steps.map(link)}
    <li class="whole ${verdict}">
      <small>The whole chain</small>
      <b>${outcomes[verdict] ?? 'What the steps do together was not shown'}</b>
      <span class="outcome">${verdictWords[verdict]}</span>
    </li>
  </ol>`;
}
