import { plainLine } from '../model/plain-text.js';
import { readPrivateKey, signRecord } from '../record/sign.js';
import { readValidRecord } from '../verify/record.js';
import { defineCommand, exitCodes } from './command.js';
import { print } from './output.js';
import { singleOption } from './single-option.js';

export default defineCommand({
  options: (parser) =>
    parser
      .positional('record', { type: 'string', demandOption: true, describe: 'A record that you produced' })
      .option('key', { ...singleOption('key', 'Your private key'), demandOption: true }),
  run({ record, key }) {
    const file = signRecord(record, readValidRecord(record), readPrivateKey(key));
    print(plainLine(`Signed ${record} as its producer, in ${file}`));
    return exitCodes.ok;
  },
});
