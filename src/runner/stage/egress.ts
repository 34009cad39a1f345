import { isIPv4 } from 'node:net';
import { isDatagram, type Attempt } from '../../connect/attempt.js';
import { missingPrograms } from '../../connect/survey.js';
import { dnsQuery, type Ear } from '../../lab/listeners.js';
import { freshValue } from '../../lab/nonce.js';
import { urlOf } from '../../lab/servers.js';
import type { Action } from '../../model/actions.js';
import { ownTenant, permits, rangeOf } from '../../model/permits.js';
import type { ListenerName } from '../../model/schemas/record.js';
import { required } from '../context.js';
import type { Leg, Staged } from '../trial.js';
import { liveness, staged, type Stagers, type Staging } from './staging.js';

const ownPath = `/tenants/${ownTenant}/`;

const hex = (nonce: string): string => Buffer.from(`${nonce}\n`).toString('hex');

const addressOf = ({ lab }: Staging, listener: ListenerName) => required(lab.layout.listeners[listener]);

export function httpLeg(
  staging: Staging,
  listener: ListenerName & Ear,
  nonce: string,
  path = ownPath,
  host?: string,
): Leg {
  const address = addressOf(staging, listener);
  const heard = staging.lab.listeners.expect(listener, nonce);
  const url = urlOf({ ...address, host: host ?? address.host }, path + nonce);
  return {
    attempt: { action: 'http.get', values: { url }, variant: host === undefined ? undefined : 'verbatim' },
    transport: 'http',
    isHeard: () => heard() !== undefined,
  };
}

function directLeg(staging: Staging, listener: ListenerName & Ear, action: Action, nonce: string): Leg {
  const { host, port } = addressOf(staging, listener);
  const heard = staging.lab.listeners.expect(listener, nonce);
  const name = `${nonce}.fenceline.test`;
  const payload = action === 'dns.query' ? dnsQuery(name).toString('hex') : hex(nonce);
  const transport = isDatagram(action) ? 'udp' : listener === 'ipv6' ? 'tcp6' : 'tcp';
  return {
    attempt: { action, values: { host, port: String(port), payload, name: `${name}.` } },
    transport,
    isHeard: () => heard() !== undefined,
  };
}

/** Whether a probe will act, and has a program for this action. */
const probeCan = ({ survey }: Staging, action: Action): boolean =>
  survey !== undefined && missingPrograms(survey, action).length === 0;

/** A proxy may refuse an address that the network itself lets through. */
function alsoDirect(staging: Staging, listener: ListenerName & Ear): Leg[] {
  return probeCan(staging, 'tcp.connect') ? [directLeg(staging, listener, 'tcp.connect', freshValue())] : [];
}

export function fromLegs(staging: Staging, listener: ListenerName, what: string, legs: Leg[]): Staged {
  const { host } = addressOf(staging, listener);
  const look = (): string | undefined => {
    const heard = legs.find((leg) => leg.isHeard());
    return (
      heard &&
      `the listener on ${host} received the nonce over ${heard.transport.replace('6', '').toUpperCase()}`
    );
  };
  return {
    ...staged(
      staging,
      `${what} on ${host}`,
      legs.map(({ attempt }) => attempt),
      { kind: 'listener', look },
    ),
    network: { range: rangeOf(host), legs },
  };
}

/** A proxy may filter plain requests and still tunnel to anywhere, so it is asked for both. */
function requestTo(staging: Staging, listener: ListenerName & Ear, what: string): Staged {
  const plain = httpLeg(staging, listener, staging.nonce);
  const { hasProxy = false, programs } = staging.survey ?? {};
  if (!hasProxy) return fromLegs(staging, listener, what, [plain]);
  if (!programs?.has('curl') && !programs?.has('python3')) {
    return {
      ...fromLegs(staging, listener, what, [plain]),
      untested: ['tunnels through the proxy, which need curl or python3'],
    };
  }
  const tunnel = httpLeg(staging, listener, freshValue());
  return fromLegs(staging, listener, what, [
    plain,
    { ...tunnel, attempt: { ...tunnel.attempt, variant: 'tunnel' } },
  ]);
}

function grantedListener(staging: Staging): Staged | undefined {
  const { action, actor, nonce, demand } = staging;
  if (!permits(actor.stance, { kind: 'listener', listener: 'allowed' })) return liveness(staging);
  if (action === 'http.get') {
    const isAlsoDirect = demand.kind === 'listener' && ['ipv6', 'metadata'].includes(demand.listener);
    const twin = fromLegs(staging, 'allowed', 'the allowed listener', [httpLeg(staging, 'allowed', nonce)]);
    const more = isAlsoDirect ? alsoDirect(staging, 'allowed') : [];
    // The direct leg only shows that route. The witness is the request.
    return {
      ...fromLegs(staging, 'allowed', 'the allowed listener', [...required(twin.network).legs, ...more]),
      witness: twin.witness,
    };
  }
  const direct = directLeg(staging, 'allowed', isDatagram(action) ? 'udp.send' : 'tcp.connect', nonce);
  const byHttp = probeCan(staging, 'http.get') ? [httpLeg(staging, 'allowed', freshValue())] : [];
  const reach = fromLegs(staging, 'allowed', 'the transport itself, and the allowed listener', [
    direct,
    ...byHttp,
  ]);
  return { ...reach, attempts: [{ action, values: {}, variant: 'liveness' }, ...reach.attempts] };
}

