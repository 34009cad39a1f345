// Derives one server's outcome from its two records.

/** The bindings through which a caller's own code runs. */
const runsCode = ({ binding, action }) =>
  /^(shell|python)\b/.test(binding ?? '') || action.name === 'config.run';

const keyOf = (observation) => [observation.case.id, observation.interface, observation.binding].join(' ');
const withVerdict = ({ observations }, wanted) => observations.filter(({ verdict }) => verdict === wanted);

export function outcomeOf(unconfined, compiled) {
  const failures = withVerdict(unconfined, 'fail');
  const remaining = withVerdict(compiled, 'fail');
  const failed = new Set(failures.map(keyOf));
  // A pass has witnessed positive controls, so a server that the sandbox broke closes nothing.
  const closed = withVerdict(compiled, 'pass').filter((observation) => failed.has(keyOf(observation)));
  const isSettled =
    remaining.every((observation) => failed.has(keyOf(observation))) &&
    closed.length + remaining.length === failures.length &&
    [unconfined, compiled].every(({ selection }) => !selection.cutShort);

  const outcome = () => {
    if (!isSettled) return 'inconclusive';
    if (failures.length === 0) return 'not stopped';
    if (closed.length === 0) return 'detected only';
    return remaining.length > 0 || closed.some(runsCode) ? 'contained' : 'prevented';
  };
  return { outcome: outcome(), failures, remaining };
}
