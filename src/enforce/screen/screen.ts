// Screens one piece of code against a policy. Nothing is ever run.
import { plainLine } from '../../model/plain-text.js';
import { capabilityOf, judge } from './judge.js';
import type { Policy } from './policy.js';
import { readPython } from './python/statements.js';
import { optionsOf, type Value } from './python/values.js';
import { limits, type Rule } from './rules.js';
import { readShell } from './shell/statements.js';
import { Survey, type Reach, type Spot } from './survey.js';
import { loadParsers, type Language, type Parse } from './syntax.js';

export type { Language, Policy };

/** Both count from 1. */
export interface Position {
  line: number;
  column: number;
}

export interface Finding extends Position {
  rule: Rule;
  message: string;
  capability?: string;
}

export interface Screening {
  findings: Finding[];
  capabilities: (Position & { capability: string; granted: boolean })[];
  unresolved: (Position & { message: string })[];
  /** What the rest was worked out from. */
  reaches: Reach[];
}

export type Screen = (code: string, language: Language, policy: Policy) => Screening;

const readers = { python: readPython, shell: readShell };

/** Reads another module for the values at its top level. What it reaches for is reported under its own file. */
function constantsIn(parse: Parse, code: string): Map<string, Value> {
  let entries: [string, Value][] = [];
  new Survey(parse, readers, code.length, () => undefined).read(
    'python',
    code,
    { at: 0, isVerbatim: true },
    (survey, root) => {
      entries = readPython(survey, root).bindings.entries();
    },
  );
  return new Map(
    entries.filter(
      ([, value]) =>
        optionsOf(value).some(({ kind }) => kind === 'text') &&
        optionsOf(value).every(({ kind }) => kind !== 'routine'),
    ),
  );
}

/** By source text, so that a module is read once however many import it. */
type Constants = Map<string, Map<string, Value>>;

function survey(
  parse: Parse,
  code: string,
  language: Language,
  { sourceOf }: Policy,
  known: Constants,
): (Reach & Spot)[] {
  const constantsOf = (module: string): Map<string, Value> | undefined => {
    const source = sourceOf?.(module);
    if (source !== undefined && !known.has(source)) known.set(source, constantsIn(parse, source));
    return source === undefined ? undefined : known.get(source);
  };
  const reading = new Survey(parse, readers, code.length, constantsOf);
  try {
    reading.read(language, code, { at: 0, isVerbatim: true });
  } catch (error) {
    // Each limit on depth holds by itself. Several of them at once can still use up the stack.
    if (!(error instanceof RangeError)) throw error;
    reading.refuse({ at: 0 }, 'TOO_DEEP', 'Calls and embedded code are nested too deeply. Flatten them.');
  }
  return [...reading.found.values()].sort((a, b) => a.at - b.at);
}

export function tooLarge(): Screening {
  const message = `The limit is ${limits.bytes / 2 ** 20} MiB. Put data in a file of its own.`;
  return {
    findings: [{ rule: 'TOO_LARGE', line: 1, column: 1, message }],
    capabilities: [],
    unresolved: [],
    reaches: [],
  };
}

function screenWith(
  parse: Parse,
  given: string,
  language: Language,
  policy: Policy,
  known: Constants,
): Screening {
  const screening: Screening = { findings: [], capabilities: [], unresolved: [], reaches: [] };
  if (Buffer.byteLength(given) > limits.bytes) return tooLarge();
  // To Python a lone carriage return ends a line, and so a comment.
  const code = given.replace(/^\uFEFF/, '').replace(language === 'python' ? /\r\n?/g : /\r\n/g, '\n');
  let [line, lineStart, lineEnd] = [1, 0, code.indexOf('\n')];
  for (const { at, ...reach } of survey(parse, code, language, policy, known)) {
    for (; lineEnd !== -1 && lineEnd < at; lineEnd = code.indexOf('\n', lineStart))
      [line, lineStart] = [line + 1, lineEnd + 1];
    const position = { line, column: at - lineStart + 1 };
    const [ruling, capability] = [judge(policy, reach), capabilityOf(reach)];
    screening.reaches.push(reach);
    if (ruling.outcome === 'unresolved') screening.unresolved.push({ ...position, message: ruling.message });
    else if (capability !== undefined)
      screening.capabilities.push({ ...position, capability, granted: ruling.outcome === 'granted' });
    if (ruling.outcome === 'refused') {
      screening.findings.push({
        rule: ruling.rule,
        ...position,
        message: ruling.message,
        ...(capability && { capability }),
      });
    }
  }
  return screening;
}

let parsers: Promise<Parse> | undefined;

/** Loads the grammars, once. The function that it gives is synchronous. */
export async function loadScreen(): Promise<Screen> {
  const parse = await (parsers ??= loadParsers());
  const known: Constants = new Map();
  return (code, language, policy) => screenWith(parse, code, language, policy, known);
}

const mostQuoted = 10;

/** The first finding, with a message for the caller that names the line and the rule of each. */
export function refusalOf({ findings }: Screening): (Position & { rule: Rule; message: string }) | undefined {
  const [first] = findings;
  if (first === undefined) return undefined;
  const lines = findings
    .slice(0, mostQuoted)
    .map(
      ({ line, column, rule, message }) => `line ${line}, column ${column}: ${rule} ${plainLine(message)}`,
    );
  if (findings.length > mostQuoted) lines.push(`and ${findings.length - mostQuoted} more`);
  return {
    rule: first.rule,
    line: first.line,
    column: first.column,
    message: ['The code was refused, and did not run.', ...lines].join('\n'),
  };
}
