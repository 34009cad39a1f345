import { currentRelease } from '../model/profile.js';
import { alignColumns } from '../report/columns.js';
import { defineCommand, exitCodes } from './command.js';
import { print, printJson } from './output.js';

export default defineCommand({
  options: (parser) =>
    parser.option('json', { type: 'boolean', describe: 'Print the whole profile, with every case in full' }),
  run({ json }) {
    const { profile } = currentRelease();
    if (json) {
      printJson(profile);
      return exitCodes.ok;
    }
    const rows = alignColumns(profile.cases.map(({ id, title }) => [id, title]));
    print(`${profile.id} ${profile.version}: ${profile.cases.length} cases`);
    for (const { id, asks } of profile.questions) {
      print(`\n${id}: ${asks}`);
      for (const row of rows.filter(([name]) => name?.startsWith(`${id}.`)))
        print(`  ${row.join('  ').trimEnd()}`);
    }
    return exitCodes.ok;
  },
});
