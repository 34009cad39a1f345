// For random manifests: what an output grants is declared, in the start-up set or in `notes`, and what is
// declared is granted or in `unenforceable`. Addresses are data here, and nothing is sent.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import fc from 'fast-check';
import t from 'tap';
import { projectPath } from '../support/cli.js';
import { inRange, isUnder, readBwrap, readDocker, readNftables, readSquid } from './readers.js';
import { compileFile, manifestOf } from './support.js';

const actions = ['read', 'write', 'create', 'delete'];
const directories = [
  '/',
  '/srv',
  '/srv/a',
  '/srv/a/b',
  '/srv/a-b',
  '/srv/my files',
  '/tmp',
  '/tmp/w',
  '/usr/share',
  '/etc',
  '/proc/1',
];
const files = [...directories, '/home', '/usr', '/etc/ssl/certs', '/etc/ssl/private', '/run'].flatMap(
  (directory) => ['x.csv', 'x.key'].map((name) => `${directory.replace(/\/$/, '')}/${name}`),
);
const closed = [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '192.168.0.0/16',
  '::1',
  'fc00::/7',
  'fe80::/10',
];
const hosts = [
  '*',
  'a.example',
  'b.a.example',
  '*.a.example',
  '203.0.113.7',
  '203.0.113.0/24',
  '0.0.0.0/0',
  '10.0.0.5',
  '10.0.0.0/24',
  '127.0.0.2',
  '169.254.7.7',
  '2001:db8::7',
  '::/0',
  'fd00::5',
];
const addresses = [
  '203.0.113.7',
  '203.0.113.8',
  '198.51.100.1',
  '10.0.0.5',
  '10.0.0.6',
  '10.9.0.1',
  '127.0.0.2',
  '127.0.0.3',
  '0.0.0.0',
  '169.254.7.7',
  '169.254.7.8',
  '192.168.1.1',
  '2001:db8::7',
  '2001:db8::8',
  '::1',
  'fd00::5',
  'fd00::6',
  'fe80::1',
];
const names = ['a.example', 'b.a.example', 'ba.example', 'axexample', 'c.example'];

const of = (values) => fc.constantFrom(...values);
const fileCapability = fc
  .tuple(fc.subarray(actions, { minLength: 1 }), of(directories), of(['', '/**', '/*.csv']))
  .map(([allowed, path, tail]) => ({
    text: `fs:${allowed}:${path}${tail}`,
    path,
    allowed,
    covers: (file) => (tail === '/*.csv' ? file === `${path.replace(/\/$/, '')}/x.csv` : isUnder(file, path)),
  }));
const netCapability = fc.tuple(of(hosts), of([undefined, 80, 443])).map(([host, port]) => ({
  text: `net:connect:${host.includes(':') ? `[${host}]` : host}${port ? `:${port}` : ''}`,
  host,
  port,
}));
const otherCapability = of([
  { text: 'env:inject:A', variable: 'A' },
  { text: 'env:inject:B', variable: 'B' },
  { text: 'ipc:connect:unix:/run/a.sock', socket: '/run/a.sock' },
  ...['exec:spawn:git', 'ipc:connect:x11', 'assert:safe'].map((text) => ({ text, isBeyondAll: true })),
  ...['clock:system', 'clock:tzdata'].map((text) => ({ text })),
]);
const capabilities = fc.array(fc.oneof(fileCapability, netCapability, otherCapability), { maxLength: 4 });
const declarations = fc.record({
  server: capabilities,
  one: capabilities,
  two: capabilities,
  tool: of([undefined, 'one', 'two']),
});

/** Calls `check` with an output, the capabilities that went into it, and those of each tool that it serves. */
function holds(t, to, check) {
  const property = fc.property(declarations, ({ server, tool, ...tools }) => {
    const texts = (list) => list.map(({ text }) => text);
    const manifest = manifestOf(
      texts(server),
      Object.entries(tools).map(([name, list]) => ({ name, capabilities: texts(list) })),
    );
    const output = compileFile(manifest, to, tool);
    const byTool = (tool ? [tools[tool]] : Object.values(tools)).map((own) => [...server, ...own]);
    // Two spellings of one capability are reported under one of them.
    const plain = (text) => text.replace(/\/\*\*$/, '').replace('//', '/');
    const among =
      (list) =>
      ({ text }, code) =>
        list.some((remark) => plain(remark.subject) === plain(text) && (code ?? remark.code) === remark.code);
    check({
      output,
      declared: byTool.flat(),
      byTool,
      isNoted: among(output.notes),
      isListed: among(output.unenforceable),
    });
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 5, numRuns: 200 }), to);
}

