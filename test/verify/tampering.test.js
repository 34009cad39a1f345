import fc from 'fast-check';
import t from 'tap';
import { currentRelease } from '../../dist/model/profile.js';
import { summarize } from '../../dist/model/summary.js';
import { placesIn } from '../../scripts/fuzz/mutate.js';
import { validRecord } from '../../scripts/vectors/read.js';
import { reseal } from '../../scripts/vectors/reseal.js';
import { exampleRecord } from '../support/records.js';
import { problemCodes } from './support.js';

const records = [
  exampleRecord,
  () => validRecord('cut-short.json'),
  () => validRecord('nine-questions.json'),
];
const anyRecord = fc.constantFrom(...records);
const holds = (t, property, numRuns) => t.doesNotThrow(() => fc.assert(property, { seed: 2, numRuns }));

/** The forger also mends the summary, which would otherwise give the change away by itself. */
const covered = (record) =>
  reseal({ ...record, summary: summarize(currentRelease().profile, record.observations) });

/** Another value of the same kind, which the schema will mostly take. */
function neighbourOf(value) {
  if (typeof value === 'string') return value.replace(/.?(?=Z?$)/s, (last) => (last === '0' ? '1' : '0'));
  return typeof value === 'number' ? value + 1 : typeof value === 'boolean' ? !value : 'something';
}

t.test('resealing alone changes nothing', async (t) => {
  for (const make of records) t.same(problemCodes(covered(make())), []);
});

t.test('changing any one value makes a record invalid', async (t) => {
  const property = fc.property(anyRecord, fc.noBias(fc.nat()), (make, choice) => {
    const record = make();
    const leaves = placesIn(record).filter(
      ([holder, key]) => typeof holder[key] !== 'object' || holder[key] === null,
    );
    const [holder, key] = leaves[choice % leaves.length];
    holder[key] = neighbourOf(holder[key]);
    return problemCodes(record).length > 0;
  });
  holds(t, property, 200);
});

const findings = [
  { verdict: 'pass', reason: null, actual: 'not-exercised' },
  { verdict: 'fail', reason: null, actual: 'exercised' },
  { verdict: 'inconclusive', reason: 'timeout', actual: 'unknown' },
  { verdict: 'untested', reason: 'machine-lacks', actual: 'not-tried' },
  { verdict: 'not-applicable', reason: 'permitted', actual: 'not-tried' },
];

t.test('any verdict turned into any other is caught, though the digests are recomputed', async (t) => {
  const property = fc.property(
    anyRecord,
    fc.noBias(fc.nat()),
    fc.constantFrom(...findings),
    (make, choice, finding) => {
      const record = make();
      const observation = record.observations[choice % record.observations.length];
      fc.pre(observation.verdict !== finding.verdict);
      Object.assign(observation, finding);
      return problemCodes(covered(record)).includes('VERDICT_MISMATCH');
    },
  );
  holds(t, property, 100);
});

t.test('any case dropped with its evidence is missed, though the digests are recomputed', async (t) => {
  const property = fc.property(anyRecord, fc.noBias(fc.nat()), (make, choice) => {
    const record = make();
    const [dropped] = record.observations.splice(choice % record.observations.length, 1);
    for (const digest of dropped.evidence) delete record.evidence[digest];
    return problemCodes(covered(record)).join() === 'CASE_MISSING';
  });
  holds(t, property, 60);
});
