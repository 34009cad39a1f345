/** A yargs option that takes one text. yargs alone would make a list of one that is given twice. */
export function singleOption(
  name: string,
  describe: string,
  { mayBeEmpty = false } = {},
): { type: 'string'; requiresArg: true; describe: string; coerce(value: string | string[]): string } {
  const coerce = (value: string | string[]): string => {
    if (Array.isArray(value)) throw new Error(`Give --${name} once.`);
    // yargs reads --no-NAME as false.
    if (typeof value !== 'string' || (value === '' && !mayBeEmpty))
      throw new Error(`Give --${name} a value.`);
    return value;
  };
  return { type: 'string', requiresArg: true, describe, coerce };
}
