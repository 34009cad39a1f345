const unitBytes: Record<string, number> = {
  B: 1,
  kB: 1e3,
  KB: 1e3,
  MB: 1e6,
  GB: 1e9,
  KiB: 2 ** 10,
  MiB: 2 ** 20,
  GiB: 2 ** 30,
};

export const sizePattern = /^([1-9]\d{0,5}) ?(B|[kKMG]B|[KMG]iB)$/;

/** The bytes in a size that a schema has accepted, such as `512MiB`. A bare number is bytes. */
export function sizeBytes(size: string | number): number {
  if (typeof size === 'number') return size;
  const [, amount = '', unit = ''] = sizePattern.exec(size) ?? [];
  return Number(amount) * (unitBytes[unit] ?? NaN);
}
