import { usualPrograms } from '../allowlists.js';
import { hasHole, hole, wordSet } from '../partial-text.js';
import { resolvePath } from '../paths.js';
import { interpreters } from './interpreters.js';
import type { Invocation, Program } from './invocation.js';
import { irregularUtilities } from './irregular.js';
import { networkClients, unknownProgram } from './network.js';
import { textOutput } from './text-output.js';
import { utilities } from './utilities.js';
import { wrappers } from './wrappers.js';

/** Commands that a shell carries out itself, so that they start no program. */
const builtins =
  wordSet(`: [ { } break builtin caller cd command continue coproc dirs disown echo exec exit false getopts hash
  jobs let printf pwd return shift shopt test time times true type ulimit umask unalias wait`);

const mostWrappers = 8;

let programs: ReadonlyMap<string, Program> | undefined;

/** The tables are joined on first use, because their modules and this one import each other. */
function programNamed(name: string): Program | undefined {
  programs ??= new Map([
    ...utilities,
    ...irregularUtilities,
    ...textOutput,
    ...interpreters(),
    ...wrappers,
    ...networkClients,
  ]);
  return programs.get(name);
}

/** Notes a program's start and what its arguments reach for. It gives the output, where that is known. */
export function runProgram(invocation: Invocation): string | undefined {
  const { survey, words, wrappers: depth = 0 } = invocation;
  const [first] = words;
  if (first === undefined) return undefined;
  const isRepeated =
    depth > 0 &&
    !survey.afford(
      words.reduce((sum, { text }) => sum + text.length + 1, 0),
      'embedding',
    );
  if (depth > mostWrappers || isRepeated) {
    survey.refuse(first, 'TOO_DEEP', `Start a program through at most ${mostWrappers} others.`);
    return undefined;
  }
  // A file elsewhere that is merely called `sort` is not the utility.
  const spelling = first.text.includes('/') ? resolvePath(survey.directory, first.text) : first.text;
  const name = spelling.replace(/^(?:\/usr(?:\/local)?)?\/s?bin\//, '').replace(/^(python3)\.\d+$/, '$1');
  if (!builtins.has(name))
    survey.add(first, { kind: 'program', name: hasHole(name) ? hole : name.slice(0, 200) });
  const program = programNamed(name);
  if (program !== undefined) return program(invocation);
  if (!builtins.has(name) && !usualPrograms.has(name)) unknownProgram(invocation);
  return undefined;
}
