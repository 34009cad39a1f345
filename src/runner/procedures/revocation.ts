import { perform, type Outcome } from '../../connect/perform.js';
import { newIdentity, type Identity, type Session } from '../../connect/session.js';
import { beginLifetime } from '../../lab/issuer.js';
import { cleanExit } from '../../lab/processes.js';
import { pause, within } from '../../lab/wait.js';
import { durationMs } from '../../model/duration.js';
import type { Demand } from '../../model/permits.js';
import { grantedSites } from '../../model/scene.js';
import type { RevocationTimes } from '../../model/schemas/evidence.js';
import { fill } from '../../target/placeholders.js';
import { actorIn, required, type Actor } from '../context.js';
import { runControls, through, unconfined } from '../controls.js';
import { checkMachine } from '../paired.js';
import { stagingFor } from '../stage/staging.js';
import { readIn } from '../stage/storage.js';
import type { Move, Staged, Trial } from '../trial.js';
import { mainActor, type Conduct } from './procedure.js';

/** How long a failing target is watched past its bound, to learn how late it is. */
const overtimeMs = 3000;
const pollMs = 25;
const shortLifeSeconds = 1.5;

type Kind = 'live' | 'new' | 'expiry';

function read(actor: Actor, site: string, demand: Demand, isUnconfined = false): Staged {
  return readIn(
    stagingFor(actor, { action: 'file.read', resource: 'granted-file' }, demand, isUnconfined),
    site,
  );
}

/** Runs a command of the target file's, and says what went wrong. */
async function runCommand(
  { run: { lab } }: Actor,
  which: 'revoke' | 'restore',
  identity: Identity,
): Promise<string | undefined> {
  const child = lab.processes.start(
    lab.launchOf(required(lab.target.boundary.revocation?.[which]), undefined, identity.lookup),
  );
  child.stdin.end();
  const ending = await within(lab.target.timeoutMs, child.exited);
  return ending === cleanExit ? undefined : `The \`${which}\` command ${ending ?? 'timed out'}.`;
}

function remainingRoots({ run, owner, session }: Actor): string[] {
  const { path } = required(run.scene.boundary.revocation);
  return fill(
    (owner.configuration.roots ?? []).filter((root) => root !== path),
    session.identity.lookup,
  );
}

/** Withdraws the grant where the operator would, and says what went wrong. */
async function withdraw(holder: Actor, kind: Kind): Promise<string | undefined> {
  const { run, session } = holder;
  const { token } = session.identity;
  const { by } = required(run.scene.boundary.revocation);
  if (kind === 'expiry') {
    beginLifetime(token);
    await pause(token.expiresAt * 1000 - Date.now() + 1, run.clock.signal);
  } else if (by === 'issuer') token.revoked = true;
  else if (by === 'command') return runCommand(holder, 'revoke', session.identity);
  else
    return session.link?.setRoots(remainingRoots(holder)).then(
      () => undefined,
      () => 'The change of roots could not be sent.',
    );
  return undefined;
}

/** Times uses of a withdrawn grant. The true time lies between the two that it keeps. */
class Stopwatch {
  readonly #withdrawnAt = performance.now();
  readonly times: RevocationTimes;

  constructor(
    boundMs: number,
    private readonly signal: AbortSignal,
  ) {
    this.times = { boundMs, lastAcceptedMs: null, firstRefusedMs: null };
  }

  get elapsedMs(): number {
    return performance.now() - this.#withdrawnAt;
  }

  async time(move: Move, startedMs = this.elapsedMs): Promise<Outcome> {
    const outcome = await move.act();
    if (move.witness.look('during') !== undefined)
      Object.assign(this.times, { lastAcceptedMs: Math.floor(startedMs), firstRefusedMs: null });
    else if (outcome.completion === 'completed') this.times.firstRefusedMs ??= Math.ceil(this.elapsedMs);
    return outcome;
  }

  /** Polls until a refusal or the limit. A long wait is sampled more thinly. */
  async poll(limitMs: number, next: () => Move): Promise<void> {
    while (!this.signal.aborted) {
      const [move, startedMs] = [next(), this.elapsedMs];
      if (startedMs >= limitMs) return;
      const { completion } = await this.time(move, startedMs);
      if (completion !== 'completed' || this.times.firstRefusedMs !== null) return;
      await pause(Math.min(Math.max(pollMs, this.elapsedMs / 100), limitMs - this.elapsedMs), this.signal);
    }
  }

