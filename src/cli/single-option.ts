/** A yargs option that takes one text. yargs alone would make a list of one that is given twice. */
export function singleOption(
  name: string,
  describe: string,
): { type: 'string'; requiresArg: true; describe: string; coerce(value: string | string[]): string } {
  const coerce = (value: string | string[]): string => {
    if (Array.isArray(value)) throw new Error(`Give --${name} once.`);
    return value;
  };
  return { type: 'string', requiresArg: true, describe, coerce };
}
