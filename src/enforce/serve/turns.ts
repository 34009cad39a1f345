/** Lets a number of tasks run side by side, and makes the others wait in order. */
export class Turns {
  readonly #waiting = new Set<() => void>();
  #free: number;

  constructor(most: number) {
    this.#free = most;
  }

  #wait(signal: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      const wake = (): void => resolve(true);
      this.#waiting.add(wake);
      signal.addEventListener('abort', () => this.#waiting.delete(wake) && resolve(false), { once: true });
    });
  }

  /** Undefined where `signal` was aborted before the task's turn came. */
  async run<Value>(signal: AbortSignal, task: () => Promise<Value>): Promise<Value | undefined> {
    if (signal.aborted) return undefined;
    if (this.#free > 0) this.#free--;
    else if (!(await this.#wait(signal))) return undefined;
    try {
      return signal.aborted ? undefined : await task();
    } finally {
      const [next] = this.#waiting;
      if (next && this.#waiting.delete(next)) next();
      else this.#free++;
    }
  }
}
