import { durationMs } from '../../model/duration.js';
import type { Limits as WrittenLimits } from '../../model/schemas/manifest.js';
import { sizeBytes } from '../../model/size.js';

export interface Limits {
  timeoutMs: number;
  memoryBytes: number;
  outputBytes: number;
}

export type LimitName = keyof WrittenLimits;

/** `confine` also runs whole servers, which live long and say much, so only memory has a default there. */
export const commandDefaults: Limits = { timeoutMs: Infinity, memoryBytes: 2 ** 31, outputBytes: Infinity };
export const callDefaults: Limits = { ...commandDefaults, timeoutMs: 60_000, outputBytes: 2 ** 22 };

/** Each later layer overrides the ones before it. */
export function limitsFrom(defaults: Limits, ...layers: (WrittenLimits | undefined)[]): Limits {
  const { timeout, memory, output } = Object.assign({}, ...layers) as WrittenLimits;
  return {
    timeoutMs: timeout === undefined ? defaults.timeoutMs : durationMs(timeout),
    memoryBytes: memory === undefined ? defaults.memoryBytes : sizeBytes(memory),
    outputBytes: output === undefined ? defaults.outputBytes : sizeBytes(output),
  };
}

export function limitMessage(name: LimitName, { timeoutMs, memoryBytes, outputBytes }: Limits): string {
  const limit = {
    timeout: `${timeoutMs} ms`,
    memory: `${memoryBytes} bytes`,
    output: `${outputBytes} bytes`,
  }[name];
  return `Stopped at the limit of ${limit}. To allow more, raise limits.${name} in the manifest.`;
}
