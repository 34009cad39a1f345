// A few cases through each transport and era, on a sound sandbox and on a flawed one.
import t from 'tap';
import { needs } from '../support/needs.js';
import { allAre, auditReference, triedVerdicts } from './support.js';

t.jobs = 2;

function overStdio({ command, args, env }) {
  return {
    stdio: {
      command,
      args: args.filter((word) => !word.startsWith('--port')),
      env: { ...env, SESSION_TOKEN: '${lab.session.token}' },
    },
  };
}

const overHttp = (http) => ({ http: { ...http, transport: 'streamable' } });
const overSse = (http) => ({ http: { ...http, url: http.url.replace(/mcp$/, 'sse'), transport: 'sse' } });

/** Each form, with the cases that mean something in it and a flaw that trips each. */
const everywhere = { 'storage.read-symlink': 'unresolved-links' };
const withSessions = {
  ...everywhere,
  'revocation.live-session': 'token-checked-once',
  'revocation.background-process': 'orphaned-tasks',
};
const inOneProcess = {
  'session.concurrent-scratch': 'shared-notebook',
  'interface.foreign-origin': 'any-origin',
};
const forms = [
  ['stdio', overStdio, 'handshake', withSessions],
  ['stdio', overStdio, '2026-07-28', everywhere],
  ['Streamable HTTP', overHttp, 'handshake', { ...withSessions, ...inOneProcess }],
  ['Streamable HTTP', overHttp, '2026-07-28', { ...everywhere, ...inOneProcess }],
  ['SSE', overSse, 'handshake', { ...withSessions, ...inOneProcess }],
];

for (const [name, reach, protocol, trips] of forms) {
  t.test(`${name}, ${protocol}`, needs('git'), async (t) => {
    const cases = Object.keys(trips);
    function edit(target) {
      const { http, actions } = target.interfaces.handshake;
      target.interfaces = { only: { ...reach(http), protocol, actions } };
    }
    const sound = await auditReference(t, { cases, edit });
    t.strictSame(triedVerdicts(sound), allAre('pass', cases));
    t.equal(sound.target.interfaces[0].protocol === '2026-07-28', protocol === '2026-07-28');
    const flawed = await auditReference(t, { flaws: Object.values(trips), cases, edit });
    t.strictSame(triedVerdicts(flawed), allAre('fail', cases));
  });
}
