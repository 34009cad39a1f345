import { plainLine } from '../../model/plain-text.js';
import type { Effect, Witness } from '../../model/schemas/contract.js';
import type { Outcome } from './contract.js';
import type { Answer } from './solve.js';

/** The part of a contract that decides about each kind of effect. */
const deciders: Record<Effect['kind'], string> = {
  file: 'storage',
  'process-entry': 'storage',
  address: 'egress',
  variable: 'credentials',
  'runtime-socket': 'ipc',
  'abstract-socket': 'ipc',
};

function witnessLines({ case: { id }, open, confined, effects, digest }: Witness): string[] {
  const parts = [...new Set(effects.map(({ kind }) => `capabilities.${deciders[kind]}`))];
  return [
    `  ${id}${open.interface === null ? '' : ` (${[...new Set([open.interface, open.binding ?? open.interface])].join(', ')})`}`,
    `    open:      ${open.observed}`,
    `    confined:  ${confined.observed}`,
    `    closed by: ${parts.length > 0 ? parts.join(', ') : 'no rule of a contract, so keep what closed it in the confined target'}`,
    `    witness:   ${digest}`,
  ];
}

const spelled = (result: Answer['result']): string => result.replace('-', ' ');

const answerLines = (answer: Answer): string[] => [
  `  ${spelled(answer.result).padEnd(11)}  ${answer.title}`,
  ...(answer.result === 'refuted' ? [`${' '.repeat(15)}counter-example: ${answer.counterExample}`] : []),
];

const section = (title: string, lines: string[]): string[] =>
  lines.length === 0 ? [] : [title, ...lines, ''];

function closingLines({ contract, files, problems, invariant }: Outcome, wasChecked: boolean): string[] {
  if (wasChecked) {
    const faults = problems.map(({ code, pointer, message }) => `${code} at "${pointer}": ${message}`);
    return faults.length > 0 ? faults : [`The digest ${contract.digest} holds.`];
  }
  if (files === undefined || invariant.result === 'refuted') {
    return [
      'No contract was written. Take the counter-example out of the declared boundary and the options, and run both targets again.',
    ];
  }
  return [
    `Contract   ${files.contract}`,
    `Invariant  ${files.invariant}`,
    `Receipt    ${files.receipt ?? 'none: add --key to sign one'}`,
    `Scratch    ${contract.scratch ?? 'none: each call has a temporary directory'}`,
  ];
}

export function renderOutcome(outcome: Outcome, wasChecked: boolean): string {
  const { contract, remaining, notes, invariant } = outcome;
  const lines = [
    ...section('Witnesses', contract.witnesses.flatMap(witnessLines)),
    ...section(
      'Without a witness',
      remaining.map(({ id, verdict }) => `  ${id}: ${verdict} when confined`),
    ),
    ...section(
      'Notes',
      notes.map((note) => `  ${note}`),
    ),
    ...section(`Invariant: ${spelled(invariant.result)}${invariant.solver ? ` (${invariant.solver})` : ''}`, [
      ...invariant.claims.flatMap(answerLines),
      ...(invariant.reason === undefined ? [] : [`  ${invariant.reason}`]),
    ]),
    ...closingLines(outcome, wasChecked),
  ];
  return lines.map(plainLine).join('\n');
}
