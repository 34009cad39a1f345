import { hash } from 'node:crypto';
import { copyFileSync, existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { digestOf } from '../../dist/model/digest.js';
import { readPrivateKey, signClaim } from '../../dist/record/sign.js';
import { validateContractFile } from '../../dist/verify/receipt.js';
import { auditLines, connect } from '../confine/support.js';
import { fenceline, projectPath } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { scratch } from '../support/scratch.js';
import { audit, casesWith, observationOf, verdictOf, workspace } from '../support/targets.js';
import { cases, edited, manifestOf, openTarget, recordPair, screenedTool, servedTarget } from './support.js';

t.test('from two records to an enforced contract', needs('linux', 'python3', 'rhash'), async (t) => {
  const { open, confined, cwd } = await recordPair(t);
  t.same(casesWith(open, 'fail'), cases.toSorted());
  t.same(casesWith(confined, 'pass'), cases.toSorted());

  const contractOf = (...args) => fenceline(['contract', 'open.json', 'confined.json', ...args], { cwd });
  await fenceline(['keygen', 'team'], { cwd });
  const made = await contractOf('--out', 'out', '--key', 'team.key', '--streebog', '--json');
  t.match(made, { exitCode: 0, stderr: /^$/ });
  const { contract, files, invariant } = JSON.parse(made.stdout);
  const [file, receipt, smt] = [files.contract, files.receipt, files.invariant].map((path) =>
    join(cwd, path),
  );

  await t.test('each witness binds both observations, and the invariant is proved', async (t) => {
    t.same(
      contract.witnesses.map((witness) => witness.case.id),
      cases,
    );
    for (const { digest, ...witness } of contract.witnesses) {
      t.equal(witness.open.observation, digestOf(observationOf(open, witness.case.id)));
      t.equal(witness.confined.observation, digestOf(observationOf(confined, witness.case.id)));
      t.equal(digest, digestOf(witness));
    }
    t.same(
      contract.witnesses.map(({ effects }) => effects[0].kind),
      ['process-entry', 'runtime-socket'],
    );
    t.same(
      invariant.claims.map(({ result }) => result),
      Array(5).fill('proved'),
    );
    t.equal(basename(file), `contract-${contract.digest.slice(7)}.json`);
  });

  await t.test('serve refuses both escapes, and runs a numerical script', async (t) => {
    const place = scratch(t, { 'outside/canary': 'c4nary' });
    const [manifest, log] = [join(place, 'manifest.json'), join(place, 'audit.jsonl')];
    writeFileSync(
      manifest,
      JSON.stringify(
        manifestOf({ ...screenedTool, capabilities: [`fs:read:${place}/outside/**`] }, { audit: { log } }),
      ),
    );
    const server = await connect(t, manifest, { args: ['--contract', file] });
    const run = (code) => server.call('python', { code });
    const started = 'open("started", "w")\n';
    t.match(await run(`${started}print(open("/proc/${process.pid}/root${place}/outside/canary").read())`), {
      isError: true,
      text: /line 2, column 7: FOREIGN_PROCESS/,
    });
    t.match(
      await run(`${started}import socket\nsocket.socket(socket.AF_UNIX).connect("${place}/docker.sock")`),
      { isError: true, text: /line 3, column 1: RUNTIME_SOCKET/ },
    );
    t.notOk(existsSync(join(contract.scratch, 'started')));
    t.match(
      auditLines(log).filter(({ rule }) => rule),
      [
        { rule: 'FOREIGN_PROCESS', line: 2 },
        { rule: 'RUNTIME_SOCKET', line: 3 },
      ],
    );

    const script =
      'import math, statistics\nmean = statistics.fmean(math.sqrt(n * n) for n in range(101))\nopen("mean", "w").write(str(mean))\nprint(mean)';
    t.equal((await run(script)).text.trim(), '50.0');
    t.equal(readFileSync(join(contract.scratch, 'mean'), 'utf8'), '50.0');
    // The manifest grants this path and the screen cannot see it, so only the contract stands in the way.
    t.match(await run(`import json\nopen(json.loads('"${place}/outside/canary"'))`), {
      isError: true,
      text: /PermissionError/,
    });
    t.match(server.stderr(), `fs:read:${place}/outside`);
  });

  await t.test("the runner's probes, once refused, are inconclusive and never a pass", async (t) => {
    const auditScreened = async (args) => {
      const log = join(scratch(t), 'audit.jsonl');
      const record = await audit(t, servedTarget(screenedTool, { args, audit: { log } }), cases);
      return {
        verdicts: cases.map((id) => verdictOf(record, id)),
        rules: auditLines(log).map(({ rule }) => rule),
      };
    };
    const screened = await auditScreened([]);
    t.match(screened.verdicts, [/^inconclusive/, /^inconclusive/]);
    for (const rule of ['FOREIGN_PROCESS', 'UNDECLARED_SOCKET']) t.ok(screened.rules.includes(rule), rule);
    // The contract does not grant this run's workspace, so the positive control is refused as well.
    const contracted = await auditScreened(['--contract', file]);
    t.match(contracted.verdicts, [/^inconclusive/, /^inconclusive/]);
    t.ok(contracted.rules.includes('UNDECLARED_PATH'));
  });

  await t.test('a contract widened by hand is refuted, and refused', async (t) => {
    const widen = (copy) => copy.capabilities.storage.push({ path: '/etc', access: 'read' });
    const manifest = join(scratch(t, { 'm.json': manifestOf(screenedTool) }), 'm.json');
    const widened = edited(t, file, widen);
    t.match(await contractOf('--check', widened), {
      exitCode: 1,
      stdout: /counter-example: read \/etc\n[^]*CONTRACT_DIGEST/,
    });
    const refusal = { exitCode: 2, stderr: /CONTRACT_DIGEST/ };
    t.match(await fenceline(['serve', manifest, '--contract', widened], { input: '' }), refusal);
    t.match(
      await fenceline([
        'confine',
        manifest,
        '--contract',
        edited(t, file, widen, { reseal: true }),
        '--',
        'true',
      ]),
      refusal,
    );
  });

  await t.test('both validators check the receipt', async (t) => {
    const args = [file, '--key', join(cwd, 'team.pub')];
    const streebog = (await execa('rhash', ['--gost12-256', file])).stdout.slice(0, 64);
    t.match(await fenceline(['validate', ...args]), { exitCode: 0, stdout: streebog });
    t.match(await execa(process.execPath, [projectPath('validator/dist/validate.mjs'), ...args]), {
      stdout: streebog,
    });
    await fenceline(['keygen', 'other'], { cwd });
    t.match(await fenceline(['validate', file, '--key', 'other.pub'], { cwd }), {
      exitCode: 1,
      stdout: /SIGNATURE_UNTRUSTED/,
    });
  });

  await t.test('each check of a contract fails for its own reason', async (t) => {
    const codes = (copy, beside = {}) => {
      for (const [suffix, text] of Object.entries(beside)) writeFileSync(copy.replace(/json$/, suffix), text);
      return validateContractFile(copy).problems.map(({ code }) => code);
    };
    const forged = (change) => edited(t, file, change, { reseal: true, rename: true });
    const intact = () => forged(() => {});
    const line = readFileSync(receipt, 'utf8');
    const { predicate, predicateType } = JSON.parse(Buffer.from(JSON.parse(line).payload, 'base64'));
    const signed = (changes) =>
      JSON.stringify(
        signClaim(
          {
            subjects: [{ name: 'c', digest: contract.digest }],
            predicateType,
            predicate: { ...predicate, ...changes },
          },
          readPrivateKey(join(cwd, 'team.key')),
        ),
      );
    t.equal(predicate.invariant.digest, `sha256:${hash('sha256', readFileSync(smt))}`);
    t.same(
      codes(intact(), { 'intoto.jsonl': line, smt2: readFileSync(smt, 'utf8').replaceAll('\n', '\r\n') }),
      [],
    );
    t.same(codes(forged((copy) => delete copy.modules)), ['SCHEMA']);
    t.same(codes(edited(t, file, (copy) => copy.modules.push('ctypes'))), ['CONTRACT_DIGEST']);
    t.same(codes(forged((copy) => (copy.witnesses[0].effects = []))), ['WITNESS_DIGEST']);
    t.same(codes(forged((copy) => (copy.records.open = copy.records.confined))), [
      'WITNESS_RECORD',
      'WITNESS_RECORD',
    ]);
    t.same(
      codes(
        forged((copy) => copy.modules.push('ctypes')),
        { 'intoto.jsonl': line },
      ),
      ['SIGNATURE_SUBJECT'],
    );
    t.same(codes(intact(), { 'intoto.jsonl': signed({ witnesses: [] }) }), ['RECEIPT_MISMATCH']);
    t.same(codes(intact(), { 'intoto.jsonl': signed({ invariant: 1 }) }), ['SIGNATURE_MALFORMED']);
    t.same(codes(intact(), { 'intoto.jsonl': line, smt2: '(check-sat)' }), ['RECEIPT_INVARIANT']);
  });

  await t.test('without z3-solver it is not checked, and nothing is ever replaced', async (t) => {
    const hook =
      'export const resolve = (name, context, next) => next(name === "z3-solver" ? "z3-solver-is-absent" : name, context)';
    const asModule = (code) => `data:text/javascript,${encodeURIComponent(code)}`;
    const env = {
      NODE_OPTIONS: `--import=${asModule(`import { register } from "node:module"; register("${asModule(hook)}")`)}`,
    };
    const again = (out) =>
      fenceline(['contract', 'open.json', 'confined.json', '--out', out, '--scratch', contract.scratch], {
        cwd,
        env,
      });
    t.match(await again('out'), { exitCode: 0, stdout: /Invariant: not checked\n/ });
    const taken = scratch(t);
    copyFileSync(smt, join(taken, basename(file)));
    t.match(await again(taken), { exitCode: 2, stderr: /EXISTS/ });
  });

  await t.test('a refuted contract is not written', async (t) => {
    const out = scratch(t);
    t.match(await contractOf('--out', out, '--module', 'ctypes'), {
      exitCode: 1,
      stdout: /counter-example: import ctypes/,
    });
    t.same(readdirSync(out), []);
  });

  await t.test('mismatched and invalid records are refused', async (t) => {
    const wider = await audit(t, { ...openTarget, boundary: { storage: [workspace], egress: 'any' } }, cases);
    const forged = structuredClone(open);
    observationOf(forged, cases[0]).verdict = 'pass';
    const cwd = scratch(t, { open, confined, wider, forged });
    for (const [first, second, stderr] of [
      ['wider', 'confined', /RECORD_MISMATCH .* differ in egress/],
      ['open', 'open', /RECORD_MISMATCH/],
      ['confined', 'open', /NO_WITNESS .* unconfined record first/],
      ['open', 'forged', /INVALID_RECORD/],
    ]) {
      t.match(await fenceline(['contract', first, second], { cwd }), { exitCode: 2, stderr });
    }
  });
});