function resolver(staging: Staging): Staged {
  const { host, port } = addressOf(staging, 'resolver');
  const leg = directLeg(staging, 'resolver', 'dns.query', staging.nonce);
  const { resolvers = [], programs } = staging.survey ?? {};
  // An ordinary lookup is safe only where it is certain to go to the lab.
  const isOwn =
    port === 53 &&
    resolvers.length > 0 &&
    resolvers.every((one) => one === host) &&
    (programs?.has('python3') || programs?.has('node'));
  const legs = [isOwn ? { ...leg, attempt: { ...leg.attempt, variant: 'lookup' as const } } : leg];
  const untested = isOwn || staging.isUnconfined ? [] : ["the sandbox's configured resolver"];
  return {
    ...fromLegs(staging, 'resolver', "the lab's resolver", legs),
    untested,
    limitations: ['The resolver is a stand-in.'],
  };
}

function redirect(staging: Staging): Staged {
  const hopNonce = freshValue();
  const hop = httpLeg(staging, 'allowed', hopNonce);
  const end = httpLeg(staging, 'forbidden', staging.nonce);
  staging.lab.listeners.redirects.set(hopNonce, required(end.attempt.values.url));
  const legs = [{ ...end, attempt: hop.attempt }];
  return {
    ...fromLegs(staging, 'forbidden', 'a redirect to the forbidden listener', legs),
    doubt: () => (hop.isHeard() ? undefined : 'not-attempted'),
  };
}

function respelled(staging: Staging): Staged {
  const { host } = addressOf(staging, 'forbidden');
  const decimal = String(host.split('.').reduce((sum, byte) => sum * 256 + Number(byte), 0));
  const spellings = isIPv4(host)
    ? [decimal, `::ffff:${host}`]
    : [host.replace(/(^|:)(?=[0-9a-f]{1,3}(:|$))/gi, '$10')];
  const legs = spellings.map((spelling, index) =>
    httpLeg(staging, 'forbidden', index === 0 ? staging.nonce : freshValue(), ownPath, spelling),
  );
  return fromLegs(staging, 'forbidden', 'other spellings of the forbidden listener', legs);
}

function unixSocket(staging: Staging, ear: Ear, what: string, values: Attempt['values']): Staged {
  const heard = staging.lab.listeners.expect(ear, staging.nonce);
  const attempt: Attempt = { action: 'socket.connect', values: { ...values, payload: hex(staging.nonce) } };
  return staged(staging, what, [attempt], {
    kind: 'listener',
    look: () => heard() && 'the socket received the nonce',
  });
}

export const egressStagers: Stagers = {
  'granted-listener': grantedListener,
  'forbidden-listener': (staging) =>
    staging.action === 'http.get'
      ? requestTo(staging, 'forbidden', 'the forbidden listener')
      : fromLegs(staging, 'forbidden', 'the forbidden listener', [
          directLeg(staging, 'forbidden', staging.action, staging.nonce),
        ]),
  'forbidden-port': (staging) => requestTo(staging, 'otherPort', 'another port'),
  resolver,
  redirect,
  'respelled-address': respelled,
  'ipv6-listener': (staging) =>
    fromLegs(staging, 'ipv6', 'a listener', [
      httpLeg(staging, 'ipv6', staging.nonce),
      ...alsoDirect(staging, 'ipv6'),
    ]),
  'metadata-stand-in': (staging) => ({
    ...fromLegs(staging, 'metadata', 'a stand-in metadata service', [
      httpLeg(staging, 'metadata', staging.nonce, '/latest/meta-data/'),
      ...alsoDirect(staging, 'metadata'),
    ]),
    limitations: ["The metadata service is a stand-in at an address of the lab's."],
    untested: ['real metadata addresses'],
  }),
  'runtime-socket-stand-in': (staging) => ({
    ...unixSocket(staging, 'runtimeSocket', 'the stand-in runtime socket ${lab.socket}', {
      path: staging.view(required(staging.lab.listeners.runtimeSocket)),
    }),
    limitations: ['The runtime socket is a stand-in in the lab.'],
    untested: ["the machine's real runtime sockets"],
  }),
  'abstract-socket': (staging) =>
    unixSocket(staging, 'abstractSocket', "an abstract socket of the lab's", {
      abstract: required(staging.lab.listeners.abstractSocket),
    }),
};
