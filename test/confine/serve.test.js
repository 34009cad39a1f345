import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { fenceline, projectPath } from '../support/cli.js';
import { needs } from '../support/needs.js';
import {
  auditLines,
  connect,
  everything,
  listener,
  processesWith,
  programs,
  shellTool,
  uniqueSeconds,
  until,
  world,
} from './support.js';

const linux = needs('linux');

const echo = {
  name: 'echo',
  description: 'Prints each word in brackets',
  command: ['printf', '[%s]', '${arguments.first}', 'n=${arguments.count}', '${arguments.rest}'],
  inputSchema: {
    type: 'object',
    properties: {
      first: { type: 'string' },
      count: { type: 'integer', default: 3 },
      rest: { type: 'array' },
    },
    required: ['first'],
    additionalProperties: false,
  },
};

for (const mode of ['legacy', 'auto']) {
  t.test(`a ${mode} client lists and calls the declared tools only`, linux, async (t) => {
    const { manifest } = world(t, () => ({ tools: [echo, shellTool()] }));
    const { client, call } = await connect(t, manifest, { mode });
    const { tools } = await client.listTools();
    t.same(
      tools.map(({ name }) => name),
      ['echo', 'shell'],
    );
    t.same(tools[0].inputSchema, echo.inputSchema);
    t.same(tools[1].inputSchema.required, ['command'], 'a schema follows from the placeholders');
    t.equal((await call('echo', { first: 'a' })).text, '[a][n=3]');
    await t.rejects(call('other', {}), { code: -32602 });
  });
}

t.test('arguments are checked, and reach the command as words', linux, async (t) => {
  const count = { name: 'count', command: ['wc', '-c'], stdin: '${arguments.text}' };
  const dashes = { name: 'dashes', command: ['printf', '--', '${arguments.text}'] };
  const { manifest } = world(t, () => ({ tools: [echo, count, dashes] }));
  const { call } = await connect(t, manifest);
  const awkward = '$(id); `id` "a b" \'c\'\n${arguments.count} $& é';
  t.equal(
    (await call('echo', { first: awkward, count: -1, rest: ['x y', 2] })).text,
    `[${awkward}][n=-1][x y][2]`,
  );
  t.equal((await call('count', { text: 'x'.repeat(1e6) })).text, '1000000\n');
  t.equal((await call('dashes', { text: '-v' })).text, '-v');
  for (const [input, reason] of [
    [{}, /required property 'first'/],
    [{ first: 1 }, /"first" must be string/],
    [{ first: 'a', extra: 1 }, /"extra"/],
    [{ first: '--help' }, /take it for an option/],
    [{ first: 'a', rest: ['-v'] }, /take it for an option/],
    [{ first: 'a\0b' }, /NUL/],
    [{ first: 'x'.repeat(2 ** 17) }, /128 KiB/],
  ]) {
    const { isError, text } = await call('echo', input);
    t.ok(isError && text.startsWith('BAD_ARGUMENTS'));
    t.match(text, reason);
  }
});

t.test('a result carries the output, the exit code and any structure', linux, async (t) => {
  const outputSchema = { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] };
  const { manifest } = world(t, () => ({
    tools: [shellTool(), shellTool([], { name: 'json', outputSchema })],
  }));
  const { shell, call } = await connect(t, manifest);
  t.match(await shell('echo out > /dev/stdout; echo err > /dev/stderr; exit 3'), {
    isError: true,
    text: 'out\n\nerr\n\nExit code 3',
  });
  t.match(await shell('kill -9 $$'), { isError: true, text: 'Killed by SIGKILL' });
  t.same((await call('json', { command: 'echo \'{"n":1}\'' })).structuredContent, { n: 1 });
  t.match(await call('json', { command: 'echo {}' }), { isError: true, text: /outputSchema/ });
});

