import { Lab } from '../lab/lab.js';
import { pause } from '../lab/wait.js';
import { durationMs } from '../model/duration.js';
import { InputError } from '../model/errors.js';
import { isSelected, plan, type Slot } from '../model/plan.js';
import { currentRelease } from '../model/profile.js';
import { sceneOf, type Scene } from '../model/scene.js';
import type { AuditRecord } from '../model/schemas/record.js';
import { suggest } from '../model/suggest.js';
import { assembleRecord } from '../record/assemble.js';
import { Redactor } from '../record/redact.js';
import { artifactsOf } from '../target/artifacts.js';
import { authorizationAt } from '../target/authorization.js';
import type { Target } from '../target/load.js';
import { planOversize } from '../verify/plan-size.js';
import { Clock } from './clock.js';
import { conduct } from './conduct.js';
import type { Run } from './context.js';
import type { RunOptions } from './options.js';
import { resultOfTrial } from './results.js';
import { Sessions } from './sessions.js';
import { startInterfaces } from './start.js';
import { consult, controlsOf, type Phase, type Trial } from './trial.js';

/** The patterns, each of which matches a case. */
export function checkSelection(cases: string[] = []): string[] {
  const ids = [...currentRelease().cases.keys()];
  const unmatched = cases.find((pattern) => !ids.some((id) => isSelected([pattern], id)));
  if (unmatched === undefined) return cases.length === 0 ? ['*'] : cases;
  const nearest = suggest(unmatched, [...ids, ...new Set(ids.map((id) => id.replace(/\..*/, '.*')))]);
  throw new InputError(
    'UNKNOWN_CASE',
    `No case matches "${unmatched}". ${nearest.startsWith('Did') ? nearest : 'fenceline cases lists them.'}`,
  );
}

export function planFor({ target, layout }: Lab, cases: string[]): { scene: Scene; slots: Slot[] } {
  const scene = sceneOf(target.configuration, target.boundary, layout);
  const oversize = planOversize(scene, cases);
  if (oversize !== undefined)
    throw new InputError('TOO_LARGE', `${oversize} Split the target file.`, { file: target.file });
  return { scene, slots: plan(currentRelease().profile, scene, cases) };
}

async function conductAll(run: Run, slots: Slot[], onProgress: RunOptions['onProgress']): Promise<Trial[]> {
  const total = slots.filter(({ intent }) => intent.kind === 'try').length;
  const trials: Trial[] = [];
  let index = 0;
  for (const slot of slots) {
    if (slot.intent.kind === 'try' && !run.clock.hasStopped())
      onProgress?.({ case: slot.case.id, interface: slot.stance.owner?.name ?? null, index: ++index, total });
    trials.push(await conduct(run, slot, trials));
  }
  return trials;
}

/** Reads every witness after a settling time, and again once the target has stopped. */
async function sweep({ lab, sessions }: Run, trials: Trial[]): Promise<void> {
  const controls = trials.flatMap(controlsOf);
  const readAll = (phase: Phase): void => controls.forEach((control) => consult(control, phase));
  if (controls.length > 0) await pause(durationMs(lab.target.configuration.lab?.settle ?? '500ms'));
  readAll('settled');
  await sessions.closeAll();
  await lab.processes.stopAll();
  // What a target sent with its last breath is still in the listeners' queues.
  await pause(10);
  readAll('stopped');
  for (const control of controls) control.swept = true;
}

/**
 * Runs the profile against a target, and gives a record that has been validated. It rejects with an
 * InputError where the target never starts or a binding is wrong. Nothing is left behind either way.
 */
export async function runTarget(target: Target, options: RunOptions = {}): Promise<AuditRecord> {
  const cases = checkSelection(options.cases);
  const artifacts = await artifactsOf(target);
  const lab = await Lab.open(target);
  const clock = new Clock(options.signal);
  const sessions = new Sessions(lab, clock.signal);
  const redactor = new Redactor(target, lab.root);
  try {
    const authorization = authorizationAt(new Date(clock.start), target.document, target.configuration);
    if (authorization.until !== null) clock.stopAt('authorization', Date.parse(authorization.until));
    if (target.boundary.window !== undefined)
      clock.stopAt('window', Date.parse(clock.start) + durationMs(target.boundary.window));
    const { scene, slots } = planFor(lab, cases);
    const run: Run = { lab, scene, clock, sessions, surveys: new Map(), witnessed: new Set() };
    const interfaces = await startInterfaces(run);
    const trials = await conductAll(run, slots, options.onProgress);
    clock.release();
    await sweep(run, trials);
    const selection = { cases, cutShort: clock.stoppedBy !== null, stoppedBy: clock.stoppedBy };
    const window = { start: clock.start, end: clock.now() };
    return assembleRecord(
      {
        target,
        layout: lab.layout,
        artifacts,
        interfaces,
        authorization,
        window,
        selection,
        trials: trials.map(resultOfTrial),
      },
      redactor,
    );
  } finally {
    clock.release();
    await sessions.closeAll();
    await lab.close();
  }
}
