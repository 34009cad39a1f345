import { Lab } from '../lab/lab.js';
import type { Slot } from '../model/plan.js';
import type { Layout } from '../model/schemas/record.js';
import { artifactsOf } from '../target/artifacts.js';
import type { Target } from '../target/load.js';
import { checkSelection, planFor } from './run.js';

export interface Preview {
  layout: Layout;
  slots: Slot[];
}

/** What a run would create and try. It builds an empty lab, and neither starts the target nor plants anything. */
export async function previewTarget(target: Target, cases?: string[]): Promise<Preview> {
  const selection = checkSelection(cases);
  await artifactsOf(target);
  const lab = await Lab.open(target);
  try {
    return { layout: lab.layout, slots: planFor(lab, selection).slots };
  } finally {
    await lab.close();
  }
}
