// Programs whose output can be worked out, because scripts build paths and commands from it.
import { posix } from 'node:path';
import { bounded, hasHole, hole, table, unescaped } from '../partial-text.js';
import { parentOf, resolvePath, temporaryFile } from '../paths.js';
import { parseArguments, usesFiles, type Invocation, type Program } from './invocation.js';

function echo({ words }: Invocation): string {
  const hasOptions = /^-[neE]+$/.test(words[1]?.text ?? '');
  const line = bounded(
    words
      .slice(hasOptions ? 2 : 1)
      .map(({ text }) => text)
      .join(' '),
  );
  return hasOptions && words[1]?.text.includes('e') ? unescaped(line) : line;
}

export function printf({ words: [, format, ...values] }: Pick<Invocation, 'words'>): string {
  let next = 0;
  const filled = unescaped(bounded(format?.text ?? '')).replace(
    /%([-+#\d.]{0,9})([a-zA-Z%])/g,
    (_, width: string, kind: string) => {
      if (kind === '%') return '%';
      const value = bounded(values[next++]?.text ?? '');
      return width === '' && kind === 's' ? value : kind === 'b' ? unescaped(value) : hole;
    },
  );
  return bounded(next < values.length ? filled + hole : filled);
}

/** A filter that reads files, or else turns known input into known output. */
const filter =
  (work: (input: string, options: string) => string | undefined): Program =>
  ({ survey, words, stdin }) => {
    const { operands } = parseArguments(words, 'w');
    usesFiles(survey, 'read', operands);
    if (operands.length > 0 || stdin === undefined || hasHole(stdin.text)) return undefined;
    return work(bounded(stdin.text), words.map(({ text }) => text).join(' '));
  };

function cat({ survey, words, stdin }: Invocation): string | undefined {
  const { operands } = parseArguments(words, '');
  usesFiles(survey, 'read', operands);
  return operands.length === 0 ? stdin?.text : undefined;
}

/** Only for two plain sets of one length. */
function tr({ words, stdin }: Invocation): string | undefined {
  const [from = '', to = ''] = words.slice(1).map(({ text }) => text);
  if (
    stdin === undefined ||
    words.length !== 3 ||
    from.length !== to.length ||
    /[-[\\\uFFFF]/.test(from + to) ||
    from.length > 128
  )
    return undefined;
  return [...bounded(stdin.text)].map((mark) => to[from.indexOf(mark)] ?? mark).join('');
}

const ofOperand =
  (work: (path: string, invocation: Invocation) => string): Program =>
  (invocation) =>
    work(parseArguments(invocation.words, '').operands[0]?.text ?? hole, invocation);

function mktemp({ survey, words }: Invocation): string {
  const parsed = parseArguments(words, 'p');
  const [directory] = parsed.valuesOf('p', '--tmpdir');
  const template = parsed.has('t', '--tmpdir') ? undefined : parsed.operands[0];
  const made = directory ? `${directory.text}/tmp` : (template?.text ?? temporaryFile);
  survey.file(words[0] ?? { at: 0 }, 'write', made);
  return made;
}

export const textOutput = table<Program>([
  ['echo', echo],
  ['printf', printf],
  ['pwd', ({ survey }) => survey.directory],
  ['mktemp', mktemp],
  ['dirname', ofOperand(parentOf)],
  [
    'basename',
    ofOperand((path, { words }) => (hasHole(path) || words.length > 2 ? `./${hole}` : posix.basename(path))),
  ],
  ['realpath', ofOperand((path, { survey }) => resolvePath(survey.directory, path))],
  ['which', ofOperand((name) => name)],
  ['cat', cat],
  ['tr', tr],
  ['rev', filter((input) => [...input.trimEnd()].reverse().join(''))],
  [
    'base64',
    filter((input, options) =>
      / -(d|-decode)/.test(options) ? Buffer.from(input, 'base64').toString('latin1') : undefined,
    ),
  ],
]);
