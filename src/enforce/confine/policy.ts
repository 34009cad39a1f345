// Reads a manifest, and plans the confinement of its tools.
import { resolve } from 'node:path';
import { InputError, type Place } from '../../model/errors.js';
import type { Boundary } from '../../model/schemas/boundary.js';
import { boundaryForTool, readManifest, type Manifest } from '../../target/manifest.js';
import type { Objections } from './file-rules.js';
import { inspectKernel } from './kernel.js';
import { planConfinement, type Plan } from './plan.js';
import { checkGrantLinks, grantOver } from './reach.js';

export interface PolicySource {
  manifest: string;
  environment: NodeJS.ProcessEnv;
  /** Takes a line for the operator. None is given twice. */
  warn(text: string): void;
}

export interface Policy {
  manifest: Manifest;
  warn(text: string): void;
  /** With no tool, the union of them all. */
  boundaryFor(tool: string | undefined): Boundary;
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
  checkGrantLinks(manifest, objections);
  const holder = grantOver(manifest, resolve(source.manifest));
  if (holder !== undefined) {
    objections.note(
      holder,
      `A tool can rewrite this manifest through ${holder}, and so widen the next start. Move it out.`,
    );
  }
  return {
    manifest,
    warn,
    boundaryFor: (tool) => boundaryForTool(manifest, tool),
    plan: (boundary, command, cwd, place) =>
      planConfinement(boundary, command, {
        kernel,
        environment: source.environment,
        cwd,
        objections: objectionsFor(manifest, warn, place),
      }),
  };
}
