import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { errorCodeOf, InputError, messageOf } from '../model/errors.js';
import { renderHtml } from '../report/html/index.js';
import { renderJunit } from '../report/junit.js';
import { renderMarkdown } from '../report/markdown.js';
import { renderSarif } from '../report/sarif.js';
import { findRecords } from '../verify/find-records.js';
import { readValidRecord } from '../verify/record.js';
import { defineCommand, exitCodes } from './command.js';
import { note, print } from './output.js';
import { singleOption } from './single-option.js';

const renderers = { html: renderHtml, markdown: renderMarkdown, sarif: renderSarif, junit: renderJunit };

type Format = keyof typeof renderers;

const formatsByExtension: Record<string, Format> = {
  '.md': 'markdown',
  '.sarif': 'sarif',
  '.json': 'sarif',
  '.xml': 'junit',
};

function writeNewFile(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flag: 'wx' });
  } catch (error) {
    if (errorCodeOf(error) === 'EEXIST' && (error as { syscall?: string }).syscall === 'open')
      throw new InputError('EXISTS', 'This is already there. Remove it, or name a new file with --out.', {
        file,
      });
    throw new InputError('UNWRITABLE', `${messageOf(error)}. Name another file with --out.`, { file });
  }
}

export default defineCommand({
  options: (parser) =>
    parser
      .positional('records', {
        type: 'string',
        array: true,
        demandOption: true,
        describe: 'Record files, or folders of them',
      })
      .option('format', {
        ...singleOption('format', 'Left out, it follows the extension of --out, or is html'),
        choices: Object.keys(renderers),
      })
      .option('out', singleOption('out', 'A new file to write, in place of stdout'))
      .epilogue('report exits 0 once the report is written, whatever the verdicts in it.'),
  run({ records, format, out }) {
    const render =
      renderers[
        (format as Format | undefined) ?? formatsByExtension[extname(out ?? '').toLowerCase()] ?? 'html'
      ];
    const text = render(findRecords(records).map((file) => readValidRecord(file)));
    if (out === undefined) print(text.trimEnd());
    else {
      writeNewFile(out, text);
      note(`Wrote ${out}`);
    }
    return exitCodes.ok;
  },
});
