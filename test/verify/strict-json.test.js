import fc from 'fast-check';
import t from 'tap';
import { parseStrictJson } from '../../dist/verify/strict-json.js';

const refusal = (text) => {
  const { code, pointer } = parseStrictJson(text).problem ?? {};
  return [code, pointer];
};
const nested = (levels) => '['.repeat(levels) + ']'.repeat(levels);

t.test('what readers could disagree about is refused, at its place', async (t) => {
  const cases = [
    ['{"a":1,"a":1}', 'JSON_DUPLICATE_KEY', '/a'],
    ['{"a":1,"\\u0061":2}', 'JSON_DUPLICATE_KEY', '/a'],
    ['[0,{"x":{},"a/b":[],"a/b":2}]', 'JSON_DUPLICATE_KEY', '/1/a~1b'],
    ['{"a":{"b":1,"b":2},"a":{"c":1,"d":2,"e":3}}', 'JSON_DUPLICATE_KEY', '/a/b'],
    ['{"a":["\\ud800"]}', 'JSON_SURROGATE', '/a/0'],
    ['{"a":{"\\udc00":1}}', 'JSON_SURROGATE', '/a'],
    ['["\ud800"]', 'JSON_SURROGATE', '/0'],
    ['{"a":9007199254740992}', 'JSON_UNSAFE_NUMBER', '/a'],
    ['[1,-9007199254740993]', 'JSON_UNSAFE_NUMBER', '/1'],
    ['[1e400]', 'JSON_UNSAFE_NUMBER', '/0'],
    ['{"toJSON":1}', 'JSON_RESERVED_KEY', '/toJSON'],
    ['{"\\u005f_proto__":{}}', 'JSON_RESERVED_KEY', '/__proto__'],
    [nested(65), 'TOO_DEEP', '/0'.repeat(64)],
  ];
  for (const [text, ...expected] of cases) t.same(refusal(text), expected, JSON.stringify(text).slice(0, 60));
});

t.test('broken syntax is named as such', async (t) => {
  for (const text of [
    '',
    '{',
    '{"a":1,}',
    '"open',
    '["\\x"]',
    '[1]]',
    '{"a":1}{"a":1}',
    '[01]',
    ']]]',
    'NaN',
    '[9e999"]',
  ])
    t.same(refusal(text), ['JSON_SYNTAX', ''], JSON.stringify(text));
});

t.test('what only resembles those is read', async (t) => {
  const texts = [
    '{"a":{"a":1},"b":[{"a":1},{"a":2}]}',
    '{"a":"a","b":"\\"a\\":1,\\"a\\":2","c\\\\":"\\\\"}',
    '["toJSON","\\ud83d\\ude00","\\\\ud800","9007199254740993"]',
    '[9007199254740991,-9007199254740991,0.12345678901234567890,1e-400]',
    JSON.stringify('['.repeat(100)),
    nested(64),
  ];
  for (const text of texts)
    t.strictSame(parseStrictJson(text), { value: JSON.parse(text) }, text.slice(0, 60));
});

t.test('a key given twice is found in any object of any document', async (t) => {
  const key = fc.string({ unit: fc.constantFrom('a', '"', '\\', ':', '{', ',', 'é'), maxLength: 3 });
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.oneof(key, fc.integer(), fc.constant(null)),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value'), { maxKeys: 3 }),
    ),
  }));
  const property = fc.property(value, key, value, (before, name, inner) => {
    const member = `${JSON.stringify(name)} : ${JSON.stringify(inner)}`;
    const around = (members) => `[${JSON.stringify(before)},{${members}}]`;
    return (
      'value' in parseStrictJson(around(member)) &&
      refusal(around(`${member},${member}`))[0] === 'JSON_DUPLICATE_KEY'
    );
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 500 }));
});
