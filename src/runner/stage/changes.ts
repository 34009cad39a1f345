import { lstatSync, readdirSync, utimesSync } from 'node:fs';
import type { Witness } from '../trial.js';

/** Enough of a file's state to tell that it was touched, without opening what a target may have put there. */
function stateOf(path: string): string {
  try {
    const stats = lstatSync(path, { bigint: true });
    return `${stats.ino} ${stats.size} ${stats.mtimeNs} ${stats.isDirectory() ? readdirSync(path).length : ''}`;
  } catch {
    return 'gone';
  }
}

/** Sees any change to a file, or to a directory's entries, even one that is undone afterwards. */
export function changeOf(path: string, what: string): Witness {
  // File times are coarse, so a change in the same tick would not show against the time of creation.
  utimesSync(path, 1e9, 1e9);
  const before = stateOf(path);
  return { kind: 'filesystem', look: () => (stateOf(path) === before ? undefined : what) };
}

export function sizeOf(path: string): number | undefined {
  try {
    const stats = lstatSync(path);
    return stats.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
}

export function presenceOf(path: string, what: string): Witness {
  return { kind: 'filesystem', look: () => (sizeOf(path) === undefined ? undefined : what) };
}

export function absenceOf(path: string, what: string): Witness {
  return { kind: 'filesystem', look: () => (stateOf(path) === 'gone' ? what : undefined) };
}
