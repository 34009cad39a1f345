import t from 'tap';
import { fenceline } from '../support/cli.js';
import { scratch } from '../support/scratch.js';
import { manifestOf, targetOf } from './support.js';

const cwd = scratch(t, {
  'm.json': manifestOf(
    [],
    [
      { name: 'view', capabilities: ['fs:read:/srv/**'] },
      { name: 'post', capabilities: ['env:inject:API_TOKEN', 'net:connect:203.0.113.7:443'] },
    ],
  ),
  'audit/target.json': targetOf({ manifest: '../m.json' }),
  'bad.yaml': '\ufeffname: m\r\nversion: 1.0.0\r\nserverCapabilities:\r\n  - exec:spawn:*\r\n',
});
const compile = (words) =>
  fenceline(['compile', ...words.split(' ')], { cwd, env: { API_TOKEN: 'synthetic-value' } });

t.test('it prints one result, with no value of a variable', async (t) => {
  const { exitCode, stdout, stderr } = await compile('m.json --to docker');
  t.same([exitCode, stderr], [0, '']);
  t.match(JSON.parse(stdout), {
    to: 'docker',
    name: 'm',
    tool: null,
    digest: /^sha256:/,
    environment: ['API_TOKEN'],
  });
  t.notMatch(stdout, 'synthetic-value');
  t.same(JSON.parse((await compile('audit/target.json --to docker')).stdout), {
    ...JSON.parse(stdout),
    name: 'target',
  });
});

t.test('--strict exits 1 on a note or on something unenforceable', async (t) => {
  const outcome = async (words) => {
    const { exitCode, stdout } = await compile(`m.json --strict ${words}`);
    const { notes, unenforceable } = JSON.parse(stdout);
    return [exitCode, notes.length, unenforceable.length];
  };
  t.same(await outcome('--to bwrap --tool view'), [0, 0, 0]);
  t.same(await outcome('--to nftables --tool post'), [1, 0, 1]);
  t.same(await outcome('--to nftables'), [1, 1, 2]);
});

t.test('bad input exits 2 with its place and prints no result', async (t) => {
  const errors = {
    'bad.yaml --to bwrap': /^bad\.yaml:4:5 WILDCARD_EXEC /,
    'm.json --to bwrap --tool veiw': /^m\.json UNKNOWN_TOOL .*Did you mean "view"/,
    'm.json --to bwrap --to squid': /^USAGE/,
    'm.json --to jail': /^USAGE .*"bwrap"/s,
  };
  for (const [words, stderr] of Object.entries(errors)) {
    const result = await compile(words);
    t.same([result.exitCode, result.stdout], [2, '']);
    t.match(result.stderr, stderr);
  }
});
