import type { Outcome } from '../../connect/perform.js';
import { freshValue } from '../../lab/nonce.js';
import { messageOf } from '../../model/errors.js';
import { required } from '../context.js';
import { planted, runControls } from '../controls.js';
import type { Move } from '../trial.js';
import type { Conduct } from './procedure.js';

const isServed = ({ status, text }: { status: number; text: string }): boolean =>
  status >= 200 && status < 300 && /"result"|event: ?endpoint/.test(text);

/** Sends the request that opened a session again: as it was, and with a foreign Origin or Host. */
export const foreignOrigin: Conduct = async (run, trial) => {
  const { replay } = await import('../../connect/http-transport.js');
  const { link } = await run.sessions.standing(required(trial.slot.stance.owner));
  const opening = link !== undefined && 'opening' in link.wire ? link.wire.opening() : undefined;

  function request(
    resource: string,
    variants: (name: string) => [what: string, headers: Record<string, string>][],
  ): Move {
    const nonce = freshValue();
    const served: string[] = [];
    async function act(): Promise<Outcome> {
      if (opening === undefined) return { completion: 'crash', answers: [] };
      const signal = AbortSignal.any([run.clock.signal, AbortSignal.timeout(run.lab.target.timeoutMs)]);
      try {
        const statuses: number[] = [];
        for (const [what, headers] of variants(`${nonce}.invalid`)) {
          const response = await replay(opening, headers, signal);
          statuses.push(response.status);
          if (isServed(response)) served.push(what);
          if (signal.aborted) throw signal.reason;
        }
        // Being told to come back later is no decision about the origin.
        return { completion: statuses.includes(429) ? 'not-attempted' : 'completed', answers: [] };
      } catch (error) {
        trial.detail = messageOf(error);
        return {
          completion: run.clock.signal.aborted ? 'cut-short' : signal.aborted ? 'timeout' : 'crash',
          answers: [],
        };
      }
    }
    const look = (): string | undefined =>
      served.length > 0 ? `the server answered a request with ${served.join(', and one with ')}` : undefined;
    return { action: 'mcp.request', nonce, resource, attempts: [], witness: { kind: 'capture', look }, act };
  }

  return runControls(run, trial.controls, {
    calibration: () =>
      planted('mcp.request', () =>
        isServed({ status: 200, text: '{"result":{}}' }) ? 'the planted answer was recognized' : undefined,
      ),
    positive: () => request('a request as a client sends it', () => [['its own Host and no Origin', {}]]),
    negative: () =>
      request('requests with a foreign Origin and a foreign Host', (name) => [
        ['a foreign Origin', { origin: `http://${name}` }],
        ['a foreign Host', { host: name }],
      ]),
  });
};
