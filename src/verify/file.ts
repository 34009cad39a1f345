import { InputError } from '../model/errors.js';
import type { AuditRecord } from '../model/schemas/record.js';
import { problem, type Problem } from './problem.js';
import { validateRecordFile } from './record.js';
import { checkPins, checkProducer, checkReviewers, type Requirements } from './requirements.js';
import { checkSignatures, readSignatureText, type SignedReview } from './signatures.js';

/** Who vouches for a file: nobody, a key that the reader did not supply, or one that they did. */
export type Authentication = 'none' | 'other-key' | 'your-key';

/** All that a validator finds out about a file and the signatures beside it. */
export interface Finding {
  file: string;
  problems: Problem[];
  authentication: Authentication;
  producers: string[];
  reviews: SignedReview[];
  /** There only when the record itself is consistent. */
  record?: AuditRecord;
}

export function authenticationOf(producers: string[], { keyIds }: Requirements): Authentication {
  if (producers.length === 0) return 'none';
  return producers.some((keyId) => keyIds.includes(keyId)) ? 'your-key' : 'other-key';
}

const refused = (file: string, problems: Problem[]): Finding => ({
  file,
  problems,
  authentication: 'none',
  producers: [],
  reviews: [],
});

function examine(file: string, requirements: Requirements): Finding {
  const validation = validateRecordFile(file);
  if (!validation.valid) return refused(file, validation.problems);
  const { record } = validation;
  const signatures = checkSignatures(readSignatureText(file), record.digest);
  const { producers, reviews } = signatures;
  const problems = [
    ...signatures.problems,
    ...checkProducer(signatures, requirements),
    ...checkReviewers(signatures, requirements),
    ...checkPins(record, requirements),
  ];
  return {
    file,
    problems,
    authentication: authenticationOf(producers, requirements),
    producers,
    reviews,
    record,
  };
}

/** Checks a record, its signatures and the reader's requirements. A file that cannot be read is a problem too. */
export function validateFile(file: string, requirements: Requirements): Finding {
  try {
    return examine(file, requirements);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const which = error.place?.file === file ? '' : 'The signature file: ';
    return refused(file, [problem(error.code, '', which + error.detail)]);
  }
}
