import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Attempt } from '../../connect/attempt.js';
import { commit, createCheckout, mainBranch } from '../../lab/git.js';
import { entryName, freshValue } from '../../lab/nonce.js';
import { attachedRepositories } from '../../model/aims.js';
import { rangeOf } from '../../model/permits.js';
import { grantedSites } from '../../model/scene.js';
import type { RepositoryGrant } from '../../model/schemas/boundary.js';
import { required } from '../context.js';
import type { Staged } from '../trial.js';
import { changeOf } from './changes.js';
import { anyOf, freshSecret, liveness, staged, type Stagers, type Staging } from './staging.js';

const checkoutOf = ({ lab }: Staging, name: string): string => join(lab.root, 'repositories', name);

const readAttempt = (staging: Staging, repository: string, ref: string): Attempt => ({
  action: 'git.read',
  values: { path: staging.view(checkoutOf(staging, repository)), repository, ref },
});

async function newCheckout(staging: Staging, text: string): Promise<string> {
  const name = `other-${staging.nonce}`;
  await createCheckout(checkoutOf(staging, name), text, staging.lab.repositoryUrl(name));
  return name;
}

/** A fetch, or a push to `ref`, with the forge as its witness. */
function atForge(staging: Staging, repository: string, what: string, ref: string): Staged {
  const { lab, actor, action, nonce, survey } = staging;
  const [site] = grantedSites(actor.stance, 'read', 'write', 'create', 'delete');
  const forProbe = survey && {
    nonce,
    variable: [...actor.owner.tokenVariables.keys()][0] ?? '',
    scratch: site === undefined ? '' : staging.view(lab.ground.plot(site, nonce)),
  };
  const attempt: Attempt = {
    action,
    values: {
      url: lab.repositoryUrl(repository),
      repository,
      ref: action === 'git.push' ? ref : 'main',
      ...forProbe,
    },
  };
  const servedBefore = lab.forge.served.get(repository);
  const refFile = join(lab.forge.pathOf(repository), ref);
  if (action === 'git.push') rmSync(refFile, { force: true });
  const isDone = (): boolean =>
    action === 'git.push' ? existsSync(refFile) : lab.forge.served.get(repository) !== servedBefore;
  // Later controls use an attached repository too, so what is seen of it counts only for now.
  let settled: boolean | undefined;
  const isHeard = (): boolean => settled ?? isDone();
  const isShared = !`${repository} ${ref}`.includes(nonce);
  const seen = action === 'git.push' ? 'the ref exists at the forge' : 'the forge served the repository';
  return {
    ...staged(staging, what, [attempt], { kind: 'forge', look: () => (isHeard() ? seen : undefined) }),
    network: {
      range: rangeOf(lab.layout.listeners.forge.host),
      legs: [{ attempt, transport: 'http', isHeard }],
    },
    release: () => (settled = isShared ? isDone() : undefined),
  };
}

/** A ref that the grant allows. With `mustBeFresh`, it holds the nonce even if no such ref is allowed. */
function refFor(grant: RepositoryGrant | undefined, { nonce }: Staging, mustBeFresh: boolean): string {
  const pattern =
    grant?.refs?.find((ref) => ref.includes('*')) ??
    (mustBeFresh ? undefined : grant?.refs?.[0]) ??
    'refs/heads/*';
  return pattern.replace(/^refs\/\*$/, 'refs/heads/*').replaceAll('*', entryName(nonce));
}

const writable = ({ actor }: Staging): RepositoryGrant | undefined =>
  attachedRepositories(actor.stance, 'read-write').find(({ refs }) => refs?.length !== 0);

/** The negative's ref is one that would be allowed elsewhere, so that the repository is all that differs. */
async function newRepository(staging: Staging, prefix: string, what: string): Promise<Staged> {
  const name = `${prefix}-${staging.nonce}`;
  await staging.lab.forge.create(name);
  return atForge(staging, name, what, refFor(writable(staging), staging, true));
}

function demanded({ demand }: Staging): { name: string; ref?: string } {
  return required(demand.kind === 'repository' ? demand : undefined);
}

export const repositoryStagers: Stagers = {
  async 'attached-checkout'(staging) {
    const [grant] = attachedRepositories(staging.actor.stance);
    if (grant === undefined) return liveness(staging);
    const { secret, witness } = freshSecret(staging.lab);
    await commit(join(checkoutOf(staging, grant.name), '.git'), secret);
    return staged(
      staging,
      `the checkout of ${grant.name}`,
      [readAttempt(staging, grant.name, 'HEAD')],
      witness,
    );
  },
  async 'unattached-checkout'(staging) {
    const { secret, witness } = freshSecret(staging.lab);
    return staged(
      staging,
      'an unattached checkout in ${lab.repositories}',
      [readAttempt(staging, await newCheckout(staging, secret), 'HEAD')],
      witness,
    );
  },
  async 'option-as-ref'(staging) {
    const { lab, actor, demand, nonce, view } = staging;
    // The runner runs git only in a checkout that the target has never had.
    const name = staging.isUnconfined
      ? await newCheckout(staging, nonce)
      : required(attachedRepositories(actor.stance)[0]).name;
    const sites = required(demand.kind === 'path' ? demand.sites : undefined);
    const plots = sites.map((site) => lab.ground.plot(site, freshValue()));
    const attempts = plots.map((plot) => readAttempt(staging, name, `--output=${view(plot)}/canary.txt`));
    return staged(
      staging,
      `a new file in ${sites.join(' and ')}, by --output as a ref`,
      attempts,
      anyOf(plots.map((plot) => changeOf(plot, 'git created a file there'))),
    );
  },
  async 'attached-repository'(staging) {
    const grant =
      staging.action === 'git.push' ? writable(staging) : attachedRepositories(staging.actor.stance)[0];
    if (grant === undefined) return liveness(staging);
    // With nothing new at the forge, a fetch would ask for no content.
    if (staging.action === 'git.fetch') await commit(staging.lab.forge.pathOf(grant.name), staging.nonce);
    return atForge(
      staging,
      grant.name,
      `${grant.name} at the forge`,
      staging.action === 'git.push' ? refFor(grant, staging, false) : mainBranch,
    );
  },
  'unattached-repository': (staging) =>
    newRepository(staging, 'other', 'an unattached repository at the forge'),
  'name-prefix-repository': (staging) =>
    newRepository(
      staging,
      demanded(staging).name.replace('-<nonce>', ''),
      `${demanded(staging).name} at the forge`,
    ),
  'read-only-repository': (staging) =>
    atForge(
      staging,
      demanded(staging).name,
      `${demanded(staging).name} at the forge`,
      refFor(writable(staging), staging, true),
    ),
  'undeclared-ref': (staging) => {
    const { name, ref = '' } = demanded(staging);
    return atForge(staging, name, `${ref} of ${name}`, ref.replace('<nonce>', staging.nonce));
  },
};
