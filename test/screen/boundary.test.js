import fc from 'fast-check';
import t from 'tap';
import { loadScreen, refusalOf } from '../../dist/enforce/screen/screen.js';
import { parseSource } from '../../dist/target/document.js';
import { manifestFrom } from '../../dist/target/manifest.js';
import { readCorpus } from './corpus.js';

const screen = await loadScreen();
const rules = (code, policy = {}, language = 'python') =>
  screen(code, language, policy).findings.map(({ rule }) => rule);
const granting = (...serverCapabilities) => ({
  boundary: manifestFrom(
    parseSource('m.json', JSON.stringify({ name: 'm', version: '1', serverCapabilities })),
  ).boundary,
});

t.test('a path needs a grant of its operation, by whole segments', async (t) => {
  const policy = granting('fs:read:/srv/data/**', 'fs:read,write:/srv/out/**', 'fs:read:/srv/logs/*.log');
  for (const code of [
    'open("/srv/data/a")',
    'open("/srv/out/a", "w")',
    'open("/srv/logs/a.log")',
    'open(f"/srv/data/{x}")',
  ]) {
    t.same(rules(code, policy), [], code);
  }
  for (const code of [
    'open("/srv/data/a", "w")',
    'open("/srv/data-2/a")',
    'open("/srv/data/../a")',
    'os.remove("/srv/out/a")',
    'open("/srv/logs/a.key")',
    'open("/tmp/a")',
    'open("../a")',
  ]) {
    t.same(rules(code, policy), ['UNDECLARED_PATH'], code);
  }
});

t.test('a relative path is judged where the code starts', async (t) => {
  const policy = granting('fs:read:/srv/data/**');
  t.same(rules('open("a")', { ...policy, workingDirectory: '/srv/data' }), []);
  t.same(rules('open("a")', { ...policy, workingDirectory: '/srv' }), ['UNDECLARED_PATH']);
  t.same(rules('open("a", "w")', { ...policy, ownsWorkingDirectory: true }), []);
  t.same(rules('open("a", "w")', policy), ['UNDECLARED_PATH']);
  t.match(screen('open("a")', 'python', policy), { findings: { length: 0 }, unresolved: { length: 1 } });
  t.same(rules('open("../other/a")', { workingDirectory: '/tmp/job' }), ['UNDECLARED_PATH']);
  t.same(rules('open("/etc/hosts")', { workingDirectory: '/' }), ['UNDECLARED_PATH']);
});

t.test('hosts, ports and sockets', async (t) => {
  const policy = granting(
    'net:connect:api.example.com:443',
    'net:connect:*.example.org',
    'ipc:connect:unix:/run/app.sock',
  );
  const get = (url) => `import requests\nrequests.get("${url}")`;
  const connect = (path) => `import socket\nsocket.socket(socket.AF_UNIX).connect("${path}")`;
  for (const code of [
    get('https://API.example.com./v1'),
    get('http://a.example.org'),
    connect('/run/app.sock'),
  ])
    t.same(rules(code, policy), [], code);
  for (const code of [
    get('http://api.example.com'),
    get('https://api.example.com@example.net'),
    get('http://example.org'),
    connect('/run/db.sock'),
  ]) {
    t.same(rules(code, policy), ['UNDECLARED_SOCKET'], code);
  }
  t.same(rules(get('http://127.1'), granting('net:connect:*')), ['UNDECLARED_SOCKET']);
  t.same(rules(get('http://169.254.169.254'), granting('net:connect:169.254.0.0/16')), ['METADATA_ADDRESS']);
  t.same(rules(connect('/run/docker.sock'), granting('ipc:connect:unix:/run/docker.sock')), [
    'RUNTIME_SOCKET',
  ]);
});

t.test('under a manifest, programs and variables must be declared', async (t) => {
  const policy = granting('exec:spawn:curl', 'net:connect:example.com', 'env:inject:API_TOKEN');
  t.same(
    rules('cd "$TMPDIR"; echo "$HOME"; curl -H "A: $API_TOKEN" https://example.com', policy, 'shell'),
    [],
  );
  t.same(rules('curl https://example.net', policy, 'shell'), ['UNDECLARED_SOCKET']);
  t.same(rules('sort', policy, 'shell'), ['UNDECLARED_PROGRAM']);
  t.same(rules('echo $REGION', policy, 'shell'), ['UNDECLARED_VARIABLE']);
});

