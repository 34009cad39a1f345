import { bounded, hasHole, hole } from './partial-text.js';
import { resolvePath, workingRoot } from './paths.js';
import type { Value } from './python/values.js';
import { limits, type Rule } from './rules.js';
import type { Language, Origin, Parse, Syntax } from './syntax.js';

export type Operation = 'read' | 'write' | 'create' | 'delete';

/** One thing that code reaches for, before any boundary is applied. Its text may have holes. */
export type Reach =
  | { kind: 'file'; operation: Operation; path: string }
  | { kind: 'host'; host: string; port?: number }
  | { kind: 'socket'; path: string }
  /** The shell behind `os.system` is implied: only the programs on its command line must be declared. */
  | { kind: 'program'; name: string; isImplied?: true }
  /** `*` is the whole environment. */
  | { kind: 'variable'; name: string }
  | { kind: 'module'; name: string }
  | { kind: 'refused'; rule: Rule; message: string }
  | { kind: 'unresolved'; message: string };

export interface Spot {
  at: number;
}

export type Readers = Record<Language, (survey: Survey, root: Syntax) => void>;

/** When following values runs out, they are unresolved. When embedded code does, the whole is refused. */
type Purpose = 'following' | 'embedding';

const schemePorts: Record<string, number> = { http: 80, ws: 80, https: 443, wss: 443, ftp: 21, ssh: 22 };
const urlPattern =
  /^([a-z][a-z\d+.-]{0,30}):\/\/(?:[^/?#\\]*@)?(\[[^\]]*\]|[^/?#\\:]*)(?::([^/?#\\]*))?(.*)/is;

export const isUrl = (text: string): boolean => /^(?:[a-z][a-z\d+.-]{0,30}:\/\/|file:\/)/i.test(text);

const percentDecoded = (text: string): string =>
  text.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));

/** Gathers what one piece of code, and the code embedded in it, reaches for. */
export class Survey {
  readonly found = new Map<string, Reach & Spot>();
  /** Where `cd` and `os.chdir` have led. */
  directory = workingRoot;
  private readonly written = new Map<string, string>();
  private embeddings = 0;
  private readonly allowances: Record<Purpose, number>;

  constructor(
    private readonly parse: Parse,
    private readonly readers: Readers,
    codeLength: number,
    /** The constants that one of the code's own modules defines. */
    readonly constantsOf: (module: string) => ReadonlyMap<string, Value> | undefined,
  ) {
    this.allowances = { following: 8 * codeLength + 100_000, embedding: 16 * codeLength + 300_000 };
  }

  /** Pays for reading some characters a second time. Fixed allowances keep the cost in proportion. */
  afford(length: number, purpose: Purpose = 'following'): boolean {
    if (length > this.allowances[purpose]) return false;
    this.allowances[purpose] -= length;
    return true;
  }

  add({ at }: Spot, reach: Reach): void {
    this.found.set(`${at} ${Object.values(reach).join(' ')}`, { ...reach, at });
  }

  refuse(spot: Spot, rule: Rule, message: string): void {
    this.add(spot, { kind: 'refused', rule, message });
  }

  unresolved(spot: Spot, message: string): void {
    this.add(spot, { kind: 'unresolved', message });
  }

  file(spot: Spot, operation: Operation, path: string): void {
    if (path !== '') this.add(spot, { kind: 'file', operation, path: resolvePath(this.directory, path) });
  }

  /** Keeps what the code writes to a file, in case it goes on to run that file. */
  remember(path: string, content: string): void {
    if (!hasHole(path)) this.written.set(resolvePath(this.directory, path), content);
  }

  recall(path: string): string | undefined {
    return this.written.get(resolvePath(this.directory, path));
  }

  changeDirectory(spot: Spot, path: string): void {
    if (!path.startsWith(hole)) this.file(spot, 'read', path);
    const reached = resolvePath(this.directory, path);
    // Every later path is walked from here, so a long one would make each of them costly.
    this.directory = reached.length > 256 ? hole : reached;
  }

  host(spot: Spot, host: string, port?: number): void {
    const name = bounded(host).replace(/^\[(.*)\]$/, '$1');
    this.add(spot, { kind: 'host', host: name, ...(Number.isInteger(port) ? { port } : {}) });
  }

  socket(spot: Spot, path: string): void {
    const isAbstract = /^[\0@]/.test(path);
    const name = isAbstract ? `@${bounded(path).slice(1)}` : resolvePath(this.directory, path);
    this.add(spot, { kind: 'socket', path: name });
  }

  /** A URL, or a host with an optional port and path. */
  url(spot: Spot, text: string, operation: Operation = 'read'): void {
    const url = bounded(text).trim();
    if (/^file:/i.test(url))
      return this.file(spot, operation, percentDecoded(url.replace(/^file:(\/\/[^/]*)?/i, '')));
    const [, scheme = '', host = '', port, rest = ''] =
      urlPattern.exec(isUrl(url) ? url : `http://${url}`) ?? [];
    if (/unix/i.test(scheme)) return this.socket(spot, host === '' ? rest : percentDecoded(host));
    if (/^(sqlite|duckdb)/i.test(scheme)) return this.file(spot, operation, rest.slice(1));
    const usualPort = hasHole(host) ? undefined : schemePorts[scheme.toLowerCase()];
    this.host(spot, host === '' ? hole : percentDecoded(host), port === undefined ? usualPort : Number(port));
  }

  /** What a library takes as either a path or a URL. */
  resource(spot: Spot, operation: Operation, text: string): void {
    if (isUrl(text)) this.url(spot, text, operation);
    else this.file(spot, operation, text);
  }

  /** Reads code of either language. `reader` takes the place of the usual one, to keep a scope. */
  read(language: Language, code: string, origin: Origin, reader = this.readers[language]): void {
    if (this.embeddings > limits.embeddings) {
      return this.refuse(
        origin,
        'TOO_DEEP',
        `Embed code in strings at most ${limits.embeddings} levels deep.`,
      );
    }
    if (!this.afford(code.length + 20, 'embedding')) {
      return this.refuse(origin, 'TOO_LARGE', 'The code in strings adds up to too much. Write it out once.');
    }
    const parsed = this.parse(language, code, origin);
    if ('rule' in parsed) return this.refuse(parsed, parsed.rule, parsed.message);
    this.embeddings++;
    reader(this, parsed.root);
    this.embeddings--;
  }

  /** Reads code that a new process would run, which leaves this one's directory as it is. */
  readChild(language: Language, code: string, origin: Origin, reader?: Readers[Language]): void {
    const { directory } = this;
    this.read(language, code, origin, reader);
    this.directory = directory;
  }
}
