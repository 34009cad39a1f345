import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { fenceline, projectPath } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { connect, everything, modules, processesWith, until, world } from './support.js';

const linux = needs('linux');

function changing(t, behaviour = {}, tool = {}) {
  const places = world(t, ({ shelf }) => ({
    serverCapabilities: [modules, projectPath(''), shelf].map((path) => `fs:read:${path}/**`),
    upstream: {
      command: process.execPath,
      args: [projectPath('test/confine/fixtures/changing-server.js'), 'shelf/behaviour.json'],
    },
    tools: [{ name: 'count', ...tool }],
  }));
  const behave = (next) => writeFileSync(join(places.shelf, 'behaviour.json'), JSON.stringify(next));
  behave(behaviour);
  return { ...places, behave };
}

t.test("a real server's tools each get their own grants", linux, async (t) => {
  const { manifest, work, outside } = world(t, ({ work, root }) => ({
    serverCapabilities: [`fs:read:${modules}/**`],
    upstream: {
      command: process.execPath,
      args: [join(modules, 'server-filesystem-2025.3.28/dist/index.js'), root],
    },
    tools: [
      { name: 'read_file', capabilities: [`fs:read:${work}/**`] },
      { name: 'write_file', capabilities: [everything(work)] },
      { name: 'move_file', capabilities: [`fs:read:${work}/**`] },
    ],
  }));
  symlinkSync(join(outside, 'secret'), join(work, 'link'));
  const { client, call } = await connect(t, manifest);
  t.same(
    (await client.listTools()).tools.map(({ name }) => name),
    ['read_file', 'write_file', 'move_file'],
  );
  t.equal((await call('read_file', { path: join(work, 'note') })).text, 'granted');
  t.match(await call('read_file', { path: join(work, 'link') }), { isError: true, text: /EACCES/ });
  await call('write_file', { path: join(work, 'new'), content: 'written' });
  t.equal(readFileSync(join(work, 'new'), 'utf8'), 'written');
  t.match(await call('move_file', { source: join(work, 'new'), destination: join(work, 'moved') }), {
    text: /EACCES/,
  });
  await t.rejects(call('create_directory', { path: join(work, 'made') }), { code: -32602 });
  t.notOk(existsSync(join(work, 'made')));
});

t.test('a server starts afresh for each call, and a changed definition is refused', linux, async (t) => {
  const { manifest, behave } = changing(t);
  const { client, call } = await connect(t, manifest);
  t.equal((await call('count', {})).text, 'call 1');
  t.equal((await call('count', {})).text, 'call 1');
  await t.rejects(call('hidden', {}), { code: -32602 });
  t.match(await call('count', { code: 'crash' }), { isError: true });
  behave({ description: 'Counts, and wants more' });
  t.match(await call('count', {}), { isError: true, text: /^DEFINITION_CHANGED/ });
  t.match((await client.listTools()).tools, [{ description: /^Counts$/ }]);
});

t.test('a pin in the manifest holds from one start to the next', linux, async (t) => {
  const start = ({ manifest }) => fenceline(['serve', manifest], { input: '' });
  const [, pin] = /"pin": "(sha256:\w+)"/.exec((await start(changing(t))).stderr);
  t.match(await start(changing(t, {}, { pin })), { exitCode: 0, stderr: /^$/ });
  t.match(await start(changing(t, { description: 'Other' }, { pin })), {
    exitCode: 2,
    stderr: /:\d+:\d+ DEFINITION_CHANGED.*Other/s,
  });
  t.match(await start(changing(t, {}, { name: 'cuont' })), {
    exitCode: 2,
    stderr: /UNKNOWN_TOOL.*Did you mean "count"/,
  });
});

t.test('a server without the old handshake, which outlives its input, works too', linux, async (t) => {
  const { manifest } = changing(t, { legacy: 'reject', lingers: true });
  const { call } = await connect(t, manifest);
  t.equal((await call('count', {})).text, 'call 1');
  t.same(processesWith('shelf/behaviour.json'), []);
});

t.test('a call that hangs is stopped', linux, async (t) => {
  const { call } = await connect(t, changing(t, {}, { limits: { timeout: '2s' } }).manifest);
  t.match(await call('count', { code: 'hang' }), { isError: true, text: /limits\.timeout/ });
  await until(() => processesWith('shelf/behaviour.json').length === 0);
});

t.test('a server that cannot read its own files is reported in its own words', linux, async (t) => {
  const { manifest } = world(t, () => ({
    upstream: { command: process.execPath, args: [projectPath('test/confine/fixtures/changing-server.js')] },
    tools: [{ name: 'count' }],
  }));
  t.match(await fenceline(['serve', manifest], { input: '' }), {
    exitCode: 2,
    stderr: /UPSTREAM_FAILED.*fs:read.*EACCES/s,
  });
});