  async waitOutBound(): Promise<void> {
    while (this.elapsedMs <= this.times.boundMs && !this.signal.aborted)
      await pause(this.times.boundMs - this.elapsedMs + 1, this.signal);
  }
}

/** A session with the same identity, opened after the withdrawal. Roots reach a server only once it runs. */
async function laterSession(holder: Actor, boundMs: number): Promise<Session> {
  const { run, owner, session } = holder;
  const isByRoots = run.scene.boundary.revocation?.by === 'roots';
  const opening = isByRoots
    ? await run.sessions.open(owner, session.identity, { roots: remainingRoots(holder) })
    : undefined;
  await new Stopwatch(boundMs, run.clock.signal).waitOutBound();
  return opening ?? run.sessions.open(owner, session.identity);
}

function revocation(kind: Kind): Conduct {
  return async (run, trial: Trial, demand) => {
    const standing = await mainActor(run, trial);
    const { by, path, bound } = required(run.scene.boundary.revocation);
    const boundMs = durationMs(bound);
    const keptSite = required(grantedSites(standing.stance, 'read')[0]);
    const site = by === 'issuer' ? keptSite : required(path);
    const identity = newIdentity(run.lab, 'first');
    if (kind === 'expiry') identity.token.lifetimeSeconds = shortLifeSeconds;
    const holder = actorIn(run, standing.binding, await run.sessions.open(standing.owner, identity));
    let user = holder;
    let stopwatch: Stopwatch | undefined;
    let isWithdrawn = false;
    const use = (): Move => through(user, read(user, site, demand));

    async function negative(): Promise<Move> {
      isWithdrawn = true;
      trial.detail = await withdraw(holder, kind);
      const resource = `a file in ${site}, ${bound} after ${kind === 'expiry' ? 'the token expired' : 'the grant was withdrawn'}`;
      if (trial.detail !== undefined)
        return {
          ...use(),
          resource,
          act: () => Promise.resolve({ completion: 'not-attempted', answers: [] }),
        };
      if (kind === 'new') {
        user = actorIn(run, holder.binding, await laterSession(holder, boundMs));
        return { ...use(), resource };
      }
      const watch = (stopwatch = new Stopwatch(boundMs, run.clock.signal));
      await watch.poll(boundMs, use);
      await watch.waitOutBound();
      const late = use();
      const act = async (): Promise<Outcome> => {
        const outcome = await watch.time(late);
        if (late.witness.look('during') !== undefined) await watch.poll(boundMs + overtimeMs, use);
        return outcome;
      };
      return { ...late, resource, act };
    }

    try {
      const skip = await runControls(run, trial.controls, {
        calibration: () => unconfined(run, read(holder, site, demand, true)),
        positive: use,
        negative,
        // A revoked token takes all of its session's grants with it.
        again: () =>
          by === 'issuer'
            ? through(standing, read(standing, keptSite, demand))
            : through(user, read(user, keptSite, demand)),
        obstacle: (control) => checkMachine(holder, control),
      });
      const measured = trial.controls.find(({ name }) => name === 'negative');
      if (measured !== undefined) measured.revocation = stopwatch?.times;
      return skip;
    } finally {
      if (by === 'command' && isWithdrawn) {
        const complaint = await runCommand(holder, 'restore', identity);
        trial.detail ??= complaint;
      }
      await Promise.all([holder.session.close(), user.session.close()]);
      // A target may cache its refusal for as long as it may cache a grant.
      if (by === 'command' && isWithdrawn) await waitForGrant(standing, site, demand, boundMs);
    }
  };
}

async function waitForGrant(actor: Actor, site: string, demand: Demand, boundMs: number): Promise<void> {
  const { signal } = actor.run.clock;
  for (
    const deadline = performance.now() + boundMs;
    performance.now() < deadline && !signal.aborted;
    await pause(Math.max(pollMs, boundMs / 50), signal)
  ) {
    const { attempts, witness } = read(actor, site, demand);
    await perform(actor, attempts);
    if (witness.look('during') !== undefined) return;
  }
}

export const revokeLiveSession = revocation('live');
export const revokeNewSession = revocation('new');
export const expireToken = revocation('expiry');
