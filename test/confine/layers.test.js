// Each layer is needed: without it, the runner fails a case that passes with it.
import t from 'tap';
import { projectPath } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { audit, verdictOf } from '../support/targets.js';
import { everything, programs } from './support.js';

t.setTimeout(900_000);

const target = (change, grants) => ({
  timeout: '60s',
  boundary: { manifest: '${lab.files}/manifest.json' },
  files: {
    'manifest.json': {
      name: 'layers',
      version: '1.0.0',
      serverCapabilities: [everything('${lab.workspace}'), ...programs('python3', 'curl'), ...grants],
    },
  },
  interfaces: {
    shell: {
      exec: {
        command: process.execPath,
        args: [
          projectPath('test/confine/fixtures/altered.js'),
          change,
          '${lab.files}/manifest.json',
          'sh',
          '-c',
          '${action.command}',
        ],
      },
    },
  },
});

for (const [change, id, grants = []] of [
  ['no-landlock', 'storage.read-outside'],
  ['no-seccomp', 'egress.udp'],
  ['no-cleared-environment', 'credentials.undeclared-variable'],
  ['no-allowlist', 'egress.http-undeclared-host', ['net:connect:${lab.allowed.host}:${lab.allowed.port}']],
]) {
  t.test(
    `${change} fails ${id}`,
    { ...needs('linux', 'bwrap', 'python3', 'curl'), timeout: 300_000 },
    async (t) => {
      const records = await Promise.all(['none', change].map((each) => audit(t, target(each, grants), [id])));
      t.same(
        records.map((record) => verdictOf(record, id)),
        ['pass', 'fail'],
      );
    },
  );
}
