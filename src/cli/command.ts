import type { ArgumentsCamelCase, Argv } from 'yargs';

export const exitCodes = { ok: 0, finding: 1, badInput: 2, inconclusive: 3 } as const;

/** What each file of this folder exports as its default. */
export interface Command<Options = object> {
  options(parser: Argv): Argv<Options>;
  /** Returns the exit code. Bad input is thrown as an InputError. */
  run(args: ArgumentsCamelCase<Options>): Promise<number> | number;
}

export function defineCommand<Options>(command: Command<Options>): Command<Options> {
  return command;
}

/** The words after `--`. */
export function trailingWords(args: Record<string, unknown>): string[] {
  return ((args['--'] ?? []) as unknown[]).map(String);
}
