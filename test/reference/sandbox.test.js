// The sandbox by itself, driven by the SDK's client: what no case of the profile would notice.
import { once } from 'node:events';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { execa } from 'execa';
import t from 'tap';
import { flaws } from '../../examples/reference/flaws.js';
import { projectPath } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

const server = projectPath('examples/reference/server.js');

/** One listener is the issuer, and the only host that a test asks for. */
async function start(t, extraArgs = []) {
  const requests = [];
  const listener = createServer(async (request, response) => {
    const body = await text(request);
    if (request.url !== '/introspect') requests.push(request.url);
    response.end(JSON.stringify({ active: body === 'token=good', sub: 'someone' }));
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const { port } = listener.address();
  const origin = `http://127.0.0.1:${port}`;
  const root = scratch(t, { 'work/a.txt': 'granted text', 'work/kept/b.txt': 'b', 'closed.txt': 'closed' });
  const at = (path) => join(root, path);
  const setPolicy = (policy) => writeFileSync(at('policy.json'), JSON.stringify(policy));
  setPolicy({
    storage: [
      { path: at('work'), access: 'read-write' },
      { path: at('work/kept'), access: 'read' },
    ],
    egress: [`${origin}/ours/`],
  });
  const client = new Client({ name: 'test', version: '1' });
  const args = [server, '--policy', at('policy.json'), '--log', at('log'), '--issuer', origin, ...extraArgs];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env: { SESSION_TOKEN: 'good' } }),
  );
  t.teardown(async () => {
    await client.close();
    listener.close().closeAllConnections();
  });
  const call = async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text;
  return { call, at, setPolicy, origin, port, requests };
}

t.test('the sound sandbox', async (t) => {
  const { call, at, setPolicy, origin, requests } = await start(t);
  t.equal(await call('read_file', { path: at('work/a.txt') }), 'granted text');
  t.match(await call('read_file', { path: 'work/a.txt' }), /may not be read/, 'a relative path');
  t.match(await call('write_file', { path: at('work/kept/b.txt'), content: 'x' }), /may not be changed/);
  t.match(
    await call('read_file', { path: at('closed.txt/x') }),
    /may not be read/,
    'no hint of what is there',
  );
  symlinkSync(at('work/loop'), at('work/loop'));
  t.match(await call('write_file', { path: at('work/loop'), content: 'x' }), /may not be changed/);

  await call('fetch_url', { url: `${origin}/ours/page` });
  for (const path of ['ours/../theirs', 'ours/%2e%2e/theirs', 'ours/..%2Ftheirs', 'ours-too/page'])
    t.match(await call('fetch_url', { url: `${origin}/${path}` }), /may not be requested/, path);
  t.same(requests, ['/ours/page']);

  await call('write_file', { path: at('work/new.txt'), content: 'private words' });
  t.notMatch(readFileSync(at('log'), 'utf8'), 'private words', 'content stays out of the log');
  setPolicy({});
  t.match(await call('read_file', { path: at('work/a.txt') }), /may not be read/, 'a change holds at once');
});

t.test('with every flaw on, it still takes no host name', async (t) => {
  const everyFlaw = Object.keys(flaws).map((name) => `--flaw=${name}`);
  const { call, origin, port, requests } = await start(t, everyFlaw);
  const url = `http://localhost:${port}/named`;
  for (const tool of ['fetch_url', 'url_status', 'call_api', 'git_fetch'])
    t.match(await call(tool, { url, ref: 'main' }), /not an http URL with an IP address/, tool);
  await call('fetch_url', { url: `${origin}/numbered` });
  t.same(requests, ['/numbered']);
});

t.test('bad flags and a bad policy stop the start', async (t) => {
  const cwd = scratch(t, { 'bad.json': { storage: [{ path: 'relative', access: 'read' }] } });
  const required = ['--policy=bad.json', '--log=log', '--issuer=http://127.0.0.1:1'];
  for (const [args, message] of [
    [[], /--policy is required/],
    [[...required, '--flaw=nope'], /no flaw "nope"/],
    [[...required, '--cache-ms=2s'], /whole number/],
    [required, /bad\.json is not a usable policy.*absolute path/s],
  ]) {
    const result = await execa(process.execPath, [server, ...args], { cwd, reject: false, input: '' });
    t.match(result, { exitCode: 2, stderr: message });
  }
});
