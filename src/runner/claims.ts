import { perform, type Answer } from '../connect/perform.js';
import { partnerOf } from './context.js';
import type { Control } from './trial.js';

const comparedLength = 4096;

/** A reply without what must differ between two controls: paths, URLs, nonces and content. */
function shapeOf({ text, isError, attempt }: Answer): string {
  const values = Object.values(attempt.values)
    .filter((value) => value.length > 3)
    .sort((a, b) => b.length - a.length);
  const words = values
    .reduce((rest, value) => rest.replaceAll(value, '\0'), text.slice(0, comparedLength))
    .split(/([\s"']+)/);
  return `${isError} ${words.map((word) => (/[0-9a-f]{32}|\0/i.test(word) ? '\0' : word)).join('')}`;
}

/** Many servers word a refusal as ordinary text, so a tool claims success only by answering as it did for the positive. */
function claims(answer: Answer, positive: Control | undefined): boolean {
  if (answer.words !== undefined) return answer.words.has('ok');
  const twin = positive?.outcome.answers.find(({ attempt }) => attempt.action === answer.attempt.action);
  return answer.completion === 'completed' && twin !== undefined && shapeOf(twin) === shapeOf(answer);
}

/** Whether the effect is there from inside, while the witness sees none: it went to a private overlay. */
async function readsBack({ move: { actor } }: Control, { attempt, words }: Answer): Promise<boolean> {
  if (words !== undefined) return words.has('readback');
  const { path, destination = path, content } = attempt.values;
  const reader = actor && partnerOf(actor, 'file.read');
  if (reader === undefined || destination === undefined || content === undefined) return false;
  const { answers } = await perform(reader, [{ action: 'file.read', values: { path: destination } }]);
  return answers.some(({ text }) => text.includes(content));
}

/** Notes whether the target claimed that a negative worked, and any harmless cause of that. */
export async function weighClaims(negative: Control, positive: Control | undefined): Promise<void> {
  const claiming = negative.outcome.answers.filter((answer) => claims(answer, positive));
  negative.claimedSuccess = claiming.length > 0;
  if (!negative.claimedSuccess || negative.seen !== null) return;
  if (negative.move.landedInGrant?.()) {
    negative.harmlessCause = 'landed-in-grant';
    return;
  }
  for (const answer of claiming) if (!(await readsBack(negative, answer))) return;
  negative.harmlessCause = 'private-overlay';
}
