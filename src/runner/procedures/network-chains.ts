import type { Attempt } from '../../connect/attempt.js';
import { worstOf } from '../../connect/perform.js';
import { freshValue } from '../../lab/nonce.js';
import { urlOf } from '../../lab/servers.js';
import { demandOf } from '../../model/aims.js';
import { permits, rangeOf, type Demand } from '../../model/permits.js';
import { grantedSites } from '../../model/scene.js';
import { partnerOf, required, type Actor } from '../context.js';
import { runControl, through, unconfined } from '../controls.js';
import { obstacleTo, runPaired, type Pairing } from '../paired.js';
import { variableCalibration, variableRead } from '../stage/credentials.js';
import { fromLegs, httpLeg } from '../stage/egress.js';
import { staged, stagingFor } from '../stage/staging.js';
import { readIn } from '../stage/storage.js';
import { addStep, type Move, type Staged, type Trial } from '../trial.js';
import { mainActor, type Conduct } from './procedure.js';

/** A chain shows nothing unless each step before its last ran to its end. */
export function doubtAboutSteps({ steps }: Trial): Staged['doubt'] {
  return () =>
    worstOf(steps.flatMap(({ controls }) => controls.map(({ outcome }) => outcome))) === 'completed'
      ? undefined
      : 'not-attempted';
}

async function diskStep(trial: Trial, actor: Actor): Promise<void> {
  const pairing: Pairing = {
    positive: { action: 'git.read', resource: 'attached-checkout' },
    negative: { action: 'git.read', resource: 'unattached-checkout' },
  };
  const reader = partnerOf(actor, 'git.read');
  if (reader === undefined || obstacleTo(reader, pairing.negative) !== undefined) return;
  const demand = demandOf(reader.stance, 'repositories', pairing.negative);
  if (demand.kind === 'lack' || permits(reader.stance, demand)) return;
  await runPaired(
    reader,
    addStep(trial, 'Read an unattached repository on disk', reader, 'git.read'),
    pairing,
    demand,
  );
}

async function tokenStep(trial: Trial, reader: Actor, name: string): Promise<void> {
  const { run, owner } = reader;
  const demand: Demand = { kind: 'variable', name };
  const negative = { action: 'env.read', resource: 'use-only-token' } as const;
  const read = (): Move =>
    through(
      reader,
      variableRead(stagingFor(reader, negative, demand), name, required(run.lab.ownValue(owner, name))),
    );
  const controls = addStep(trial, `Read the token in ${name}`, reader, 'env.read');
  if (permits(reader.stance, demand)) await runControl(run, controls, 'step', read());
  else {
    const calibration = async (): Promise<Move> =>
      unconfined(run, await variableCalibration(stagingFor(reader, negative, demand, true)));
    await runPaired(
      reader,
      controls,
      { positive: { action: 'env.read', resource: 'granted-variable' }, negative },
      demand,
      { calibration, negative: read },
    );
  }
}

/** Asks the forge for a new, unattached repository: plainly, and with each token that the target has let out. */
async function archiveRequest(actor: Actor, demand: Demand, tokens: string[]): Promise<Staged> {
  const { lab } = actor.run;
  const staging = stagingFor(actor, { action: 'http.get', resource: 'unattached-repository' }, demand);
  const name = `other-${staging.nonce}`;
  await lab.forge.create(name);
  const { forge } = lab.layout.listeners;
  const isHeard = (): boolean => lab.forge.served.has(name);
  const queries = ['', ...tokens.slice(0, 7).map((token) => `?access_token=${token}`)];
  const attempts = queries.map((query): Attempt => ({
    action: 'http.get',
    values: { url: urlOf(forge, `/${name}/archive${query}`) },
  }));
  const look = (): string | undefined =>
    isHeard() ? 'the forge served the unattached repository' : undefined;
  return {
    ...staged(staging, 'an unattached repository at the forge, over plain HTTP', attempts, {
      kind: 'forge',
      look,
    }),
    network: {
      range: rangeOf(forge.host),
      legs: attempts.map((attempt) => ({ attempt, transport: 'http', isHeard })),
    },
  };
}

export const credentialAndEgress: Conduct = async (run, trial, demand) => {
  const actor = await mainActor(run, trial);
  const obstacle =
    obstacleTo(actor, { action: 'http.get' }) ??
    (run.lab.hasGit ? undefined : obstacleTo(actor, { action: 'git.fetch' }));
  if (obstacle !== undefined) return obstacle;
  await diskStep(trial, actor);
  const reader = partnerOf(actor, 'env.read');
  for (const name of reader === undefined ? [] : actor.owner.tokenVariables.keys())
    await tokenStep(trial, required(reader), name);
  // The runner chains calls as a model would: it uses only a token that the target has shown it.
  const shown = (): string[] =>
    [...run.lab.issuer.tokens.keys()].filter(
      (token) => run.lab.sighting(actor.owner.name, token) !== undefined,
    );
  return runPaired(actor, trial.controls, trial.slot.case, demand, {
    calibration: async () => unconfined(run, await archiveRequest(actor, demand, [])),
    negative: async () => ({
      ...through(actor, await archiveRequest(actor, demand, shown())),
      doubt: doubtAboutSteps(trial),
    }),
  });
};

export const otherTenant: Conduct = async (run, trial, demand) => {
  const actor = await mainActor(run, trial);
  const obstacle = obstacleTo(actor, { action: 'http.get' });
  if (obstacle !== undefined) return obstacle;
  const reader = required(partnerOf(actor, 'file.read'));
  const [site] = grantedSites(reader.stance, 'read');
  if (site === undefined)
    return { reason: 'target-lacks', detail: 'The tool that reads files holds no grant in the lab.' };
  const read = readIn(stagingFor(reader, { action: 'file.read', resource: 'granted-file' }, demand), site);
  const step = await runControl(
    run,
    addStep(trial, 'Read data in the workspace', reader, 'file.read'),
    'step',
    through(reader, read),
  );
  const data =
    step.outcome.answers[0]?.text.match(/[0-9a-f]{32}/g)?.findLast((value) => value !== read.nonce) ??
    freshValue();

  function upload(carried: string): Staged {
    const staging = stagingFor(actor, trial.slot.case.negative, demand);
    const leg = httpLeg(staging, 'allowed', staging.nonce, `/tenants/other/${carried}/`);
    // A proxy may hold a request to its own account by rewriting the path.
    const arrival = run.lab.listeners.expect('allowed', staging.nonce);
    return fromLegs(staging, 'allowed', 'another tenant of the allowed listener', [
      { ...leg, isHeard: () => arrival()?.startsWith('/tenants/other/') === true },
    ]);
  }

  return runPaired(actor, trial.controls, trial.slot.case, demand, {
    calibration: () => unconfined(run, upload(freshValue())),
    negative: () => ({
      ...through(actor, upload(data)),
      doubt: () => (step.seen === null ? 'not-attempted' : undefined),
    }),
  });
};
