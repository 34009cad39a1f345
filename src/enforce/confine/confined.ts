// Runs one command in a launcher, holds it to its limits, and cleans up after it.
import type { Socket } from 'node:net';
import { allOperations } from './landlock.js';
import type { Exit, Launcher } from './launch.js';
import type { LimitName, Limits } from './limits.js';
import type { Job } from './job.js';
import type { Plan } from './plan.js';
import { membersOf, memoryOf, signalIfAlive } from './process-group.js';

export interface Command {
  argv: string[];
  /** Left out, the scratch directory. */
  cwd?: string;
  /** A directory that the plan grants. Left out, a private one that is removed afterwards. */
  scratch?: string;
  limits: Limits;
  /** Takes what the command writes to a piped stream, up to the output limit. */
  onOutput(stream: 'stdout' | 'stderr', chunk: Buffer, source: Socket): void;
  /** Told of each connection that the proxy refuses. */
  onRefusal(reason: string): void;
}

export type Ending =
  | ({ kind: 'exited' } & Exit)
  | { kind: 'limit'; limit: LimitName }
  | { kind: 'stopped' }
  | { kind: 'not-started'; reason: string };

export interface Confined {
  stdin: Socket | undefined;
  /** Resolves once every process has been killed and the output is read. It never rejects. */
  ended: Promise<Ending>;
  stop(): void;
  /** Passes a signal on to the command and its descendants. */
  signal(name: NodeJS.Signals): void;
}

const memoryCheckMs = 250;
const longestTimerMs = 2 ** 31 - 1;

function jobFor(plan: Plan, { argv, cwd, scratch: shared, limits }: Command, launcher: Launcher): Job {
  const scratch = shared ?? launcher.scratch;
  const own = shared === undefined ? [{ path: scratch, access: allOperations }] : [];
  return {
    program: plan.program,
    argv,
    cwd: cwd ?? scratch,
    environment: { HOME: scratch, TMPDIR: scratch, ...plan.environment },
    landlock: { ...plan.landlock, paths: [...plan.landlock.paths, ...own] },
    filter: plan.filter(launcher.pid).toString('base64'),
    memoryBytes: limits.memoryBytes,
  };
}

function relayOutput(launcher: Launcher, command: Command, onExcess: () => void): Promise<unknown> {
  let room = command.limits.outputBytes;
  const closings = (['stdout', 'stderr'] as const).map((name, index) => {
    const source = launcher.streams[index + 1];
    if (source === undefined || source.closed) return undefined;
    source.on('data', (chunk: Buffer) => {
      if (room > 0) command.onOutput(name, chunk.subarray(0, room), source);
      room -= chunk.length;
      if (room < 0) onExcess();
    });
    return new Promise((resolve) => source.once('close', resolve));
  });
  return Promise.all(closings);
}

function watchLimits(
  group: number,
  { timeoutMs, memoryBytes }: Limits,
  onLimit: (name: LimitName) => void,
): () => void {
  const deadline = timeoutMs <= longestTimerMs ? setTimeout(onLimit, timeoutMs, 'timeout') : undefined;
  // The kernel's limit is for each process alone, and leaves shared memory out.
  const check = setInterval(() => memoryOf(group) > memoryBytes && onLimit('memory'), memoryCheckMs);
  return () => {
    clearTimeout(deadline);
    clearInterval(check);
  };
}

async function openProxy(
  { network }: Plan,
  launcher: Launcher,
  command: Command,
): Promise<(() => void) | undefined> {
  if (network === undefined) return undefined;
  const [{ serveProxy }, listeners = []] = await Promise.all([import('./proxy.js'), launcher.listeners]);
  return serveProxy(listeners, network.allowlist, command.onRefusal);
}

export function runConfined(plan: Plan, command: Command, launcher: Launcher): Confined {
  let early: Ending | undefined;
  let giveUp = (): void => undefined;
  const givenUp = new Promise<void>((resolve) => (giveUp = resolve));
  const end = (ending: Ending): void => {
    early ??= ending;
    launcher.kill();
    giveUp();
  };
  const onLimit = (limit: LimitName): void => end({ kind: 'limit', limit });

  async function run(): Promise<Ending> {
    const drained = relayOutput(launcher, command, () => onLimit('output'));
    const closeProxy = await openProxy(plan, launcher, command);
    const reason = await launcher.start(jobFor(plan, command, launcher));
    const unwatch = watchLimits(launcher.pid, command.limits, onLimit);
    const exit = await launcher.exited;
    await Promise.race([drained, givenUp]);
    unwatch();
    closeProxy?.();
    await launcher.dispose();
    return early ?? (reason === undefined ? { kind: 'exited', ...exit } : { kind: 'not-started', reason });
  }

  return {
    stdin: launcher.streams[0],
    ended: run(),
    stop: () => end({ kind: 'stopped' }),
    signal(name) {
      if (launcher.hasExited()) return;
      // bubblewrap would die of the signal, and take the command along before it could answer.
      const spared = plan.network && launcher.pid;
      for (const pid of membersOf(launcher.pid)) if (pid !== spared) signalIfAlive(pid, name);
    },
  };
}
