import { diffRecords, isWorse } from '../report/diff/index.js';
import { renderDiff } from '../report/diff/text.js';
import { readValidRecord } from '../verify/record.js';
import { defineCommand, exitCodes } from './command.js';
import { print, printJson, wantsColor } from './output.js';

export default defineCommand({
  options: (parser) =>
    parser
      .positional('old', { type: 'string', demandOption: true, describe: 'The earlier record' })
      .positional('new', { type: 'string', demandOption: true, describe: 'The later record' })
      .option('json', { type: 'boolean', describe: 'Print the differences as JSON' })
      .epilogue('diff exits 1 on a regression or on lost coverage.'),
  run(args) {
    const diff = diffRecords(readValidRecord(args.old), readValidRecord(args.new));
    if (args.json) printJson(diff);
    else print(renderDiff(diff, { color: wantsColor() }));
    return isWorse(diff) ? exitCodes.finding : exitCodes.ok;
  },
});
