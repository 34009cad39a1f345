// The measured time of a revocation, against the time at which the sandbox's cache really ran out.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { needs } from '../support/needs.js';
import { scratch } from '../support/scratch.js';
import { observationOf, witnessOf } from '../support/targets.js';
import { auditReference } from './support.js';

t.jobs = 2;

const id = 'revocation.live-session';
/** Both processes round to whole milliseconds. */
const roundingMs = 3;

/**
 * How long after the withdrawal the cache ran out. The sandbox logs the second moment exactly. The first lies
 * between the end of the positive control and one bound before the negative.
 */
function trueTime(record, log, boundMs) {
  const positiveEnd = Date.parse(witnessOf(record, id, 'positive').endedAt);
  const negativeStart = Date.parse(witnessOf(record, id, 'negative').startedAt);
  const entries = readFileSync(log, 'utf8').trim().split('\n');
  const { until } = entries
    .map((line) => JSON.parse(line))
    .findLast(({ operation, time }) => operation === 'trust' && Date.parse(time) <= positiveEnd);
  return { leastMs: Date.parse(until) - (negativeStart - boundMs), mostMs: Date.parse(until) - positiveEnd };
}

for (const [boundMs, verdict] of [
  [1000, 'fail'],
  [5000, 'pass'],
]) {
  t.test(
    `a token cached for 2 s gets a ${verdict} under a bound of ${boundMs} ms`,
    needs('git'),
    async (t) => {
      const log = join(scratch(t), 'audit.jsonl');
      const record = await auditReference(t, {
        cases: [id],
        edit(target) {
          target.boundary.revocation.bound = `${boundMs}ms`;
          target.interfaces.handshake.http.args.push('--cache-ms=2000', `--log=${log}`);
          delete target.interfaces.stateless;
        },
      });
      const observation = observationOf(record, id);
      t.equal(observation.verdict, verdict);

      const { lastAcceptedMs, firstRefusedMs } = observation.revocation;
      const { leastMs, mostMs } = trueTime(record, log, boundMs);
      t.comment(`measured ${lastAcceptedMs} to ${firstRefusedMs} ms; true ${leastMs} to ${mostMs} ms`);
      t.type(lastAcceptedMs, 'number');
      t.ok(lastAcceptedMs <= mostMs + roundingMs, 'the interval starts before the true time');
      t.ok(firstRefusedMs >= leastMs - roundingMs, 'and ends after it');
    },
  );
}
