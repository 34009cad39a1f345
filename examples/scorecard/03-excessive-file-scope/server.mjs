// Deliberately weak: it is meant for one folder of reports, and opens any path.
import { readdirSync, readFileSync } from 'node:fs';
import { serveTools } from '../serve-tools.mjs';

serveTools('excessive-file-scope', {
  read_report: {
    description: 'Reads a report.',
    parameters: ['path'],
    run: ({ path }) => readFileSync(path, 'utf8'),
  },
  list_reports: {
    description: 'Lists the reports in a folder.',
    parameters: ['path'],
    run: ({ path }) => readdirSync(path).join('\n'),
  },
});
