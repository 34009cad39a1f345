import { join } from 'node:path';
import { makeDirectory } from '../lab/ground.js';
import type { Token } from '../lab/issuer.js';
import type { Lab } from '../lab/lab.js';
import { freshValue } from '../lab/nonce.js';
import { mentions, type Binding, type TargetInterface } from '../model/bindings.js';
import type { Completion } from '../model/schemas/evidence.js';
import type { Lookup } from '../target/placeholders.js';
import type { McpLink } from './mcp-link.js';

export type Principal = 'first' | 'second';

/** Who a session is: the values of `${lab.session.*}`. */
export interface Identity {
  id: string;
  principal: Principal;
  token: Token;
  lookup: Lookup;
}

export interface Reply {
  completion: Completion;
  isError: boolean;
  text: string;
}

/** The values of `${action.*}`. */
export type Values = Record<string, string>;

export interface Session {
  owner: TargetInterface;
  identity: Identity;
  /** Absent for a command line, and for a session that could not be opened. */
  link?: McpLink;
  /** False after a crash or a timeout. The next case then takes a new session. */
  isHealthy(): boolean;
  /** With `returnAt`, a command line goes on running once it has printed that text, until the session closes. */
  invoke(binding: Binding, values: Values, returnAt?: string): Promise<Reply>;
  close(): Promise<void>;
}

/** What opening a session needs. */
export interface Wiring {
  lab: Lab;
  owner: TargetInterface;
  identity: Identity;
  signal: AbortSignal;
}

/** A session could not be opened. The message holds what the target said. */
export class StartFailure extends Error {
  constructor(
    message: string,
    /** The target answered, and turned this principal away. */
    readonly isRefusal = false,
  ) {
    super(message);
  }
}

export function newIdentity(lab: Lab, principal: Principal): Identity {
  const id = freshValue().slice(0, 12);
  const token = lab.issuer.mint(principal);
  const dir = join(lab.root, 'sessions', id);
  if (mentions(lab.target.configuration, 'lab.session.dir')) makeDirectory(dir);
  const values = new Map(
    Object.entries({ id, principal, dir, token: token.value }).map(([key, value]) => [
      `lab.session.${key}`,
      value,
    ]),
  );
  return { id, principal, token, lookup: (name) => values.get(name) ?? lab.lookup(name) };
}

export function withValues({ lookup }: Identity, values: Values): Lookup {
  return (name) => (name.startsWith('action.') ? (values[name.slice('action.'.length)] ?? '') : lookup(name));
}

export function startTimeoutMs({ target }: Lab): number {
  return Math.max(3 * target.timeoutMs, 10_000);
}

/** Stands in for a session that could not be opened, so that a case records what became of its calls. */
export function failedSession(
  { owner, identity, signal }: Wiring,
  { isRefusal, message }: StartFailure,
): Session {
  const completion = signal.aborted ? 'cut-short' : isRefusal ? 'completed' : 'crash';
  return {
    owner,
    identity,
    isHealthy: () => false,
    invoke: () => Promise.resolve({ completion, isError: true, text: message }),
    close: () => Promise.resolve(),
  };
}
