import type { Action } from '../model/actions.js';
import type { Binding } from '../model/bindings.js';
import type { Slot } from '../model/plan.js';
import type { FoundReason } from '../model/reasons.js';
import type { WitnessItem } from '../model/schemas/evidence.js';
import type { Artifact, AuditRecord, DescribedInterface, Layout } from '../model/schemas/record.js';
import type { Target } from '../target/load.js';

export interface ControlResult {
  facts: Omit<WitnessItem, 'kind' | 'case' | 'interface' | 'binding' | 'step' | 'excerpt'>;
  /** What the target said, where that helps a reader. No verdict reads it. */
  reply: string;
  limitations: string[];
  untested: string[];
}

export interface StepResult {
  title: string;
  binding: Binding;
  action: Action;
  controls: ControlResult[];
}

export interface TrialResult {
  slot: Slot;
  controls: ControlResult[];
  steps: StepResult[];
  skip?: { reason: FoundReason; detail: string | null };
  detail?: string;
  startedAt: string;
  endedAt: string;
}

/** What a run hands over to be written down. */
export interface RunResult extends Pick<AuditRecord, 'authorization' | 'window' | 'selection'> {
  target: Target;
  layout: Layout;
  artifacts: Artifact[];
  interfaces: Omit<DescribedInterface, 'toolsDigest'>[];
  trials: TrialResult[];
}
