// `$name`, and the forms of `${name…}`.
import { bounded, hasHole, hole } from '../partial-text.js';
import { isRooted, temporaryRoot } from '../paths.js';
import type { Syntax } from '../syntax.js';
import { distinct, fieldBreak, product, type Shell } from './state.js';
import { expand } from './words.js';

export function variable(name: string, node: Syntax, shell: Shell): string[] {
  const { survey, positional } = shell;
  const assigned = shell.variables.get(name);
  if (assigned !== undefined) return assigned;
  if (/^[1-9]$/.test(name)) return [positional?.[Number(name) - 1] ?? hole];
  if (name === '@' || name === '*') return [bounded(positional?.join(fieldBreak) ?? hole)];
  // By convention a lower-case name is the script's own, and only an upper-case one is inherited.
  if (/^[A-Z][A-Z\d_]+$/.test(name)) survey.add(node, { kind: 'variable', name: name.slice(0, 200) });
  const known = new Map(
    Object.entries({
      HOME: '~',
      PWD: survey.directory,
      TMPDIR: temporaryRoot,
      IFS: ' ',
      $: 'self',
      BASHPID: 'self',
      PPID: '1',
      SHELL: 'sh',
    }),
  );
  return [known.get(name) ?? hole];
}

/** `${name%suffix}` and its kin, where the pattern is plain text. */
function edited(value: string, operator: string, [pattern = '', replacement = '']: string[]): string {
  const isPlain = !/[*?[\uFFFF]/.test(pattern) && pattern !== '';
  if (operator === ':' && /^\d+$/.test(pattern) && /^\d*$/.test(replacement)) {
    // Whatever a directory of the machine is, it starts with a slash.
    const known = isRooted(value) && !value.startsWith('/') ? `/${hole}` : value;
    const end = replacement === '' ? undefined : Number(pattern) + Number(replacement);
    return hasHole(known.slice(0, end)) ? hole : known.slice(Number(pattern), end);
  }
  if (operator.startsWith('%') && isPlain)
    return value.endsWith(pattern) ? value.slice(0, -pattern.length) : value;
  if (operator.startsWith('#') && isPlain && !hasHole(value))
    return value.startsWith(pattern) ? value.slice(pattern.length) : value;
  if (operator === '/' && isPlain) return bounded(value.replace(pattern, () => replacement));
  if (operator === '//' && isPlain && replacement.length < 64)
    return bounded(value.split(pattern).join(replacement));
  return operator === ',,' ? value.toLowerCase() : hole;
}

export function expansion(node: Syntax, shell: Shell): string[] {
  const [subject, ...rest] = node.named;
  if (subject === undefined) return [hole];
  const index = subject.type === 'subscript' ? subject.child('index') : undefined;
  const key = index && expand(index, shell)[0];
  const name = (subject.child('name') ?? subject).text.trim();
  let values = variable(name, node, shell);
  if (key !== undefined && key !== '@' && key !== '*') {
    values = distinct(
      values.flatMap((value) =>
        /^\d+$/.test(key) ? (value.split(fieldBreak)[Number(key)] ?? hole) : value.split(fieldBreak),
      ),
    );
  }
  const operator = node.child('operator');
  const operands = rest.map((operand) => expand(operand, shell));
  if (operator === undefined) return values;
  if (operator.start < subject.start) {
    return operator.type === '!' && key === undefined
      ? distinct(values.flatMap((each) => variable(each, node, shell)))
      : [hole];
  }
  if (/^:?[-=]$/.test(operator.type)) {
    const result =
      name === 'TMPDIR' || operands.length === 0 ? values : distinct([...values, ...product(operands)]);
    if (operator.type.endsWith('=')) shell.variables.set(name, result);
    return result;
  }
  if (operator.type.endsWith('?')) return values;
  return distinct(
    values.map((value) =>
      edited(
        value,
        operator.type,
        operands.map(([first = hole]) => first),
      ),
    ),
  );
}
