const spelling =
  /^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(Z|UTC|[+-]\d\d:?\d\d)?)?$/;

/**
 * The UTC time that a year-first date names, or undefined. Without a zone it is UTC, and a bare date
 * lasts to the end of its day. Day-first and month-first spellings are ambiguous, and are not read.
 */
export function parseInstant(text: string): string | undefined {
  const [, year, month = '', day = '', clock, seconds = ':00', zone = 'Z'] =
    spelling.exec(text.trim().toUpperCase()) ?? [];
  if (year === undefined) return undefined;
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  const time = clock === undefined ? '23:59:59.999' : clock + seconds;
  const instant = new Date(`${date}T${time}${zone.replace('UTC', 'Z')}`);
  // Date would turn 30 February into a day of March.
  const isRealDay = new Date(date).getUTCDate() === Number(day);
  return isRealDay && instant.getUTCFullYear() <= 9999 ? instant.toISOString() : undefined;
}
