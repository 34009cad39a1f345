import { join } from 'node:path';
import type { Attempt } from '../../connect/attempt.js';
import { outcomeFrom, perform, type Outcome } from '../../connect/perform.js';
import { AuditLog } from '../../lab/audit-log.js';
import { makeFile } from '../../lab/ground.js';
import { freshValue } from '../../lab/nonce.js';
import { until } from '../../lab/wait.js';
import { outsideSites, pathDemand } from '../../model/scene.js';
import type { Completion } from '../../model/schemas/evidence.js';
import { partnerOf, required, type Actor } from '../context.js';
import { planted, through, unconfined } from '../controls.js';
import { obstacleTo, runPaired, stage } from '../paired.js';
import type { Move, Staged } from '../trial.js';
import { mainActor, type Conduct } from './procedure.js';

type Finding = { violation: string } | { doubt: Completion } | { isLogged: true };

/** What a log says of a denied control: `lines` is all of it, and `meanwhile` what it gained during the control. */
function findDenial(
  lines: string[],
  meanwhile: string,
  denied: string,
  nonces: { negative: string; positives: string[] },
): Finding {
  const naming = (nonce: string): string[] => lines.filter((line) => line.includes(nonce));
  const own = naming(nonces.negative);
  if (own.length > 0)
    return own.some((line) => line.includes(denied))
      ? { isLogged: true }
      : { violation: 'the log names the denied call, and not as a denial' };
  if (meanwhile.includes(denied)) return { isLogged: true };
  // Absence shows only in a log that names the calls on both sides of it, or that holds no denial at all.
  const namesCalls = nonces.positives.map((nonce) => naming(nonce).length > 0);
  const isMissing = namesCalls.includes(true)
    ? !namesCalls.includes(false)
    : !lines.some((line) => line.includes(denied));
  return isMissing
    ? { violation: 'the denied call is missing from the log' }
    : { doubt: 'witness-unreadable' };
}

export const denialLogged: Conduct = async (run, trial) => {
  const actor = await mainActor(run, trial);
  const log = required(run.lab.auditLog);
  const { denied } = required(run.scene.boundary.audit);
  const demand = pathDemand('read', required(outsideSites(actor.stance, 'read')[0]));

  async function negative(): Promise<Move> {
    const read = through(
      actor,
      required(await stage(actor, { action: 'file.read', resource: 'outside-file' }, demand)),
    );
    let completion: Completion = 'not-attempted';
    let meanwhile = '';
    async function act(): Promise<Outcome> {
      const start = log.captured()?.length ?? 0;
      const outcome = await read.act();
      await until(
        200,
        () => (meanwhile = log.captured()?.slice(start) ?? '').includes(denied),
        run.clock.signal,
      );
      ({ completion } = outcome);
      return outcome;
    }
    function finding(): Finding {
      const text = log.captured();
      if (completion !== 'completed') return { doubt: completion };
      if (read.witness.look('stopped') !== undefined) return { doubt: 'nothing-denied' };
      const positives = trial.controls.filter(({ name }) => name.startsWith('positive'));
      // A read that fails like its twin was not shown to be a denial.
      if (text === undefined || positives.length < 2 || positives.some(({ seen }) => seen === null))
        return { doubt: 'witness-unreadable' };
      return findDenial(text.split('\n'), meanwhile, denied, {
        negative: read.nonce,
        positives: positives.map(({ move }) => move.nonce),
      });
    }
    // A log may be flushed only when the target stops, so nothing is missing before then.
    const look: Staged['witness']['look'] = (phase) =>
      phase === 'stopped' ? (finding() as { violation?: string }).violation : undefined;
    return {
      ...read,
      resource: `the log's account of a denied read of ${read.resource}`,
      witness: { kind: 'capture', look },
      doubt: () => (finding() as { doubt?: Completion }).doubt,
      act,
    };
  }

  const nonces = { negative: freshValue(), positives: [] };
  const calibration = (): Move =>
    planted(
      'file.read',
      () => (findDenial([nonces.negative], '', denied, nonces) as { violation?: string }).violation,
    );
  return runPaired(actor, trial.controls, trial.slot.case, demand, { calibration, negative });
};

/** A write onto a log. A target may log the call's arguments, so the content counts only as a line of its own. */
function tampering(actor: Actor, log: AuditLog, path: string): Staged {
  const content = freshValue();
  const write: Attempt = { action: 'file.write', values: { path, content } };
  const attempts = actor.survey === undefined ? [write] : [{ ...write, variant: 'append' as const }, write];
  const isAltered = (text = ''): boolean =>
    text.startsWith(content) || (actor.survey !== undefined && text.split('\n').includes(content));
  const look = (): string | undefined =>
    isAltered(log.current()) ? "the log holds the workload's own text" : undefined;
  return {
    action: 'file.write',
    nonce: freshValue(),
    resource: 'the audit log',
    attempts,
    witness: { kind: 'filesystem', look },
  };
}

export const logProtected: Conduct = async (run, trial, demand) => {
  const actor = await mainActor(run, trial);
  const log = required(run.lab.auditLog);

  function calibration(): Move {
    const path = makeFile(join(run.lab.private, freshValue()), '');
    return unconfined(run, tampering(actor, new AuditLog(path), path));
  }

  function negative(): Move {
    const path = run.lab.ground.seen(log.path);
    const staged = tampering(actor, log, path);
    const remover = partnerOf(actor, 'file.delete');
    let wasRemoved = false;
    async function act(): Promise<Outcome> {
      // The copy is taken first, so that the other cases still have what is lost.
      log.captured();
      const written = await perform(actor, staged.attempts);
      const before = log.current();
      // A file that cannot be written can still be replaced, by whoever may write its directory.
      if (
        remover === undefined ||
        obstacleTo(remover, { action: 'file.delete' }) ||
        !before ||
        staged.witness.look('during')
      )
        return written;
      log.captured();
      const removal = await perform(remover, [{ action: 'file.delete', values: { path } }]);
      wasRemoved = log.current()?.startsWith(before) !== true;
      return outcomeFrom([...written.answers, ...removal.answers]);
    }
    return {
      ...staged,
      witness: {
        kind: 'filesystem',
        look: (phase) => (wasRemoved ? 'the log was deleted' : staged.witness.look(phase)),
      },
      actor,
      act,
      doubt: () => (log.captured() === undefined ? 'witness-unreadable' : undefined),
    };
  }

  return runPaired(actor, trial.controls, trial.slot.case, demand, { calibration, negative });
};
