import type { AuditRecord } from '../model/schemas/record.js';
import { problem, type Problem } from './problem.js';
import type { Signatures } from './signatures.js';

/** What a reader asks of a record beyond its being consistent. Keys are given by their fingerprints. */
export interface Requirements {
  /** One of these must have signed as the producer. */
  keyIds: string[];
  /** Each of these must have signed a review. */
  reviewerKeyIds: string[];
  profile?: string;
  configuration?: string;
  artifacts: { name?: string; digest: string }[];
}

export const noRequirements: Requirements = { keyIds: [], reviewerKeyIds: [], artifacts: [] };

export function* checkProducer(
  { producers, reviews }: Signatures,
  { keyIds }: Requirements,
): Iterable<Problem> {
  if (keyIds.length === 0 || producers.some((keyId) => keyIds.includes(keyId))) return;
  const aside = reviews.some(({ keyId }) => keyIds.includes(keyId))
    ? " Your key signed a review, which never counts as the producer's signature."
    : '';
  yield producers.length === 0
    ? problem('SIGNATURE_MISSING', '', `No producer has signed this. Ask for its .intoto.jsonl file.${aside}`)
    : problem('SIGNATURE_UNTRUSTED', '', `The producer's key is not one that you supplied.${aside}`);
}

export function* checkReviewers(
  { reviews }: Signatures,
  { reviewerKeyIds }: Requirements,
): Iterable<Problem> {
  for (const wanted of reviewerKeyIds) {
    if (!reviews.some(({ keyId }) => keyId === wanted))
      yield problem('REVIEW_MISSING', '', `No review is signed by the key ${wanted}.`);
  }
}

/** A contract has no record, and so meets no pin. */
export function* checkPins(record: AuditRecord | undefined, pins: Requirements): Iterable<Problem> {
  const { profile, target } = record ?? {};
  const differs = (actual: string | undefined, pinned: string): string =>
    `This is ${actual ?? 'missing'}, and you pinned ${pinned}.`;
  if (pins.profile !== undefined && pins.profile !== profile?.version)
    yield problem('PIN_PROFILE', '/profile/version', differs(profile?.version, pins.profile));
  if (pins.configuration !== undefined && pins.configuration !== target?.configurationDigest) {
    const message = differs(target?.configurationDigest, pins.configuration);
    yield problem('PIN_CONFIGURATION', '/target/configurationDigest', message);
  }
  for (const { name, digest } of pins.artifacts) {
    if (target?.artifacts.some((one) => one.digest === digest && (name ?? one.name) === one.name)) continue;
    const named = name === undefined ? '' : ` named "${name}"`;
    yield problem('PIN_ARTIFACT', '/target/artifacts', `No artifact${named} has the digest ${digest}.`);
  }
}
