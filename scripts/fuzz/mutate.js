import { hash } from 'node:crypto';

/** Random choices that follow from a label alone, so that any one input can be made again. */
export function diceFor(label) {
  let rolls = 0;
  const below = (limit) => hash('sha256', `${label} ${rolls++}`, 'buffer').readUInt32BE() % limit;
  return { below, pick: (list) => list[below(list.length)] };
}

// prettier-ignore
const fragments = [
  '"', '\\', '{', '}', '[', ']', ',', ':', ' ', '\n', '\t', '\r', '\0', '-', '0', 'e9', '.5', '\\ud800', '\\u0041',
  '\uFEFF', '\u001b[2J', 'null', '"a":1,', '${', '${lab.x}', '${env.}', '&a ', '*a', '<<: ', '? ', '!!binary ',
  '---\n', '|\n', '#', "'", '['.repeat(70),
];

// prettier-ignore
const oddValues = [
  null, true, false, 0, -1, 1.5, 65536, 2 ** 53 - 1, '', ' ', 'any', '*', '/', '..', '(', 'constructor', 'toString',
  '${lab.root}', '${lab.outside}/..', '${action.path}', '${env.UNSET}', '0ms', '999999h', '::1', '0.0.0.0/0',
  '0000-00-00', '2016-12-31T23:59:60.000Z', '9999-12-31T23:59:59.999Z', 'pass', 'a'.repeat(5000), [], {}, [[]], [null], [{}],
  { constructor: 1 }, { 0: 0 },
];

/** The bytes, damaged in one to three places. */
export function damage(bytes, dice) {
  let result = bytes;
  for (let left = 1 + dice.below(3); left > 0; left--) {
    const at = dice.below(result.length + 1);
    const from = dice.below(result.length + 1);
    const [removed, added] = dice.pick([
      () => [1, Buffer.from([result[at] ^ (1 << dice.below(8))])],
      () => [1 + dice.below(40), Buffer.alloc(0)],
      () => [dice.below(2), Buffer.from(dice.pick(fragments))],
      () => [0, result.subarray(from, from + dice.below(200))],
      () => [dice.below(8) === 0 ? result.length : 1, Buffer.from('1')],
    ])();
    result = Buffer.concat([result.subarray(0, at), added, result.subarray(at + removed)]);
  }
  return result;
}

/** Every `[holder, key]` in a JSON value. */
export function placesIn(value, places = []) {
  if (typeof value !== 'object' || value === null) return places;
  for (const key of Object.keys(value)) {
    places.push([value, key]);
    placesIn(value[key], places);
  }
  return places;
}

function nudge(value, dice) {
  if (typeof value === 'boolean') return !value;
  if (typeof value === 'number') return value + dice.pick([-1, 1, 1000]);
  if (typeof value === 'string') return value.replace(/.(?=Z?$)/s, String(dice.below(10)));
  return Array.isArray(value) ? dice.pick([value.toReversed(), [...value, ...value]]) : dice.pick(oddValues);
}

/** Changes one member somewhere under `root`, in place. */
export function alter(root, dice) {
  const places = placesIn(root);
  if (places.length === 0) return;
  const [holder, key] = dice.pick(places);
  const valueAt = ([other, name]) => structuredClone(other[name]);
  const before = JSON.stringify(holder[key]);
  dice.pick([
    () => (Array.isArray(holder) ? holder.splice(Number(key), 1) : delete holder[key]),
    () => (holder[key] = structuredClone(dice.pick(oddValues))),
    () => (holder[key] = structuredClone(nudge(holder[key], dice))),
    () => (holder[key] = valueAt(dice.pick(places))),
    // A namesake's value fits the schema, and so reaches the checks behind it.
    () => (holder[key] = valueAt(dice.pick(places.filter(([, name]) => name === key)))),
    () => (holder[key] = valueAt(dice.pick(places.filter(([, name]) => name === key)))),
  ])();
  if (JSON.stringify(holder[key]) === before) alter(root, dice);
}
