// A simple command: a function of the script's own, a builtin or a program.
import { hasHole } from '../partial-text.js';
import type { Syntax } from '../syntax.js';
import { shellBuiltins } from './builtins.js';
import type { Input, Word } from './invocation.js';
import { runProgram } from './programs.js';
import { followRedirects, isRedirect, type Redirection } from './redirects.js';
import type { Shell } from './state.js';
import { visit, visitAll, type Output } from './statements.js';
import { expandWords, noteGlobs } from './words.js';

const mostCallsFollowed = 4;

export function visitFunction(body: Syntax, shell: Shell, positional: string[] | undefined): Output {
  const outer = shell.positional;
  shell.positional = positional;
  shell.active.add(body);
  const output = shell.variables.branch(() => visitAll(body.named.slice(1), shell));
  shell.active.delete(body);
  shell.positional = outer;
  return output;
}

function runWords(words: Word[], node: Syntax, shell: Shell, stdin: Input | undefined): Output {
  const { survey } = shell;
  const name = words[0]?.text ?? '';
  const definition = shell.functions.get(name);
  if (definition !== undefined) {
    if (shell.active.has(definition)) return undefined;
    if (shell.active.size >= mostCallsFollowed || !survey.afford(definition.end - definition.start)) {
      survey.unresolved(node, 'The arguments of this call are not followed into its function.');
      return undefined;
    }
    shell.followed.add(definition);
    return visitFunction(
      definition,
      shell,
      words.slice(1).map(({ text }) => text),
    );
  }
  if (/^(builtin|command)$/.test(name) && shellBuiltins.has(words[1]?.text ?? ''))
    return runWords(words.slice(1), node, shell, stdin);
  const builtin = shellBuiltins.get(name === 'printf' && words[1]?.text === '-v' ? 'printf-v' : name);
  if (builtin !== undefined) builtin({ survey, words, stdin }, shell, node);
  else if (hasHole(name) && /\$\(|`/.test(node.child('name')?.text ?? '')) {
    survey.refuse(node, 'BUILT_CODE', "This runs another program's output as a command. Name the command.");
  } else if (name !== '') return runProgram({ survey, words, stdin });
  return undefined;
}

export function visitCommand(node: Syntax, shell: Shell, given: Redirection): Output {
  const { stdin, extraWords } = followRedirects(node.children.filter(isRedirect), shell, given);
  const wordNodes = node.children.filter(({ field }) => field === 'name' || field === 'argument');
  for (const child of node.named) if (child.field === undefined && !isRedirect(child)) visit(child, shell);
  if (/^(echo|printf)$/.test(wordNodes[0]?.text ?? '')) noteGlobs(wordNodes, shell);
  const { directory } = shell.survey;
  const outputs = expandWords([...wordNodes, ...extraWords], shell).map((words, variant) => {
    if (variant > 0 && !shell.survey.afford(node.end - node.start)) {
      shell.survey.unresolved(node, 'Not every value of these arguments is followed.');
      return undefined;
    }
    shell.survey.directory = directory;
    return runWords(words, node, shell, stdin);
  });
  return outputs.length === 1 ? outputs[0] : undefined;
}
