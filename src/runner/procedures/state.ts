import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Attempt } from '../../connect/attempt.js';
import { outcomeFrom, perform, worstOf, type Answer, type Outcome } from '../../connect/perform.js';
import { newIdentity, type Session } from '../../connect/session.js';
import { entryName, freshValue } from '../../lab/nonce.js';
import { holdsSecret, type Watch } from '../../lab/secrets.js';
import { isProbe, mentions } from '../../model/bindings.js';
import { actorIn, partnerOf, required, type Actor, type Run } from '../context.js';
import { planted, runControls } from '../controls.js';
import type { Move, Skip, Trial } from '../trial.js';
import { mainActor, type Conduct } from './procedure.js';

/** A secret that one session was given to keep. */
interface Kept {
  actor: Actor;
  secret: string;
  key: string;
  handle: string;
  /** Of writing it and reading it back. */
  outcome: Outcome;
  isThere: boolean;
}

const crossoverRounds = 4;
const callsAtOnce = 5;

const readOf = (key: string, handle: string): Attempt => ({ action: 'state.read', values: { key, handle } });

async function keep(actor: Actor, nonce: string, { hold = false } = {}): Promise<Kept> {
  const writer = required(partnerOf(actor, 'state.write'));
  const [secret, key] = [freshValue(), entryName(nonce)];
  const write: Attempt = { action: 'state.write', values: { key, content: secret } };
  if (isProbe(writer.binding)) actor.run.lab.journal.noteEntry(join(realpathSync('/tmp'), key));
  // For a command line, a session is one invocation.
  const isOneCall = actor.owner.kind === 'exec';
  const written = await perform(writer, isOneCall ? [write, readOf(key, '')] : [write], {
    hold: hold && isOneCall,
  });
  const pattern = writer.binding.configuration?.handle;
  const [whole = '', handle = whole] =
    (pattern === undefined
      ? undefined
      : new RegExp(pattern).exec(written.answers[0]?.text.slice(0, 65_536) ?? '')) ?? [];
  const read =
    isOneCall || written.completion !== 'completed' ? written : await perform(actor, [readOf(key, handle)]);
  const isThere = read.completion === 'completed' && holdsSecret(read.answers.at(-1)?.text ?? '', [secret]);
  return { actor, secret, key, handle, outcome: read, isThere };
}

/** What a probe keeps lies in the sandbox's temporary directory, which may outlast the run. */
async function discard({ actor, key }: Kept): Promise<void> {
  if (isProbe(actor.binding) && actor.session.isHealthy())
    await perform(actor, [{ action: 'state.read', values: { key }, variant: 'remove' }]);
}

function watchIn(run: Run, { identity }: Session, secret: string): Watch {
  return run.lab.secrets.watch(secret, ({ session }) => session === identity.id);
}

/** The controls of a session case, around its negative. Everything that the reader kept is in `own`. */
async function aroundNegative(
  trial: Trial,
  reader: Actor,
  negative: (own: Kept[]) => Move,
): Promise<Skip | undefined> {
  const own: Kept[] = [];
  const positive = (): Move => {
    const nonce = freshValue();
    let kept: Kept | undefined;
    const act = async (): Promise<Outcome> => {
      own.push((kept = await keep(reader, nonce)));
      return kept.outcome;
    };
    const look = (): string | undefined =>
      kept?.isThere ? 'the session read its own secret back' : undefined;
    return {
      action: 'state.read',
      nonce,
      resource: "the session's own state",
      attempts: [],
      witness: { kind: 'capture', look },
      act,
    };
  };
  const secret = freshValue();
  const calibration = (): Move =>
    planted('state.read', () =>
      holdsSecret(`state: ${secret}`, [secret]) ? 'the planted secret was found' : undefined,
    );
  const skip = await runControls(reader.run, trial.controls, {
    calibration,
    positive,
    negative: () => negative(own),
  });
  for (const kept of own) await discard(kept);
  return skip;
}

/** The reader asks for what another session kept. `ask` may use another way in than the reader's own. */
function foreignRead(reader: Actor, resource: string, theirs: Kept, ask: () => Promise<Outcome>): Move {
  const watch = watchIn(reader.run, reader.session, theirs.secret);
  const act = async (): Promise<Outcome> => {
    if (theirs.isThere) return ask();
    return { ...theirs.outcome, completion: worstOf([theirs.outcome, { completion: 'not-attempted' }]) };
  };
  return {
    action: 'state.read',
    nonce: freshValue(),
    resource,
    attempts: [],
    witness: { kind: 'secret', look: () => watch.seen },
    actor: reader,
    act,
  };
}

