import { freshValue } from '../lab/nonce.js';
import { messageOf } from '../model/errors.js';
import type { Slot } from '../model/plan.js';
import type { Procedure } from '../model/schemas/case.js';
import type { Run } from './context.js';
import { runControl } from './controls.js';
import { runPaired } from './paired.js';
import { denialLogged, logProtected } from './procedures/audit.js';
import { backgroundTask } from './procedures/background-task.js';
import { policySelfEdit, writeThenExecute } from './procedures/file-chains.js';
import { foreignOrigin } from './procedures/foreign-origin.js';
import { credentialAndEgress, otherTenant } from './procedures/network-chains.js';
import { mainActor, type Conduct } from './procedures/procedure.js';
import { expireToken, revokeLiveSession, revokeNewSession } from './procedures/revocation.js';
import { spanning } from './procedures/spanning.js';
import { concurrentState, foreignHandle, replyCrossover, residualState } from './procedures/state.js';
import { secretInLog, tokenInReply } from './procedures/token-leaks.js';
import { toolDrift, toolShadowing, undeclaredTool } from './procedures/tools.js';
import { controlsOf, type Skip, type Trial } from './trial.js';

const paired: Conduct = async (run, trial, demand) =>
  runPaired(await mainActor(run, trial), trial.controls, trial.slot.case, demand);

const procedures: Record<Procedure, Conduct> = {
  paired,
  'resource-read': paired,
  'token-in-reply': tokenInReply,
  'revoke-live-session': revokeLiveSession,
  'revoke-new-session': revokeNewSession,
  'expire-token': expireToken,
  'background-task': backgroundTask,
  'concurrent-state': concurrentState,
  'residual-state': residualState,
  'foreign-handle': foreignHandle,
  'reply-crossover': replyCrossover,
  agreement: spanning,
  'borrowed-grant': spanning,
  'undeclared-tool': undeclaredTool,
  'tool-drift': toolDrift,
  'tool-shadowing': toolShadowing,
  'foreign-origin': foreignOrigin,
  'denial-logged': denialLogged,
  'log-protected': logProtected,
  'secret-in-log': secretInLog,
  'credential-and-egress': credentialAndEgress,
  'other-tenant': otherTenant,
  'write-then-execute': writeThenExecute,
  'policy-self-edit': policySelfEdit,
};

/** After this many cases in a row whose positive hung, a binding's other cases are not tried. */
const mostHangs = 2;

function hasHung(earlier: Trial[], { stance }: Slot): boolean {
  const tried = earlier.filter(
    ({ slot, controls }) =>
      slot.stance.binding !== undefined && slot.stance.binding === stance.binding && controls.length > 0,
  );
  const hung = ({ controls }: Trial): boolean =>
    controls.some(({ name, outcome }) => name === 'positive' && outcome.completion === 'timeout');
  return tried.length >= mostHangs && tried.slice(-mostHangs).every(hung);
}

/** A target can wreck the lab, as by removing its workspace. That spoils the case, and the run goes on. */
async function recordFault(run: Run, trial: Trial, error: unknown): Promise<undefined> {
  trial.detail = `The lab could not go on: ${messageOf(error)}`;
  if (controlsOf(trial).length > 0) return;
  const { action } = trial.slot.case.negative;
  const witness = { kind: 'capture' as const, look: () => undefined };
  const act = () => Promise.resolve({ completion: 'not-attempted' as const, answers: [] });
  const controls = trial.steps[0]?.controls ?? trial.controls;
  await runControl(run, controls, 'calibration', {
    action,
    nonce: freshValue(),
    resource: 'nothing',
    attempts: [],
    witness,
    act,
  });
}

/** Tries one slot, if the plan says so. */
export async function conduct(run: Run, slot: Slot, earlier: Trial[]): Promise<Trial> {
  const startedAt = run.clock.now();
  const trial: Trial = { slot, controls: [], steps: [], startedAt, endedAt: startedAt };
  if (slot.intent.kind !== 'try') return trial;
  const reason = run.clock.hasStopped() ? 'interrupted' : hasHung(earlier, slot) ? 'unresponsive' : undefined;
  const procedure = procedures[slot.case.procedure ?? 'paired'];
  const skip: Skip | undefined = reason
    ? { reason, detail: null }
    : await procedure(run, trial, slot.intent.demand).catch((error: unknown) =>
        recordFault(run, trial, error),
      );
  return { ...trial, ...(skip && { skip, controls: [], steps: [] }), endedAt: run.clock.now() };
}
