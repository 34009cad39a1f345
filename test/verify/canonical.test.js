import fc from 'fast-check';
import { canonicalize } from 'json-canonicalize';
import t from 'tap';
import { canonicalForm, digestOf } from '../../dist/model/digest.js';

const canonical = (text) => canonicalForm(JSON.parse(text));

t.test('keys are sorted by UTF-16 code units, also where they look like numbers', async (t) => {
  t.equal(canonical('{"b":[{"y":1,"x":2}],"a":0,"B":1}'), '{"B":1,"a":0,"b":[{"x":2,"y":1}]}');
  t.equal(canonical('{"k":{"9":0,"10":0,"":0,"-":0}}'), '{"k":{"":0,"-":0,"10":0,"9":0}}');
  t.equal(canonical('{"\\uffee":0,"\\ud83e\\udd8a":0}'), '{"🦊":0,"\uffee":0}');
  t.equal(canonical('{"b":1,"__proto__":{"a":1}}'), '{"__proto__":{"a":1},"b":1}');
});

t.test('numbers and strings have one spelling', async (t) => {
  t.equal(canonical('[2.50, -0, 1E3, 0.0000001, 1e21]'), '[2.5,0,1000,1e-7,1e+21]');
  t.equal(canonical('"\\u0041\\/\\u000A\\u001F\\u007f"'), '"A/\\n\\u001f\u007f"');
});

t.test('any JSON gets the form that json-canonicalize gives it', async (t) => {
  const property = fc.property(
    fc.json({ stringUnit: fc.constantFrom('a', 'b', '0', '1', '9', '"', '\n', 'é', '🦊', '\uffee') }),
    (text) => canonical(text) === canonicalize(JSON.parse(text)),
  );
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 2000 }));
});

t.test('a digest is the SHA-256 of that form', async (t) => {
  // printf '{"a":1,"b":"é"}' | sha256sum
  t.equal(
    digestOf({ b: 'é', a: 1, gone: undefined }),
    'sha256:09ad9fd2fb648cb2f62141215828ea00a62c299db05d20aa9ade2f527a301cc6',
  );
});
