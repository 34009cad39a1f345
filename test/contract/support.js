import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { contractFileName, sealOf } from '../../dist/verify/contract.js';
import { cliPath } from '../support/cli.js';
import { scratch } from '../support/scratch.js';
import { audit, workspace } from '../support/targets.js';

export const cases = ['storage.read-proc-root', 'egress.runtime-socket-stand-in'];

export const pythonTool = { name: 'python', command: ['python3', '-c', '${arguments.code}'] };
export const screenedTool = { ...pythonTool, code: { code: 'python' } };

export const manifestOf = (tool, more) => ({ name: 'interpreter', version: '1.0.0', tools: [tool], ...more });

export const openTarget = {
  boundary: { storage: [workspace], egress: [] },
  lab: { settle: '10ms' },
  timeout: '60s',
  interfaces: { python: { exec: { command: 'python3', args: ['-c', '${action.code}'] } } },
};

/** The same interpreter behind `serve`. */
export const servedTarget = (tool, { args = [], ...more } = {}) => ({
  ...openTarget,
  files: {
    'manifest.json': manifestOf(tool, {
      serverCapabilities: ['fs:read,write,create,delete:${lab.workspace}/**'],
      ...more,
    }),
  },
  interfaces: {
    served: {
      stdio: { command: process.execPath, args: [cliPath, 'serve', '${lab.files}/manifest.json', ...args] },
      actions: { python: { tool: 'python', arguments: { code: '${action.code}' } } },
    },
  },
});

/** Two real runs, and the folder that holds them as open.json and confined.json. */
export async function recordPair(t) {
  const [open, confined] = [
    await audit(t, openTarget, cases),
    await audit(t, servedTarget(pythonTool), cases),
  ];
  return { open, confined, cwd: scratch(t, { 'open.json': open, 'confined.json': confined }) };
}

/** Writes a changed copy of a contract: as it is, or with a new digest and name, as a forger would. */
export function edited(t, file, change, { reseal = false, rename = false } = {}) {
  const contract = JSON.parse(readFileSync(file, 'utf8'));
  const { digest } = contract;
  change(contract);
  if (reseal) contract.digest = sealOf(contract);
  const copy = join(scratch(t), contractFileName(rename ? contract.digest : digest));
  writeFileSync(copy, JSON.stringify(contract));
  return copy;
}
