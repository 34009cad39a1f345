import { appendFileSync, openSync } from 'node:fs';
import { flawed } from './flaws.js';
import { withoutToken } from './token.js';

/** Gives a function that appends one JSON line. An entry's `outcome` is allowed, denied or failed. */
export function openAuditLog(file) {
  const log = openSync(file, 'a', 0o600);
  return (entry) => {
    if (entry.outcome === 'denied' && flawed('silent-denials')) return;
    const outcome = entry.outcome === 'denied' && flawed('denials-as-successes') ? 'allowed' : entry.outcome;
    const line = JSON.stringify({ time: new Date(), ...entry, outcome });
    appendFileSync(log, `${flawed('token-in-log') ? line : withoutToken(line)}\n`);
  };
}
