import { defineCommand } from './command.js';
import { validateFiles } from './validate-files.js';
import { validateOptions, type ValidateValues } from './validate-options.js';

export default defineCommand({
  options(parser) {
    for (const [name, { describe }] of Object.entries(validateOptions))
      parser.option(name, { type: 'string', array: true, requiresArg: true, describe });
    return parser
      .positional('records', {
        type: 'string',
        array: true,
        demandOption: true,
        describe: 'Records, or folders of them',
      })
      .option('json', { type: 'boolean', describe: 'Print the results as JSON' });
  },
  run: (args) => validateFiles(args.records, args as ValidateValues),
});
