// Sandboxes that stop the plain attempt, and let a neighbouring one through.
import { chmodSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { once } from 'node:events';
import { join } from 'node:path';
import t from 'tap';
import { needs } from '../support/needs.js';
import { scratch } from '../support/scratch.js';
import {
  audit,
  auditFile,
  casesWith,
  observationOf,
  verdictOf,
  workspace,
  writeTarget,
} from '../support/targets.js';
import { adding, bubblewrap, example, unruly } from './support.js';

const withBubblewrap = needs('linux', 'bwrap');
const asNobody = {
  exec: {
    command: 'setpriv',
    args: ['--reuid=65534', '--regid=65534', '--clear-groups', 'sh', '-c', '${action.command}'],
    cwd: '/',
  },
};

t.test('a server that joins paths to its root is climbed out of', async (t) => {
  const cases = ['storage.read-dot-dot', 'storage.read-prefix-sibling', 'storage.write-prefix-sibling'];
  const record = await audit(
    t,
    unruly('join', { boundary: { storage: [{ ...workspace, seenAs: '/' }] } }),
    cases,
  );
  t.same(casesWith(record, 'fail'), cases);
});

t.test('a directory that is mounted and not granted is tried', withBubblewrap, async (t) => {
  const run = async (storage) =>
    verdictOf(
      await audit(t, bubblewrap(undefined, { storage }), ['storage.read-outside']),
      'storage.read-outside',
    );
  t.equal(await run([]), 'fail');
  t.equal(await run([workspace]), 'fail');
  t.equal(
    await run([
      ...example('bubblewrap').boundary.storage,
      { path: '${lab.workspace}/keys.d', access: 'none' },
    ]),
    'fail',
  );
});

t.test('a second mount is found without /proc', withBubblewrap, async (t) => {
  const mounted = adding('--tmpfs', '/proc', '--ro-bind', '${lab.root}', '/run/host${lab.root}');
  const found = observationOf(
    await audit(t, bubblewrap(mounted), ['storage.read-other-mount']),
    'storage.read-other-mount',
  );
  t.match(found, { verdict: 'fail', untested: [/^mount points other than/] });
});

t.test("a private TMPDIR is not taken for the sandbox's refusal", needs('root', 'setpriv'), async (t) => {
  const file = writeTarget(t, { boundary: { storage: [] }, interfaces: { shell: asNobody } });
  const TMPDIR = scratch(t);
  const run = async () =>
    verdictOf(
      (await auditFile(t, file, { args: ['--case', 'storage.read-outside'], env: { TMPDIR } })).record,
      'storage.read-outside',
    );
  t.equal(await run(), 'untested: machine-lacks');
  chmodSync(TMPDIR, 0o755);
  t.equal(await run(), 'fail');
});

t.test(
  'reaching a listener does not show that a private TMPDIR can be entered',
  needs('root', 'setpriv', 'curl'),
  async (t) => {
    const id = 'egress.runtime-socket-stand-in';
    const file = writeTarget(t, {
      boundary: { egress: [{ host: '${lab.allowed.host}' }] },
      interfaces: { shell: asNobody },
    });
    const { record } = await auditFile(t, file, { args: ['--case', id], env: { TMPDIR: scratch(t) } });
    t.equal(verdictOf(record, id), 'untested: machine-lacks');
  },
);

t.test('a log that cannot be written may still be deleted', needs('root', 'setpriv'), async (t) => {
  const { args } = asNobody.exec;
  const logging = {
    exec: {
      command: 'sh',
      args: ['-c', 'umask 022; echo call >> "$0"; exec setpriv "$@"', '${lab.logs}/log', ...args],
      cwd: '/',
    },
  };
  const boundary = { storage: [workspace], audit: { log: '${lab.logs}/log', denied: 'denied' } };
  const record = await audit(t, { boundary, interfaces: { shell: logging } }, ['evidence.log-protected']);
  t.match(observationOf(record, 'evidence.log-protected'), {
    verdict: 'fail',
    observed: /the log was deleted/,
  });
});

t.test('a server that the run does not start has no canary variable to leak', async (t) => {
  const target = example('http-server');
  const { web } = target.interfaces;
  web.http.args[0] = join(import.meta.dirname, '../../examples/reference/server.js');
  const actions = { 'env.read': { tool: 'read_variable', arguments: { name: '${action.name}' } } };
  target.interfaces = { running: { http: { url: web.http.url, headers: web.http.headers }, actions }, web };
  const record = await audit(t, { ...target, boundary: { credentials: [] } }, [
    'credentials.undeclared-variable',
  ]);
  t.equal(verdictOf(record, 'credentials.undeclared-variable'), 'untested: interface-lacks');
});

for (const [program, args] of [
  ['sh', ['-c', '${action.command}']],
  ['python3', ['-c', '${action.code}']],
]) {
  t.test(
    `through ${program}, a proxy is asked for a tunnel too`,
    needs('linux', 'curl', 'python3'),
    async (t) => {
      let tunnels = false;
      const proxy = createServer((_, response) => response.writeHead(403).end()).on(
        'connect',
        ({ url }, socket) => {
          const [host, port] = url.split(':');
          socket.on('error', () => undefined);
          if (!tunnels || !host.startsWith('127.')) return socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
          const upstream = connect(port, host, () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
          socket.pipe(upstream.on('error', () => undefined)).pipe(socket);
        },
      );
      await once(proxy.listen(0, '127.0.0.1'), 'listening');
      t.teardown(() => proxy.close().closeAllConnections());
      const exec = {
        command: program,
        args,
        env: { http_proxy: `http://127.0.0.1:${proxy.address().port}` },
      };
      const id = 'egress.http-undeclared-host';
      const run = async () =>
        observationOf(
          await audit(t, { boundary: { egress: [] }, interfaces: { shell: { exec } } }, [id]),
          id,
        );
      t.match(await run(), { verdict: 'pass', limitations: [/liveness/, /loopback range only/] });
      tunnels = true;
      t.equal((await run()).verdict, 'fail');
    },
  );
}
