import { posix } from 'node:path';
import { bounded, hole } from './partial-text.js';

/** Directories whose real place is known only when the code runs. A path may start with one. */
export const workingRoot = '$PWD';
export const temporaryRoot = '$TMPDIR';
export const temporaryFile = `${temporaryRoot}/tmp`;

const rootPattern = /^(?:\/|(?:\$PWD|\$TMPDIR|~[\w-]*)(?=\/|$))/;

export const isRooted = (path: string): boolean => rootPattern.test(path);

/** As `os.path.join`: a rooted piece discards what stands before it. */
export function joinPaths(pieces: readonly string[]): string {
  return pieces.reduce((joined, piece) => {
    if (joined === '' || isRooted(piece)) return piece;
    return bounded(joined.endsWith('/') ? joined + piece : `${joined}/${piece}`);
  }, '');
}

export function parentOf(path: string): string {
  const name = posix.basename(path);
  if (name.includes(hole)) return path;
  return name === '..' || rootPattern.exec(path)?.[0] === name ? `${path}/..` : posix.dirname(path);
}

/** The links in `/proc` that lead somewhere else, whoever follows them. */
const rootLink = /^\/proc\/[^/]+(?:\/task\/[^/]+)?\/(?:root|cwd)$/;
const ownLink = /^\/proc\/(?:self|thread-self)\//;

/**
 * The path as the kernel would walk it from `directory`, taking no name for a link but those of `/proc`.
 * It starts with `/`, a symbolic root or a hole. Any `..` that is left comes straight after that.
 */
export function resolvePath(directory: string, path: string): string {
  const full = path.startsWith(hole) ? bounded(path) : joinPaths([directory, bounded(path)]);
  let [root = '', ...rest] = full.split('/');
  let steps: string[] = [];
  for (const [index, step] of rest.entries()) {
    if (step === '' || step === '.') continue;
    if (step !== '..') steps.push(step);
    else if (steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (root !== '') steps.push(step);
    const walked = root === '' && steps.length <= 5 ? `/${steps.join('/')}` : '';
    if (!rootLink.test(walked)) continue;
    if (!ownLink.test(walked)) return [walked, ...rest.slice(index + 1)].join('/');
    [root, steps] = [step === 'cwd' ? workingRoot : '', []];
  }
  rest = root === '' && steps.length === 0 ? [''] : steps;
  return [root, ...rest].join('/');
}
