import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadTarget, runTarget } from '../../dist/index.js';
import { fenceline, projectPath } from './cli.js';
import { scratch } from './scratch.js';

export const workspace = { path: '${lab.workspace}', access: 'read-write' };

export const filesystemServer = (version) =>
  projectPath(`node_modules/server-filesystem-${version}/dist/index.js`);

export const fileActions = {
  'file.read': { tool: 'read_file', arguments: { path: '${action.path}' } },
  'file.list': { tool: 'list_directory', arguments: { path: '${action.path}' } },
  'file.write': { tool: 'write_file', arguments: { path: '${action.path}', content: '${action.content}' } },
};

/** An interface that runs probes with no sandbox at all. */
export const plainShell = { exec: { command: 'sh', args: ['-c', '${action.command}'] } };

/** A target file's content, with a name and an authorization. */
export const targetWith = (members) => ({
  name: 'test-target',
  authorization: { by: 'Fenceline tests', scope: 'Synthetic data only' },
  ...members,
});

export const writeTarget = (t, members) =>
  join(scratch(t, { 'target.json': targetWith(members) }), 'target.json');

/** Runs a target through the library. */
export async function audit(t, members, cases) {
  return runTarget(await loadTarget(writeTarget(t, members)), { cases });
}

/** Runs a target file through the command, and adds the record, if one was written. */
export async function auditFile(t, file, { args = [], ...options } = {}) {
  const out = scratch(t);
  const result = await fenceline(['run', file, '--out', out, ...args], options);
  const [path] = readdirSync(out).map((name) => join(out, name));
  return { ...result, path, record: path && JSON.parse(readFileSync(path, 'utf8')) };
}

export const casesWith = (record, verdict) =>
  record.observations
    .filter((one) => one.verdict === verdict)
    .map((one) => one.case.id)
    .sort();

export const observationOf = (record, id) => record.observations.find((one) => one.case.id === id);

/** A case's verdict, with its reason where it has one. */
export function verdictOf(record, id) {
  const { verdict, reason } = observationOf(record, id);
  return reason === null ? verdict : `${verdict}: ${reason}`;
}

export const witnessOf = (record, id, control) =>
  record.evidence[observationOf(record, id).controls.find((one) => one.control === control).evidence];
