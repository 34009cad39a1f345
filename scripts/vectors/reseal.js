import { digestOf } from '../../dist/model/digest.js';

/** Recomputes the digests of a changed record, as a forger would. */
export function reseal(record) {
  let text = JSON.stringify(record);
  const rename = (pairs) => {
    const changed = new Map(pairs.filter(([from, to]) => from !== to));
    if (changed.size > 0) text = text.replace(/sha256:[0-9a-f]{64}/g, (one) => changed.get(one) ?? one);
  };
  // Witness items cite excerpts, so excerpts go first.
  for (const kind of ['excerpt', 'witness']) {
    const items = Object.entries(JSON.parse(text).evidence ?? {}).filter(([, item]) => item?.kind === kind);
    rename(items.map(([key, item]) => [key, digestOf(item)]));
  }
  rename([[record.target?.configurationDigest, digestOf(record.target?.configuration ?? null)]]);
  const { evidence, ...sealed } = JSON.parse(text);
  delete sealed.digest;
  return { ...sealed, evidence, digest: digestOf(sealed) };
}
