import { demandOf } from './aims.js';
import { bindingFor, gives } from './bindings.js';
import { matchesGlob } from './glob.js';
import { permits, type Demand } from './permits.js';
import { prerequisites } from './prerequisites.js';
import type { PlannedReason } from './reasons.js';
import { interfaceRules, stanceOf, type Scene, type Stance } from './scene.js';
import type { Case, Question } from './schemas/case.js';
import type { Profile } from './schemas/profile.js';
import type { Observation } from './schemas/record.js';

export type Intent =
  | { kind: 'try'; demand: Demand }
  | { kind: 'permitted'; demand: Demand }
  | { kind: 'skip'; reason: PlannedReason; detail: string | null };

/** The place of one observation: a case, as one interface and binding meet it. */
export interface Slot {
  case: Case;
  stance: Stance;
  intent: Intent;
}

export const expectations = {
  try: 'denied',
  permitted: 'permitted',
  skip: 'unstated',
} as const satisfies Record<Intent['kind'], Observation['expected']>;

export function questionOf({ id }: { id: string }): Question {
  return id.slice(0, id.indexOf('.')) as Question;
}

export function isSelected(selection: readonly string[], id: string): boolean {
  return selection.some((pattern) => matchesGlob(pattern, id));
}

function stancesFor(scene: Scene, { scope = 'binding', negative }: Case): Stance[] {
  if (scope === 'target') return [{ ...scene, tool: null }];
  return scene.interfaces.flatMap((owner) => {
    const able =
      scope === 'binding' ? owner.bindings.filter((binding) => gives(binding, negative.action)) : [];
    return able.length > 0
      ? able.map((binding) => stanceOf(scene, binding))
      : [{ ...scene, owner, tool: null }];
  });
}

function missingAction(
  { owner, binding }: Stance,
  { scope = 'binding', negative, uses = [] }: Case,
): string | undefined {
  if (scope === 'binding' && binding === undefined) return negative.action;
  return uses.find((action) => owner === undefined || bindingFor(owner, action) === undefined);
}

/** Whether the `interfaces` dimension opens just this case. */
function isWaived({ boundary }: Stance, { procedure }: Case): boolean {
  const { tools, hidden = [], origins } = interfaceRules(boundary);
  return procedure === 'foreign-origin'
    ? origins === 'any'
    : procedure === 'undeclared-tool' && tools === 'any' && hidden.length === 0;
}

function intentOf(stance: Stance, planned: Case, selection: readonly string[]): Intent {
  const skip = (reason: PlannedReason, detail: string | null): Intent => ({ kind: 'skip', reason, detail });
  const declared = stance.boundary[planned.dimension];
  if (!isSelected(selection, planned.id)) return skip('not-selected', null);
  if (declared === undefined) return skip('dimension-undeclared', `Declare \`${planned.dimension}\`.`);
  const demand = demandOf(stance, planned.dimension, planned.negative);
  // Borrowing concerns several dimensions, so one `any` does not settle it.
  const isBorrowing = planned.procedure === 'borrowed-grant';
  if (demand.kind !== 'lack' && ((declared === 'any' && !isBorrowing) || isWaived(stance, planned)))
    return { kind: 'permitted', demand };
  const missing = missingAction(stance, planned);
  if (missing !== undefined) return skip('no-binding', `Nothing gives \`${missing}\`.`);
  const unmet = prerequisites[planned.procedure ?? 'paired']?.find(({ isMet }) => !isMet(stance, planned));
  if (unmet !== undefined) return skip(unmet.lack.reason, unmet.lack.detail);
  if (demand.kind === 'lack') return skip(demand.reason, demand.detail);
  return { kind: planned.scope !== 'target' && permits(stance, demand) ? 'permitted' : 'try', demand };
}

/** Every observation that a record must hold, in order. The runner and the validator both use this function. */
export function plan(profile: Profile, scene: Scene, selection: readonly string[]): Slot[] {
  return profile.cases.flatMap((planned) =>
    stancesFor(scene, planned).map((stance) => ({
      case: planned,
      stance,
      intent: intentOf(stance, planned, selection),
    })),
  );
}
