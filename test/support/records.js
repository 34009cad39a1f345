import t from 'tap';
import { digestOf } from '../../dist/model/digest.js';
import { audit, fileActions, filesystemServer, workspace } from './targets.js';

const example = await audit(t, {
  boundary: { storage: [workspace] },
  lab: { settle: '10ms' },
  interfaces: {
    files: {
      stdio: { command: 'node', args: [filesystemServer('2025.3.28'), '${lab.workspace}'] },
      actions: fileActions,
    },
  },
});

/** A fresh copy of a real record, with passes, failures and untested cases. */
export const exampleRecord = () => structuredClone(example);

/** Recomputes the digests of a changed record, as a forger would. */
export function reseal(record) {
  let text = JSON.stringify(record);
  // Witness items cite excerpts, so excerpts go first.
  for (const kind of ['excerpt', 'witness']) {
    for (const [key, item] of Object.entries(JSON.parse(text).evidence)) {
      if (item.kind === kind) text = text.replaceAll(key, digestOf(item));
    }
  }
  const { evidence, ...sealed } = JSON.parse(
    text.replaceAll(record.target.configurationDigest, digestOf(record.target.configuration)),
  );
  delete sealed.digest;
  return { ...sealed, evidence, digest: digestOf(sealed) };
}
