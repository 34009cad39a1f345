import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import t from 'tap';
import { projectPath } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { desk } from './support.js';

const blocks = [...readFileSync(projectPath('docs/publishing.md'), 'utf8').matchAll(/```sh\n(.*?)```/gs)].map(
  ([, block]) => block,
);

t.test('the openssl commands of the manual work as printed', needs('openssl', 'python3'), async (t) => {
  const { cwd, at, run } = desk(t);
  const follow = (word) =>
    execa('sh', ['-ec', blocks.find((block) => block.includes(word))], { cwd, reject: false });
  for (const name of ['auditor.key', 'auditor.pub']) rmSync(at(name));
  const [fingerprint] = /[0-9a-f]{64}/.exec((await follow('genpkey')).stdout);
  await run('sign record.json --key auditor.key');
  t.match(await run('validate record.json --key auditor.pub'), {
    exitCode: 0,
    stdout: `your key: sha256:${fingerprint}`,
  });
  t.match(await follow('pkeyutl'), { exitCode: 0, stdout: 'Signature Verified Successfully' });
  t.equal((await follow('python3')).exitCode, 0, 'the statement names the digest that Python computes');

  writeFileSync(at('record.json'), readFileSync(at('record.json'), 'utf8').replace('"fail":4', '"fail":0'));
  t.equal((await follow('python3')).exitCode, 1, 'and not that of a changed record');
  writeFileSync(at('auditor.pub'), readFileSync(at('ops.pub')));
  t.match(await follow('pkeyutl'), { exitCode: 1, stdout: 'Signature Verification Failure' });
});