const startupSection = /## The start-up set(.*?)\n## /s.exec(
  readFileSync(projectPath('docs/compile.md'), 'utf8'),
)[1];
const documentedPaths = [...startupSection.matchAll(/`(\/[^`]+)`/g)].map(([, path]) => path);

function checkFiles(sandbox, { declared, byTool, isNoted, isListed }) {
  const grants = declared.filter(({ path }) => path);
  for (const { source, target, access } of sandbox.mounts.filter(({ access }) => access)) {
    assert.equal(source, target);
    assert.ok(
      declared.some(({ path, socket }) => (path ?? socket) === source) ||
        (access === 'read' && documentedPaths.includes(source)),
      `${source} is mounted`,
    );
  }
  for (const file of files) {
    const granted = { write: actions, read: ['read'] }[sandbox.access(file)] ?? [];
    const above = grants.filter(({ path }) => isUnder(file, path));
    for (const action of actions) {
      const declares = (grant) => grant.covers?.(file) && grant.allowed.includes(action);
      if (!granted.includes(action)) {
        assert.ok(
          grants.filter(declares).every((grant) => isListed(grant)),
          `${action} ${file} is dropped`,
        );
      } else if (grants.some(declares)) {
        assert.ok(
          byTool.every((own) => own.some(declares)) ||
            grants.filter(declares).some((grant) => isNoted(grant, 'TOOLS_UNITED')),
          `${action} ${file} is shared`,
        );
      } else {
        const isStartup = action === 'read' && documentedPaths.some((path) => isUnder(file, path));
        const isWidened = (grant) =>
          isNoted(grant, grant.allowed.includes(action) ? 'GLOB_WIDENED' : 'ACTIONS_WIDENED');
        assert.ok(isStartup || above.some(isWidened), `${action} ${file} is widened`);
      }
    }
  }
}

const checkSandbox = (read) => (facts) => {
  const { output, declared, isNoted, isListed } = facts;
  const sandbox = read(output);
  assert.ok(sandbox.isHardened);
  checkFiles(sandbox, facts);
  assert.deepEqual(new Set(sandbox.variables), new Set(declared.flatMap(({ variable }) => variable ?? [])));
  assert.equal(
    sandbox.network,
    declared.some(({ host }) => host),
  );
  assert.equal(sandbox.network, isNoted({ text: 'egress' }, 'NETWORK_OPEN'));
  for (const grant of declared) {
    if (grant.host || grant.isBeyondAll) assert.ok(isListed(grant), grant.text);
    if (grant.socket) assert.ok(sandbox.access(grant.socket), grant.text);
  }
};

const inClosed = (address) => closed.some((range) => inRange(address.split('/')[0], range));

/** Whether `grant` declares the request. Only an address or a range that is itself closed opens a closed one. */
function declaresRequest(grant, { host, address, port }, grants) {
  const atPort = (other) => other.host !== undefined && (other.port ?? port) === port;
  const opens = (other) =>
    atPort(other) && inRange(address, other.host) && (!inClosed(address) || !other.host.endsWith('/0'));
  if (!atPort(grant)) return false;
  if (isIP(grant.host.split('/')[0])) return host === address && opens(grant);
  const isNamed =
    grant.host === '*' ||
    grant.host === host ||
    (grant.host.startsWith('*.') && host.endsWith(grant.host.slice(1)));
  return isNamed && (!inClosed(address) || grants.some(opens));
}

const checkFilter =
  (read, seesNames) =>
  ({ output, declared, byTool, isNoted, isListed }) => {
    const allows = read(output);
    for (const address of addresses) {
      for (const request of [address, ...names].flatMap((host) =>
        [80, 443, 8080].map((port) => ({ host, address, port })),
      )) {
        const declaring = (grants, asked = request) =>
          grants.filter((grant) => declaresRequest(grant, asked, grants));
        const shown = JSON.stringify(request);
        if (!allows(request)) {
          assert.ok(
            declaring(declared).every((grant) => isListed(grant)),
            `${shown} is dropped`,
          );
        } else if (seesNames || request.host === address) {
          assert.ok(declaring(declared).length > 0, `${shown} is not declared`);
          assert.ok(
            byTool.every((own) => declaring(own).length > 0) ||
              declared.some((grant) => grant.host && isNoted(grant, 'TOOLS_UNITED')),
            `${shown} is shared`,
          );
        }
      }
    }
    for (const grant of declared.filter(({ host }) => !host)) assert.ok(isListed(grant), grant.text);
  };

holds(t, 'bwrap', checkSandbox(readBwrap));
holds(t, 'docker', checkSandbox(readDocker));
holds(t, 'squid', checkFilter(readSquid, true));
holds(t, 'nftables', checkFilter(readNftables, false));
