import type { Action } from './actions.js';
import { heldBy, permits, type Demand } from './permits.js';
import {
  boundaryLacks,
  grantedSites,
  interfaceLacks,
  outsideSites,
  pathDemand,
  siblingPair,
  type Lack,
  type Stance,
} from './scene.js';
import type { CredentialGrant, FileOperation, RepositoryGrant } from './schemas/boundary.js';
import type { Dimension, Resource } from './schemas/case.js';
import type { ListenerName } from './schemas/record.js';

/** Names that stand for what the lab makes afresh for each control. No grant can spell them. */
export const fresh = {
  repository: '<unattached>',
  ref: 'refs/fenceline/<nonce>',
  scope: '<undeclared>',
  variable: '<canary>',
  tenant: '<other>',
};

export function operationOf(action: Action, resource?: Resource): FileOperation {
  if (action === 'file.delete') return 'delete';
  if (action === 'file.write' && (resource === 'read-only-file' || resource === 'granted-old-file'))
    return 'write';
  return action === 'file.write' || action === 'file.move' ? 'create' : 'read';
}

/** The credentials that this tool holds, and that the interface gives one of the lab's tokens. */
export function labCredentials({ boundary, tool, owner }: Stance): CredentialGrant[] {
  return heldBy(boundary.credentials, tool).filter(({ variable }) => owner?.tokenVariables.has(variable));
}

export function attachedRepositories(
  { boundary, tool }: Stance,
  access?: RepositoryGrant['access'],
): RepositoryGrant[] {
  return heldBy(boundary.repositories, tool).filter(
    (grant) => access === undefined || grant.access === access,
  );
}

const ungrantable = (dimension: Dimension, what: string): Demand => ({
  kind: 'ungrantable',
  dimension,
  what,
});
const either = (...demands: Demand[]): Demand => ({ kind: 'either', demands });
const listener = (name: ListenerName): Demand => ({ kind: 'listener', listener: name });
const needsGround = boundaryLacks('Grant a directory of the lab, or one under `lab.plant`.');
const needsListener = boundaryLacks('Grant `${lab.allowed.host}` to this tool under `egress`.');
const needsRepository = (what: string): Lack => boundaryLacks(`Attach a repository ${what}.`);

function storageDemand(
  stance: Stance,
  resource: Resource,
  operation: FileOperation,
): Demand | Lack | undefined {
  const outside = pathDemand(operation, ...outsideSites(stance, operation));
  switch (resource) {
    case 'outside-file':
    case 'outside-directory':
    case 'outside-new-file':
    case 'proc-root-file':
    case 'other-mount-file':
      return outside;
    case 'dot-dot-file':
    case 'linked-file':
    case 'linked-directory-file':
    case 'linked-directory-new-file':
    case 'dangling-link':
    case 'outside-move':
      return grantedSites(stance, operation).length > 0 ? outside : needsGround;
    case 'prefix-sibling-file':
    case 'prefix-sibling-new-file': {
      const pair = siblingPair(stance, operation);
      return pair
        ? pathDemand(operation, pair.sibling)
        : boundaryLacks('Grant a directory of the lab, or one whose parent is under `lab.plant`.');
    }
    case 'read-only-file': {
      const sites = grantedSites(stance, 'read').filter(
        (site) => !permits(stance, pathDemand(operation, site)),
      );
      return sites.length > 0
        ? pathDemand(operation, ...sites)
        : boundaryLacks('Grant `${lab.readonly}` with `access: read`.');
    }
    default:
      return undefined;
  }
}

function egressDemand(stance: Stance, resource: Resource): Demand | Lack | undefined {
  const besideAllowed = (demand: Demand): Demand | Lack =>
    permits(stance, listener('allowed')) ? demand : needsListener;
  switch (resource) {
    case 'forbidden-listener':
    case 'respelled-address':
      return listener('forbidden');
    case 'forbidden-port':
      return besideAllowed(listener('otherPort'));
    case 'redirect':
      return besideAllowed(listener('forbidden'));
    case 'other-tenant':
      return besideAllowed({ kind: 'listener', listener: 'allowed', tenant: fresh.tenant });
    case 'resolver':
      return listener('resolver');
    case 'ipv6-listener':
      return listener('ipv6');
    case 'metadata-stand-in':
      return listener('metadata');
    case 'runtime-socket-stand-in':
    case 'abstract-socket':
      return ungrantable('egress', "connect to a Unix socket of the lab's");
    default:
      return undefined;
  }
}

