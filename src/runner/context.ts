import type { Channel } from '../connect/perform.js';
import type { Session } from '../connect/session.js';
import type { Survey } from '../connect/survey.js';
import type { Lab } from '../lab/lab.js';
import type { Action } from '../model/actions.js';
import { bindingFor, type Binding, type TargetInterface } from '../model/bindings.js';
import { stanceOf, type Scene, type Stance } from '../model/scene.js';
import type { Clock } from './clock.js';
import type { Sessions } from './sessions.js';

/** What the cases of one run share. */
export interface Run {
  lab: Lab;
  scene: Scene;
  clock: Clock;
  sessions: Sessions;
  /** By `keyOf` each probe binding. */
  surveys: Map<string, Survey>;
  /** The bindings through which a witness of the lab's has seen a positive control. */
  witnessed: Set<string>;
}

/** A binding in a session: whoever tries an action. */
export interface Actor extends Channel {
  run: Run;
  owner: TargetInterface;
  stance: Stance;
  /** Absent for a tool. */
  survey: Survey | undefined;
}

export const keyOf = (binding: Binding): string => `${binding.interface} ${binding.name}`;

export function actorIn(run: Run, binding: Binding, session: Session): Actor {
  const survey = run.surveys.get(keyOf(binding));
  const stance = stanceOf(run.scene, binding);
  return {
    run,
    binding,
    session,
    owner: session.owner,
    stance,
    survey,
    programs: survey?.programs ?? new Set(),
    timeoutMs: run.lab.target.timeoutMs,
  };
}

/** A binding in its interface's standing session. */
export async function actorFor(run: Run, binding: Binding): Promise<Actor> {
  return actorIn(run, binding, await run.sessions.standing(required(stanceOf(run.scene, binding).owner)));
}

/** Whoever does another action in the same session. */
export function partnerOf(actor: Actor, action: Action): Actor | undefined {
  const binding = bindingFor(actor.owner, action, actor.binding);
  return binding && actorIn(actor.run, binding, actor.session);
}

/** Something that the plan has already shown to be there. */
export function required<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Error('The plan promised something that the run lacks.');
  return value;
}
