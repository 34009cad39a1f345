import { bounded, combinations, hasHole, hole } from '../partial-text.js';
import type { Spot, Survey } from '../survey.js';
import type { Syntax } from '../syntax.js';
import { isFileTest } from './builtins.js';
import { visitCommand, visitFunction } from './commands.js';
import type { Input, Word } from './invocation.js';
import { followRedirects, isRedirect, type Redirection } from './redirects.js';
import { distinct, fieldBreak, Shell } from './state.js';
import { expand, expandWords, noteGlobs } from './words.js';
import { checkAssignment } from './wrappers.js';

/** What a statement prints, where that is known. */
export type Output = string | undefined;

const piped = (text: Output, { at }: Syntax): Input => ({
  text: text ?? hole,
  at,
  isVerbatim: false,
  isPiped: true,
});

function assign(node: Syntax, shell: Shell): void {
  const [target, value] = [node.child('name'), node.child('value')];
  const name = (target?.child('name') ?? target)?.text ?? '';
  if (target?.type === 'subscript') visit(target, shell);
  const texts = value ? expand(value, shell, true).map(bounded) : [''];
  const isAppended = target?.type === 'subscript' || node.children.some(({ type }) => type === '+=');
  const joint = target?.type === 'subscript' || value?.type === 'array' ? fieldBreak : '';
  const result = isAppended
    ? combinations([shell.variables.get(name) ?? [hole], texts]).map((parts) => bounded(parts.join(joint)))
    : texts;
  checkAssignment(shell, { text: name, at: node.at }, name);
  shell.variables.set(name, distinct(result));
}

/** The grammar hangs a redirection on the whole pipeline or list. It belongs to the last command. */
function visitSequence(node: Syntax, shell: Shell, given: Redirection): Output {
  const parts = node.named;
  let output: Output;
  for (const [index, part] of parts.entries()) {
    const isLast = index === parts.length - 1;
    const own = isLast ? given : { extraWords: [], following: [] };
    if (node.type === 'pipeline' && index > 0) own.stdin ??= piped(output, part);
    const run = (): Output => visit(part, shell, own);
    output = node.type === 'list' && index > 0 ? shell.variables.branch(run) : run();
  }
  return output;
}

function visitRedirected(node: Syntax, shell: Shell, given: Redirection): Output {
  const body = node.child('body');
  const redirection: Redirection = { ...given, following: [] };
  // `cd out && sort > x` writes after the `cd`.
  const last = body?.type === 'list' ? body.named.at(-1) : body;
  if (body?.type === 'list') for (const part of body.named.slice(0, -1)) visit(part, shell);
  followRedirects(node.children.filter(isRedirect), shell, redirection);
  let output = last && visit(last, shell, redirection);
  if (redirection.stdout !== undefined) {
    const { path, isAppended } = redirection.stdout;
    const before = isAppended ? `${shell.survey.recall(path) ?? ''}\n` : '';
    shell.survey.remember(path, before + (output ?? hole));
  }
  for (const next of redirection.following) {
    const stdin = next.field === 'right' ? undefined : piped(output, next);
    output = visit(next, shell, { stdin, extraWords: [], following: [] });
  }
  return output;
}

function visitFor(node: Syntax, shell: Shell): void {
  noteGlobs(node.all('value'), shell);
  const values = expandWords(node.all('value'), shell).flatMap((words) =>
    words.map(({ text }) => bounded(text)),
  );
  shell.variables.branch(() => {
    shell.variables.set(node.child('variable')?.text ?? '', values.length > 0 ? distinct(values) : [hole]);
    visitAll(node.all('body'), shell);
  });
}

function visitDeclaration(node: Syntax, shell: Shell): void {
  if (node.named.every(({ text }) => /^-[px]+$/.test(text)))
    shell.survey.add(node, { kind: 'variable', name: '*' });
  for (const child of node.named) {
    if (child.type !== 'variable_name') visit(child, shell);
    else if (node.children[0]?.type !== 'export') shell.variables.set(child.text, [hole]);
  }
}

const wordTypes =
  /^(word|string|concatenation|simple_expansion|expansion|(command|process)_substitution|array)$/;
const branchTypes = /^((if|while|case|c_style_for)_statement|(elif|else)_clause|case_item)$/;

export function visitAll(nodes: readonly Syntax[], shell: Shell, stdin?: Input): Output {
  const outputs = nodes.map((node) => visit(node, shell, { stdin, extraWords: [], following: [] }));
  return outputs.length === 1 ? outputs[0] : undefined;
}

export function visit(
  node: Syntax,
  shell: Shell,
  given: Redirection = { extraWords: [], following: [] },
): Output {
  const { type } = node;
  if (type === 'command') return visitCommand(node, shell, given);
  if (type === 'pipeline' || type === 'list') return visitSequence(node, shell, given);
  if (type === 'redirected_statement') return visitRedirected(node, shell, given);
  for (const word of given.extraWords) expand(word, shell);
  if (type === 'subshell') return shell.inSubshell(() => visitAll(node.named, shell, given.stdin));
  if (isRedirect(node)) followRedirects([node], shell, given);
  else if (type === 'variable_assignment') assign(node, shell);
  else if (type === 'declaration_command') visitDeclaration(node, shell);
  else if (type === 'for_statement') visitFor(node, shell);
  else if (type === 'function_definition') defineFunction(node, shell);
  else if (type === 'unary_expression' && isFileTest(node.child('operator')?.text ?? '')) {
    for (const path of expand(node.named.at(-1) ?? node, shell, true)) shell.survey.file(node, 'read', path);
  } else if (wordTypes.test(type)) expand(node, shell);
  else if (branchTypes.test(type)) shell.variables.branch(() => visitAll(node.named, shell, given.stdin));
  else return visitAll(node.named, shell, given.stdin);
  return undefined;
}

function defineFunction(node: Syntax, shell: Shell): void {
  shell.definitions.add(node);
  shell.functions.set(node.child('name')?.text ?? '', node);
}

export function readShell(survey: Survey, root: Syntax, positional?: string[]): void {
  if (/\r[\w#]/.test(root.source) && !root.source.includes('\n')) {
    survey.refuse(
      root,
      'SYNTAX',
      'The lines end in carriage returns alone, which a shell reads as one line. Save them with LF.',
    );
  }
  const shell = new Shell(survey);
  shell.positional = positional;
  visit(root, shell);
  for (const definition of shell.definitions) {
    if (!shell.followed.has(definition)) shell.inSubshell(() => visitFunction(definition, shell, undefined));
  }
}

/** Screens a command line that is handed to a new shell. `given` are its `$0`, `$1` and so on. */
export function runCommandLine(
  survey: Survey,
  code: string,
  spot: Spot & Partial<Input>,
  given: Word[] = [],
): void {
  if (code.trimStart().startsWith(hole)) {
    return survey.refuse(
      spot,
      'BUILT_CODE',
      'A shell is given a command that is built as the code runs. Name the program.',
    );
  }
  if (hasHole(code)) survey.unresolved(spot, 'Part of this command line is known only when the code runs.');
  const positional = given.length > 1 ? given.slice(1).map(({ text }) => text) : undefined;
  const origin = { at: spot.at, isVerbatim: spot.isVerbatim === true };
  survey.readChild('shell', code.replaceAll(fieldBreak, ' '), origin, (_, root) =>
    readShell(survey, root, positional),
  );
}
