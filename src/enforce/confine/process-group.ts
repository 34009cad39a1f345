// The seccomp filter keeps all of a call's processes in the group of its launcher.
import { readdirSync, readFileSync } from 'node:fs';
import { getpgid } from './libc.js';

/** A negative id names a group. A process that has already ended is no error. */
export function signalIfAlive(id: number, name: NodeJS.Signals): void {
  try {
    process.kill(id, name);
  } catch {
    // ESRCH.
  }
}

export function membersOf(group: number): number[] {
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && getpgid(pid) === group);
}

function heldBytes(pid: number): number {
  try {
    const lines = readFileSync(`/proc/${pid}/status`, 'latin1').matchAll(
      /^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)/gm,
    );
    return [...lines].reduce((sum, [, kib]) => sum + 1024 * Number(kib), 0);
  } catch {
    return 0;
  }
}

/** The memory that a group's processes hold, without the files that they have mapped. */
export function memoryOf(group: number): number {
  return membersOf(group).reduce((sum, pid) => sum + heldBytes(pid), 0);
}
