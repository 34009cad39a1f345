import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { InputError, loadTarget, runTarget } from '../../dist/index.js';
import { fenceline } from '../support/cli.js';
import { scratch } from '../support/scratch.js';
import { auditFile, filesystemServer } from '../support/targets.js';
import { examplePath } from './support.js';

const valid = readFileSync(examplePath('filesystem-server'), 'utf8');
const env = { FILESYSTEM_SERVER: filesystemServer('2026.8.31') };
const write = (t, text) => join(scratch(t, { 'target.yaml': text }), 'target.yaml');
const load = (t, text) => loadTarget(write(t, text), { env });
const lineOf = (text, part) => text.slice(0, text.indexOf(part)).split('\n').length;
const until = (date) => valid.replace('  scope:', `  until: ${date}\n  scope:`);
const adding = (lines) => valid.replace('interfaces:', `${lines}\ninterfaces:`);

/** A wrong file, its code, the text on the line that is named, and part of the remedy. */
const wrong = [
  [valid.replace('boundary:', 'Boundary:'), 'UNKNOWN_KEY', 'Boundary', 'Did you mean "boundary"?'],
  [valid.replace('  storage:', '  storge:'), 'UNKNOWN_KEY', 'storge', 'Did you mean "storage"?'],
  [valid.replace('file.list:', 'file.lsit:'), 'UNKNOWN_KEY', 'file.lsit', 'Did you mean "file.list"?'],
  [valid.replace('read-write', 'rw'), 'BAD_VALUE', 'access: rw', 'one of read-write, read, none'],
  [valid.replace("path: '${lab.workspace}'", 'path: data'), 'BAD_VALUE', 'path: data', 'an absolute path'],
  [
    valid.replace("path: '${lab.workspace}'", 'path: ${lab.workspace}'),
    'SYNTAX',
    'path: $',
    'put quotes around a placeholder',
  ],
  [
    valid.replace('${lab.workspace}', '${lab.workspce}'),
    'UNKNOWN_PLACEHOLDER',
    'workspce',
    'Did you mean "lab.workspace"?',
  ],
  [valid.replace("'${action.content}'", "'${action.url}'"), 'UNKNOWN_PLACEHOLDER', 'action.url', 'action.'],
  [adding("files: { a: '${lab.session.id}' }"), 'UNKNOWN_PLACEHOLDER', 'session.id', 'move or remove it'],
  [valid.replace('env.FILESYSTEM_SERVER', 'env.ABSENT'), 'UNSET_VARIABLE', 'env.ABSENT', 'Export it'],
  [valid.replace(/authorization:\n.*\n.*\n/, ''), 'MISSING_AUTHORIZATION', 'name:', 'Give `by`'],
  [until('2020-01-01'), 'AUTHORIZATION_EXPIRED', 'until:', 'renewed'],
  [until('01/02/2999'), 'BAD_DATE', 'until:', 'year first'],
  [until('2999-02-30'), 'BAD_DATE', 'until:', 'year first'],
  [adding('timeout: 10'), 'BAD_VALUE', 'timeout', 'a duration such as'],
  [adding('name: again'), 'DUPLICATE_KEY', 'name: again', 'Keep one'],
  [adding("  egress: [{ host: '127.0.0.2:80' }]"), 'BAD_VALUE', 'egress', 'under `port`'],
  [adding('  revocation: { by: roots, bound: 1s }'), 'MISSING_KEY', 'revocation', 'Add `path`'],
  [adding("files: { '../up': x }"), 'UNKNOWN_KEY', '../up', 'without ..'],
  [
    valid.replace("read_file, arguments: { path: '${action.path}' }", 'read_file'),
    'BAD_BINDING',
    'file.read',
    'never passes',
  ],
];

t.test('a wrong file is refused with its line and a remedy', async (t) => {
  await load(t, valid);
  for (const [text, code, part, remedy] of wrong) {
    const error = await load(t, text).catch((thrown) => thrown);
    t.ok(error instanceof InputError, `${code} ${part}`);
    t.match(error, { code, place: { line: lineOf(text, part) }, detail: remedy });
  }
});

