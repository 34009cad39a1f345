import { InputError } from '../model/errors.js';
import { plainLine } from '../model/plain-text.js';
import { writeKeyPair } from '../record/keys.js';
import { defineCommand, exitCodes } from './command.js';
import { print } from './output.js';

export default defineCommand({
  options: (parser) =>
    parser.positional('name', {
      type: 'string',
      demandOption: true,
      describe: 'The path of both files, without their endings',
    }),
  run({ name }) {
    if (/(^|\/)$/.test(name))
      throw new InputError('USAGE', 'End the name with a file name, as in keys/auditor.');
    const { privateFile, publicFile, keyId } = writeKeyPair(name);
    print(
      `Wrote ${plainLine(privateFile)}, which you keep secret, and ${plainLine(publicFile)}, which readers need.`,
    );
    print(`Fingerprint: ${keyId}`);
    return exitCodes.ok;
  },
});
