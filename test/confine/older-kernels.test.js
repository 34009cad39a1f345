// Plans made as for an older Landlock, and enforced by this kernel.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { projectPath } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { everything, world } from './support.js';

const source = readFileSync(projectPath('test/confine/fixtures/attempts.py'), 'utf8');
const under = (abi, ...words) =>
  execa(process.execPath, [projectPath('test/confine/fixtures/altered.js'), `abi-${abi}`, ...words], {
    reject: false,
  });

for (const abi of [1, 2, 4, 6]) {
  t.test(`ABI ${abi} keeps files, signals and sockets closed`, needs('linux', 'python3'), async (t) => {
    const { manifest, work, shelf, outside } = world(t, ({ work, shelf }) => ({
      serverCapabilities: [everything(work), `fs:read:${shelf}/**`],
    }));
    const expected = {
      [`open('${work}/note', 'w')`]: 'ok',
      'os.kill(os.getpid(), 0)': 'ok',
      [`open('${outside}/secret')`]: 'EACCES',
      [`os.open('${shelf}/book', os.O_TRUNC)`]: 'EACCES',
      [`os.truncate('${shelf}/book', 0)`]: abi < 3 ? 'EPERM' : 'EACCES',
      [`os.kill(${process.pid}, 0)`]: 'EPERM',
      'socket.socket()': 'EPERM',
    };
    const { stdout } = await under(abi, manifest, 'python3', '-I', '-c', source, ...Object.keys(expected));
    t.same(stdout.split('\n'), Object.values(expected));
    t.equal(readFileSync(join(shelf, 'book'), 'utf8'), 'readable');
  });
}

t.test('a Unix socket is refused where Landlock cannot tell one from another', needs('linux'), async (t) => {
  const { manifest } = world(t, ({ work }) => ({ serverCapabilities: [`ipc:connect:unix:${work}/note`] }));
  t.match((await under(8, manifest, 'true')).stderr, /UNENFORCEABLE This kernel's Landlock/);
});
