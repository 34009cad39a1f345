import { renderSarif, renderText } from '../enforce/screen/render.js';
import { screenSources } from '../enforce/screen/report.js';
import { findSources } from '../enforce/screen/sources.js';
import { InputError } from '../model/errors.js';
import { readManifest } from '../target/manifest.js';
import { defineCommand, exitCodes } from './command.js';
import { print, printJson } from './output.js';
import { singleOption } from './single-option.js';

export default defineCommand({
  options: (parser) =>
    parser
      .positional('files', {
        type: 'string',
        array: true,
        demandOption: true,
        describe: "Python or shell files, or the folder of a Python server's source",
      })
      .option('manifest', singleOption('manifest', 'The manifest that the code may not exceed'))
      .option('tool', { ...singleOption('tool', "Only this tool's capabilities"), implies: 'manifest' })
      .option('module', {
        type: 'string',
        array: true,
        requiresArg: true,
        describe: 'A further module that may be imported',
      })
      .option('language', {
        choices: ['python', 'shell'] as const,
        describe: 'For files whose name does not show it',
      })
      .option('format', {
        choices: ['text', 'json', 'sarif'] as const,
        describe: 'The form of the result (default: text)',
      })
      .option('json', { type: 'boolean', conflicts: 'format', describe: 'The same as --format json' }),

  async run({ files, manifest, tool, module = [], language, format, json }) {
    if ([language, format].some(Array.isArray))
      throw new InputError('USAGE', 'Give --language and --format once each.');
    const against = {
      manifest: manifest === undefined ? undefined : readManifest(manifest),
      tool,
      modules: module,
      workingDirectory: process.cwd(),
    };
    const report = await screenSources(findSources(files, language), against);
    if (json || format === 'json') printJson(report);
    else if (format === 'sarif') printJson(renderSarif(report));
    else print(renderText(report));
    return report.refused ? exitCodes.finding : exitCodes.ok;
  },
});
