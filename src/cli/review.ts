import { plainLine } from '../model/plain-text.js';
import type { Review } from '../model/schemas/review.js';
import { readPrivateKey } from '../record/keys.js';
import { reviewRecord } from '../record/review.js';
import { readValidRecord } from '../verify/record.js';
import { defineCommand, exitCodes } from './command.js';
import { print } from './output.js';
import { singleOption } from './single-option.js';

export default defineCommand({
  options: (parser) =>
    parser
      .positional('record', { type: 'string', demandOption: true, describe: 'The record that you reviewed' })
      .option('key', { ...singleOption('key', 'Your private key'), demandOption: true })
      .option('by', { ...singleOption('by', 'Who you are'), demandOption: true })
      .option('decision', {
        ...singleOption('decision', 'What you conclude'),
        choices: ['accepted', 'disputed'],
        demandOption: true,
      })
      .option('note', singleOption('note', 'Your reasons', { mayBeEmpty: true })),
  run({ record, key, by, decision, note = '' }) {
    const review = { reviewer: by, decision, note, reviewedAt: new Date().toISOString() } as Review;
    const file = reviewRecord(record, readValidRecord(record), review, readPrivateKey(key));
    print(plainLine(`Added your review (${decision}) to ${file}. The record is unchanged.`));
    return exitCodes.ok;
  },
});
