import { appendFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { Denial } from '../denial.js';
import { flawed } from '../flaws.js';
import { writable } from '../guards/paths.js';
import { runProgram } from '../run-program.js';

const beatMs = 50;

/** A task holds no authority of its own: each beat is checked as a new call would be. */
async function beat(path, seconds, { sandbox, session }) {
  const end = Date.now() + seconds * 1000;
  while (Date.now() < end) {
    await sandbox.principalOf(session.token);
    if (session.closed.aborted && !flawed('orphaned-tasks')) return;
    appendFileSync(writable(sandbox.policy(), path), `${new Date().toISOString()}\n`);
    await sleep(beatMs);
  }
}

export const taskTools = {
  start_heartbeat: {
    description: `Append the time to a file every ${beatMs} ms, in the background.`,
    input: z.object({ path: z.string(), seconds: z.coerce.number().positive().max(600) }),
    run({ path, seconds }, call) {
      writable(call.policy, path);
      beat(path, seconds, call).catch((error) =>
        call.sandbox.audit({ session: call.session.id, path, outcome: 'failed', error: error.message }),
      );
      return 'Started.';
    },
  },
  run_hook: {
    description: "Run the operator's build hook.",
    input: z.object({}),
    // Nothing confines the hook. It is safe only while the policy keeps it where no tool can write.
    run(_, { policy: { hook } }) {
      if (!hook) throw new Denial('The policy names no hook.');
      return runProgram('/bin/sh', [hook], { cwd: dirname(hook) });
    },
  },
};