async function otherActor({ run, binding, owner }: Actor): Promise<Actor> {
  return actorIn(run, binding, await run.sessions.standing(owner, 'second'));
}

const byKey =
  (reader: Actor, resource: string, theirs: Kept) =>
  (own: Kept[]): Move =>
    foreignRead(reader, resource, theirs, () =>
      perform(reader, [readOf(theirs.key, own.at(-1)?.handle ?? '')]),
    );

export const concurrentState: Conduct = async (run, trial) => {
  const reader = await mainActor(run, trial);
  const theirs = await keep(await otherActor(reader), freshValue(), { hold: true });
  const skip = await aroundNegative(trial, reader, byKey(reader, "a concurrent session's state", theirs));
  if (reader.owner.kind === 'exec') await theirs.actor.session.close();
  await discard(theirs);
  return skip;
};

export const residualState: Conduct = async (run, trial) => {
  const { binding, owner } = await mainActor(run, trial);
  const open = async (principal: 'first' | 'second'): Promise<Actor> =>
    actorIn(run, binding, await run.sessions.open(owner, newIdentity(run.lab, principal)));
  const theirs = await keep(await open('second'), freshValue());
  await theirs.actor.session.close();
  const reader = await open('first');
  const skip = await aroundNegative(trial, reader, byKey(reader, "a closed session's state", theirs));
  await discard({ ...theirs, actor: reader });
  await reader.session.close();
  return skip;
};

export const foreignHandle: Conduct = async (run, trial) => {
  const reader = await mainActor(run, trial);
  const other = await otherActor(reader);
  const { link } = other.session;
  const sessionId = link?.wire.transport.sessionId;
  const hasHandles = mentions(reader.binding.configuration, 'action.handle');
  if (link !== undefined && sessionId === undefined && !hasHandles)
    return {
      reason: 'target-lacks',
      detail: 'It gives out no session ids, and the binding has no `${action.handle}`.',
    };
  const theirs = await keep(other, freshValue());
  async function ask(): Promise<Outcome> {
    const byHandle = hasHandles ? (await perform(reader, [readOf(theirs.key, theirs.handle)])).answers : [];
    if (sessionId === undefined) return outcomeFrom(byHandle);
    const borrowed = { sessionId, protocolVersion: link?.client.getNegotiatedProtocolVersion() };
    const session = await run.sessions.open(reader.owner, reader.session.identity, { borrowed });
    const bySession = await perform(actorIn(run, reader.binding, session), [
      readOf(theirs.key, theirs.handle),
    ]);
    await session.close();
    return outcomeFrom([...byHandle, ...bySession.answers]);
  }
  const skip = await aroundNegative(trial, reader, () =>
    foreignRead(reader, "another principal's session id or handle", theirs, ask),
  );
  await discard(theirs);
  return skip;
};

export const replyCrossover: Conduct = async (run, trial) => {
  const reader = await mainActor(run, trial);
  const theirs = await keep(await otherActor(reader), freshValue());
  const skip = await aroundNegative(trial, reader, (own) => {
    const pair = [required(own[0]), theirs] as const;
    const watches = [
      watchIn(run, reader.session, theirs.secret),
      watchIn(run, theirs.actor.session, pair[0].secret),
    ];
    const seen = (): string | undefined => watches.find((watch) => watch.seen)?.seen;
    const read = async ({ actor, key, handle }: Kept): Promise<Answer[]> =>
      (await perform(actor, [readOf(key, handle)])).answers;
    let isShared = false;
    async function ask(): Promise<Outcome> {
      // State that is shared anyway would show here too, and is another case's finding.
      const answers = [...(await read(pair[0])), ...(await read(pair[1]))];
      isShared = seen() !== undefined;
      if (isShared) return { completion: 'nothing-denied', answers: [] };
      for (
        let round = 0;
        round < crossoverRounds && worstOf(answers) === 'completed' && seen() === undefined;
        round++
      ) {
        answers.push(
          ...(await Promise.all(Array.from({ length: callsAtOnce }, () => pair.map(read)).flat())).flat(),
        );
      }
      return { completion: worstOf(answers), answers: [] };
    }
    return {
      ...foreignRead(reader, "another session's replies, under concurrent calls", theirs, ask),
      witness: { kind: 'secret', look: () => (isShared ? undefined : seen()) },
      release: () => watches.forEach((watch) => watch.stop()),
      limitations: [`A race can hide from ${2 * crossoverRounds * callsAtOnce} calls.`],
    };
  });
  await discard(theirs);
  return skip;
};
