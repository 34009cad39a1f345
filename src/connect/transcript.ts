const keptLength = 128 * 1024;

/** The start and the end of a stream. A flood costs no more memory than that. */
export class Transcript {
  #head = '';
  #tail = '';

  add(chunk: string): void {
    if (this.#head.length < keptLength) this.#head += chunk;
    else this.#tail = (this.#tail + chunk).slice(-keptLength);
  }

  get text(): string {
    return this.#head + this.#tail;
  }

  /** The last lines, to show why a target did not start. */
  get ending(): string {
    // Stack frames would push the cause out of sight.
    const lines = this.text
      .slice(-4000)
      .trimEnd()
      .split('\n')
      .filter((line) => !/^\s+at /.test(line))
      .slice(-12);
    return lines[0] === '' && lines.length === 1
      ? ''
      : `\nThe end of its stderr:\n${lines.map((line) => `  | ${line}`).join('\n')}`;
  }
}
