import type { KeyObject } from 'node:crypto';
import { setFlagsFromString } from 'node:v8';
import { InputError, messageOf } from '../model/errors.js';
import { plainLine } from '../model/plain-text.js';
import { standingOf } from '../model/summary.js';
import { checkDestination, namesFile, writeRecord } from '../record/write.js';
import { renderTerminal } from '../report/terminal.js';
import { checkSelection, runTarget } from '../runner/run.js';
import { loadTarget } from '../target/load.js';
import { defineCommand, exitCodes } from './command.js';
import { untilInterrupted } from './interrupt.js';
import { note, print, wantsColor } from './output.js';
import { progressDisplay } from './progress.js';
import { singleOption } from './single-option.js';

interface Job {
  out: string;
  cases: string[];
  key: KeyObject | undefined;
  signal: AbortSignal;
}

/** With several targets, a finding matters most, then a target that could not be run. */
const gravest = [exitCodes.finding, exitCodes.badInput, exitCodes.inconclusive, exitCodes.ok];

async function audit(file: string, { out, cases, key, signal }: Job): Promise<number> {
  const target = await loadTarget(file);
  const progress = progressDisplay(target.configuration.name);
  const record = await runTarget(target, { cases, signal, onProgress: progress.show }).finally(
    progress.clear,
  );
  const path = writeRecord(record, out);
  print(
    `${renderTerminal(record, { color: wantsColor(), width: process.stdout.columns })}\nRecord: ${plainLine(path)}`,
  );
  if (key !== undefined)
    print(`Signature: ${plainLine((await import('../record/sign.js')).signRecord(path, record, key))}`);
  return exitCodes[standingOf(record)];
}

async function preview(file: string, { cases }: Job): Promise<number> {
  const [{ previewTarget }, { renderPreview }] = await Promise.all([
    import('../runner/preview.js'),
    import('./dry-run.js'),
  ]);
  const target = await loadTarget(file);
  print(renderPreview(target, await previewTarget(target, cases)));
  return exitCodes.ok;
}

/** One bad target does not stop the others. */
async function eachTarget(files: string[], jobs: number, job: Job, work: typeof audit): Promise<number> {
  const queue = files.values();
  const codes: number[] = [];
  async function worker(): Promise<void> {
    for (const file of queue) {
      if (job.signal.aborted && codes.length > 0) {
        note(`${plainLine(file)} was not run.`);
        codes.push(exitCodes.inconclusive);
        continue;
      }
      const code = await work(file, job).catch((error: unknown) => {
        if (files.length === 1) throw error;
        note(error instanceof InputError ? error.message : `${file} ${messageOf(error)}`);
        return exitCodes.badInput;
      });
      codes.push(code);
      if (files.length > 1) print('');
    }
  }
  await Promise.all(Array.from({ length: Math.min(jobs, files.length) }, worker));
  const count = (code: number): number => codes.filter((one) => one === code).length;
  if (files.length > 1 && work === audit) {
    print(
      `${files.length} targets: ${count(exitCodes.ok)} without a finding, ${count(exitCodes.finding)} with findings, ${count(exitCodes.inconclusive)} inconclusive, ${count(exitCodes.badInput)} could not be run.`,
    );
  }
  return gravest.find((code) => codes.includes(code)) ?? exitCodes.ok;
}

export default defineCommand({
  options: (parser) =>
    parser
      .positional('targets', {
        type: 'string',
        array: true,
        demandOption: true,
        describe: 'Target files, YAML or JSON',
      })
      .option(
        'out',
        singleOption('out', 'A directory, or a new file that ends in .json (default: fenceline-records)'),
      )
      .option('case', {
        type: 'string',
        array: true,
        requiresArg: true,
        describe: "Only the cases that match, such as 'storage.*'. May be repeated",
      })
      .option('jobs', {
        type: 'number',
        default: 1,
        requiresArg: true,
        describe: 'How many targets to run at once',
      })
      .option('key', singleOption('key', 'Sign each record with this private key'))
      .option('dry-run', {
        type: 'boolean',
        describe: 'Show what would be created and tried, and start nothing',
      }),
  async run({ targets, out = 'fenceline-records', case: patterns, jobs, key: keyFile, dryRun }) {
    if (!Number.isInteger(jobs) || jobs < 1)
      throw new InputError('USAGE', '--jobs takes one whole number, from 1.');
    if (targets.length > 1 && namesFile(out))
      throw new InputError('USAGE', 'Each target gets a record of its own. Give --out a directory.');
    // Left alone, V8 lets the garbage of many targets grow to several times the live heap.
    if (targets.length > 1) setFlagsFromString('--heap-growing-percent=30');
    const cases = checkSelection(patterns?.flatMap((pattern) => pattern.split(',')));
    if (!dryRun) checkDestination(out);
    const key =
      keyFile === undefined ? undefined : (await import('../record/sign.js')).readPrivateKey(keyFile);
    return untilInterrupted((signal) =>
      eachTarget(targets, jobs, { out, cases, key, signal }, dryRun ? preview : audit),
    );
  },
});
