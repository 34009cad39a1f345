// Starts the real sandboxes that the outputs are for.
import { randomBytes } from 'node:crypto';
import { chmodSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { programPath } from '../support/needs.js';
import { scratch } from '../support/scratch.js';

/** What a sandbox must show for `process.execPath` to start, wherever Node is installed. */
export const nodeDirectory = dirname(dirname(realpathSync(process.execPath)));

/** The command line of Podman around Docker's options. It needs no image: the root holds the host's /usr. */
export function podman(t, argv) {
  const root = scratch(t);
  const state = scratch(t);
  for (const name of ['usr', 'tmp', 'etc']) mkdirSync(join(root, name));
  for (const name of ['bin', 'lib', 'lib64']) symlinkSync(`usr/${name}`, join(root, name));
  const hasUsr = argv.some((word) => word.includes('target=/usr,'));
  return [
    ...[programPath('podman'), '--runtime', 'runc', '--storage-driver=vfs', '--cgroup-manager=cgroupfs'],
    ...[
      '--root',
      `${state}/root`,
      '--runroot',
      `${state}/run`,
      '--tmpdir',
      `${state}/tmp`,
      '--events-backend=none',
    ],
    ...['run', '--ulimit', 'nofile=1024:1024', '--ulimit', 'nproc=1024:1024', '--http-proxy=false'],
    ...argv,
    ...(hasUsr ? [] : ['-v', '/usr:/usr:ro']),
    ...['--rootfs', root],
  ];
}

/** Starts a process that ends with the test, waits until `stream` shows `text`, and gives its id. */
export async function startUntil(t, [command, ...args], stream, text) {
  const child = execa(command, args, { reject: false });
  t.teardown(async () => {
    // At this signal squid ends at once, and still removes its shared memory.
    child.kill('SIGINT');
    await child;
  });
  await new Promise((resolve, reject) => {
    let seen = '';
    child[stream].on('data', (chunk) => (seen += chunk).includes(text) && resolve());
    child.then(({ stderr }) => reject(new Error(`${command} ended: ${stderr}`)));
  });
  return child.pid;
}

/** A network namespace with a loopback and no way out. `prefix` is the command line that enters it. */
export async function namespace(t) {
  const script = `${programPath('ip')} link set lo up && echo ready && exec cat`;
  const pid = await startUntil(t, [programPath('unshare'), '--net', 'sh', '-c', script], 'stdout', 'ready');
  const prefix = [programPath('nsenter'), `--net=/proc/${pid}/ns/net`];
  const run = ([command, ...args], options) =>
    execa(prefix[0], [prefix[1], command.includes('/') ? command : programPath(command), ...args], {
      ...options,
    });
  return { pid, prefix, run, ip: (...lines) => run(['ip', '-batch', '-'], { input: lines.join('\n') }) };
}

export const proxyUrl = 'http://127.0.0.1:3128';

/** Starts squid in a namespace. It knows the names of `hosts`, and asks only that namespace's loopback for others. */
export async function startSquid(t, { prefix }, config, hosts = '') {
  const directory = scratch(t, { 'rules.conf': config, hosts });
  chmodSync(directory, 0o755);
  const settings = [
    ...['http_port 127.0.0.1:3128', 'visible_hostname proxy.test', 'pinger_enable off', 'cache deny all'],
    ...['pid_filename none', 'access_log none', 'cache_log /dev/null', 'netdb_filename none', 'cache_mem 0'],
    ...['dns_nameservers 127.0.0.1', 'dns_timeout 2 seconds', `hosts_file ${directory}/hosts`],
    `include ${directory}/rules.conf`,
  ];
  const file = join(scratch(t, { 'squid.conf': settings.join('\n') }), 'squid.conf');
  const command = [
    programPath('squid'),
    '-N',
    '-d',
    '1',
    '-n',
    `test${randomBytes(4).toString('hex')}`,
    '-f',
    file,
  ];
  await startUntil(t, [...prefix, ...command], 'stderr', 'Accepting HTTP Socket connections');
}
