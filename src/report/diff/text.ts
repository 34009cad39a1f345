import { plainLine } from '../../model/plain-text.js';
import { painter, type Style } from '../paint.js';
import { countWords, instantWords, plural, reasonWords, routeOf, verdictWords } from '../words.js';
import type { CheckChange, CheckState } from './checks.js';
import { isWorse, type NamedChange, type RecordDiff, type Side } from './index.js';
import type { ValueChange } from './values.js';

function sideLines(label: string, { name, start, profileVersion, counts }: Side): string[] {
  return [
    `${label}  ${name}, ${instantWords(start)}, profile ${profileVersion}`,
    `     ${countWords(counts)}`,
  ];
}

function stateWords(state: CheckState | null): string {
  if (state === null) return 'absent';
  return verdictWords[state.verdict] + (state.reason === null ? '' : ` (${state.reason})`);
}

function checkLine({ case: id, old: before, new: after }: CheckChange): string {
  const routes = new Set([before, after].flatMap((state) => (state ? [routeOf(state)] : [])));
  return `${id} (${[...routes].join(' -> ')}): ${stateWords(before)} -> ${stateWords(after)}`;
}

/** A change for the worse, with what was seen or what to do. A remedy that repeats is given once. */
function explainedLines(changes: CheckChange[]): string[] {
  const notes = changes.map(({ new: after }) => {
    if (after === null) return 'The new target has no such interface or tool.';
    return after.verdict === 'fail' ? after.observed : reasonWords(after);
  });
  return changes.flatMap((change, index) => {
    const repeats = change.new?.verdict !== 'fail' && notes[index] === notes[index + 1];
    return [checkLine(change), ...(repeats ? [] : [`  ${notes[index]}`])];
  });
}

/** Another selection changes the reason of dozens of checks that neither run tested. */
function otherLines(changes: CheckChange[]): string[] {
  const shown = changes.filter(
    (change) => change.old?.verdict !== 'untested' || change.new?.reason !== 'not-selected',
  );
  const hidden = changes.length - shown.length;
  return [
    ...shown.map(checkLine),
    ...(hidden === 0 ? [] : [`${plural(hidden, 'check')} that stayed untested, now as not selected`]),
  ];
}

function changeLine(name: string, before?: string | null, after?: string | null): string {
  if (before === undefined || before === null) return `+ ${name}: ${after}`;
  return after === undefined || after === null ? `- ${name}: ${before}` : `~ ${name}: ${before} -> ${after}`;
}

const valueLine = (change: ValueChange): string =>
  changeLine(change.pointer, JSON.stringify(change.old), JSON.stringify(change.new));

function namedLine(change: NamedChange): string {
  const short = (value: string | null): string | undefined =>
    value?.replace(/(sha256:[0-9a-f]{12})[0-9a-f]{52}/g, '$1');
  return changeLine(change.name, short(change.old), short(change.new));
}

function closingWords(diff: RecordDiff): string {
  const { regressions, lostCoverage, repairs, new: after } = diff;
  const changes = `${plural(regressions.length, 'regression')}, ${plural(repairs.length, 'repair')}, coverage lost in ${plural(lostCoverage.length, 'check')}.`;
  const remains = {
    ok: '',
    finding: ` The new record has ${plural(after.counts.fail, 'failure')}.`,
    inconclusive: ' The new record is inconclusive.',
  };
  return changes + remains[after.standing];
}

/** There is no newline at the end. */
export function renderDiff(diff: RecordDiff, { color }: { color: boolean }): string {
  const paint = painter(color);
  const section = (style: Style, title: string, lines: string[]): string[] =>
    lines.length === 0 ? [] : [paint(style, title), ...lines.map((line) => `  ${plainLine(line)}`)];
  const order = diff.new.start < diff.old.start ? ['The new record was made before the old one.'] : [];
  return [
    [...sideLines('old', diff.old), ...sideLines('new', diff.new), ...order].map(plainLine),
    section('red', 'Regressions', explainedLines(diff.regressions)),
    section('yellow', 'Lost coverage', explainedLines(diff.lostCoverage)),
    section('green', 'Repairs', diff.repairs.map(checkLine)),
    section('green', 'Gained coverage', diff.gainedCoverage.map(checkLine)),
    section('bold', 'Other changes of verdict', otherLines(diff.otherChanges)),
    section('bold', 'Configuration', diff.configuration.map(valueLine)),
    section('bold', 'Artifacts', diff.artifacts.map(namedLine)),
    section('bold', 'Servers', diff.servers.map(namedLine)),
    section('bold', 'Tool definitions', diff.tools.map(namedLine)),
    [paint(isWorse(diff) ? 'red' : 'bold', closingWords(diff))],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