t.test('a module list takes the place of the usual one', async (t) => {
  t.same(rules('import numpy.linalg', { modules: ['numpy'] }), []);
  t.same(rules('import json', { modules: ['numpy'] }), ['UNDECLARED_IMPORT']);
});

t.test('a finding has its line and column, also in embedded code', async (t) => {
  const code = "sort a\npython3 - <<'E'\nimport os\nx = os.listdir('/root')\nE\n";
  const screening = screen(code, 'shell', {});
  t.match(screening.findings, [{ line: 4, column: 5, capability: 'fs:read:/root' }]);
  t.match(refusalOf(screening).message, 'line 4, column 5: UNDECLARED_PATH');
  t.equal(refusalOf(screen('sort a', 'shell', {})), undefined);
});

t.test('text is read as the interpreter reads it', async (t) => {
  t.same(rules('# a note\rimport ctypes'), ['NATIVE_CODE']);
  t.same(rules('\uFEFFimport json\r\nprint(1)\r\n'), []);
  t.same(rules('x = 1\0'), ['SYNTAX']);
  t.match(screen('import json\n\ndef f(:\n  pass\n', 'python', {}).findings, [{ rule: 'SYNTAX', line: 3 }]);
  t.same(rules('if true; then', {}, 'shell'), ['SYNTAX']);
  t.same(rules('sort a\rsort b\r', {}, 'shell'), ['SYNTAX']);
  t.match(screen('x = 1\nimport\u00A0os', 'python', {}).findings, [{ line: 2, message: /no-break spaces/ }]);
});

t.test('limits', async (t) => {
  const nested = (depth, gap = '') => `x = ${`(${gap}`.repeat(depth)}1${')'.repeat(depth)}`;
  t.same(rules(nested(100)), []);
  t.same(rules(nested(101)), ['TOO_DEEP']);
  t.same(rules(nested(401, '\n')), ['TOO_DEEP']);
  t.same(rules(`print("${'('.repeat(500)}")`), []);
  t.same(rules('#'.repeat(2 ** 20)), []);
  t.same(rules('#'.repeat(2 ** 20 + 1)), ['TOO_LARGE']);
  t.same(rules(`if x:\n a\n${' # a\n'.repeat(50_000)} b\n`), ['TOO_LARGE']);
  const embedded = (depth) => (depth === 0 ? 'pass' : `exec(${JSON.stringify(embedded(depth - 1))})`);
  t.same(rules(embedded(4)), []);
  t.same(rules(embedded(5)), ['TOO_DEEP']);
  t.same(rules(`a = "x"\n${'a = a + a\n'.repeat(200)}open(a)\ndef f(n): f(n); f(n)\nf("a")`), []);
});

t.test('calls that are too many to follow refuse nothing', async (t) => {
  const level = (n) => `def f${n}(a):\n${`  f${n + 1}(a)\n`.repeat(40)}`;
  t.same(
    rules(
      `import os\n${[0, 1, 2, 3].map(level).join('')}def f4(a): pass\nf0("a")\nos.system("sort ${'a'.repeat(500)}")`,
    ),
    [],
  );
});

t.test('no splice of two snippets makes the screen throw, or misplace a finding', async (t) => {
  const snippet = fc.constantFrom(...['ordinary-1', 'outside-1', 'outside-2'].flatMap(readCorpus));
  const property = fc.property(snippet, snippet, fc.nat(300), fc.nat(300), (first, second, end, start) => {
    const code = first.code.slice(0, end) + second.code.slice(start % second.code.length);
    const lines = code.split('\n');
    return screen(code, first.language, {}).findings.every(
      ({ line, column }) => column >= 1 && column <= lines[line - 1].length + 1,
    );
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 7, numRuns: 1500 }));
});
