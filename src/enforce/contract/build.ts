import { resolve } from 'node:path';
import { InputError } from '../../model/errors.js';
import { isWithin } from '../../model/glob.js';
import type { Contract } from '../../model/schemas/contract.js';
import { sealOf } from '../../verify/contract.js';
import { realLocation } from '../confine/reach.js';
import { networkModules, usualModules } from '../screen/allowlists.js';
import { capabilitiesOf, declaresWorkspace } from './capabilities.js';
import { operationsAt } from './narrow.js';
import type { Difference } from './witnesses.js';

export interface Choices {
  /** The folder that takes the contract. */
  out: string;
  scratch?: string | undefined;
  modules: readonly string[];
}

function chooseScratch({ open }: Difference, { out, scratch }: Choices): string | null {
  if (scratch === undefined && !declaresWorkspace(open.target.boundary)) return null;
  const chosen = realLocation(resolve(scratch ?? resolve(out, 'scratch')));
  if (isWithin(chosen, realLocation(resolve(out)))) {
    throw new InputError(
      'BAD_SCRATCH',
      `A tool could rewrite the contract through ${chosen}. Keep --out outside --scratch.`,
    );
  }
  return chosen;
}

export function buildContract(
  difference: Difference,
  choices: Choices,
): { contract: Contract; notes: string[] } {
  const { open, confined, witnesses } = difference;
  const misnamed = choices.modules.find((module) => !/^[A-Za-z_]\w*(\.\w+)*$/.test(module));
  if (misnamed !== undefined)
    throw new InputError('USAGE', `"${misnamed}" is not a module's name. Give --module once for each.`);
  const scratch = chooseScratch(difference, choices);
  const { capabilities, notes } = capabilitiesOf(open.target.boundary, scratch);
  if (
    scratch !== null &&
    !operationsAt(capabilities.storage, scratch).some((operation) => operation !== 'read')
  ) {
    const detail = `The boundary lets nothing be written in ${scratch}. Name a directory that it grants, or leave --scratch out.`;
    throw new InputError('BAD_SCRATCH', detail);
  }
  const hasNetwork = capabilities.egress.length > 0 || capabilities.ipc.length > 0;
  const unsealed = {
    format: 'fenceline.contract/1',
    name: confined.target.name,
    records: { open: open.digest, confined: confined.digest },
    capabilities,
    modules: [
      ...new Set([...usualModules, ...(hasNetwork ? networkModules : []), ...choices.modules]),
    ].sort(),
    scratch,
    witnesses,
  } as const;
  return { contract: { ...unsealed, digest: sealOf(unsealed) }, notes };
}
