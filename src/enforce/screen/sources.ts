// Finds the files to screen, and the language of each.
import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, relative, resolve, sep } from 'node:path';
import { InputError, messageOf } from '../../model/errors.js';
import { readTextFile } from '../../verify/read-text.js';
import { limits } from './rules.js';
import type { Language } from './syntax.js';

export interface Source {
  file: string;
  language: Language;
  /** Left out where the file is over the limit, and so was not read. */
  code?: string;
  /** The folder that was named, where the file is part of a server. */
  folder?: string;
}

const extensions = new Map<string, Language>([
  ['.py', 'python'],
  ['.pyw', 'python'],
  ['.sh', 'shell'],
  ['.bash', 'shell'],
]);

/** What a server's folder holds beside the code that it runs. */
const passedOver =
  /^(\..*|__pycache__|node_modules|site-packages|venv|tests?|test_.*\.py|.*_test\.py|conftest\.py|setup\.py)$/;

const mostFolderLevels = 32;

function languageOf(file: string, code: string): Language {
  const byName = extensions.get(extname(file).toLowerCase());
  const interpreter = /^#!.{0,200}?\b(python|(?:ba|da|k|z)?sh\b)/.exec(code)?.[1];
  if (byName === undefined && interpreter === undefined) {
    const detail =
      'Neither the name nor a #! line shows the language. Add --language python or --language shell.';
    throw new InputError('UNKNOWN_LANGUAGE', detail, { file });
  }
  return byName ?? (interpreter === 'python' ? 'python' : 'shell');
}

function sourceAt(file: string, language: Language | undefined): Source {
  try {
    const code = readTextFile(file, limits.bytes);
    return { file, code, language: language ?? languageOf(file, code) };
  } catch (error) {
    if (!(error instanceof InputError) || error.code !== 'TOO_LARGE') throw error;
    return { file, language: language ?? extensions.get(extname(file).toLowerCase()) ?? 'python' };
  }
}

function pythonFilesIn(folder: string, level = 0): string[] {
  if (level > mostFolderLevels)
    throw new InputError('TOO_DEEP', `Nest folders at most ${mostFolderLevels} levels.`, { file: folder });
  let entries;
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    throw new InputError('UNREADABLE', `${messageOf(error)}. Check its permissions.`, { file: folder });
  }
  // A virtual environment, under whatever name.
  if (level > 0 && entries.some(({ name }) => name === 'pyvenv.cfg')) return [];
  return entries
    .filter(({ name }) => !passedOver.test(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? pythonFilesIn(path, level + 1) : /\.py$/i.test(entry.name) ? [path] : [];
    });
}

export function findSources(paths: readonly string[], language?: Language): Source[] {
  return paths.flatMap((path) => {
    if (!isFolder(path)) return [sourceAt(path, language)];
    const files = pythonFilesIn(path);
    if (files.length === 0)
      throw new InputError('NO_CODE', 'This folder holds no .py file. Name the files to screen.', {
        file: path,
      });
    return files.map((file) => ({ ...sourceAt(file, 'python'), folder: path }));
  });
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // Reading it as a file gives the message.
    return false;
  }
}

/** The names under which these files can import each other. */
export function moduleNamesOf(sources: readonly Source[]): string[] {
  const names = sources
    .filter(({ language }) => language === 'python')
    .flatMap(({ file, folder }) =>
      folder === undefined
        ? [basename(file)]
        : [basename(resolve(folder)), ...relative(folder, file).split(sep)],
    );
  return [...new Set(names.map((name) => name.replace(/\.py$/i, '')))];
}

/** Finds the file that an import in `importer` names, among those being screened. */
export function importsAmong(
  sources: readonly Source[],
): (importer: Source, module: string) => string | undefined {
  const codes = new Map(sources.map(({ file, code }) => [resolve(file), code]));
  return ({ file, folder = dirname(file) }, module) => {
    const [, dots = '', name = ''] = /^(\.*)(.*)/s.exec(module) ?? [];
    const bases =
      dots === ''
        ? [dirname(file), folder, join(folder, '..'), join(folder, 'src')]
        : [join(file, '../'.repeat(dots.length))];
    const paths = bases.map((base) => resolve(base, ...name.split('.', 32)));
    return paths
      .map((path) => codes.get(`${path}.py`) ?? codes.get(join(path, '__init__.py')))
      .find((code) => code !== undefined);
  };
}