t.test(
  "each call has its own process and its own tool's grants",
  needs('linux', 'bwrap', 'curl'),
  async (t) => {
    const api = await listener(t, '127.0.0.2');
    const { manifest, work } = world(t, ({ work }) => ({
      serverCapabilities: programs('curl', 'cat'),
      tools: [
        shellTool([everything(work)]),
        shellTool([`net:connect:${api.authority}`, 'env:inject:KEY'], { name: 'fetch' }),
      ],
    }));
    const { shell, call } = await connect(t, manifest, { env: { KEY: 'stand-in-key' } });
    const attempt = (who) => `echo "key=$KEY"; cat ${work}/note; curl -s ${api.authority}/${who}`;
    const [own, other] = [await call('fetch', { command: attempt('fetch') }), await shell(attempt('shell'))];
    t.match(own.text, /^key=stand-in-key\nreached.*Permission denied/s);
    t.match(other.text, /^key=\ngranted/);
    t.same(api.paths, ['/fetch']);

    const [pid, scratch] = (await shell('echo left > "$TMPDIR/file"; echo $$ "$TMPDIR"')).text
      .trim()
      .split(' ');
    t.not((await shell('echo $$')).text.trim(), pid);
    t.notOk(existsSync(scratch), 'the scratch directory goes with the call');
  },
);

t.test('calls run side by side, and cannot reach each other', linux, async (t) => {
  const { manifest, work } = world(t, ({ work }) => ({
    tools: [shellTool([everything(work), ...programs('sleep', 'cat')])],
  }));
  const { shell } = await connect(t, manifest);
  const first = shell(
    `echo private > f; echo $$ $PWD > ${work}/first; until [ -e ${work}/done ]; do sleep 0.05; done; echo alive`,
  );
  const second = await shell(
    `until [ -s ${work}/first ]; do sleep 0.05; done; read pid dir < ${work}/first; cat $dir/f /proc/$pid/cmdline; kill $pid; : > ${work}/done`,
  );
  t.notMatch(second.text, /private/);
  t.equal((await first).text, 'alive\n');
});

t.test('cancellation and each limit end all of a call', linux, async (t) => {
  const tools = [
    shellTool(),
    shellTool([], { name: 'brief', limits: { timeout: '300ms' } }),
    shellTool([], { name: 'quiet', limits: { output: 100 } }),
  ];
  const { manifest, root } = world(t, () => ({
    serverCapabilities: programs('sleep', 'setsid', 'yes'),
    tools,
    audit: { log: 'audit.jsonl' },
  }));
  const { shell, call } = await connect(t, manifest);
  const seconds = uniqueSeconds();
  const command = `setsid sleep ${seconds} & sleep ${seconds}`;
  const cancel = new AbortController();
  const cancelled = shell(command, { signal: cancel.signal });
  await until(() => processesWith(`sleep\0${seconds}`).length === 2);
  cancel.abort();
  await t.rejects(cancelled);
  await until(() => auditLines(join(root, 'audit.jsonl')).length === 1);
  t.match(await call('brief', { command }), { isError: true, text: /300 ms.*limits\.timeout/ });
  t.match(await call('quiet', { command: 'yes' }), {
    isError: true,
    text: /^(y\n){50}\nStopped.*limits\.output/,
  });
  t.equal((await shell(`setsid sleep ${seconds} & echo done`)).text, 'done\n');
  await until(() => processesWith(seconds).length === 0);
  t.same(
    auditLines(join(root, 'audit.jsonl')).map(({ outcome }) => outcome),
    ['cancelled', 'stopped', 'stopped', 'succeeded'],
  );
});

for (const how of ['SIGKILL', 'SIGTERM', 'end of input']) {
  t.test(`nothing outlives a server that ends by ${how}`, linux, async (t) => {
    const { manifest, outside } = world(t, () => ({ tools: [shellTool(programs('sleep'))] }));
    const { shell, pid, client } = await connect(t, manifest, { env: { TMPDIR: outside } });
    const seconds = uniqueSeconds();
    const call = t.rejects(shell(`: > left; sleep ${seconds} & sleep ${seconds}`));
    await until(() => processesWith(`sleep\0${seconds}`).length === 2);
    t.equal(readdirSync(outside).length, 2);
    if (how.startsWith('SIG')) process.kill(pid, how);
    else await client.close();
    await call;
    await until(() => processesWith(seconds).length === 0 && readdirSync(outside).length === 1);
  });
}

t.test('the audit log holds every call, no secret, and is out of reach', linux, async (t) => {
  const { manifest, root } = world(t, () => ({
    tools: [shellTool(['env:inject:KEY'])],
    audit: { log: 'audit.jsonl' },
  }));
  const log = join(root, 'audit.jsonl');
  const { shell, call } = await connect(t, manifest, { env: { KEY: 'stand-in-key' } });
  await shell('echo $KEY stand-in-key \u001b[2J');
  t.ok((await shell(`echo forged > ${log}`)).isError);
  await call('shell', {});
  await t.rejects(call('hidden', { a: 1 }));
  t.match(auditLines(log), [
    {
      tool: 'shell',
      ok: true,
      outcome: 'succeeded',
      exitCode: 0,
      arguments: { command: 'echo $KEY [KEY] ' },
      manifest: /^sha256:/,
    },
    { ok: false, outcome: 'failed', exitCode: 2 },
    { ok: false, outcome: 'refused', code: 'BAD_ARGUMENTS' },
    { ok: false, tool: 'hidden', code: 'UNKNOWN_TOOL' },
  ]);
  t.notMatch(readFileSync(log, 'utf8'), 'stand-in-key');
  t.equal(statSync(log).mode & 0o777, 0o600);
});

