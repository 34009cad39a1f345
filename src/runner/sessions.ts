import { execSession } from '../connect/exec-session.js';
import { startHttpServer } from '../connect/http-server.js';
import { dialectsOf, mcpSession, type Dialect, type McpChoices } from '../connect/mcp-session.js';
import {
  failedSession,
  newIdentity,
  StartFailure,
  type Identity,
  type Principal,
  type Session,
  type Wiring,
} from '../connect/session.js';
import type { Lab } from '../lab/lab.js';
import type { TargetInterface } from '../model/bindings.js';

/** Opens a run's sessions, keeps one for each interface and principal, and closes them all. */
export class Sessions {
  readonly all: Session[] = [];
  readonly #standing = new Map<string, Session>();
  readonly #dialects = new Map<string, Dialect[]>();

  constructor(
    private readonly lab: Lab,
    private readonly signal: AbortSignal,
  ) {}

  startServer(owner: TargetInterface): Promise<void> {
    return startHttpServer(this.#wiring(owner, newIdentity(this.lab, 'first')));
  }

  /** The first session of an interface. It rejects with a StartFailure. */
  async start(owner: TargetInterface): Promise<Session> {
    const session = await this.#connect(this.#wiring(owner, newIdentity(this.lab, 'first')), {});
    this.#standing.set(`${owner.name} first`, session);
    return session;
  }

  /** A session for one case. If it cannot be opened, its calls say so. */
  async open(owner: TargetInterface, identity: Identity, choices: McpChoices = {}): Promise<Session> {
    const wiring = this.#wiring(owner, identity);
    try {
      if (this.signal.aborted) throw new StartFailure('The run has stopped.');
      return await this.#connect(wiring, choices);
    } catch (error) {
      if (error instanceof StartFailure) return failedSession(wiring, error);
      throw error;
    }
  }

  /** The session that cases share. One that crashed or hung is replaced, between cases and never within one. */
  async standing(owner: TargetInterface, principal: Principal = 'first'): Promise<Session> {
    const key = `${owner.name} ${principal}`;
    const current = this.#standing.get(key);
    if (current?.isHealthy()) return current;
    void current?.close();
    const session = await this.open(owner, newIdentity(this.lab, principal));
    this.#standing.set(key, session);
    return session;
  }

  async closeAll(): Promise<void> {
    await Promise.all(this.all.map((session) => session.close()));
  }

  #wiring(owner: TargetInterface, identity: Identity): Wiring {
    return { lab: this.lab, owner, identity, signal: this.signal };
  }

  async #connect(wiring: Wiring, choices: McpChoices): Promise<Session> {
    const { name, configuration } = wiring.owner;
    const dialects = this.#dialects.get(name) ?? dialectsOf(wiring.owner);
    this.#dialects.set(name, dialects);
    const session = configuration.exec
      ? execSession(wiring, configuration.exec)
      : await mcpSession(wiring, dialects, choices);
    this.all.push(session);
    return session;
  }
}
