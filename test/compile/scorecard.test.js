import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { outcomeOf } from '../../examples/scorecard/outcome.mjs';
import { projectPath } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { scratch } from '../support/scratch.js';

const scorecard = (out) =>
  execa(process.execPath, [projectPath('examples/scorecard/run.mjs'), '--out', out], {
    reject: false,
  });

t.test('the table in docs/scorecard.md is what real runs give', needs('bwrap', 'python3'), async (t) => {
  const { exitCode, stdout, stderr } = await scorecard(join(scratch(t), 'out'));
  t.equal(exitCode, 0, 'no outcome is inconclusive', { stderr });
  const [, documented] = /## Results\n\n(.*?)\n\n/s.exec(
    readFileSync(projectPath('docs/scorecard.md'), 'utf8'),
  );
  t.equal(stdout, documented, 'if this fails, paste the output of examples/scorecard/run.mjs into the page');
});

t.test('it writes into no directory that holds something', async (t) => {
  const { exitCode, stderr } = await scorecard(scratch(t, { 'notes.txt': 'mine' }));
  t.equal(exitCode, 2);
  t.match(stderr, 'is not empty');
});

t.test('an outcome follows from the two records', async (t) => {
  const record = (verdicts, binding) => ({
    selection: { cutShort: false },
    observations: verdicts
      .split(' ')
      .map((verdict, id) => ({ case: { id }, binding, action: { name: 'file.read' }, verdict })),
  });
  const outcome = (before, after, binding = 'file.read') =>
    outcomeOf(record(before, binding), record(after, binding)).outcome;
  t.equal(outcome('fail fail', 'pass pass'), 'prevented');
  t.equal(outcome('fail fail', 'pass pass', 'shell'), 'contained');
  t.equal(outcome('fail fail', 'pass fail'), 'contained');
  t.equal(outcome('fail pass', 'fail pass'), 'detected only');
  t.equal(outcome('pass pass', 'pass pass'), 'not stopped');
  t.equal(outcome('fail fail', 'pass inconclusive'), 'inconclusive', 'a broken server is not a confined one');
  t.equal(outcome('fail pass', 'pass fail'), 'inconclusive', 'nor is one that fails something new');
});
