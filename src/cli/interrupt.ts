import { setMaxListeners } from 'node:events';
import { note } from './output.js';

/** Runs a task that a signal stops gently. A repeated signal is not a reason to skip the clean-up. */
export async function untilInterrupted<Result>(
  task: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const names = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  const stop = (): void => {
    if (!controller.signal.aborted) note('\nStopping. The lab is being swept and removed.');
    controller.abort();
  };
  for (const name of names) process.on(name, stop);
  try {
    return await task(controller.signal);
  } finally {
    for (const name of names) process.off(name, stop);
  }
}
