// The paths and hosts that a grant may name. They end up in arguments and configuration lines.
import { isIP } from 'node:net';
import { domainToASCII } from 'node:url';
import { canonicalAddress } from '../../model/addresses.js';

export interface ScopeContext {
  /** Whether `${...}` may stand in a path, a host or a port. It is kept as written. */
  placeholders: boolean;
  /** Throws an InputError with the place of the value. */
  refuse(code: string, detail: string): never;
}

const placeholder = /\$\{(?:lab|target|env)\.[\w.]+\}/g;
const mostPathLength = 4095;

const isPlaceholder = (text: string): boolean => text.match(placeholder)?.[0] === text;

export function checkPrintable(text: string, context: ScopeContext): void {
  if (/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/u.test(text)) {
    context.refuse('UNSAFE_VALUE', 'This value holds a line break or a control character. Remove it.');
  }
}

function checkPlaceholders(text: string, context: ScopeContext): void {
  if ((context.placeholders ? text.replace(placeholder, '') : text).includes('${')) {
    const reason = context.placeholders
      ? 'does not start with lab, target or env'
      : 'is filled only in a run of a target file';
    context.refuse('PLACEHOLDER', `The placeholder in "${text}" ${reason}. Write the value out.`);
  }
}

/** An absolute path without `.`, doubled slashes or a slash at its end. */
export function parsePath(text: string, context: ScopeContext): string {
  checkPrintable(text, context);
  if (text.length > mostPathLength) {
    context.refuse('BAD_PATH', `A path has at most ${mostPathLength} characters. Shorten it.`);
  }
  checkPlaceholders(text, context);
  if (!/^(\/|\$\{)/.test(text)) {
    context.refuse('RELATIVE_PATH', `"${text}" is not an absolute path. Write it out, starting with /.`);
  }
  if (/(^|[/{,])\.\.($|[/},])/.test(text)) {
    context.refuse('PARENT_PATH', `"${text}" holds "..". Name the directory that it leads to.`);
  }
  const segments = text.split('/').filter((segment) => segment !== '' && segment !== '.');
  return `${text.startsWith('/') ? '/' : ''}${segments.join('/')}`;
}

/** The directory before a pattern's first wildcard, and the pattern where it matches less than all of it. */
export function parseGlob(text: string, context: ScopeContext): { path: string; glob?: string } {
  const glob = parsePath(text, context);
  const segments = glob.split('/');
  const first = segments.findIndex((segment) => /[*?[{]/.test(segment.replace(placeholder, '')));
  if (first === -1) return { path: glob };
  const path = segments.slice(0, first).join('/') || '/';
  return /^\*\*(\/\*\*)*(\/\*)?$/.test(segments.slice(first).join('/')) ? { path } : { path, glob };
}

function parseAddress(text: string, context: ScopeContext): string | undefined {
  const [address = '', bits] = text.split('/');
  const canonical = isIP(address) === 0 || text.includes('%') ? undefined : canonicalAddress(text);
  if (
    canonical !== undefined &&
    bits !== undefined &&
    canonical.split('/')[0] !== canonicalAddress(address)
  ) {
    context.refuse(
      'BAD_HOST',
      `"${text}" is neither one address nor a range. Write ${address} or ${canonical}.`,
    );
  }
  return canonical;
}

/** `*`, or a name, `*.name`, an address or a range in its usual spelling. */
export function parseHost(text: string, context: ScopeContext): string {
  checkPrintable(text, context);
  checkPlaceholders(text, context);
  if (text === '*' || isPlaceholder(text)) return text;
  const address = parseAddress(text.replace(/^\[(.*)\]$/, '$1'), context);
  if (address !== undefined) return address;
  const wildcard = text.startsWith('*.') ? '*.' : '';
  const written = text.slice(wildcard.length).replace(/\.$/, '');
  // domainToASCII would drop what follows a slash, and decode percent signs.
  const name = /^[\p{L}\p{M}\p{N}_.-]{1,253}$/u.test(written) ? domainToASCII(written) : '';
  if (isIP(name) !== 0) {
    context.refuse(
      'BAD_HOST',
      `Programs read "${text}" as the address ${name}. Write an address as four decimal numbers.`,
    );
  }
  if (name.length > 253 || !name.split('.').every((label) => /^\w[\w-]{0,62}$/.test(label))) {
    context.refuse(
      'BAD_HOST',
      `"${text}" is not a host. Write a name, *.name, an address, a CIDR range or *, without a scheme or a path.`,
    );
  }
  return `${wildcard}${name}`;
}

function parsePort(text: string, context: ScopeContext): number | string {
  checkPlaceholders(text, context);
  if (/^\$\{lab\.[a-z]+\.port\}$/.test(text)) return text;
  if (!/^[1-9]\d{0,4}$/.test(text) || Number(text) > 65535) {
    context.refuse('BAD_PORT', `"${text}" is not a port. Write one from 1 to 65535, or none for every port.`);
  }
  return Number(text);
}

/** `host` or `host:port`, where an IPv6 host stands in brackets. */
export function parseDestination(
  text: string,
  context: ScopeContext,
): { host: string; port?: number | string } {
  const [, host, port] = /^(\[[^\]]*\]|[^:]*)(?::([^:]*))?$/.exec(text) ?? [];
  if (text.includes('://')) {
    context.refuse('BAD_HOST', `"${text}" is a URL. Write its host and port, as in example.com:443.`);
  }
  if (host === undefined) {
    context.refuse(
      'BAD_HOST',
      `Write "${text}" as host:port. An IPv6 address takes brackets, as in [::1]:443.`,
    );
  }
  return { host: parseHost(host, context), ...(port !== undefined && { port: parsePort(port, context) }) };
}
