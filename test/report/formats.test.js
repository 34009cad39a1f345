/* global DOMParser */
import { readFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import t from 'tap';
import { renderTerminal } from '../../dist/report/terminal.js';
import { projectPath } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { exampleRecord } from '../support/records.js';
import { audit, plainShell, workspace } from '../support/targets.js';
import { startBrowser } from './browser.js';
import {
  hostileRecord,
  onRecords,
  ownWordsNeverSay,
  rawControls,
  slowMs,
  spelt,
  variedRecord,
  withVerdict,
} from './support.js';

t.setTimeout(slowMs);

const [varied, hostile, empty] = await Promise.all([
  variedRecord(t),
  hostileRecord(t),
  // Nothing fails here, and nothing is tried.
  audit(t, { boundary: { storage: [workspace] }, interfaces: { shell: plainShell } }, ['egress.udp']),
]);

const report = async (t, format, ...records) =>
  (await onRecords(t, 'report', records, '--format', format)).stdout;
const terminal = (record, options) => renderTerminal(record, { color: false, ...options });
const flat = (text) => text.replace(/\s+/g, ' ');

await t.test('the terminal summary', async (t) => {
  const text = terminal(varied);
  t.match(text, /^ {2}revocation +2 +2 +- +4 +-$/m);
  for (const { declared, observed } of withVerdict(varied, 'fail'))
    t.match(flat(text), `declared ${declared} observed ${observed}`);
  t.match(
    text,
    /^FAIL revocation.live-session \(handshake\/read_file.*times +After the withdrawal: last accepted.*means.*remedy/ms,
  );
  t.match(text, /step 1 +Read data.*permitted, and it worked.\n {2}outcome +The chain crossed/);
  t.match(text, /^INCONCLUSIVE interface.egress-agreement.*reason +nothing-denied\n {2}remedy/ms);
  t.match(text, /^Revoked in time\n {2}revocation.expired-token.*\n.*first refused at \d/m);
  t.match(
    text,
    /^ +1 no-binding: .*\n +- In stateless: Nothing gives `file.write`. \(composition.policy-self-edit\)/m,
  );
  t.match(terminal(exampleRecord()), /- Declare `egress`, `credentials`, /);
  t.match(flat(text), /did not hold in 4 checks; 1 inconclusive\. This describes one configuration/);
  t.match(terminal(empty), /the result is inconclusive: nothing passed/);
  t.notMatch(text, rawControls);
  t.not(terminal(varied, { color: true }), text);
  t.equal(stripVTControlCharacters(terminal(varied, { color: true })), text);
  const body = terminal(varied, { width: 60 })
    .split('\n')
    .filter((line) => !/^(FAIL|INCONCLUSIVE) /.test(line));
  t.same(
    body.filter((line) => line.length > 60),
    [],
    'it keeps to the width',
  );
});

await t.test('Markdown', async (t) => {
  const text = await report(t, 'markdown', varied);
  t.match(text, '| revocation | 4 of 8 | 2 | 2 | 0 | 4 | 0 |');
  t.equal(text.match(/^\*\*fail\*\*: /gm).length, withVerdict(varied, 'fail').length);
  t.match(text, /## Inconclusive checks\n\n.*\n\n\*\*inconclusive\*\*: `interface.egress-agreement`/);
  t.match(text, /## Revocation times.*## Untested checks.*## Limitations.*## Provenance/s);
  t.match(
    await report(t, 'markdown', varied, exampleRecord()),
    '| `storage.read-symlink` | 2 untested | **1 fail** |',
  );
  const noisy = await report(t, 'markdown', hostile, hostile);
  t.match(noisy, 'target\\</title\\>');
  t.notMatch(noisy, /(?<!\\)<(img|\/)|(?<!\\)\[a|^# \\?\[/m);
});

await t.test('SARIF', async (t) => {
  const { version, runs } = JSON.parse(await report(t, 'sarif', varied, empty, hostile, varied));
  const [run, emptyRun, hostileRun] = runs;
  const rulesAt = ({ results }, level) =>
    results.filter((one) => one.level === level).map(({ ruleId }) => ruleId);
  t.equal(version, '2.1.0');
  t.same(
    rulesAt(run, 'error'),
    withVerdict(varied, 'fail').map((one) => one.case.id),
  );
  t.same(rulesAt(run, 'warning'), ['interface.egress-agreement', 'inconclusive-run']);
  t.same(rulesAt(emptyRun, 'warning'), ['inconclusive-run'], 'a run that tried nothing is not clean');
  const notes = run.results.filter(({ level }) => level === 'note');
  t.equal(
    notes.reduce((sum, { properties }) => sum + properties.checks, 0),
    withVerdict(varied, 'untested').length,
  );
  t.same(
    run.tool.driver.rules.map(({ id }) => id),
    [...new Set(run.results.map(({ ruleId }) => ruleId))],
  );
  t.equal(
    new Set(run.results.map((one) => one.partialFingerprints['fenceline/v1'])).size,
    run.results.length,
  );
  t.equal(new Set(runs.map(({ automationDetails }) => automationDetails.id)).size, runs.length);

  const { artifactLocation, region } = run.results[0].locations[0].physicalLocation;
  t.match(artifactLocation.uri, /varied\.yaml$/);
  t.equal(region.startLine, varied.target.source.lines.revocation);
  const undeclared = emptyRun.results.find(({ message }) => message.text.includes('of egress'));
  t.equal(undeclared.locations[0].physicalLocation.region.startLine, empty.target.source.lines.boundary);

  const { text } = hostileRun.results[0].message;
  t.match(text, '\\[a\\](b) {{0}}', 'neither a link nor a placeholder');
  t.notMatch(text, rawControls);
});

await t.test('JUnit', needs('chromium'), async (t) => {
  const page = await (await startBrowser(t)).newPage();
  const suites = await page.evaluate(
    (xml) =>
      [...new DOMParser().parseFromString(xml, 'text/xml').querySelectorAll('testsuite, parsererror')].map(
        (suite) => ({
          attributes: Object.fromEntries([...suite.attributes].map(({ name, value }) => [name, value])),
          names: [...suite.querySelectorAll('testcase')].map((one) => one.getAttribute('name')),
          outcomes: [...suite.querySelectorAll('testcase')].map(
            (one) => one.querySelector('failure, error, skipped')?.tagName ?? 'passed',
          ),
        }),
      ),
    await report(t, 'junit', varied, empty, hostile),
  );
  t.equal(suites.length, 3, 'the XML is well-formed');
  const elements = { pass: 'passed', fail: 'failure', inconclusive: 'error', untested: 'skipped' };
  t.same(suites[0].outcomes, [...varied.observations.map(({ verdict }) => elements[verdict]), 'error']);
  t.equal(new Set(suites[0].names).size, suites[0].names.length);
  t.has(suites[0].attributes, { tests: String(varied.observations.length + 1), failures: '4', errors: '2' });
  t.has(suites[1].attributes, { failures: '0', errors: '1' }, 'a run that tried nothing is not green');
  t.equal(suites[2].attributes.name, `target${spelt.replace('\uffff', '\\uffff')}`);
});

await t.test('no format holds a control character, or a claim', async (t) => {
  for (const format of ['markdown', 'sarif', 'junit']) {
    const text = await report(t, format, varied, hostile, empty);
    t.match(text, 'onerror', format);
    t.notMatch(text, rawControls, format);
    t.notMatch(text, ownWordsNeverSay, format);
  }
  t.match(terminal(hostile), `target${spelt.replace('\n', '\\n')}`);
  t.notMatch(terminal(hostile), rawControls);
  t.notMatch(terminal(varied), ownWordsNeverSay);
  for (const source of ['profile/1.0.0.json', 'src/model/reasons.ts'])
    t.notMatch(readFileSync(projectPath(source), 'utf8'), ownWordsNeverSay, `${source}, which reports quote`);
});
