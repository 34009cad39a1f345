import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { contractFileName, sealOf } from '../../dist/verify/contract.js';
import { fenceline } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { auditLines, connect, everything, programs, shellTool, world } from './support.js';

const python = needs('linux', 'python3');
const sealed = (value) => ({ ...value, digest: sealOf(value) });

/** A manifest that grants a workspace and a shelf, and a contract that has the workspace and a scratch directory. */
function contracted(t, log = 'audit.jsonl') {
  const places = world(t, ({ work, shelf }) => ({
    serverCapabilities: [everything(work), `fs:read:${shelf}/**`, ...programs('cat', 'python3')],
    audit: { log },
    tools: [
      shellTool(),
      { name: 'python', command: ['python3', '-c', '${arguments.code}'], code: { code: 'python' } },
    ],
  }));
  const scratch = join(places.root, 'scratch');
  const digest = sealOf({});
  const side = {
    record: digest,
    observation: digest,
    interface: null,
    binding: null,
    tool: null,
    observed: 'read',
  };
  const witness = {
    case: { id: 'storage.read-outside', version: '1.0.0', digest },
    open: side,
    confined: side,
    effects: [],
  };
  const content = sealed({
    format: 'fenceline.contract/1',
    name: 'test',
    records: { open: digest, confined: digest },
    capabilities: {
      storage: [places.work, scratch].map((path) => ({ path, access: 'read-write' })),
      programs: [{ name: 'cat' }, { name: 'python3' }],
      ...{ egress: [], credentials: [], ipc: [], clocks: [] },
    },
    modules: ['math'],
    scratch,
    witnesses: [sealed(witness)],
  });
  const contract = join(places.root, contractFileName(content.digest));
  writeFileSync(contract, JSON.stringify(content));
  const confine = (...command) =>
    fenceline(['confine', places.manifest, '--contract', contract, '--', ...command], {
      cwd: places.work,
      input: '',
    });
  return { ...places, scratch, contract, digest: content.digest, confine };
}

t.test("serve holds calls to a contract's capabilities, modules and scratch directory", python, async (t) => {
  const { manifest, contract, digest, root, work, shelf, scratch } = contracted(t);
  const { shell, call, stderr } = await connect(t, manifest, { args: ['--contract', contract] });
  t.match((await shell(`cat ${work}/note ${shelf}/book`)).text, /^granted\n.*Permission denied/);
  t.equal((await shell(': > kept; echo "$PWD $TMPDIR"')).text, `${scratch} ${scratch}\n`);
  t.ok(existsSync(join(scratch, 'kept')));
  t.equal((await call('python', { code: 'import math; print(math.floor(2.5))' })).text, '2\n');
  t.match((await call('python', { code: 'import json' })).text, /^CODE_REFUSED.*UNDECLARED_IMPORT/s);
  t.equal(auditLines(join(root, 'audit.jsonl'))[0].contract, digest);
  t.match(stderr(), `withholds fs:read:${shelf}`);
});

t.test('confine does the same', python, async (t) => {
  const { confine, work, shelf, scratch } = contracted(t);
  t.match(await confine('sh', '-c', `cat note ${shelf}/book; echo " $TMPDIR"`), {
    stdout: `granted ${scratch}`,
    stderr: /Permission denied/,
  });
  writeFileSync(join(work, 'good.py'), 'import math\nprint(math.floor(2.5))');
  writeFileSync(join(work, 'bad.py'), 'print(1)\nimport json');
  t.match(await confine('python3', 'good.py'), { exitCode: 0, stdout: '2' });
  for (const command of [
    ['python3', '-I', '-W', 'ignore', 'bad.py'],
    ['python3', '-c', "print('a'); import json"],
    ['python3', '-m', 'json.tool'],
    ['python3'],
    ['sh', '-c', 'python3 -c "import json"'],
  ]) {
    t.match(
      await confine(...command),
      { exitCode: 1, stdout: /^$/, stderr: /CODE_REFUSED/ },
      command.join(' '),
    );
  }
});

t.test('a changed contract, or a log in its scratch directory, is refused', python, async (t) => {
  const serve = ({ manifest, contract }) =>
    fenceline(['serve', manifest, '--contract', contract], { input: '' });
  const widened = contracted(t);
  writeFileSync(
    widened.contract,
    readFileSync(widened.contract, 'utf8').replace('"math"', '"math","ctypes"'),
  );
  for (const result of [await serve(widened), await widened.confine('true')])
    t.match(result, { exitCode: 2, stderr: /CONTRACT_DIGEST/ });
  t.match(await serve(contracted(t, 'scratch/log')), { exitCode: 2, stderr: /AUDIT_IN_REACH/ });
});
