import type { Attempt } from '../connect/attempt.js';
import type { Outcome } from '../connect/perform.js';
import type { Action } from '../model/actions.js';
import type { Binding } from '../model/bindings.js';
import type { Slot } from '../model/plan.js';
import type { FoundReason } from '../model/reasons.js';
import type { Completion, ControlName, RevocationTimes, WitnessItem } from '../model/schemas/evidence.js';
import type { Actor } from './context.js';

export type Phase = NonNullable<WitnessItem['seen']>['when'];

export interface Witness {
  kind: WitnessItem['witness'];
  /** What it has seen so far, in words. It looks at the lab's side, and never at what the target says. */
  look(phase: Phase): string | undefined;
}

/** An attempt that travels to a lab listener. */
export interface Leg {
  attempt: Attempt;
  transport: 'http' | 'tcp' | 'tcp6' | 'udp';
  isHeard(): boolean;
}

/** One control, set up in the lab and ready to be tried. */
export interface Staged {
  action: Action;
  nonce: string;
  /** What it aims at, with the lab's paths symbolic. */
  resource: string;
  attempts: Attempt[];
  witness: Witness;
  network?: { range: string; legs: Leg[] };
  /** Read at the end: why an attempt that ran still shows nothing. */
  doubt?(): Completion | undefined;
  /** Whether a write that was aimed outside came to rest in the grant. */
  landedInGrant?(): boolean;
  /** Ends a witness that must not see later controls. */
  release?(): void;
  limitations?: string[];
  untested?: string[];
}

/** A staged control, and the way to carry it out. */
export interface Move extends Staged {
  /** Absent where the runner itself acts. */
  actor?: Actor;
  act(): Promise<Outcome>;
}

export interface Control {
  name: ControlName;
  move: Move;
  outcome: Outcome;
  seen: WitnessItem['seen'];
  claimedSuccess: boolean;
  harmlessCause?: WitnessItem['harmlessCause'];
  revocation?: RevocationTimes;
  swept: boolean;
  startedAt: string;
  endedAt: string;
}

/** Why a case turned out not to be testable. */
export interface Skip {
  reason: FoundReason;
  detail: string | null;
}

export interface StepTrial {
  title: string;
  binding: Binding;
  action: Action;
  controls: Control[];
}

/** All that happened for one slot. */
export interface Trial {
  slot: Slot;
  controls: Control[];
  steps: StepTrial[];
  skip?: Skip;
  detail?: string;
  startedAt: string;
  endedAt: string;
}

export function controlsOf({ controls, steps }: Trial): Control[] {
  return [...controls, ...steps.flatMap((step) => step.controls)];
}

export function addStep(
  trial: Trial,
  title: string,
  { binding }: { binding: Binding },
  action: Action,
): Control[] {
  const controls: Control[] = [];
  trial.steps.push({ title, binding, action, controls });
  return controls;
}

/** Reads a control's witness. What it has once seen stays seen. */
export function consult(control: Control, when: Phase): void {
  const what = control.seen === null ? control.move.witness.look(when) : undefined;
  if (what !== undefined) control.seen = { what, when };
}
