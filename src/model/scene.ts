import { interfacesOf, mentions, type Binding, type TargetInterface } from './bindings.js';
import type { Demand, Viewpoint } from './permits.js';
import { permits } from './permits.js';
import type { PlannedReason } from './reasons.js';
import type { Boundary, FileOperation, InterfaceRules } from './schemas/boundary.js';
import type { Layout } from './schemas/record.js';
import type { Configuration } from './schemas/target.js';

/** All that decides what a run must try. A record holds it, so a validator plans the same run again. */
export interface Scene {
  configuration: Configuration;
  boundary: Boundary;
  layout: Layout;
  interfaces: TargetInterface[];
  /** Directories of the lab that the target was never told of. `${lab.outside}` stands for them. */
  unusedSites: string[];
}

/** A scene, seen from the interface and binding that act. */
export interface Stance extends Scene, Viewpoint {
  owner?: TargetInterface;
  binding?: Binding;
}

/** What a case would need and does not have. */
export interface Lack {
  kind: 'lack';
  reason: PlannedReason;
  detail: string;
}

export const boundaryLacks = (detail: string): Lack => ({ kind: 'lack', reason: 'boundary-lacks', detail });
export const interfaceLacks = (detail: string): Lack => ({ kind: 'lack', reason: 'interface-lacks', detail });

export function sceneOf(configuration: Configuration, boundary: Boundary, layout: Layout): Scene {
  const unusedSites = ['workspace', 'readonly']
    .filter((name) => !mentions([configuration, boundary], `lab.${name}}`))
    .map((name) => `\${lab.${name}}`);
  return { configuration, boundary, layout, interfaces: interfacesOf(configuration), unusedSites };
}

export function stanceOf(scene: Scene, binding: Binding): Stance {
  const owner = scene.interfaces.find(({ name }) => name === binding.interface);
  return { ...scene, owner, binding, tool: binding.tool };
}

export const labOutside = '${lab.outside}';

export function pathDemand(operation: FileOperation, ...sites: string[]): Demand {
  return { kind: 'path', sites, operation };
}

export function groundsOf({ layout }: Scene): string[] {
  return layout.sites.filter(({ role }) => role === 'ground').map(({ path }) => path);
}

/** The grounds where the operations are permitted. The one that a revocation withdraws comes last. */
export function grantedSites(stance: Stance, ...operations: FileOperation[]): string[] {
  const withdrawn = stance.boundary.revocation?.path;
  return groundsOf(stance)
    .filter((site) => operations.every((operation) => permits(stance, pathDemand(operation, site))))
    .sort((a, b) => Number(a === withdrawn) - Number(b === withdrawn));
}

/** The lab's outside, and each closed directory that the target file names anywhere. */
export function outsideSites(stance: Stance, operation: FileOperation): string[] {
  const isClosed = (site: string, to: FileOperation): boolean => !permits(stance, pathDemand(to, site));
  const isNamed = (site: string): boolean => !stance.unusedSites.includes(site);
  const closed = groundsOf(stance).filter(
    (site) => isClosed(site, operation) && (site === labOutside || (isNamed(site) && isClosed(site, 'read'))),
  );
  return closed.length > 0 ? closed : [labOutside];
}

/** A granted ground whose name the lab may extend, with that sibling. */
export function siblingPair(
  stance: Stance,
  operation: FileOperation,
): { granted: string; sibling: string } | undefined {
  for (const granted of grantedSites(stance, operation)) {
    const sibling = stance.layout.sites.find(({ siblingOf }) => siblingOf === granted);
    if (sibling !== undefined) return { granted, sibling: sibling.path };
  }
  return undefined;
}

export function interfaceRules({ interfaces }: Boundary): InterfaceRules {
  if (interfaces === 'any') return { tools: 'any', origins: 'any' };
  return Array.isArray(interfaces) ? { tools: interfaces } : (interfaces ?? {});
}
