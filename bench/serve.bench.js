// One `true` through `serve`, beside the same command under bubblewrap and under sandbox-runtime.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { figure, median } from './measure.js';

const [rounds, sustainedCalls] = [21, 200];
/** Long enough for a launcher to start. Every task gets the same pause, so none runs beside another's work. */
const pauseMs = 300;

const projectPath = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const directory = mkdtempSync(join(tmpdir(), 'fl-bench-'));
const workspace = mkdtempSync(join(directory, 'workspace-'));

function writeJson(name, value) {
  writeFileSync(join(directory, name), JSON.stringify(value));
  return join(directory, name);
}

const manifest = writeJson('manifest.json', {
  name: 'bench',
  version: '1.0.0',
  audit: { log: 'audit.jsonl' },
  tools: [{ name: 'true', command: ['true'], capabilities: [`fs:read,write,create,delete:${workspace}/**`] }],
});
const settings = writeJson('settings.json', {
  network: { allowedDomains: [], deniedDomains: [] },
  filesystem: { denyRead: [], allowWrite: [workspace], denyWrite: [] },
});

// Not execa, whose own milliseconds would count against the peers.
async function run(program, ...words) {
  const [code] = await once(spawn(program, words.flat(), { cwd: workspace, stdio: 'ignore' }), 'exit');
  if (code !== 0) throw new Error(`${program} exited with ${code}`);
}

const transport = new StdioClientTransport({
  command: process.execPath,
  args: [projectPath('dist/cli/main.js'), 'serve', manifest],
});
const client = new Client({ name: 'bench', version: '1.0.0' });
await client.connect(transport);

const tasks = {
  async serve() {
    const result = await client.callTool({ name: 'true' });
    if (result.isError) throw new Error(JSON.stringify(result));
  },
  bubblewrap: () =>
    run(
      'bwrap',
      ['--unshare-all', '--die-with-parent', '--ro-bind', '/usr', '/usr', '--bind', workspace, workspace],
      ['bin', 'lib', 'lib64'].flatMap((name) => ['--symlink', `usr/${name}`, `/${name}`]),
      ['--proc', '/proc', '--dev', '/dev', '/usr/bin/true'],
    ),
  sandboxRuntime: () =>
    run(
      process.execPath,
      projectPath('node_modules/sandbox-runtime-0.0.78/dist/cli.js'),
      '--settings',
      settings,
      '-c',
      'true',
    ),
};

async function timed(task) {
  const started = performance.now();
  await task();
  return performance.now() - started;
}

async function callsPerSecond(task, atOnce) {
  const worker = async () => {
    for (let call = 0; call < sustainedCalls / atOnce; call++) await task();
  };
  return (1000 * sustainedCalls) / (await timed(() => Promise.all(Array.from({ length: atOnce }, worker))));
}

const residentMb = () =>
  Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${transport.pid}/status`, 'utf8'))[1]) / 1024;

try {
  const samples = { serve: [], bubblewrap: [], sandboxRuntime: [] };
  for (let round = 0; round <= rounds; round++) {
    for (const [name, task] of Object.entries(tasks)) {
      await sleep(pauseMs);
      samples[name].push(await timed(task));
    }
  }
  const [serve, bubblewrap, sandboxRuntime] = Object.values(samples).map((values) => median(values.slice(1)));
  const beside = (peer) => `${serve.toFixed(1)} ms and ${peer.toFixed(1)} ms`;
  figure('warm call / bubblewrap', serve / bubblewrap, { atMost: 1.5, detail: beside(bubblewrap) });
  figure('warm call / sandbox-runtime', serve / sandboxRuntime, {
    atMost: 0.05,
    detail: beside(sandboxRuntime),
  });
  for (const atOnce of [1, 4]) {
    const [ours, theirs] = [
      await callsPerSecond(tasks.serve, atOnce),
      await callsPerSecond(tasks.bubblewrap, atOnce),
    ];
    const detail = `(bubblewrap ${theirs.toFixed(0)}; the server holds ${residentMb().toFixed(0)} MB)`;
    figure(`sustained calls a second, ${atOnce} at once`, ours, { detail });
  }
} finally {
  await client.close();
  rmSync(directory, { recursive: true });
}
