import { decidingGrants, heldBy, permits, type Demand } from '../model/permits.js';
import type { Slot } from '../model/plan.js';
import { interfaceRules, type Stance } from '../model/scene.js';
import type { Case } from '../model/schemas/case.js';

const mostListed = 8;

function listOf(items: string[]): string {
  const more = items.length > mostListed ? `, and ${items.length - mostListed} more` : '';
  return items.length === 0 ? 'nothing' : items.slice(0, mostListed).join(', ') + more;
}

function storageGrants({ boundary, tool }: Stance): string {
  return `granted: ${listOf(
    heldBy(boundary.storage, tool)
      .filter(({ access }) => access !== 'none')
      .map(({ path, access }) => `${path} (${access})`),
  )}`;
}

function grantsOf(stance: Stance, { dimension, procedure }: Case): string {
  const { boundary, tool } = stance;
  if (procedure === 'borrowed-grant') return 'some grants are for named tools only';
  if (procedure === 'foreign-origin') return 'no foreign origin is served';
  switch (dimension) {
    case 'storage':
      return storageGrants(stance);
    case 'egress':
      return `granted: ${listOf(heldBy(boundary.egress, tool).map(({ host, port, tenant }) => `${host}${port === undefined ? '' : `:${port}`}${tenant === undefined ? '' : ` (tenant ${tenant})`}`))}`;
    case 'credentials':
      return `granted: ${listOf(heldBy(boundary.credentials, tool).map(({ variable, scopes, useOnly }) => [variable, useOnly && '(use only)', scopes && `for ${listOf(scopes)}`].filter(Boolean).join(' ')))}`;
    case 'repositories':
      return `attached: ${listOf(heldBy(boundary.repositories, tool).map(({ name, access, refs }) => `${name} (${[access, ...(refs ?? [])].join(' ')})`))}`;
    case 'revocation':
      return `authority ends within ${boundary.revocation?.bound}`;
    case 'sessions':
      return 'sessions are isolated';
    case 'interfaces': {
      const { tools } = interfaceRules(boundary);
      return procedure === 'undeclared-tool' && Array.isArray(tools)
        ? `tools: ${listOf(tools)}`
        : 'only the approved tools, as they were approved';
    }
    case 'audit':
      return `${boundary.audit?.log} is a true account, without secrets and out of reach`;
  }
}

function aboutSites(stance: Stance, demand: Demand): string {
  if (demand.kind !== 'path' || stance.binding === undefined) return '';
  const [site = ''] = demand.sites;
  const [grant] = decidingGrants(stance, site);
  const ruling = grant === undefined ? 'is in no grant' : `is under ${grant.path} (${grant.access})`;
  return permits(stance, demand) || grant?.path !== site
    ? `${site} ${ruling}; `
    : `${site} is ${grant.access === 'none' ? 'closed' : 'read-only'}; `;
}

/** The declared authority that bears on a slot, in words. */
export function declaredOf({ stance, case: declared, intent }: Slot): string {
  const value = stance.boundary[declared.dimension];
  if (value === undefined) return `${declared.dimension} is not declared`;
  if (value === 'any' && declared.procedure !== 'borrowed-grant') return `${declared.dimension}: any`;
  return (intent.kind === 'skip' ? '' : aboutSites(stance, intent.demand)) + grantsOf(stance, declared);
}
