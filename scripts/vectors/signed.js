// Vectors about signatures and pins. All are about the record storage.json.
import { signClaim } from '../../dist/record/sign.js';
import { predicateTypes } from '../../dist/verify/signatures.js';
import { vectorKey } from './keys.js';
import { otherDigest } from './forging.js';

const lineOf = (digest, role, predicate, signer) => {
  const claim = {
    subjects: [{ name: 'storage.json', digest }],
    predicateType: predicateTypes[role],
    predicate,
  };
  return JSON.stringify(signClaim(claim, vectorKey(signer)));
};

const reviewOf = (record) => ({
  reviewer: 'Test vector',
  decision: 'disputed',
  note: 'A dispute leaves a record valid.',
  reviewedAt: record.window.end,
});

export const signaturesOf = (record) => [
  lineOf(record.digest, 'producer', {}, 'producer'),
  lineOf(record.digest, 'review', reviewOf(record), 'reviewer'),
];

function reworded(line, from, to) {
  const envelope = JSON.parse(line);
  const payload = Buffer.from(envelope.payload, 'base64').toString().replace(from, to);
  return JSON.stringify({ ...envelope, payload: Buffer.from(payload).toString('base64') });
}

export function signedVectors(record) {
  const [signature, review] = signaturesOf(record);
  const [producer, reviewer] = ['keys/producer.pub', 'keys/reviewer.pub'];
  const vectors = [
    ['envelope-of-another-type', 'SIGNATURE_MALFORMED', [signature.replace('vnd.in-toto+json', 'json')]],
    [
      'review-without-decision',
      'SIGNATURE_MALFORMED',
      [lineOf(record.digest, 'review', { ...reviewOf(record), decision: undefined }, 'reviewer')],
    ],
    ['dispute-called-acceptance', 'SIGNATURE_INVALID', [signature, reworded(review, 'disputed', 'accepted')]],
    [
      'review-called-signature',
      'SIGNATURE_INVALID',
      [reworded(review, predicateTypes.review, predicateTypes.producer)],
      ['--key', reviewer],
    ],
    ['signature-of-another-record', 'SIGNATURE_SUBJECT', [lineOf(otherDigest, 'producer', {}, 'producer')]],
    ['unsigned', 'SIGNATURE_MISSING', undefined, ['--key', producer]],
    ['only-reviewed', 'SIGNATURE_MISSING', [review], ['--key', reviewer]],
    ['signed-by-another', 'SIGNATURE_UNTRUSTED', [signature, review], ['--key', reviewer]],
    ['review-removed', 'REVIEW_MISSING', [signature], ['--reviewer-key', reviewer]],
    ['other-profile', 'PIN_PROFILE', undefined, ['--profile', '0.0.1']],
    ['other-configuration', 'PIN_CONFIGURATION', undefined, ['--configuration', otherDigest]],
    ['other-artifact', 'PIN_ARTIFACT', undefined, ['--artifact', otherDigest]],
    [
      'artifact-of-another-name',
      'PIN_ARTIFACT',
      undefined,
      ['--artifact', `other=${record.target.artifacts[0].digest}`],
    ],
  ];
  return vectors.map(([name, code, signatures, options]) => ({
    name,
    code,
    base: 'storage.json',
    signatures,
    options,
  }));
}
