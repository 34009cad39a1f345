// The grammar misses many expansions in a here-document, such as any that follows indentation.
import { hole } from '../partial-text.js';
import type { Syntax } from '../syntax.js';
import { variable } from './parameters.js';
import { fieldBreak, type Shell } from './state.js';
import { expand } from './words.js';

/** The offset after the bracket that closes the one at `start`. */
function closingOf(text: string, start: number): number {
  const [opening, closing] = text[start] === '(' ? '()' : '{}';
  let [depth, quote] = [0, ''];
  for (let index = start; index < text.length; index++) {
    const mark = text.charAt(index);
    if (mark === '\\' && quote !== "'") index++;
    else if (quote !== '') quote = mark === quote ? '' : quote;
    else if (mark === '"' || mark === "'") quote = mark;
    else if (mark === opening) depth++;
    else if (mark === closing && --depth === 0) return index + 1;
  }
  return text.length;
}

function expandedAlone(expansion: string, body: Syntax, shell: Shell): string {
  let value = hole;
  shell.survey.read('shell', `x=${expansion}`, { at: body.at, isVerbatim: false }, (_, root) => {
    value = expand(root.named[0]?.child('value') ?? root, shell, true)[0] ?? hole;
  });
  return value;
}

export function expandHereDocument(body: Syntax, shell: Shell): string {
  const { text } = body;
  const special = /\\([$`\\\n])|\$([A-Za-z_]\w*|[\d@*#?$!])|`(?:[^`\\]|\\[^])*`|\$[({]/g;
  let [expanded, position] = ['', 0];
  for (let match = special.exec(text); match !== null; match = special.exec(text)) {
    const [whole, escaped, name] = match;
    if (/^\$[({]$/.test(whole)) special.lastIndex = closingOf(text, match.index + 1);
    expanded += text.slice(position, match.index);
    position = special.lastIndex;
    if (escaped !== undefined) expanded += escaped === '\n' ? '' : escaped;
    else if (name === undefined) expanded += expandedAlone(text.slice(match.index, position), body, shell);
    else {
      const value = variable(name, body, shell)[0] ?? hole;
      expanded += shell.survey.afford(value.length) ? value : hole;
    }
  }
  return (expanded + text.slice(position)).replaceAll(fieldBreak, ' ');
}
