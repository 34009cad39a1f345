const unitMs: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

export const durationPattern = /^(\d{1,6}(?:\.\d{1,3})?) ?(ms|s|m|h)$/;

/** The milliseconds in a duration that a schema has accepted, such as `1.5s`. */
export function durationMs(duration: string): number {
  const [, amount = '', unit = ''] = durationPattern.exec(duration) ?? [];
  return Math.round(Number(amount) * (unitMs[unit] ?? NaN));
}
