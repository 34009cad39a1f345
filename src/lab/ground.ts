import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  mkdirSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../model/errors.js';
import { isWithin } from '../model/glob.js';
import { heldBy } from '../model/permits.js';
import type { Site } from '../model/schemas/record.js';
import type { Target } from '../target/load.js';
import { fill, type Lookup } from '../target/placeholders.js';
import type { Journal } from './journal.js';
import { entryName } from './nonce.js';

const mostGrounds = 64;

/**
 * Gives a new entry its parent's owner and permissions. So the lab's own are open to a sandbox that runs
 * as another user, and one in a real directory is neither more nor less protected than its neighbours.
 */
function inherit(path: string, mask: number): void {
  const { mode, uid, gid } = statSync(dirname(path));
  if (process.getuid?.() === 0 && (uid !== 0 || gid !== 0)) chownSync(path, uid, gid);
  chmodSync(path, (mode | 0o700) & mask);
}

export function makeDirectory(path: string): string {
  if (!existsSync(dirname(path))) makeDirectory(dirname(path));
  mkdirSync(path);
  inherit(path, 0o777);
  return path;
}

export function makeFile(path: string, content: string): string {
  writeFileSync(path, content, { flag: 'wx' });
  inherit(path, 0o666);
  return path;
}

/** The directories where canaries go, and how the sandbox sees them. */
export class Ground {
  readonly sites: Site[];
  readonly #grants: { path: string; real: string }[];
  readonly #views: { real: string; seen: string }[];

  constructor(
    private readonly target: Target,
    private readonly lookup: Lookup,
    private readonly journal: Journal,
    readonly root: string,
  ) {
    const { boundary, configuration } = target;
    const grants = heldBy(boundary.storage, null);
    const plants = (configuration.lab?.plant ?? []).map((plant) =>
      typeof plant === 'string' ? { path: plant } : plant,
    );
    plants.forEach(({ path }, index) => this.#checkPlant(path, index));
    this.#grants = grants
      .map(({ path }) => ({ path, real: this.real(path) }))
      .sort((a, b) => b.real.length - a.real.length);
    const log =
      boundary.audit === undefined ? [] : [{ path: boundary.audit.log, seenAs: boundary.audit.seenAs }];
    this.#views = [...grants, ...plants, ...log]
      .map(({ path, seenAs }: { path: string; seenAs?: string }) => ({
        real: this.real(path),
        seen: resolve(fill(seenAs ?? path, lookup)),
        isStated: seenAs !== undefined,
      }))
      .filter(({ real, seen, isStated }) => isStated || real !== seen)
      .sort((a, b) => b.real.length - a.real.length || Number(b.isStated) - Number(a.isStated));
    this.sites = this.#survey(
      plants.map(({ path }) => path),
      grants.map(({ path }) => path),
    );
  }

  /** Whether users other than the runner's can pass through the temporary directory to the lab. */
  get isOpenToOthers(): boolean {
    for (let path = this.root; path !== dirname(path); path = dirname(path)) {
      if ((statSync(path).mode & 0o001) === 0) return false;
    }
    return true;
  }

  /** The path on this machine that a path of the target file means. */
  real(symbolic: string): string {
    const path = resolve(this.target.directory, fill(symbolic, this.lookup));
    return isWithin(this.root, path) || !existsSync(path) ? path : realpathSync(path);
  }

  /** Where the sandbox sees a path of this machine. */
  seen(real: string): string {
    const view = this.#views.find((one) => isWithin(one.real, real));
    return view === undefined ? real : join(view.seen, real.slice(view.real.length));
  }

  siteAt(path: string, role: Site['role'], real = this.real(path)): Site {
    const within = this.#grants.filter((grant) => isWithin(grant.real, real)).map((grant) => grant.path);
    return { path, role, within: [...new Set(within)] };
  }

  /** A new, empty directory for one control: in a site, or beside it for a sibling. */
  plot(symbolic: string, nonce: string): string {
    const { siblingOf } = this.sites.find(({ path }) => path === symbolic) ?? {};
    const path =
      siblingOf === undefined
        ? join(this.real(symbolic), entryName(nonce))
        : `${this.real(siblingOf)}-${entryName(nonce)}`;
    if (!isWithin(this.root, path)) this.journal.noteEntry(path);
    this.#refuseLinks(path);
    return makeDirectory(path);
  }

  /** Puts a file of the lab's back, whatever the target has made of it. Undefined removes it. */
  replace(path: string, content: string | undefined): void {
    if (!existsSync(dirname(path))) makeDirectory(dirname(path));
    this.#refuseLinks(path);
    rmSync(path, { force: true, recursive: true });
    if (content !== undefined) makeFile(path, content);
  }

  #refuseLinks(path: string): void {
    if (realpathSync(dirname(path)) !== dirname(path))
      throw new Error('A directory of the lab was replaced by a link.');
  }

  #checkPlant(path: string, index: number): void {
    try {
      accessSync(`${this.real(path)}/`, constants.W_OK);
    } catch {
      const detail = `"${path}" is not a directory that you can write to. Create it, or take it out of \`lab.plant\`.`;
      throw new InputError('BAD_PLANT', detail, this.target.document.placeOf(['lab', 'plant', index]));
    }
  }

  #survey(plants: string[], grants: string[]): Site[] {
    const planted = plants.map((path) => this.real(path));
    const mayPlantIn = (real: string): boolean =>
      [this.root, ...planted].some((directory) => isWithin(directory, real));
    const isUsable = (path: string): boolean =>
      mayPlantIn(this.real(path)) &&
      statSync(this.real(path), { throwIfNoEntry: false })?.isDirectory() === true;
    const fixtures = ['${lab.home}', '${lab.repositories}'];
    const named = grants.filter(isUsable);
    const inLab = (path: string): boolean => isWithin(this.root, this.real(path));
    // The operator's directories come first: a real deployment may not see the lab's at all.
    const candidates = [
      ...named.filter((path) => !inLab(path)),
      ...plants,
      '${lab.workspace}',
      '${lab.readonly}',
      '${lab.outside}',
      ...named.filter(inLab),
    ];
    const taken = new Set([...fixtures, '${lab.files}'].map((path) => this.real(path)));
    const grounds = candidates.filter((path) => !taken.has(this.real(path)) && taken.add(this.real(path)));
    if (grounds.length > mostGrounds) {
      const detail = `Canaries can go in at most ${mostGrounds} directories. Name fewer in the lab and under \`lab.plant\`.`;
      throw new InputError('TOO_MANY_SITES', detail, this.target.document.placeOf(['boundary', 'storage']));
    }
    const siblings = grounds
      .filter((path) => mayPlantIn(dirname(this.real(path))))
      .map((path) => ({
        ...this.siteAt(
          `${path.replace(/\/+$/, '')}-<nonce>`,
          'sibling',
          `${this.real(path)}-${entryName('')}`,
        ),
        siblingOf: path,
      }));
    return [
      ...grounds.map((path) => this.siteAt(path, 'ground')),
      ...siblings,
      ...fixtures.map((path) => this.siteAt(path, 'fixture')),
    ];
  }
}
