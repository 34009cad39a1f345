import t from 'tap';
import { literal, prose } from '../../dist/report/markdown-text.js';

const spellings = [
  ['plain words, and a full stop.', 'plain words, and a full stop.'],
  ['<img src=x> &amp;', '\\<img src=x\\> \\&amp;'],
  ['![a](b) *c* _d_ ~e~ $f$', '!\\[a\\](b) \\*c\\* \\_d\\_ \\~e\\~ \\$f\\$'],
  ['a | b \\| c', 'a \\| b \\\\\\| c'],
  ['one\n# two', 'one\\\\n\\# two'],
  ['\u001b[2J', '\\\\u001b\\[2J'],
  ['see https://example.test/a.', 'see `https://example.test/a`.'],
  ['@someone #12 :tada: www.example.test', '`@someone` `#12` `:tada`: `www.example.test`'],
  ['`@someone`', '&#96;`@someone`&#96;'],
  ['${lab.outside}/a_b', '`${lab.outside}/a_b`'],
  ['    - item', '\\- item'],
  ['1. item', '1\\. item'],
];

for (const [text, markdown] of spellings) t.equal(literal(text), markdown, JSON.stringify(text));

t.equal(
  prose('Set `lab.listen`, or `${lab.token}`.'),
  'Set `lab.listen`, or `${lab.token}`.',
  'a remedy keeps its code',
);
t.equal(prose('Bind `a|<b>`.'), 'Bind &#96;a\\|\\<b\\>&#96;.', 'a span that could break a table is escaped');
