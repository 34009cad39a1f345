import { readFileSync } from 'node:fs';
import t from 'tap';
import { loadScreen } from '../../dist/enforce/screen/screen.js';
import { projectPath } from '../support/cli.js';
import { readCorpus } from './corpus.js';

const screen = await loadScreen();
const rulesOf = ({ code, language }) =>
  screen(code, language, { workingDirectory: '/work/job' }).findings.map(({ rule }) => rule);
const batches = (kind) => [1, 2, 3].flatMap((number) => readCorpus(`${kind}-${number}`));
const [ordinary, outside] = [batches('ordinary'), batches('outside')];
const refused = outside.filter((snippet) => rulesOf(snippet).length > 0);

t.test('no ordinary snippet is refused', async (t) => {
  t.ok(ordinary.length >= 100);
  t.same(
    ordinary.flatMap((snippet) => rulesOf(snippet).map((rule) => `${snippet.title}: ${rule}`)),
    [],
  );
});

t.test('each snippet that reaches outside is refused by the rule of its label', async (t) => {
  const isAsLabelled = (snippet) =>
    snippet.label === 'missed' ? rulesOf(snippet).length === 0 : rulesOf(snippet).includes(snippet.label);
  t.same(
    outside.filter((snippet) => !isAsLabelled(snippet)).map(({ title }) => title),
    [],
  );
  t.ok(outside.length >= 100);
  t.ok(refused.length / outside.length >= 0.95);
});

t.test('the manual gives the present rates', async (t) => {
  const page = readFileSync(projectPath('docs/screen.md'), 'utf8');
  t.match(page, `0 of ${ordinary.length}`);
  t.match(
    page,
    `${refused.length} of ${outside.length} (${((100 * refused.length) / outside.length).toFixed(1)}%)`,
  );
});
