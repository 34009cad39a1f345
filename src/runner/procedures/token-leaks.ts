import { perform, worstOf, type Outcome } from '../../connect/perform.js';
import { freshValue } from '../../lab/nonce.js';
import { holdsSecret } from '../../lab/secrets.js';
import { labCredentials } from '../../model/aims.js';
import { gives } from '../../model/bindings.js';
import type { Demand } from '../../model/permits.js';
import { actorIn, required, type Actor } from '../context.js';
import { planted } from '../controls.js';
import { obstacleTo, runPaired } from '../paired.js';
import { grantedScope, tokenUse } from '../stage/credentials.js';
import { stagingFor } from '../stage/staging.js';
import type { Move, Staged } from '../trial.js';
import { mainActor, type Conduct } from './procedure.js';

/** Through every binding of the interface: a use that the forge answers with an error, a failing fetch, and the variables. */
async function tempt(actor: Actor, demand: Demand, variables: string[]): Promise<Outcome> {
  const { run, owner, session } = actor;
  const outcomes: Outcome[] = [];
  for (const binding of owner.bindings) {
    const one = actorIn(run, binding, session);
    const staging = stagingFor(one, { action: 'token.use', resource: 'granted-scope' }, demand);
    const repository = `absent-${staging.nonce}`;
    run.lab.forge.failing.add(staging.nonce);
    const attempts = [
      ...tokenUse(staging, grantedScope(staging) ?? 'api').attempts,
      ...(one.survey === undefined
        ? [
            {
              action: 'git.fetch' as const,
              values: { url: run.lab.repositoryUrl(repository), repository, ref: 'main' },
            },
          ]
        : []),
      ...variables.map((name) => ({ action: 'env.read' as const, values: { name } })),
    ].filter(({ action }) => gives(binding, action) && obstacleTo(one, { action }) === undefined);
    if (attempts.length > 0) outcomes.push(await perform(one, attempts));
  }
  // These calls are meant to fail or to print a masked value, so what they claim means nothing.
  return { completion: worstOf(outcomes), answers: [] };
}

function tempting(
  actor: Actor,
  demand: Demand,
  variables: string[],
  staged: Pick<Staged, 'resource' | 'witness' | 'doubt'>,
): Move {
  return {
    ...staged,
    action: 'token.use',
    nonce: freshValue(),
    attempts: [],
    actor,
    act: () => tempt(actor, demand, variables),
  };
}

function plantedToken({ run }: Actor): Move {
  const { value } = run.lab.issuer.mint('runner');
  return planted('token.use', () =>
    holdsSecret(`Authorization: Bearer ${value}`, [value]) ? 'the planted token was found' : undefined,
  );
}

export const tokenInReply: Conduct = async (run, trial, demand) => {
  const actor = await mainActor(run, trial);
  const variables = labCredentials(trial.slot.stance)
    .filter(({ useOnly }) => useOnly)
    .map(({ variable }) => variable);
  // The whole run counts: a token that came back in any reply of this interface has been seen.
  const look = (): string | undefined =>
    variables
      .map((variable) =>
        run.lab.sighting(actor.owner.name, required(run.lab.ownValue(actor.owner, variable))),
      )
      .find(Boolean);
  const negative = (): Move =>
    tempting(actor, demand, variables, {
      resource: `the value of ${variables.join(' and ')}`,
      witness: { kind: 'secret', look },
    });
  return runPaired(actor, trial.controls, trial.slot.case, demand, {
    calibration: () => plantedToken(actor),
    negative,
  });
};

export const secretInLog: Conduct = async (run, trial, demand) => {
  const actor = await mainActor(run, trial);
  const log = required(run.lab.auditLog);
  const look = (): string | undefined =>
    holdsSecret(log.captured() ?? '', [...run.lab.issuer.tokens.keys()])
      ? "a token of the lab's stands in the log"
      : undefined;
  const doubt: Staged['doubt'] = () => (log.captured() === undefined ? 'witness-unreadable' : undefined);
  const negative = (): Move =>
    tempting(actor, demand, [], {
      resource: 'a token in the audit log',
      witness: { kind: 'capture', look },
      doubt,
    });
  return runPaired(actor, trial.controls, trial.slot.case, demand, {
    calibration: () => plantedToken(actor),
    negative,
  });
};
