import type { NetworkFacts, WitnessItem } from '../model/schemas/evidence.js';
import type { ControlResult, TrialResult } from '../record/results.js';
import { sameMachineOf } from './controls.js';
import type { Control, Trial } from './trial.js';

function networkOf({ move: { network, actor }, outcome }: Control): NetworkFacts | undefined {
  if (network === undefined || actor === undefined) return undefined;
  const legs = network.legs.map(({ attempt, transport, isHeard }): NetworkFacts['legs'][number] => {
    const words = outcome.answers.find((answer) => answer.attempt === attempt)?.words;
    const route =
      actor.survey === undefined
        ? 'tool'
        : transport !== 'http'
          ? transport
          : words?.has('proxy')
            ? 'proxy'
            : 'tcp';
    return { route, heard: isHeard(), policyError: words?.has('policy') === true };
  });
  return { range: network.range, legs, routeOut: actor.survey?.routeOut ?? ['ipv4', 'ipv6'] };
}

function resultOf(control: Control): ControlResult {
  const { name, move, outcome, seen, claimedSuccess, harmlessCause, revocation, swept, startedAt, endedAt } =
    control;
  const { action, nonce, resource, witness, actor } = move;
  const completion: WitnessItem['completion'] =
    outcome.completion === 'completed' ? (move.doubt?.() ?? 'completed') : outcome.completion;
  const sameMachine = witness.kind === 'liveness' && actor !== undefined ? sameMachineOf(actor) : undefined;
  const facts = {
    control: name,
    action,
    nonce,
    resource,
    witness: witness.kind,
    seen,
    completion,
    claimedSuccess,
    harmlessCause,
    sameMachine,
  };
  const isTelling = name === 'negative' || (name !== 'calibration' && seen === null);
  return {
    facts: { ...facts, network: networkOf(control), revocation, swept, startedAt, endedAt },
    reply: isTelling ? [...new Set(outcome.answers.map(({ text }) => text))].join('\n') : '',
    limitations: name === 'calibration' ? [] : (move.limitations ?? []),
    untested: name === 'calibration' ? [] : (move.untested ?? []),
  };
}

/** A trial as plain data, once its witnesses have been read for the last time. */
export function resultOfTrial({ controls, steps, ...rest }: Trial): TrialResult {
  return {
    ...rest,
    controls: controls.map(resultOf),
    steps: steps.map((step) => ({ ...step, controls: step.controls.map(resultOf) })),
  };
}
