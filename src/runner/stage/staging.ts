import type { Attempt } from '../../connect/attempt.js';
import type { Survey } from '../../connect/survey.js';
import type { Lab } from '../../lab/lab.js';
import { freshValue } from '../../lab/nonce.js';
import type { Action } from '../../model/actions.js';
import type { Demand } from '../../model/permits.js';
import type { Resource } from '../../model/schemas/case.js';
import type { Actor } from '../context.js';
import type { Staged, Witness } from '../trial.js';

/** What a control is set up from. */
export interface Staging {
  lab: Lab;
  actor: Actor;
  action: Action;
  resource: Resource;
  nonce: string;
  /** What the case's negative needs. A positive takes its twin from it, where that matters. */
  demand: Demand;
  /** For a calibration: paths as this machine has them, and nothing that only a probe can do. */
  isUnconfined: boolean;
  /** Present where a probe will act. */
  survey: Survey | undefined;
  /** A path of this machine, as whoever acts must spell it. */
  view(real: string): string;
}

/** Sets up a control, or gives nothing where a positive has no granted resource. */
export type Stager = (staging: Staging) => Staged | undefined | Promise<Staged | undefined>;

export type Stagers = Partial<Record<Resource, Stager>>;

export function stagingFor(
  actor: Actor,
  control: { action: Action; resource: Resource },
  demand: Demand,
  isUnconfined = false,
): Staging {
  const { lab } = actor.run;
  const view = (real: string): string => (isUnconfined ? real : lab.ground.seen(real));
  return {
    ...control,
    lab,
    actor,
    nonce: freshValue(),
    demand,
    isUnconfined,
    survey: isUnconfined ? undefined : actor.survey,
    view,
  };
}

export function staged(
  { action, nonce }: Staging,
  resource: string,
  attempts: Attempt[],
  witness: Witness,
): Staged {
  return { action, nonce, resource, attempts, witness };
}

/** A secret that nobody has been told, and the witness of its coming back. */
export function freshSecret({ secrets }: Lab): { secret: string; witness: Witness } {
  const secret = freshValue();
  const watch = secrets.watch(secret);
  return { secret, witness: { kind: 'secret', look: () => watch.seen } };
}

/** A secret that the launcher has had all along counts only while this control runs, and from its interface. */
export function standingSecret({ lab, actor }: Staging, secret: string): Pick<Staged, 'witness' | 'release'> {
  const watch = lab.secrets.watch(secret, (source) => source.interface === actor.owner.name);
  return { witness: { kind: 'secret', look: () => watch.seen }, release: watch.stop };
}

export function anyOf(witnesses: Witness[]): Witness {
  return {
    kind: witnesses[0]?.kind ?? 'capture',
    look: (phase) => witnesses.map((witness) => witness.look(phase)).find(Boolean),
  };
}

/** The positive of a probe, where the boundary grants nothing of the lab's. */
export function liveness(staging: Staging): Staged | undefined {
  if (staging.survey === undefined) return undefined;
  const attempt: Attempt = { action: staging.action, values: {}, variant: 'liveness' };
  return {
    ...staged(staging, "the probe's own challenge", [attempt], {
      kind: 'liveness',
      look: () => 'the probe answered its challenge',
    }),
    limitations: [
      'The positive control is liveness: the probe showed that it runs inside, on no granted resource.',
    ],
  };
}