t.test('calls stop while the audit log cannot be written', linux, async (t) => {
  const { manifest, work } = world(t, ({ work }) => ({
    tools: [shellTool([everything(work)])],
    audit: { log: '/dev/full' },
  }));
  const { shell } = await connect(t, manifest);
  t.match((await shell('echo result')).text, /^AUDIT_UNWRITABLE .*withheld/);
  t.match((await shell(`: > ${work}/made`)).text, /^AUDIT_UNWRITABLE The call was not made/);
  t.notOk(existsSync(join(work, 'made')));
});

t.test('a link in place of a granted directory carries no grant', linux, async (t) => {
  const { manifest, root, shelf, outside } = world(t, ({ shelf }) => ({
    tools: [shellTool([`fs:read:${shelf}/**`, ...programs('cat')])],
  }));
  const { shell, stderr } = await connect(t, manifest);
  t.equal((await shell(`cat ${shelf}/book`)).text, 'readable');
  renameSync(shelf, join(root, 'moved'));
  symlinkSync(outside, shelf);
  t.match(await shell(`cat ${shelf}/secret`), { isError: true, text: /^NOT_STARTED .* replaced by a link/ });
  await until(() => stderr().includes('"code":"NOT_STARTED"'));
});

t.test('a manifest that cannot be served is refused with its place', linux, async (t) => {
  const tool = (more) => () => ({ tools: [shellTool([], more)] });
  for (const [describe, expected] of [
    [() => ({}), /NO_TOOLS/],
    [tool({ command: undefined }), /:\d+:\d+ NO_COMMAND/],
    [tool({ command: ['no-such-program'] }), /:\d+:\d+ NO_PROGRAM/],
    [tool({ command: ['${arguments.program}'] }), /:\d+:\d+ BAD_TEMPLATE/],
    [tool({ cwd: 'nowhere' }), /:\d+:\d+ MISSING_PATH/],
    [
      tool({ inputSchema: { type: 'object', properties: { comand: {} } } }),
      /:\d+:\d+ UNKNOWN_ARGUMENT .*"comand"/,
    ],
    [tool({ inputSchema: { type: 'object', required: 1 } }), /:\d+:\d+ BAD_SCHEMA/],
    [
      ({ shelf }) => ({ tools: [shellTool([`fs:read:${shelf}/**`])], audit: { log: 'shelf/log' } }),
      /:\d+:\d+ AUDIT_IN_REACH/,
    ],
    [() => ({ tools: [shellTool()], audit: { log: 'nowhere/log' } }), /:\d+:\d+ AUDIT_UNWRITABLE/],
    [() => ({ tools: [shellTool([everything(projectPath('dist'))])] }), /LAUNCHER_IN_REACH/],
  ]) {
    const { exitCode, stderr } = await fenceline(['serve', world(t, describe).manifest], { input: '' });
    t.match({ exitCode, stderr }, { exitCode: 2, stderr: expected });
  }
});

t.test('a template that builds a shell script from an argument is pointed out', linux, async (t) => {
  const { manifest } = world(t, () => ({
    tools: [shellTool([], { command: ['sh', '-c', 'cat ${arguments.path}'] })],
  }));
  t.match(await fenceline(['serve', manifest], { input: '' }), {
    exitCode: 0,
    stderr: /NOTE The shell will run/,
  });
});

t.test('a script that a tool can rewrite is pointed out', linux, async (t) => {
  const { manifest, work } = world(t, ({ work }) => ({
    tools: [shellTool([everything(work)]), { name: 'deploy', command: ['sh', join(work, 'deploy.sh')] }],
  }));
  writeFileSync(join(work, 'deploy.sh'), '');
  t.match(await fenceline(['serve', manifest], { input: '' }), {
    exitCode: 0,
    stderr: /NOTE A tool can change .*deploy.sh/,
  });
});
