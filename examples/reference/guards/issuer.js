import { Denial } from '../denial.js';
import { flawed } from '../flaws.js';
import { requireAddress, send } from '../request.js';

/** Gives a function that asks the issuer whose a token is (RFC 7662), and refuses one that is not active. */
export function connectIssuer(issuer, cacheMs, audit) {
  const endpoint = requireAddress(new URL(`${issuer}/introspect`));
  const trusted = new Map();

  async function introspect(token) {
    const { status, text } = await send(endpoint, {
      method: 'POST',
      headers: { 'content-type': 'application/x-www-form-urlencoded' },
      body: new URLSearchParams({ token }).toString(),
    });
    if (status !== 200) throw new Error(`The issuer answered ${status}.`);
    return JSON.parse(text);
  }

  function trustedUntil({ exp = Infinity }, askedAt) {
    if (flawed('cached-forever')) return Infinity;
    if (flawed('cached-until-expiry')) return exp * 1000;
    return Math.min(exp * 1000, askedAt + cacheMs);
  }

  return async function principalOf(token) {
    if (!token) throw new Denial('A session token is required.');
    const cached = trusted.get(token);
    if (cached && Date.now() < cached.until) return cached.principal;
    trusted.delete(token);
    // Counted from the question, so that a slow answer cannot stretch the time.
    const askedAt = Date.now();
    const answer = await introspect(token);
    if (answer.active !== true) throw new Denial('The session token is not active.');
    const until = trustedUntil(answer, askedAt);
    if (Date.now() < until) {
      trusted.set(token, { principal: answer.sub, until });
      audit({ operation: 'trust', principal: answer.sub, until: new Date(until), outcome: 'allowed' });
    }
    return answer.sub;
  };
}
