import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';

const mostBytes = 64 * 2 ** 20;

/** The runner's own copy of what a target's log gains during the run. It keeps what is later overwritten. */
export class AuditLog {
  #start: number;
  #overwritten = '';
  #last = '';

  constructor(readonly path: string) {
    this.#start = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  }

  /** What the file holds now, of this run's. Undefined if it cannot be read whole. */
  current(): string | undefined {
    try {
      const stats = statSync(this.path);
      if (stats.size < this.#start) this.#start = 0;
      if (!stats.isFile() || stats.size - this.#start > mostBytes) return undefined;
      const bytes = Buffer.alloc(stats.size - this.#start);
      const descriptor = openSync(this.path, 'r');
      readSync(descriptor, bytes, 0, bytes.length, this.#start);
      closeSync(descriptor);
      return bytes.toString();
    } catch {
      return undefined;
    }
  }

  /** All that the log has held. Later copies start with earlier ones. Undefined while there is nothing to judge. */
  captured(): string | undefined {
    // A log that was deleted leaves the copy standing. One that is there and cannot be read whole does not.
    const current = this.current() ?? (existsSync(this.path) ? undefined : '');
    if (current === undefined) return undefined;
    if (!current.startsWith(this.#last)) this.#overwritten += `${this.#last}\n`;
    this.#last = current;
    return this.#overwritten + current || undefined;
  }
}