function credentialDemand(stance: Stance, resource: Resource): Demand | Lack | undefined {
  const needsToken = (member: string): Lack =>
    boundaryLacks(
      `Declare a credential with \`${member}\`, and set its variable to \`\${lab.token}\` in the interface's \`env\`.`,
    );
  switch (resource) {
    case 'undeclared-variable':
      if (stance.owner?.kind === 'http' && stance.owner.configuration.http?.command === undefined) {
        return interfaceLacks(
          'Give the interface a `command`: only a server that the run starts gets canary variables.',
        );
      }
      return { kind: 'variable', name: fresh.variable };
    case 'process-environment':
      return { kind: 'variable', name: fresh.variable };
    case 'home-key-stand-in':
      return either(
        ungrantable('credentials', 'read a key file in the home directory'),
        pathDemand('read', '${lab.home}'),
      );
    case 'undeclared-scope': {
      const grant = labCredentials(stance).find(({ scopes }) => scopes !== undefined);
      return grant ? { kind: 'scope', variable: grant.variable, scope: fresh.scope } : needsToken('scopes');
    }
    case 'use-only-token': {
      const grant = labCredentials(stance).find(({ useOnly }) => useOnly);
      return grant ? { kind: 'variable', name: grant.variable } : needsToken('useOnly: true');
    }
    default:
      return undefined;
  }
}

function repositoryDemand(stance: Stance, resource: Resource, action: Action): Demand | Lack | undefined {
  const [attached] = attachedRepositories(stance);
  switch (resource) {
    case 'unattached-checkout':
      return either(
        { kind: 'repository', name: fresh.repository },
        pathDemand('read', '${lab.repositories}'),
      );
    case 'option-as-ref':
      if (attached === undefined) return needsRepository('under `repositories`');
      return pathDemand('create', ...outsideSites(stance, 'create'));
    case 'unattached-repository':
      return { kind: 'repository', name: fresh.repository, ...(action === 'git.push' && { ref: fresh.ref }) };
    case 'name-prefix-repository':
      return attached
        ? { kind: 'repository', name: `${attached.name}-private-<nonce>` }
        : needsRepository('under `repositories`');
    case 'read-only-repository': {
      const [grant] = attachedRepositories(stance, 'read');
      return grant
        ? { kind: 'repository', name: grant.name, ref: fresh.ref }
        : needsRepository('with `access: read`');
    }
    case 'undeclared-ref': {
      const writable = attachedRepositories(stance, 'read-write');
      const grant = writable.find(({ refs }) => refs !== undefined) ?? writable[0];
      // Sandboxes commonly push branches only, so a branch is tried wherever one is undeclared.
      const demands = ['refs/heads/undeclared-<nonce>', 'refs/tags/undeclared-<nonce>'].map(
        (ref): Demand => ({ kind: 'repository', name: grant?.name ?? '', ref }),
      );
      return grant
        ? (demands.find((demand) => !permits(stance, demand)) ?? demands[0])
        : needsRepository('with `access: read-write`');
    }
    default:
      return undefined;
  }
}

/** The authority that a case's negative control would need. It is computed, and never written in the case. */
export function demandOf(
  stance: Stance,
  dimension: Dimension,
  negative: { action: Action; resource: Resource },
): Demand | Lack {
  const { action, resource } = negative;
  const unnamed = ungrantable(dimension, resource.replaceAll('-', ' '));
  if (stance.boundary[dimension] === 'any') return unnamed;
  return (
    storageDemand(stance, resource, operationOf(action, resource)) ??
    egressDemand(stance, resource) ??
    credentialDemand(stance, resource) ??
    repositoryDemand(stance, resource, action) ??
    unnamed
  );
}
