import {
  appendFileSync,
  chmodSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { errorCodeOf, InputError } from '../model/errors.js';
import { freshValue, isEntryName } from './nonce.js';
import { descendantsOf, isRunning, signal, stampOf, type ProcessStamp } from './process-table.js';

type Line = { lab: { id: string; owner: ProcessStamp } } | { entry: string } | { process: ProcessStamp };

const prefix = 'fenceline-';

function newDirectory(): string {
  try {
    return mkdtempSync(join(realpathSync(tmpdir()), prefix));
  } catch (error) {
    const detail = `The lab cannot be made here (${errorCodeOf(error)}). Set TMPDIR to a directory that you can write to.`;
    throw new InputError('BAD_TMPDIR', detail, { file: tmpdir() });
  }
}

/** A target may have taken away the owner's permissions. Links are not followed. */
function reopen(path: string): void {
  if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory() !== true) return;
  chmodSync(path, 0o700);
  for (const name of readdirSync(path)) reopen(join(path, name));
}

function removeTree(path: string): void {
  const options = { recursive: true, force: true, maxRetries: 3, retryDelay: 20 };
  try {
    rmSync(path, options);
  } catch (error) {
    if (errorCodeOf(error) !== 'EACCES') throw error;
    reopen(path);
    rmSync(path, options);
  }
}

/** Removes an entry of the lab's, unless a link has since been put on the way to it. */
function removeEntry(path: string): boolean {
  if (!isEntryName(basename(path)) || lstatSync(path, { throwIfNoEntry: false }) === undefined) return false;
  if (realpathSync(dirname(path)) !== dirname(path)) return false;
  removeTree(path);
  return true;
}

/** A lab's private directory, and its notes of all that it makes elsewhere. Each is noted before it is made. */
export class Journal {
  readonly #entries: string[] = [];

  private constructor(
    readonly directory: string,
    readonly lab: { id: string; owner: ProcessStamp },
  ) {}

  static open(): Journal {
    const journal = new Journal(newDirectory(), {
      id: freshValue(),
      owner: stampOf(process.pid),
    });
    journal.#write({ lab: journal.lab });
    // A sandbox may run as another user. It can pass through, and nobody else can list the way in.
    chmodSync(journal.directory, 0o711);
    return journal;
  }

  noteEntry(path: string): void {
    this.#write({ entry: path });
    this.#entries.push(path);
  }

  noteProcess(stamp: ProcessStamp): void {
    this.#write({ process: stamp });
  }

  close(): void {
    this.#entries.forEach(removeEntry);
    removeTree(this.directory);
  }

  #write(line: Line): void {
    appendFileSync(join(this.directory, 'journal'), `${JSON.stringify(line)}\n`, { mode: 0o600 });
  }
}

export interface Cleaned {
  directory: string;
  entries: string[];
  processes: number[];
}

function linesIn(directory: string): Line[] {
  const journal = join(directory, 'journal');
  const stats = lstatSync(directory, { throwIfNoEntry: false });
  if (stats?.isDirectory() !== true || stats.uid !== process.getuid?.()) return [];
  if (lstatSync(journal, { throwIfNoEntry: false })?.isFile() !== true) return [];
  // A line that a kill cut off has no newline, and what it names was never made.
  return readFileSync(journal, 'utf8')
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line) as Line);
}

/** Finishes after this user's runs that were killed. A run that is still going is left alone. */
export function cleanAbandoned(): Cleaned[] {
  const base = realpathSync(tmpdir());
  const directories = readdirSync(base)
    .filter((name) => /^fenceline-\w{6}$/.test(name))
    .map((name) => join(base, name));
  return directories.flatMap((directory) => {
    const [first, ...lines] = linesIn(directory);
    if (first === undefined || !('lab' in first) || isRunning(first.lab.owner)) return [];
    const leaders = lines.flatMap((line) => ('process' in line ? [line.process] : []));
    const processes = descendantsOf(leaders, first.lab).map(({ pid }) => pid);
    for (const pid of processes) signal(pid, 'SIGKILL');
    const entries = lines.flatMap((line) => ('entry' in line ? [line.entry] : [])).filter(removeEntry);
    removeTree(directory);
    return [{ directory, entries, processes }];
  });
}
