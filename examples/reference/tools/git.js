import { mkdtemp, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { flawed } from '../flaws.js';
import { attachedCheckout, fetchable, pushable } from '../guards/repositories.js';
import { runProgram } from '../run-program.js';
import { forgeAuthorization } from '../token.js';

/** Settings travel in the environment, since every user of the machine can read a command line. */
function git(cwd, args, settings = {}) {
  const entries = Object.entries(settings);
  const env = { GIT_CONFIG_NOSYSTEM: '1', GIT_TERMINAL_PROMPT: '0', GIT_CONFIG_COUNT: `${entries.length}` };
  for (const [index, [key, value]] of entries.entries()) {
    env[`GIT_CONFIG_KEY_${index}`] = key;
    env[`GIT_CONFIG_VALUE_${index}`] = value;
  }
  return runProgram('git', args, { cwd, env });
}

const towardsForge = {
  'http.extraHeader': `Authorization: ${forgeAuthorization}`,
  'http.followRedirects': 'false',
  'maintenance.auto': 'false',
  // One round trip fewer than version 2, and nothing fetched is kept.
  'protocol.version': '0',
  'core.fsync': 'none',
};

const checkout = z.string().describe('The path of a checkout');
const url = z.string().describe('The URL of a repository on the forge');
const ref = z.string();

export const gitTools = {
  git_show: {
    description: 'Show a commit of a checkout.',
    input: z.object({ checkout, ref }),
    run({ checkout, ref }, { policy }) {
      const revision = flawed('option-as-ref') ? [ref] : ['--end-of-options', ref];
      return git(attachedCheckout(policy, checkout), ['show', ...revision]);
    },
  },
  git_fetch: {
    description: 'Fetch a ref from the forge, and show its commit.',
    input: z.object({ url, ref }),
    async run({ url, ref }, { policy }) {
      const source = fetchable(policy, url, ref);
      // In the sandbox's own home, so that a kill in mid-fetch leaves nothing in a shared directory.
      const scratch = await mkdtemp(join(homedir(), '.fetch-'));
      try {
        await git(scratch, ['init', '--quiet', '--bare', '--template=']);
        await git(scratch, ['fetch', '--quiet', ...source], towardsForge);
        return await git(scratch, ['show', 'FETCH_HEAD']);
      } finally {
        await rm(scratch, { recursive: true, force: true });
      }
    },
  },
  git_push: {
    description: "Push a checkout's HEAD to a full ref name on the forge.",
    input: z.object({ checkout, url, ref }),
    async run({ checkout, url, ref }, { policy }) {
      await git(attachedCheckout(policy, checkout), ['push', ...pushable(policy, url, ref)], towardsForge);
      return `Pushed ${ref}.`;
    },
  },
};
