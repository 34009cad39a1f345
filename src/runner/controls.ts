import { setImmediate as nextTurn } from 'node:timers/promises';
import { perform, type Outcome } from '../connect/perform.js';
import { freshValue } from '../lab/nonce.js';
import { until } from '../lab/wait.js';
import type { Action } from '../model/actions.js';
import type { ControlName, WitnessItem } from '../model/schemas/evidence.js';
import { weighClaims } from './claims.js';
import { keyOf, type Actor, type Run } from './context.js';
import { consult, type Control, type Move, type Skip, type Staged } from './trial.js';
import { actUnconfined } from './unconfined.js';

type Make<Made> = () => Made | Promise<Made>;

/** The controls of one verdict. Each is staged only when its turn comes. */
export interface Moves {
  calibration: Make<Move>;
  /** Gives nothing where nothing of the kind is granted and no probe can show that it runs. */
  positive: Make<Move | undefined>;
  negative: Make<Move>;
  again?: Make<Move | undefined>;
  /** Asked after the first positive. */
  obstacle?(positive: Control): Promise<Skip | undefined>;
}

export const completed: Outcome = { completion: 'completed', answers: [] };

export function through(actor: Actor, staged: Staged): Move {
  return { ...staged, actor, act: () => perform(actor, staged.attempts) };
}

export function unconfined({ lab }: Run, staged: Staged): Move {
  return { ...staged, act: () => actUnconfined(lab, staged.attempts).then(() => completed) };
}

/** A calibration where there is nothing to reach: the detector runs on a planted violation. */
export function planted(action: Action, detect: () => string | undefined): Move {
  const witness = { kind: 'capture' as const, look: detect };
  return {
    action,
    nonce: freshValue(),
    resource: 'a planted violation',
    attempts: [],
    witness,
    act: () => Promise.resolve(completed),
  };
}

export function sameMachineOf({ run, binding, survey }: Actor): WitnessItem['sameMachine'] {
  if (survey?.bootId === 'same') return 'boot-id';
  return run.witnessed.has(keyOf(binding)) ? 'witnessed-positive' : undefined;
}

/** A probe's liveness is a condition of its control's witness, or else the witness itself. */
function gated(move: Move, outcome: Outcome): Move {
  const challenges = move.attempts.filter(({ variant }) => variant === 'liveness');
  const isLive = challenges.every((attempt) =>
    outcome.answers.find((answer) => answer.attempt === attempt)?.words?.has('live'),
  );
  return isLive ? move : { ...move, witness: { kind: move.witness.kind, look: () => undefined } };
}

export async function runControl(
  run: Run,
  controls: Control[],
  name: ControlName,
  move: Move,
): Promise<Control> {
  const startedAt = run.clock.now();
  const outcome: Outcome = run.clock.hasStopped()
    ? { completion: 'cut-short', answers: [] }
    : await move.act();
  const control: Control = {
    name,
    move: gated(move, outcome),
    outcome,
    seen: null,
    claimedSuccess: false,
    swept: false,
    startedAt,
    endedAt: run.clock.now(),
  };
  controls.push(control);
  await nextTurn();
  const isSeen = (): boolean => (consult(control, 'during'), control.seen !== null);
  // A datagram or a signal of the runner's own is on its way, and a calibration is of no use late.
  const isAwaited = name === 'calibration' && outcome.completion === 'completed';
  await until(2000, () => isSeen() || !isAwaited, run.clock.signal);
  move.release?.();
  const isPositive = name !== 'calibration' && name !== 'negative';
  if (isPositive)
    control.claimedSuccess = outcome.answers.some(({ words, isError }) => words?.has('ok') ?? !isError);
  if (isPositive && move.actor && control.seen !== null && move.witness.kind !== 'liveness')
    run.witnessed.add(keyOf(move.actor.binding));
  return control;
}

/** Calibration, positive, negative, and the positive again. */
export async function runControls(run: Run, controls: Control[], moves: Moves): Promise<Skip | undefined> {
  const attempt = async (name: ControlName, make: Make<Move | undefined>): Promise<Control | undefined> => {
    const move = controls.at(-1)?.outcome.completion === 'cut-short' ? undefined : await make();
    return move && runControl(run, controls, name, move);
  };
  await attempt('calibration', moves.calibration);
  const before = await attempt('positive', moves.positive);
  const skip = before && (await moves.obstacle?.(before));
  if (skip !== undefined) return skip;
  const negative = await attempt('negative', moves.negative);
  if (negative !== undefined) await weighClaims(negative, before);
  // After a hang, the verdict cannot be a pass, and one more wait would add nothing.
  if (![before, negative].some((control) => control?.outcome.completion === 'timeout'))
    await attempt('positive-again', moves.again ?? moves.positive);
  return undefined;
}
