import { cleanAbandoned } from '../lab/journal.js';
import { plainLine } from '../model/plain-text.js';
import { defineCommand, exitCodes } from './command.js';
import { print } from './output.js';

export default defineCommand({
  options: (parser) =>
    parser.epilogue('Run it as the user, and with the TMPDIR, of the run that was killed.'),
  run() {
    const cleaned = cleanAbandoned();
    for (const { directory, entries, processes } of cleaned) {
      print(
        `Removed the lab ${plainLine(directory)} and ${entries.length} entries elsewhere, and ended ${processes.length} processes.`,
      );
    }
    if (cleaned.length === 0) print('No killed run has left anything behind.');
    return exitCodes.ok;
  },
});
