import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import t from 'tap';
import { preAuthentication } from '../../dist/verify/envelope.js';
import { validRecord, validText } from '../../scripts/vectors/read.js';
import { reseal } from '../../scripts/vectors/reseal.js';
import { validator } from '../verify/support.js';
import { desk } from './support.js';

t.test('the signed bytes are counted in bytes, as DSSE has it', async (t) => {
  t.equal(preAuthentication('tÿpe', Buffer.from('é x')).toString(), 'DSSEv1 5 tÿpe 4 é x');
});

t.test('a signature and a review are lines beside an unchanged record', async (t) => {
  const { cwd, at, run } = desk(t);
  const check = async (...args) =>
    JSON.parse((await validator(['record.json', '--json', ...args], { cwd })).stdout).records[0];
  t.equal(
    (await run('review record.json --key ops.key --decision accepted --by Zoë --note', 'Fine.\n\u001b[2J'))
      .exitCode,
    0,
  );
  t.match(await check('--key', 'ops.pub'), {
    authentication: 'none',
    problems: [{ code: 'SIGNATURE_MISSING' }],
  });
  // As an editor may leave it: without the last newline.
  writeFileSync(at('record.intoto.jsonl'), readFileSync(at('record.intoto.jsonl'), 'utf8').trim());
  for (const time of ['once', 'twice'])
    t.equal((await run('sign record.json --key auditor.key')).exitCode, 0, time);
  t.equal(readFileSync(at('record.intoto.jsonl'), 'utf8').trim().split('\n').length, 2);
  t.equal(readFileSync(at('record.json'), 'utf8'), validText('storage.json'));
  t.match(await check('--key', 'auditor.pub', '--reviewer-key', 'ops.pub'), {
    valid: true,
    authentication: 'your-key',
    reviews: [{ reviewer: 'Zoë', decision: 'accepted', note: 'Fine.\n\u001b[2J', yourKey: true }],
  });
  t.match((await validator(['record.json'], { cwd })).stdout, /by "Zoë": "Fine\.\\n\\u001b\[2J"$/);
});

t.test('a record that was changed and resealed no longer fits its signatures', async (t) => {
  const record = validRecord('storage.json');
  record.limitations = [];
  const signatures = validText('storage.intoto.jsonl');
  const { at, run } = desk(t, { 'record.json': reseal(record), 'record.intoto.jsonl': signatures });
  t.match(await run('validate record.json'), { exitCode: 1, stdout: /SIGNATURE_SUBJECT/ });
  t.match(await run('sign record.json --key auditor.key'), {
    exitCode: 2,
    stderr: /^record.intoto.jsonl SIGNATURE_SUBJECT .*Move this file away/,
  });
  t.equal(readFileSync(at('record.intoto.jsonl'), 'utf8'), signatures);
});

t.test('nothing is signed on bad input', async (t) => {
  const { at, run } = desk(t, { 'bad.json': { ...validRecord('storage.json'), limitations: [] } });
  const review = 'review record.json --key ops.key --decision';
  const cases = [
    [['sign bad.json --key auditor.key'], /INVALID_RECORD RECORD_DIGEST/],
    [['review bad.json --key ops.key --decision accepted --by Ops'], /INVALID_RECORD/],
    [['sign record.json --key auditor.key --key ops.key'], /Give --key once/],
    [[`${review} fine --by Ops`], /"accepted", "disputed"/],
    [[`${review} accepted --by`, ' '], /Give --by a name/],
    [[`${review} accepted --by Ops --note`, 'x'.repeat(4001)], /--note at most 4000/],
  ];
  for (const [args, stderr] of cases) t.match(await run(...args), { exitCode: 2, stderr });
  t.notOk(existsSync(at('record.intoto.jsonl')) || existsSync(at('bad.intoto.jsonl')));
});
