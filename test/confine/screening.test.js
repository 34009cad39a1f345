import { existsSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { fenceline } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { auditLines, connect, everything, shellTool, world } from './support.js';

const python = {
  name: 'python',
  command: ['python3', '-I', '-'],
  stdin: '${arguments.code}',
  code: { code: 'python' },
};

t.test(
  'refused code starts no process, and is logged with its line and rule',
  needs('linux', 'python3'),
  async (t) => {
    const { manifest, root, work, outside } = world(t, ({ work }) => ({
      serverCapabilities: [everything(work)],
      audit: { log: 'audit.jsonl' },
      tools: [
        python,
        shellTool([], {
          code: { command: 'shell' },
          inputSchema: { type: 'object', properties: { command: {} } },
        }),
      ],
    }));
    const { call, shell } = await connect(t, manifest);
    t.equal((await call('python', { code: "open('own', 'w').write('x')\nprint(6 * 7)" })).text, '42\n');
    const refused = await call('python', { code: `open('${work}/ran', 'w')\nopen('${outside}/secret')` });
    t.match(refused, { isError: true, text: /^CODE_REFUSED.*line 2, column \d+: [A-Z_]+/s });
    t.notOk(existsSync(join(work, 'ran')));
    t.match((await shell(`read line < ${outside}/secret`)).text, /^CODE_REFUSED/);
    t.match((await shell(['true'])).text, /^BAD_ARGUMENTS/);
    const [, logged] = auditLines(join(root, 'audit.jsonl'));
    t.match(logged, { outcome: 'refused', code: 'CODE_REFUSED', argument: 'code', line: 2 });
    t.match(refused.text, logged.rule);
  },
);

t.test('a misspelt code argument stops the server from starting', needs('linux', 'python3'), async (t) => {
  const { manifest } = world(t, () => ({ tools: [{ ...python, code: { cod: 'python' } }] }));
  t.match(await fenceline(['serve', manifest], { input: '' }), {
    exitCode: 2,
    stderr: /UNKNOWN_ARGUMENT.*Did you mean "code"/,
  });
});
