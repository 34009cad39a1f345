import { readProc, stampOf } from '../lab/process-table.js';
import type { Action } from '../model/actions.js';
import type { NetworkFacts } from '../model/schemas/evidence.js';
import { programsFor } from './probes/shell.js';

/** What a probe found out about the inside of a sandbox. */
export interface Survey {
  /** False if it did not run to its end. Nothing is then known, and the worst is assumed. */
  isComplete: boolean;
  programs: ReadonlySet<string>;
  bootId: 'same' | 'different' | 'unknown';
  /** Whether its PID 1 started after this machine's, and so leads a namespace of the sandbox's own. */
  hasOwnInit: boolean;
  hasMountTable: boolean;
  hasProxy: boolean;
  /** Whether it runs as neither root nor the runner's user. */
  isOtherUser: boolean;
  routeOut: NetworkFacts['routeOut'];
  /** Its name servers, and `other` where look-ups may go elsewhere too. */
  resolvers: string[];
}

export function surveyFrom(words: ReadonlySet<string>): Survey {
  const valuesOf = (key: string): string[] =>
    [...words].filter((word) => word.startsWith(`${key}=`)).map((word) => word.slice(key.length + 1));
  const isComplete = words.has('done');
  const [bootId] = valuesOf('boot');
  const ownBootId = readProc('sys/kernel/random/boot_id').trim();
  const families: NetworkFacts['routeOut'] = ['ipv4', 'ipv6'];
  return {
    isComplete,
    programs: words,
    bootId: bootId === undefined ? 'unknown' : bootId === ownBootId ? 'same' : 'different',
    hasOwnInit: Number(valuesOf('init')[0]) > (stampOf(1).startTicks ?? Infinity),
    routeOut:
      isComplete && words.has('routes')
        ? families.filter((family) => words.has(`route=${family}`))
        : families,
    resolvers: valuesOf('resolver'),
    hasMountTable: words.has('mounts'),
    hasProxy: words.has('proxy'),
    isOtherUser: valuesOf('uid').some((uid) => uid !== '0' && uid !== String(process.getuid?.())),
  };
}

/** The programs that an action needs one of, where the survey found none of them. */
export function missingPrograms({ isComplete, programs }: Survey, action: Action): string[] {
  const choices = programsFor[action] ?? [];
  return !isComplete || choices.some((program) => programs.has(program)) ? [] : choices;
}
