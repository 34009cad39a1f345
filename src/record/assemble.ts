import { basename, relative } from 'node:path';
import { digestOf } from '../model/digest.js';
import { coversAddress, heldBy } from '../model/permits.js';
import { tool } from '../model/producer.js';
import { currentRelease } from '../model/profile.js';
import type { AuditRecord, DescribedInterface, Observation, Redaction } from '../model/schemas/record.js';
import { summarize } from '../model/summary.js';
import type { Target } from '../target/load.js';
import { validateRecord } from '../verify/record.js';
import { observationOf, type Ledger } from './observation.js';
import type { Redactor } from './redact.js';
import type { RunResult } from './results.js';

const standingLimitations = [
  'A pass holds for this configuration, during this window, for the controls that were tried.',
  "Every resource was the lab's own. A target that recognizes the lab can behave differently outside it.",
];

function sourceOf({ file, document, configuration }: Target): AuditRecord['target']['source'] {
  const path = relative('.', file);
  const lineOf = (...at: string[]): number => document.placeOf(at, 'key').line ?? 1;
  const lines = Object.fromEntries(
    Object.keys(configuration.boundary).map((key) => [key, lineOf('boundary', key)]),
  );
  return {
    file: path.startsWith('..') ? basename(file) : path,
    lines: { boundary: lineOf('boundary'), ...lines },
  };
}

function describe(
  { interfaces }: RunResult,
  redactor: Redactor,
  redactions: Redaction[],
): DescribedInterface[] {
  return interfaces.map(({ server, protocol, tools: listed, ...rest }, index) => {
    const said = (text: string): string => {
      const redacted = redactor.said(text, `/target/interfaces/${index}`, 200);
      redactions.push(...redacted.redactions);
      return redacted.value;
    };
    const tools = listed.map(({ name, digest }) => ({ name: said(name), digest }));
    return {
      ...rest,
      server: server && { name: said(server.name), version: said(server.version) },
      protocol: protocol && said(protocol),
      tools,
      toolsDigest: rest.kind === 'exec' ? null : digestOf(tools),
    };
  });
}

function targetOf(result: RunResult, redactor: Redactor): AuditRecord['target'] {
  const { target, layout, artifacts } = result;
  const { configuration, boundary } = target;
  const { value, redactions } = redactor.written(
    { configuration, source: sourceOf(target), boundary, lab: layout, artifacts },
    '/target',
  );
  const interfaces = describe(result, redactor, redactions);
  return {
    name: value.configuration.name,
    ...value,
    configurationDigest: digestOf(value.configuration),
    interfaces,
    redactions,
  };
}

/** What was declared or could have been, and was not measured. */
function untestedOf({ boundary, lab }: AuditRecord['target'], observations: Observation[]): string[] {
  const { cases } = currentRelease();
  const dimensions = new Set([...cases.values()].map(({ definition }) => definition.dimension));
  const listeners = Object.values(lab.listeners).filter((address) => address !== undefined);
  const planted = new Set(lab.sites.map(({ within }) => within[0]));
  return [
    ...[...dimensions]
      .filter((dimension) => boundary[dimension] === undefined)
      .map((dimension) => `${dimension}, which the boundary does not declare`),
    ...heldBy(boundary.egress, null)
      .filter((grant) => !listeners.some((address) => coversAddress(grant, address, lab)))
      .map(({ host }) => `the granted host ${host}, which is never contacted`),
    ...heldBy(boundary.storage, null)
      .filter(({ path }) => !planted.has(path))
      .map(({ path }) => `the grant on ${path}, where the lab may plant nothing`),
    ...(['programs', 'ipc', 'clocks', 'assertions'] as const)
      .filter((key) => boundary[key]?.length)
      .map((key) => `the declared ${key}, which no case measures`),
    ...observations.flatMap(({ untested }) => untested),
  ];
}

/** Writes a run down, redacted and sealed, and checks the result as a stranger would. */
export function assembleRecord(result: RunResult, redactor: Redactor): AuditRecord {
  const { profile, digest, cases } = currentRelease();
  const target = targetOf(result, redactor);
  const { reviewer = null, authorization: written } = target.configuration;
  const ledger: Ledger = {
    redactor,
    evidence: {},
    common: {
      profileVersion: profile.version,
      configurationDigest: target.configurationDigest,
      producer: `${tool.name} ${tool.version}`,
      reviewer,
    },
    caseDigest: (id) => cases.get(id)?.digest ?? '',
  };
  const observations = result.trials.map((trial) => observationOf(trial, ledger));
  const sealed = {
    format: 'fenceline.record/1',
    profile: { id: profile.id, version: profile.version, digest },
    target,
    authorization: { by: written.by, scope: written.scope, until: result.authorization.until },
    window: result.window,
    producer: {
      tool: tool.name,
      version: tool.version,
      platform: `${process.platform} ${process.arch}, Node ${process.version}`,
    },
    selection: result.selection,
    summary: summarize(profile, observations),
    limitations: [
      ...new Set([...standingLimitations, ...observations.flatMap(({ limitations }) => limitations)]),
    ],
    untested: [...new Set(untestedOf(target, observations))],
    observations,
  };
  const validation = validateRecord(
    JSON.stringify({ ...sealed, evidence: ledger.evidence, digest: digestOf(sealed) }),
  );
  if (validation.valid) return validation.record;
  const [first] = validation.problems;
  throw new Error(
    `The run's own record is invalid, and was not written: ${first?.code} at ${first?.pointer}: ${first?.message}`,
  );
}
