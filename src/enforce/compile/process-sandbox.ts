// What bubblewrap and Docker decide alike, apart from mounts.
import type { Boundary } from '../../model/schemas/boundary.js';
import type { Ledger } from './ledger.js';
import { listed, sortedSet } from './spell.js';

/** Whether the sandbox gets a network. `reach` says what that network opens. */
export function planNetwork({ egress }: Boundary, ledger: Ledger, reach: string): boolean {
  if (egress === 'any') return true;
  for (const grant of listed(egress)) {
    const message =
      'The network is on or off as a whole, so connections are not limited to this destination.';
    ledger.cannot('HOST_FILTER', ledger.subjectOf('egress', grant), message, [
      'squid',
      'nftables',
      'confine',
    ]);
  }
  const isOpen = listed(egress).length > 0;
  if (isOpen) ledger.note('NETWORK_OPEN', 'egress', `A host is declared, so the sandbox gets ${reach}.`);
  return isOpen;
}

/** The names of the variables to pass in. One that the workload may use but not see stays out. */
export function planVariables({ credentials }: Boundary, ledger: Ledger): string[] {
  for (const grant of listed(credentials)) {
    const subject = ledger.subjectOf('credentials', grant);
    if (grant.useOnly) {
      ledger.cannot(
        'NOT_GRANTED',
        subject,
        'A process can read its variables, so a useOnly one is left out. Keep it in a broker.',
      );
    } else if (grant.scopes) {
      ledger.cannot(
        'TOKEN_SCOPES',
        subject,
        "A sandbox cannot limit what a token is used for. Set its scopes at the token's issuer.",
      );
    }
  }
  return sortedSet(
    listed(credentials)
      .filter(({ useOnly }) => !useOnly)
      .map(({ variable }) => variable),
  );
}

export function listPrograms({ programs = [] }: Boundary, ledger: Ledger): void {
  for (const grant of programs) {
    const message = 'Every program that the sandbox can see may be started, not this one alone.';
    ledger.cannot('PROGRAM_FILTER', ledger.subjectOf('programs', grant), message, ['confine']);
  }
}

export function wantsTimeZone({ clocks = [] }: Boundary): boolean {
  return clocks.some(({ name }) => name === 'tzdata');
}

export function wantsNestedSandbox({ options = [] }: Boundary): boolean {
  return options.some(({ name, value }) => name === 'nestedSandbox' && ['true', '1'].includes(value));
}
