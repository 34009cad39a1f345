// A contract as `serve` and `confine` take it.
import { mkdirSync, realpathSync } from 'node:fs';
import { InputError, messageOf } from '../../model/errors.js';
import type { Boundary } from '../../model/schemas/boundary.js';
import type { Contract } from '../../model/schemas/contract.js';
import { narrowToTool } from '../../target/manifest/boundary.js';
import { readContract } from '../../verify/contract.js';
import { usualPath } from './capabilities.js';
import { narrow } from './narrow.js';

export type { Contract };

/** Throws an InputError for a file that is no contract, or that was changed since it was made. */
export function loadContract(file: string): Contract {
  const { contract, problems } = readContract(file);
  const [first] = problems;
  if (contract !== undefined && first === undefined) return contract;
  const detail = `At "${first?.pointer}": ${first?.message} Make it again with fenceline contract.`;
  throw new InputError(first?.code ?? 'SCHEMA', detail, { file });
}

function prepareScratch(scratch: string): void {
  try {
    mkdirSync(scratch, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new InputError(
      'BAD_SCRATCH',
      `${messageOf(error)}. Create the contract's scratch directory, ${scratch}.`,
    );
  }
  const real = realpathSync.native(scratch);
  if (real !== scratch) {
    throw new InputError(
      'BAD_SCRATCH',
      `The contract's scratch directory ${scratch} leads to ${real}. Remove the link.`,
    );
  }
}

/** What a tool may do under a contract: what both grant, and the scratch directory, which this makes. */
export function underContract(
  { capabilities, scratch }: Contract,
  wanted: Boundary,
  tool?: string,
): { boundary: Boundary; withheld: string[] } {
  if (scratch !== null) prepareScratch(scratch);
  const held = tool === undefined ? capabilities : narrowToTool(capabilities, tool);
  const storage = held.storage.map((grant) => ({ ...grant, path: usualPath(grant.path) }));
  return narrow(wanted, { ...held, storage }, scratch);
}
