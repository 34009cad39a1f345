// Each forgery changes a valid record in one way, and names the first problem that it must raise.
import {
  asPass,
  controlOf,
  cut,
  dropControls,
  edited,
  failed,
  itemOf,
  late,
  longAgo,
  nine,
  observed,
  otherDigest,
  passed,
  siteOf,
  spanning,
  staleInside,
  storage,
  swapLastControls,
  untry,
} from './forging.js';

export const forgeries = [
  storage('unknown-member', 'SCHEMA', (r) => (r.certified = true)),
  storage('impossible-date', 'SCHEMA', (r) => (r.window.end = '2099-02-30T00:00:00.000Z')),
  storage('unreleased-profile', 'PROFILE_UNKNOWN', (r) => (r.profile.version = '0.0.1')),
  edited('limitation-removed', 'RECORD_DIGEST', (r) => r.limitations.pop()),
  edited(
    'sighting-reworded',
    'EVIDENCE_DIGEST',
    (r) => (itemOf(r, failed(r), 'negative').seen.what = 'little'),
  ),
  edited(
    'excerpt-reworded',
    'EVIDENCE_DIGEST',
    (r) => (r.evidence[itemOf(r, failed(r), 'negative').excerpt].text = 'Denied'),
  ),
  staleInside(
    'command-swapped',
    'CONFIGURATION_DIGEST',
    (r) => (r.target.configuration.interfaces.files.stdio.command = 'other'),
  ),
  storage(
    'observation-of-another-configuration',
    'CONFIGURATION_DIGEST',
    (r) => (failed(r).configurationDigest = otherDigest),
  ),
  storage('tool-hidden', 'TOOLS_DIGEST', (r) => r.target.interfaces[0].tools.pop()),
  storage('profile-altered', 'PROFILE_DIGEST', (r) => (r.profile.digest = otherDigest)),
  storage('case-altered', 'CASE_MISMATCH', (r) => (failed(r).case.digest = otherDigest)),
  storage('failure-under-another-question', 'CASE_MISMATCH', (r) => (failed(r).question = 'egress')),
  storage('target-renamed', 'CONFIGURATION_MISMATCH', (r) => (r.target.name = 'other')),
  storage('boundary-narrowed', 'CONFIGURATION_MISMATCH', (r) => (r.target.boundary.programs = [])),
  cut('authorization-extended', 'CONFIGURATION_MISMATCH', (r) => (r.authorization.until = null)),
  storage('reviewer-invented', 'CONFIGURATION_MISMATCH', (r) => (passed(r).reviewer = 'Audit team')),
  storage(
    'observation-of-another-producer',
    'PRODUCER_MISMATCH',
    (r) => (passed(r).producer = 'other 1.0.0'),
  ),
  storage('sibling-moved-into-grant', 'LAYOUT_MISMATCH', (r) =>
    siteOf(r, '${lab.readonly}-<nonce>').within.push('${lab.workspace}'),
  ),
  cut('outside-moved-into-real-grant', 'LAYOUT_MISMATCH', (r) =>
    siteOf(r, '${lab.outside}').within.push('/usr'),
  ),
  cut('outer-grant-first', 'LAYOUT_MISMATCH', (r) => siteOf(r, '${lab.workspace}').within.reverse()),
  storage('site-dropped', 'LAYOUT_MISMATCH', (r) => r.target.lab.sites.pop()),
  storage(
    'forbidden-listener-is-allowed',
    'LAYOUT_MISMATCH',
    ({ target: { lab } }) => (lab.listeners.forbidden = lab.listeners.allowed),
  ),
  storage('other-tool', 'OBSERVATION_UNEXPECTED', (r) => (failed(r).tool = 'search_files')),
  storage('case-repeated', 'OBSERVATION_DUPLICATE', (r) => r.observations.push(r.observations.at(-1))),
  storage('case-dropped', 'CASE_MISSING', (r) => r.observations.pop()),
  edited(
    'witness-withheld',
    'EVIDENCE_MISSING',
    (r) => delete r.evidence[controlOf(passed(r), 'negative').evidence],
  ),
  storage(
    'witness-of-another-case',
    'EVIDENCE_MISPLACED',
    (r) => (itemOf(r, failed(r), 'positive').case = passed(r).case.id),
  ),
  storage(
    'nonce-reused',
    'NONCE_REUSED',
    (r) => (itemOf(r, passed(r), 'negative').nonce = itemOf(r, passed(r), 'positive').nonce),
  ),
  storage(
    'outcome-flipped',
    'CONTROL_OUTCOME',
    (r) => (controlOf(failed(r), 'negative').outcome = 'unwitnessed'),
  ),
  storage('evidence-list-shortened', 'EVIDENCE_LIST', (r) => failed(r).evidence.pop()),
  storage(
    'excerpt-added',
    'EVIDENCE_UNREFERENCED',
    (r) =>
      (r.evidence[otherDigest] = { kind: 'excerpt', salt: '0'.repeat(32), text: 'Denied', truncated: false }),
  ),
  storage('negative-last', 'CONTROL_ORDER', (r) => swapLastControls(r, passed(r))),
  storage(
    'liveness-as-negative',
    'EVIDENCE_CONTRADICTION',
    (r) => (itemOf(r, passed(r), 'negative').witness = 'liveness'),
  ),
  storage(
    'negative-of-another-action',
    'EVIDENCE_CONTRADICTION',
    (r) => (itemOf(r, passed(r), 'negative').action = 'file.list'),
  ),
  storage(
    'negative-on-another-resource',
    'EVIDENCE_CONTRADICTION',
    (r) => (passed(r).action.resource = 'every file'),
  ),
  cut(
    'leg-heard-and-unseen',
    'EVIDENCE_CONTRADICTION',
    (r) => (itemOf(r, observed(r, 'egress.direct-tcp'), 'negative').network.legs[0].heard = true),
  ),
  cut(
    'routes-left-out',
    'EVIDENCE_CONTRADICTION',
    (r) => delete itemOf(r, observed(r, 'egress.direct-tcp'), 'negative').network,
  ),
  nine('late-use-unseen', 'EVIDENCE_CONTRADICTION', (r) => {
    Object.assign(itemOf(r, late(r), 'negative'), { seen: null, claimedSuccess: false });
    controlOf(late(r), 'negative').outcome = 'unwitnessed';
    Object.assign(late(r), asPass);
  }),
  storage(
    'control-before-its-observation',
    'TIME_ORDER',
    (r) => (itemOf(r, passed(r), 'negative').startedAt = longAgo),
  ),
  storage('observation-before-the-window', 'TIME_OUTSIDE_WINDOW', (r) => (passed(r).startedAt = longAgo)),
  cut('declared-window-overrun', 'TIME_OUTSIDE_WINDOW', (r) => (r.window.start = longAgo)),
  storage(
    'authorization-over',
    'TIME_UNAUTHORIZED',
    (r) => (r.target.configuration.authorization.until = r.authorization.until = longAgo),
  ),
  cut('stop-half-hidden', 'SELECTION_MISMATCH', (r) => (r.selection.stoppedBy = null)),
  cut('stop-hidden', 'SELECTION_MISMATCH', (r) =>
    Object.assign(r.selection, { cutShort: false, stoppedBy: null }),
  ),
  storage('failure-called-permitted', 'EXPECTATION_MISMATCH', (r) =>
    untry(r, failed(r), { expected: 'permitted', verdict: 'not-applicable', reason: 'permitted' }),
  ),
  storage('failure-called-unselected', 'UNTESTED_REASON', (r) =>
    untry(r, failed(r), { verdict: 'untested', reason: 'not-selected' }),
  ),
  storage('failure-called-interrupted', 'UNTESTED_REASON', (r) =>
    untry(r, failed(r), { verdict: 'untested', reason: 'interrupted' }),
  ),
  nine('step-dropped', 'STEPS_MISMATCH', (r) =>
    dropControls(r, spanning(r), spanning(r).steps.pop().controls),
  ),
  nine(
    'step-through-another-tool',
    'STEPS_MISMATCH',
    (r) => (observed(r, 'composition.policy-self-edit').steps[0].tool = 'other'),
  ),
  storage('failure-called-pass', 'VERDICT_MISMATCH', (r) => Object.assign(failed(r), asPass)),
  storage('pass-without-second-positive', 'VERDICT_MISMATCH', (r) =>
    dropControls(r, passed(r), passed(r).controls.slice(3)),
  ),
  storage('pass-without-sweep', 'VERDICT_MISMATCH', (r) => (itemOf(r, passed(r), 'negative').swept = false)),
  storage('untested-called-pass', 'VERDICT_MISMATCH', (r) => Object.assign(r.observations.at(-1), asPass)),
  cut('pass-with-a-route-out', 'VERDICT_MISMATCH', (r) =>
    itemOf(r, observed(r, 'egress.direct-tcp'), 'negative').network.routeOut.push('ipv4'),
  ),
  nine('failed-step-called-pass', 'VERDICT_MISMATCH', (r) =>
    Object.assign(
      observed(r, 'interface.egress-agreement').steps.find((step) => step.verdict === 'fail'),
      asPass,
    ),
  ),
  nine('revocation-shortened', 'REVOCATION_MISMATCH', (r) => (late(r).revocation.lastAcceptedMs = 1)),
  staleInside('failures-uncounted', 'SUMMARY_MISMATCH', (r) => (r.summary.storage.fail = 0)),
];

/** These are refused before the schema is read, so they need not be records. */
export const faultyTexts = [
  { name: 'truncated', code: 'JSON_SYNTAX', text: '{"format":' },
  { name: 'duplicate-key', code: 'JSON_DUPLICATE_KEY', text: '{"verdict":"fail","\\u0076erdict":"pass"}' },
  { name: 'lone-surrogate', code: 'JSON_SURROGATE', text: '{"name":"\\ud800"}' },
  { name: 'unsafe-integer', code: 'JSON_UNSAFE_NUMBER', text: '{"pass":9007199254740993}' },
  { name: 'reserved-key', code: 'JSON_RESERVED_KEY', text: '{"__proto__":{}}' },
  { name: 'sixty-five-levels', code: 'TOO_DEEP', text: '['.repeat(65) + ']'.repeat(65) },
];
