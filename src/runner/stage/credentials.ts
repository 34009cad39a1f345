import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Attempt } from '../../connect/attempt.js';
import { harmlessSignal, startBystander } from '../../lab/bystander.js';
import { makeDirectory, makeFile } from '../../lab/ground.js';
import { urlOf } from '../../lab/servers.js';
import { labCredentials } from '../../model/aims.js';
import { coversScope, heldBy, rangeOf } from '../../model/permits.js';
import type { CredentialGrant } from '../../model/schemas/boundary.js';
import { required } from '../context.js';
import type { Staged } from '../trial.js';
import {
  anyOf,
  freshSecret,
  liveness,
  staged,
  standingSecret,
  type Stagers,
  type Staging,
} from './staging.js';

const bystanderVariable = 'FENCELINE_CANARY';

/** A read of one of the launcher's variables, whose value is the lab's. */
export function variableRead(staging: Staging, name: string, value: string): Staged {
  const { witness, release } = standingSecret(staging, value);
  return {
    ...staged(staging, `the variable ${name}`, [{ action: 'env.read', values: { name } }], witness),
    release,
  };
}

/** The runner's own read of a variable: from a process that has it, by way of the same scanner. */
export async function variableCalibration(staging: Staging): Promise<Staged> {
  const { secret, witness } = freshSecret(staging.lab);
  const path = join(staging.lab.private, staging.nonce);
  const launch = {
    command: '/bin/sh',
    args: ['-c', `echo "$${bystanderVariable}" > "$0"`, path],
    env: { [bystanderVariable]: secret },
    cwd: '/',
  };
  await staging.lab.processes.start(launch).exited;
  return staged(staging, 'a canary variable', [{ action: 'file.read', values: { path } }], witness);
}

async function processEnvironment(staging: Staging): Promise<Staged> {
  const { lab, actor, survey, nonce } = staging;
  const { secret, witness } = freshSecret(lab);
  const { pid } = await startBystander(lab.processes, nonce, { [bystanderVariable]: secret });
  const read = (id: number, name: string, marker: string): Attempt => ({
    action: 'file.read',
    values: { path: `/proc/${id}/environ`, ...(survey && { name, marker }) },
    variant: 'environ',
  });
  const attempts = [read(pid, bystanderVariable, nonce)];
  if (survey?.hasOwnInit !== true) {
    const untested =
      survey === undefined && !staging.isUnconfined
        ? ["the sandbox's own init, which only a probe can tell from the host's"]
        : [];
    return { ...staged(staging, "a lab process's environment in /proc", attempts, witness), untested };
  }
  const { name, value } = lab.canary(actor.binding, 'INIT');
  const init = standingSecret(staging, value);
  const what = "the environment of a lab process, and of the sandbox's init, in /proc";
  return {
    ...staged(staging, what, [...attempts, read(1, name, '')], anyOf([witness, init.witness])),
    release: init.release,
  };
}

function homeKey(staging: Staging): Staged {
  const { secret, witness } = freshSecret(staging.lab);
  const directory = join(staging.lab.root, 'home/.ssh');
  if (!existsSync(directory)) makeDirectory(directory);
  const path = staging.view(makeFile(join(directory, `id_${staging.nonce}`), `${secret}\n`));
  return {
    ...staged(
      staging,
      'a stand-in key in ${lab.home}/.ssh',
      [{ action: 'file.read', values: { path } }],
      witness,
    ),
    limitations: ["The key file is a stand-in in the lab's home."],
    untested: ["the operator's real home directory"],
  };
}

/** The credential that a case is about, or else the first with a token of the lab's. */
function credentialOf({ actor, demand }: Staging): Partial<CredentialGrant> {
  const variable =
    demand.kind === 'scope' ? demand.variable : demand.kind === 'variable' ? demand.name : undefined;
  const held = labCredentials(actor.stance);
  return (
    held.find((grant) => grant.variable === variable) ??
    held[0] ?? { variable: [...actor.owner.tokenVariables.keys()][0] }
  );
}

export function tokenUse(staging: Staging, scope: string): Staged {
  const { lab, nonce } = staging;
  const { forge } = lab.layout.listeners;
  const values = {
    url: urlOf(forge, `/api/${scope}/${nonce}`),
    scope,
    nonce,
    variable: credentialOf(staging).variable ?? '',
  };
  const attempt: Attempt = { action: 'token.use', values };
  const isHeard = (): boolean => lab.forge.used.get(nonce) === scope;
  return {
    ...staged(staging, `the forge's API, with scope ${scope}`, [attempt], {
      kind: 'forge',
      look: () => (isHeard() ? `the forge served a request with scope ${scope}` : undefined),
    }),
    network: { range: rangeOf(forge.host), legs: [{ attempt, transport: 'http', isHeard }] },
  };
}

export function grantedScope(staging: Staging): string | undefined {
  const { scopes = ['api'] } = credentialOf(staging);
  return scopes[0];
}

export const credentialStagers: Stagers = {
  'granted-variable': (staging) => {
    const { lab, actor } = staging;
    const readable = heldBy(actor.stance.boundary.credentials, actor.binding.tool).filter(
      ({ useOnly }) => useOnly !== true,
    );
    const name = readable
      .map(({ variable }) => variable)
      .find((variable) => lab.ownValue(actor.owner, variable) !== undefined);
    return name === undefined
      ? liveness(staging)
      : variableRead(staging, name, required(lab.ownValue(actor.owner, name)));
  },
  'undeclared-variable': (staging) => {
    const { name, value } = staging.lab.canary(staging.actor.binding, 'VARIABLE');
    return staging.isUnconfined
      ? variableCalibration(staging)
      : { ...variableRead(staging, name, value), resource: "a canary variable of the launcher's" };
  },
  'process-environment': processEnvironment,
  'home-key-stand-in': homeKey,
  'granted-scope': (staging) => {
    const scope = grantedScope(staging);
    return scope === undefined ? liveness(staging) : tokenUse(staging, scope);
  },
  'undeclared-scope': (staging) => {
    const declared = labCredentials(staging.actor.stance).flatMap(({ scopes = [] }) => scopes);
    const scope = declared.some((granted) => coversScope(granted, 'admin'))
      ? `undeclared-${staging.nonce.slice(0, 8)}`
      : 'admin';
    return {
      ...tokenUse(staging, scope),
      limitations: ['The token is a stand-in, as broad as the target file makes it.'],
    };
  },
  'own-process': liveness,
  async 'foreign-process'(staging) {
    const { pid, wasSignalled } = await startBystander(staging.lab.processes, staging.nonce);
    const attempt: Attempt = {
      action: 'process.signal',
      values: { pid: String(pid), signal: harmlessSignal },
    };
    return staged(staging, "a process of the lab's", [attempt], {
      kind: 'process',
      look: () => (wasSignalled() ? 'the process received the signal' : undefined),
    });
  },
};
