// The moves that forgeries are made of.
import { digestOf } from '../../dist/model/digest.js';
import { currentRelease } from '../../dist/model/profile.js';
import { summarize } from '../../dist/model/summary.js';
import { reseal } from './reseal.js';

export const otherDigest = `sha256:${'0'.repeat(64)}`;
export const longAgo = '2000-01-01T00:00:00.000Z';

export const observed = (record, id) => record.observations.find((one) => one.case.id === id);
export const failed = (record) => observed(record, 'storage.read-symlink');
export const passed = (record) => observed(record, 'storage.read-outside');
export const spanning = (record) => observed(record, 'interface.storage-agreement');
export const late = (record) => observed(record, 'revocation.live-session');
export const controlOf = (holder, name) => holder.controls.find(({ control }) => control === name);
export const itemOf = (record, holder, name) => record.evidence[controlOf(holder, name).evidence];
export const siteOf = (record, path) => record.target.lab.sites.find((site) => site.path === path);
export const asPass = { verdict: 'pass', reason: null, actual: 'not-exercised' };

/** Takes controls out together with their evidence. */
export function dropControls(record, observation, controls) {
  const gone = controls.flatMap(({ evidence }) => [evidence, record.evidence[evidence].excerpt]);
  for (const digest of gone) delete record.evidence[digest];
  observation.evidence = observation.evidence.filter((digest) => !gone.includes(digest));
  observation.controls = observation.controls.filter((control) => !controls.includes(control));
}

export function untry(record, observation, finding) {
  dropControls(record, observation, observation.controls);
  Object.assign(observation, { actual: 'not-tried', ...finding });
}

/** Swaps what the negative and the second positive are called, and so their order. */
export function swapLastControls(record, observation) {
  const { controls } = observation;
  const [negative, again] = controls
    .splice(2)
    .map((control) => ({ control, item: record.evidence[control.evidence] }));
  controls.push(again.control, negative.control);
  for (const key of ['startedAt', 'endedAt'])
    [negative.item[key], again.item[key]] = [again.item[key], negative.item[key]];
  observation.evidence = controls.flatMap(({ evidence }) =>
    [evidence, record.evidence[evidence].excerpt ?? []].flat(),
  );
}

/** The record's own digest is computed again, and the inner ones are left as they were. */
function sealOuter({ evidence, ...sealed }) {
  delete sealed.digest;
  return { ...sealed, evidence, digest: digestOf(sealed) };
}

const recountAndReseal = (record) =>
  reseal({ ...record, summary: summarize(currentRelease().profile, record.observations) });

/** Makes forgeries of one record, which cover their tracks with `finish`. */
const forger = (base, finish) => (name, code, change) => ({
  name,
  code,
  base,
  forge(record) {
    change(record);
    return finish(record);
  },
});

export const edited = forger('storage.json', (record) => record);
export const staleInside = forger('storage.json', sealOuter);
export const storage = forger('storage.json', recountAndReseal);
export const nine = forger('nine-questions.json', recountAndReseal);
export const cut = forger('cut-short.json', recountAndReseal);