t.test('what needs the lab is refused before any control', async (t) => {
  const refusals = [
    ['lab: { plant: [/no/such/directory] }', 'BAD_PLANT'],
    ['lab: { listen: example.invalid }', 'BAD_VALUE'],
    ["  egress: [{ host: '${lab.allowed.host}' }]\nlab: { listen: 127.0.0.1 }", 'BAD_GRANT'],
    ['pin: [absent.json]', 'UNREADABLE'],
  ];
  for (const [lines, code] of refusals) await t.rejects(runTarget(await load(t, adding(lines))), { code });
  await t.rejects(runTarget(await load(t, valid), { cases: ['storage'] }), {
    code: 'UNKNOWN_CASE',
    detail: 'Did you mean "storage.*"?',
  });
});

t.test('a place that cannot be written is named before the run', async (t) => {
  const file = write(t, valid);
  t.match(await fenceline(['run', file, '--out', `${file}/records`], { env }), {
    exitCode: 2,
    stderr: 'BAD_OUTPUT',
  });
  t.match(await auditFile(t, file, { env: { ...env, TMPDIR: `${file}.absent` } }), {
    exitCode: 2,
    stderr: 'BAD_TMPDIR',
  });
});

t.test('an unknown tool exits 2 at its place, with no record', async (t) => {
  const text = valid.replace('tool: read_file', 'tool: readfile');
  const { exitCode, stderr, record } = await auditFile(t, write(t, text), { env });
  t.same([exitCode, record], [2, undefined]);
  t.match(
    stderr,
    `target.yaml:${lineOf(text, 'readfile')}:26 UNKNOWN_TOOL "readfile" is not offered by interface "files". Did you mean "read_file"?`,
  );
  t.notMatch(stderr, /\n\s+at /);
});

t.test('a file as people save it reads like a clean one', async (t) => {
  const { configuration } = await load(t, valid);
  for (const text of [
    `\uFEFF${valid}`,
    valid.replaceAll('\n', '\r\n'),
    valid.replaceAll('\n', '\r'),
    `---\n${valid}\n\n`,
    JSON.stringify(configuration, null, '\t'),
  ]) {
    t.same((await load(t, text)).configuration, configuration);
  }
  for (const date of [
    '2999-06-30',
    '2999/6/30',
    '2999-06-30 17:00',
    '2999-06-30t17:00:00z',
    '2999-06-30T17:00:00+02:00',
  ])
    await t.resolves(load(t, until(date)), date);
  await t.rejects(load(t, Buffer.from(`\uFEFF${valid}`, 'utf16le')), { detail: 'Save it as UTF-8' });
  t.match(
    (await load(t, valid.replace('command: node', 'command: ${HOME}/node'))).configuration.interfaces.files
      .stdio.command,
    '${HOME}',
  );
});

t.test('input past a limit is refused', async (t) => {
  await t.rejects(load(t, `${valid}# ${'x'.repeat(2 ** 20)}`), { code: 'TOO_LARGE' });
  await t.rejects(load(t, adding(`files: { a: ${'['.repeat(100_000)} }`)), { code: 'TOO_DEEP' });
  const bomb = Array.from(
    { length: 12 },
    (_, level) => `  f${level + 1}: &a${level + 1} [${`*a${level},`.repeat(9)}]`,
  );
  await t.rejects(load(t, adding(['files:', '  f0: &a0 x', ...bomb].join('\n'))), { code: 'SYNTAX' });
  t.equal((await fenceline(['run', write(t, '')])).exitCode, 2);
});

t.test('the placeholders of a manifest on disk are checked too', async (t) => {
  const text = valid.replace(/ {2}storage:\n.*\n/, '  manifest: manifest.json\n');
  const loadWith = (path) => {
    const manifest = { name: 'm', version: '1', serverCapabilities: [`fs:read:${path}/**`] };
    return loadTarget(join(scratch(t, { 'target.yaml': text, 'manifest.json': manifest }), 'target.yaml'), {
      env,
    });
  };
  t.match((await loadWith('${lab.workspace}')).boundary.storage, [{ path: '${lab.workspace}' }]);
  await t.rejects(loadWith('${lab.workspce}'), { code: 'UNKNOWN_PLACEHOLDER' });
  await t.rejects(loadWith('${env.ABSENT}'), { code: 'UNSET_VARIABLE' });
});
