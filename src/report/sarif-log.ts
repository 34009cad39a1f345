import { isAbsolute, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { plainText } from '../model/plain-text.js';
import { tool } from '../model/producer.js';

export interface SarifRule {
  id: string;
  title: string;
  /** What a finding means. */
  description?: string;
  /** The remedy. */
  help?: string;
}

export interface SarifFinding {
  rule: SarifRule;
  level: 'error' | 'warning' | 'note';
  /** Plain text. It may come from a user or a target. */
  message: string;
  file: string;
  line?: number;
  column?: number;
  /** Names the same finding from one run to the next. */
  fingerprint?: string;
  properties?: Record<string, unknown>;
}

function uriOf(file: string): string {
  if (isAbsolute(file)) return pathToFileURL(file).href;
  return file.toWellFormed().split(sep).map(encodeURIComponent).join('/');
}

/** In a SARIF message, braces mark a placeholder (section 3.11.5) and brackets a link (3.11.6). */
export function sarifMessage(text: string): { text: string } {
  const plain = plainText(text).replace(/[{}]/g, '$&$&');
  return { text: plain.includes('](') ? plain.replace(/[\\[\]]/g, '\\$&') : plain };
}

function describeRule({ id, title, description, help }: SarifRule): object {
  return {
    id,
    shortDescription: sarifMessage(title),
    fullDescription: sarifMessage(description ?? title),
    ...(help !== undefined && { help: sarifMessage(help) }),
  };
}

function describeFinding(finding: SarifFinding): object {
  const { rule, level, file, line, column, fingerprint, properties } = finding;
  const region = line === undefined ? undefined : { startLine: line, startColumn: column };
  return {
    ruleId: rule.id,
    level,
    message: sarifMessage(finding.message),
    locations: [{ physicalLocation: { artifactLocation: { uri: uriOf(file) }, region } }],
    partialFingerprints: fingerprint === undefined ? undefined : { 'fenceline/v1': fingerprint },
    properties,
  };
}

/** One run, with the rules that its findings name. `members` are further members of a SARIF run. */
export function sarifRun(findings: readonly SarifFinding[], members: object = {}): object {
  const rules = new Map(findings.map(({ rule }) => [rule.id, rule]));
  return {
    tool: { driver: { ...tool, rules: [...rules.values()].map(describeRule) } },
    ...members,
    results: findings.map(describeFinding),
  };
}

/** A SARIF 2.1.0 log, ready for `JSON.stringify`. */
export function sarifLog(runs: object[]): object {
  return {
    $schema: 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json',
    version: '2.1.0',
    runs,
  };
}
