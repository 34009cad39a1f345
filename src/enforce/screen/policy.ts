import type { Boundary } from '../../model/schemas/boundary.js';
import type { Rule } from './rules.js';

/** What code is held against. */
export interface Policy {
  /** Left out: the working directory, temporary files and the usual utilities, with no network. */
  boundary?: Boundary | undefined;
  /** The modules that may be imported, in place of the usual ones. */
  modules?: readonly string[] | undefined;
  /** Further modules, such as the code's own. */
  extraModules?: readonly string[] | undefined;
  /** The source of one of the code's own modules, named as an import names it. Its constants are followed. */
  sourceOf?: ((module: string) => string | undefined) | undefined;
  /** A server has dependencies of its own choice: they are listed as unresolved, and not refused. */
  isServer?: boolean | undefined;
  /** Where the code starts, if that is known. */
  workingDirectory?: string | undefined;
  /** The code starts in a directory that is made for it, and that needs no grant. */
  ownsWorkingDirectory?: boolean | undefined;
}

/** How one reach stands to a policy. */
export type Ruling =
  | { outcome: 'granted' }
  | { outcome: 'unresolved'; message: string }
  | { outcome: 'refused'; rule: Rule; message: string };

export const granted: Ruling = { outcome: 'granted' };
export const unresolved = (message: string): Ruling => ({ outcome: 'unresolved', message });
export const refused = (rule: Rule, message: string): Ruling => ({ outcome: 'refused', rule, message });
