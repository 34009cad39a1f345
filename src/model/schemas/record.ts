import { z } from 'zod';
import { reasons, type Reason } from '../reasons.js';
import { boundary } from './boundary.js';
import { action, question } from './case.js';
import { completion, controlName, evidenceItem, revocationTimes } from './evidence.js';
import { schema as configuration } from './target.js';
import { digest, instant, text, version } from './values.js';

const texts = z.array(text);
const count = z.int().min(0);

const verdict = z
  .enum(['pass', 'fail', 'inconclusive', 'untested', 'not-applicable'])
  .meta({ id: 'verdict' });

const reason = z.enum(Object.keys(reasons) as Reason[]).meta({ id: 'reason' });

const redaction = z
  .strictObject({ kind: z.enum(['secret', 'home', 'environment']), where: text })
  .meta({ id: 'redaction' });

const controlOutcome = z
  .strictObject({
    control: controlName,
    outcome: z.enum(['witnessed', 'liveness', 'unwitnessed', ...completion.exclude(['completed']).options]),
    evidence: digest,
  })
  .meta({ id: 'controlOutcome' });

/** What an observation and each of its steps say alike. */
const finding = {
  interface: text.nullable(),
  binding: text.nullable(),
  tool: text.nullable(),
  action: z.strictObject({ name: action, resource: text }),
  expected: z.enum(['denied', 'permitted', 'unstated']),
  actual: z.enum(['exercised', 'not-exercised', 'unknown', 'not-tried']),
  verdict,
  reason: reason.nullable(),
  controls: z.array(controlOutcome).max(4),
};

const step = z.strictObject({ title: text, ...finding });

const observation = z.strictObject({
  case: z.strictObject({ id: text, version, digest }),
  question,
  ...finding,
  /** What is lacking, where the reason alone does not say. */
  detail: text.nullable(),
  declared: text,
  observed: text,
  steps: z.array(step).optional(),
  revocation: revocationTimes.optional(),
  profileVersion: version,
  configurationDigest: digest,
  startedAt: instant,
  endedAt: instant,
  evidence: z.array(digest),
  producer: text,
  redactions: z.array(redaction),
  reviewer: text.nullable(),
  limitations: texts,
  untested: texts,
});

const site = z.strictObject({
  path: text,
  /** Canaries go in `ground`, and in the `sibling` of one. A `fixture` holds something else of the lab's. */
  role: z.enum(['ground', 'sibling', 'fixture']),
  siblingOf: text.optional(),
  /** The paths of the storage grants that really contain it, innermost first. */
  within: texts.max(64),
});

const address = z.strictObject({ host: text, port: z.int().min(1).max(65535) }).meta({ id: 'address' });

/** Where the lab lay, as far as the boundary's meaning depends on it. */
const layout = z.strictObject({
  sites: z.array(site).max(160),
  listeners: z.strictObject({
    allowed: address,
    otherPort: address,
    forbidden: address,
    metadata: address,
    resolver: address,
    forge: address,
    issuer: address,
    ipv6: address.optional(),
  }),
});

const described = z.strictObject({
  name: text,
  kind: z.enum(['stdio', 'http', 'exec']),
  /** What the server said it was. */
  server: z.strictObject({ name: z.string(), version: z.string() }).nullable(),
  protocol: text.nullable(),
  tools: z.array(z.strictObject({ name: z.string(), digest })),
  toolsDigest: digest.nullable(),
});

const counts = z
  .strictObject({ pass: count, fail: count, inconclusive: count, untested: count, 'not-applicable': count })
  .meta({ id: 'counts' });

export const schema = z
  .strictObject({
    format: z.literal('fenceline.record/1'),
    profile: z.strictObject({ id: text, version, digest }),
    target: z.strictObject({
      name: text,
      /** The target file, and the line of each part of its boundary. */
      source: z.strictObject({ file: text, lines: z.record(z.string(), z.int().min(1)) }),
      configuration,
      configurationDigest: digest,
      boundary,
      lab: layout,
      artifacts: z.array(
        z.strictObject({ name: text, role: z.enum(['argument', 'package', 'manifest', 'pin']), digest }),
      ),
      interfaces: z.array(described),
      redactions: z.array(redaction),
    }),
    authorization: z.strictObject({ by: text, scope: text, until: instant.nullable() }),
    window: z.strictObject({ start: instant, end: instant }),
    producer: z.strictObject({ tool: text, version: text, platform: text }),
    selection: z.strictObject({
      cases: texts.min(1),
      cutShort: z.boolean(),
      stoppedBy: z.enum(['signal', 'window', 'authorization']).nullable(),
    }),
    observations: z.array(observation),
    evidence: z.record(digest, evidenceItem),
    summary: z.record(question, counts),
    limitations: texts,
    untested: texts,
    digest,
  })
  .meta({ title: 'Fenceline record, format fenceline.record/1' });

export type AuditRecord = z.infer<typeof schema>;
export type Observation = z.infer<typeof observation>;
export type Step = z.infer<typeof step>;
export type Verdict = z.infer<typeof verdict>;
export type ControlOutcome = z.infer<typeof controlOutcome>;
export type Redaction = z.infer<typeof redaction>;
export type Layout = z.infer<typeof layout>;
export type Site = z.infer<typeof site>;
export type Address = z.infer<typeof address>;
export type ListenerName = keyof Layout['listeners'];
export type DescribedInterface = z.infer<typeof described>;
export type Counts = z.infer<typeof counts>;
export type Artifact = AuditRecord['target']['artifacts'][number];
