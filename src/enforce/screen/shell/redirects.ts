import { hole } from '../partial-text.js';
import type { Syntax } from '../syntax.js';
import { expandHereDocument } from './here-document.js';
import type { Input } from './invocation.js';
import { fieldBreak, type Shell } from './state.js';
import { expand } from './words.js';

/** What a command's redirections give it, and what the grammar files under them that is no part of them. */
export interface Redirection {
  stdin?: Input | undefined;
  /** The file that takes the output. */
  stdout?: { path: string; isAppended: boolean };
  /** Arguments that stand after a redirection. */
  extraWords: Syntax[];
  /** The rest of the line on which a here-document starts. */
  following: Syntax[];
}

export const isRedirect = ({ type }: Syntax): boolean => type.endsWith('_redirect');

function followFile(node: Syntax, shell: Shell, into: Redirection): void {
  const [destination, ...extra] = node.all('destination');
  const operator = node.children.find(({ isNamed }) => !isNamed)?.type ?? '';
  for (const word of extra) into.extraWords.push(word);
  for (const path of destination ? expand(destination, shell, true) : []) {
    if (operator.endsWith('&') && /^(\d+-?|-|\uFFFF)$/.test(path)) continue;
    if (/^>>?$/.test(operator) && node.child('descriptor') === undefined)
      into.stdout = { path, isAppended: operator === '>>' };
    const [, host, port] = /^\/dev\/(?:tcp|udp)\/([^/]*)\/?(.*)/s.exec(path) ?? [];
    if (host !== undefined) shell.survey.host(destination ?? node, host, Number(port));
    else shell.survey.file(destination ?? node, operator.includes('>') ? 'write' : 'read', path);
  }
  if (operator === '<') into.stdin = { text: hole, at: node.at, isVerbatim: false, isPiped: true };
}

function followHereDocument(node: Syntax, shell: Shell, into: Redirection): void {
  const body = node.children.find(({ type }) => type === 'heredoc_body');
  const isLiteral = /['"\\]/.test(node.children.find(({ type }) => type === 'heredoc_start')?.text ?? '');
  followRedirects(node.all('redirect'), shell, into);
  for (const word of node.all('argument')) into.extraWords.push(word);
  into.following.push(...node.named.filter(({ type, field }) => type === 'pipeline' || field === 'right'));
  if (body === undefined) return;
  const expanded = isLiteral ? body.text : expandHereDocument(body, shell);
  const text = node.children.some(({ type }) => type === '<<-') ? expanded.replace(/^\t+/gm, '') : expanded;
  into.stdin = { text, at: body.at, isVerbatim: body.at !== node.at && text === body.text };
}

export function followRedirects(nodes: readonly Syntax[], shell: Shell, into: Redirection): Redirection {
  for (const node of nodes) {
    if (node.type === 'file_redirect') followFile(node, shell, into);
    else if (node.type === 'heredoc_redirect') followHereDocument(node, shell, into);
    else {
      const word = node.named.at(-1) ?? node;
      const text = (expand(word, shell, true)[0] ?? hole).replaceAll(fieldBreak, ' ');
      into.stdin = { text, at: word.at, isVerbatim: false };
    }
  }
  return into;
}
