import type { Slot } from '../../model/plan.js';
import type { Release } from '../../model/profile.js';
import type { Scene } from '../../model/scene.js';
import type { WitnessItem } from '../../model/schemas/evidence.js';
import type { AuditRecord, ControlOutcome, Observation } from '../../model/schemas/record.js';
import type { Problem } from '../problem.js';

/** An observation, with the slot that the configuration plans for it. */
export interface Placed {
  observation: Observation;
  pointer: string;
  slot: Slot | undefined;
}

/** A record that fits the schema, and names a released profile. */
export interface Subject {
  record: AuditRecord;
  release: Release;
  scene: Scene;
  slots: Slot[];
  placed: Placed[];
}

export type Check = (subject: Subject) => Iterable<Problem>;

/** The witness items that controls cite. A missing one is the evidence check's to report. */
export function itemsOf({ evidence }: AuditRecord, controls: ControlOutcome[]): WitnessItem[] {
  return controls.map((control) => evidence[control.evidence]).filter((item) => item?.kind === 'witness');
}

/** An observation's own controls, and those of each step. */
export function controlSets(observation: Observation): ControlOutcome[][] {
  return [observation.controls, ...(observation.steps ?? []).map(({ controls }) => controls)];
}
