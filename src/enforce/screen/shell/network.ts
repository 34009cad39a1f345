// The destinations of the usual network clients, for a boundary that declares the program itself.
import { table } from '../partial-text.js';
import { isUrl } from '../survey.js';
import { parseArguments, quiet, usesFiles, type Invocation, type Program } from './invocation.js';

const curlValued = `A b c C d D e E F H K m o r T u w x X --data --data-binary --data-raw --data-urlencode --form --header --json
  --max-time --connect-timeout --retry --output --proxy --noproxy --request --upload-file --url --user --user-agent
  --write-out --unix-socket --abstract-unix-socket --cacert --resolve --cookie`;

function curl({ survey, words }: Invocation): void {
  const parsed = parseArguments(words, curlValued);
  const sockets = parsed.valuesOf('--unix-socket', '--abstract-unix-socket');
  for (const socket of sockets) survey.socket(socket, (parsed.has('--unix-socket') ? '' : '@') + socket.text);
  const urls = [...parsed.operands, ...parsed.valuesOf('--url', 'x', '--proxy')];
  if (sockets.length === 0) for (const url of urls) survey.url(url, url.text);
  usesFiles(survey, 'write', parsed.valuesOf('o', 'D', 'c', '--output'));
  usesFiles(survey, 'read', parsed.valuesOf('T', 'K', '--upload-file'));
  for (const body of parsed.valuesOf('d', 'F', '--data', '--data-binary', '--form', '--json')) {
    const [, path] = /^(?:\w+=)?@([^;]+)/.exec(body.text) ?? [];
    if (path !== undefined) usesFiles(survey, 'read', [{ text: path, at: body.at }]);
  }
}

function wget({ survey, words }: Invocation): void {
  const parsed = parseArguments(
    words,
    'O o P T t U i --header --output-document --post-data --post-file --timeout',
  );
  for (const url of parsed.operands) survey.url(url, url.text);
  usesFiles(survey, 'write', parsed.valuesOf('O', 'o', 'P', '--output-document'));
  usesFiles(survey, 'read', parsed.valuesOf('i', '--post-file'));
}

function netcat({ survey, words }: Invocation): void {
  const parsed = parseArguments(words, 'w p s q i e c x');
  const [host, port] = parsed.operands;
  if (host === undefined) return;
  if (parsed.has('U')) survey.socket(host, host.text);
  else survey.host(host, parsed.has('l') ? '0.0.0.0' : host.text, Number(port?.text));
}

function socat({ survey, words }: Invocation): void {
  for (const word of words.slice(1)) {
    const [, kind = '', address = ''] = /^([\w-]+):([^,]*)/.exec(word.text) ?? [];
    if (/^unix/i.test(kind)) survey.socket(word, address);
    if (/^(tcp|udp|openssl)/i.test(kind)) survey.url(word, `tcp://${address}`);
  }
}

/** A program whose arguments are not known here: its URLs are still destinations. */
export function unknownProgram({ survey, words }: Invocation): void {
  for (const word of words.slice(1)) if (isUrl(word.text)) survey.url(word, word.text);
}

export const networkClients = table<Program>([
  ['curl', quiet(curl)],
  ['wget', quiet(wget)],
  ['nc ncat netcat telnet', quiet(netcat)],
  ['socat', quiet(socat)],
]);
