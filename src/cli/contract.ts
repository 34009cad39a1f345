import { checkContract, makeContract } from '../enforce/contract/contract.js';
import { renderOutcome } from '../enforce/contract/render.js';
import { readDifference } from '../enforce/contract/witnesses.js';
import { readPrivateKey } from '../record/sign.js';
import { defineCommand, exitCodes } from './command.js';
import { print, printJson } from './output.js';
import { singleOption } from './single-option.js';

export default defineCommand({
  options: (parser) =>
    parser
      .positional('open', {
        type: 'string',
        demandOption: true,
        describe: 'The record of a run without confinement',
      })
      .positional('confined', {
        type: 'string',
        demandOption: true,
        describe: 'The record of the same boundary, confined',
      })
      .option('out', singleOption('out', 'The folder for the contract (default: this one)'))
      .option(
        'scratch',
        singleOption('scratch', "What stands for the lab's workspace (default: OUT/scratch)"),
      )
      .option('module', {
        type: 'string',
        array: true,
        requiresArg: true,
        describe: 'A further module that may be imported',
      })
      .option('key', singleOption('key', 'A private key, to sign a receipt'))
      .option('streebog', {
        type: 'boolean',
        implies: 'key',
        describe: 'Add a Streebog-256 digest to the receipt, by rhash',
      })
      .option('check', {
        ...singleOption('check', 'Check this contract against the records, and write nothing'),
        conflicts: ['out', 'scratch', 'module', 'key'],
      })
      .option('json', { type: 'boolean', describe: 'Print the result as JSON' }),

  async run({
    open,
    confined,
    out = '.',
    scratch,
    module: modules = [],
    key,
    streebog = false,
    check,
    json,
  }) {
    const signing = key === undefined ? undefined : { key: readPrivateKey(key), withStreebog: streebog };
    const difference = readDifference(open, confined);
    const outcome = await (check === undefined
      ? makeContract(difference, { out, scratch, modules }, signing)
      : checkContract(difference, check));
    if (json) printJson(outcome);
    else print(renderOutcome(outcome, check !== undefined));
    return outcome.invariant.result === 'refuted' || outcome.problems.length > 0
      ? exitCodes.finding
      : exitCodes.ok;
  },
});
