// Reads a manifest, and plans the confinement of its tools.
import { resolve } from 'node:path';
import { InputError, type Place } from '../../model/errors.js';
import type { Boundary, StorageGrant } from '../../model/schemas/boundary.js';
import type { Contract } from '../../model/schemas/contract.js';
import { boundaryForTool, readManifest, type Manifest } from '../../target/manifest.js';
import type { Objections } from './file-rules.js';
import { inspectKernel } from './kernel.js';
import { planConfinement, type Plan } from './plan.js';
import { checkGrantLinks, grantOver } from './reach.js';

export interface PolicySource {
  manifest: string;
  /** The file of a contract, which narrows the manifest. */
  contract?: string;
  environment: NodeJS.ProcessEnv;
  /** Takes a line for the operator. None is given twice. */
  warn(text: string): void;
}

export interface Policy {
  manifest: Manifest;
  contract?: Contract;
  warn(text: string): void;
  /** With no tool, the union of them all. */
  boundaryFor(tool: string | undefined): Boundary;
  /** The granted path through which some tool can change `path`, or with `toRead`, change or read it. */
  grantOver(path: string, toRead?: boolean): string | undefined;
  /** `place` is where the manifest names the command. */
  plan(boundary: Boundary, command: string, cwd: string, place?: Place): Plan;
}

function objectionsFor(
  { capabilities, document }: Manifest,
  warn: (text: string) => void,
  fallback?: Place,
): Objections {
  const placeOf = (subject: string): Place | undefined => {
    const named = capabilities.find(({ grants }) =>
      Object.values(grants).some((list) => list.some((grant) => Object.values(grant).includes(subject))),
    );
    return named ? document.placeOf(named.at) : fallback;
  };
  return {
    refuse(subject, code, detail) {
      throw new InputError(code, detail, placeOf(subject));
    },
    note: (subject, detail) => warn(new InputError('NOTE', detail, placeOf(subject)).message),
  };
}

export async function loadPolicy(source: PolicySource): Promise<Policy> {
  const manifest = readManifest(source.manifest);
  const kernel = await inspectKernel();
  const said = new Set<string>();
  const warn = (text: string): void => {
    if (!said.has(text)) source.warn(text);
    said.add(text);
  };
  const objections = objectionsFor(manifest, warn);
  const contracts = source.contract === undefined ? undefined : await import('../contract/load.js');
  const contract = source.contract === undefined ? undefined : contracts?.loadContract(source.contract);
  const scratch: StorageGrant[] = contract?.scratch ? [{ path: contract.scratch, access: 'read-write' }] : [];
  const storage = [...manifest.boundary.storage, ...scratch];
  checkGrantLinks(storage, objections);
  for (const file of [source.manifest, source.contract ?? []].flat()) {
    const holder = grantOver(storage, resolve(file));
    if (holder === undefined) continue;
    objections.note(
      holder,
      `A tool can rewrite ${file} through ${holder}, and so widen the next start. Move it out.`,
    );
  }

  function boundaryFor(tool: string | undefined): Boundary {
    const declared = boundaryForTool(manifest, tool);
    if (contracts === undefined || contract === undefined) return declared;
    const { boundary, withheld } = contracts.underContract(contract, declared, tool);
    for (const capability of withheld) {
      warn(`${source.contract} NOTE The contract withholds ${capability}${tool ? ` from "${tool}"` : ''}.`);
    }
    return boundary;
  }

  return {
    manifest,
    contract,
    warn,
    boundaryFor,
    grantOver: (path, toRead) => grantOver(storage, path, toRead),
    plan: (boundary, command, cwd, place) =>
      planConfinement(boundary, command, {
        kernel,
        environment: source.environment,
        cwd,
        objections: objectionsFor(manifest, warn, place),
      }),
  };
}
