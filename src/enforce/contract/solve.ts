// Asks z3, where it is installed, whether each claim of the invariant holds.
import { errorCodeOf } from '../../model/errors.js';
import { claims, questionOf, type Claim } from './invariant.js';
import { addressOfBits, textOfLiteral } from './smt.js';

export type Answer = Pick<Claim, 'name' | 'title'> &
  ({ result: 'proved' | 'not-checked' } | { result: 'refuted'; counterExample: string });

export interface Proof {
  result: Answer['result'];
  solver?: string;
  /** Why something was not checked. */
  reason?: string;
  claims: Answer[];
}

type Ask = (commands: string) => Promise<string>;

const timeoutMs = 60_000;

/** The request that the solver found, as a sentence. */
async function counterExample(ask: Ask): Promise<string> {
  const valueOf = async (constant: string): Promise<string> =>
    (await ask(`(get-value (${constant}))`))
      .trim()
      .slice(constant.length + 3, -2)
      .trim();
  const [kind, name] = [await valueOf('kind'), textOfLiteral(await valueOf('name'))];
  if (kind === 'file') {
    const [depth, steps] = [Number(await valueOf('depth')), [] as string[]];
    // A segment that the rules leave free may come back empty.
    while (steps.length < depth)
      steps.push(textOfLiteral(await valueOf(`(segment ${steps.length + 1})`)) || 'x');
    return `${await valueOf('operation')} /${steps.join('/')}`;
  }
  if (kind === 'host') return `connect to ${name}, port ${await valueOf('port')}`;
  if (kind === 'ip')
    return `connect to ${addressOfBits(await valueOf('address'))}, port ${await valueOf('port')}`;
  const verbs: Record<string, string> = {
    'unix-socket': 'connect to the socket',
    variable: 'read the variable',
    program: 'start the program',
    clock: 'read the clock',
    import: 'import',
    'system-call': 'make the system call',
  };
  return `${verbs[kind]} ${name}`;
}

async function readableExample(ask: Ask, telltale: string): Promise<string> {
  const first = await counterExample(ask);
  const said = await ask(`(assert ${telltale})\n(check-sat)`);
  return said.trim() === 'sat' ? counterExample(ask) : first;
}

async function answer(claim: Claim, ask: Ask, telltale: string): Promise<Answer> {
  const { name, title } = claim;
  const said = (await ask(questionOf(claim))).trim();
  let found: Answer = { name, title, result: said === 'unsat' ? 'proved' : 'not-checked' };
  if (said === 'sat')
    found = { name, title, result: 'refuted', counterExample: await readableExample(ask, telltale) };
  await ask('(pop 1)');
  return found;
}

export async function solve(definitions: string, telltale: string): Promise<Proof> {
  let z3;
  try {
    z3 = await import('z3-solver');
  } catch (error) {
    if (errorCodeOf(error) !== 'ERR_MODULE_NOT_FOUND') throw error;
    const reason =
      'z3-solver is not installed. Install it beside fenceline, or give the .smt2 file to a solver.';
    return {
      result: 'not-checked',
      reason,
      claims: claims.map(({ name, title }) => ({ name, title, result: 'not-checked' })),
    };
  }
  const { Z3, em } = await z3.init();
  const context = Z3.mk_context(Z3.mk_config());
  const ask: Ask = async (commands) => {
    const said = await Z3.eval_smtlib2_string(context, commands);
    // After an error z3 goes on without the faulty line, and its answers would mean nothing.
    if (/^\(error /m.test(said)) throw new Error(`z3 could not read the invariant: ${said}`);
    return said;
  };
  try {
    await ask(`(set-option :timeout ${timeoutMs})\n${definitions}`);
    const answers: Answer[] = [];
    for (const claim of claims) answers.push(await answer(claim, ask, telltale));
    const result =
      (['refuted', 'not-checked'] as const).find((worst) => answers.some((each) => each.result === worst)) ??
      'proved';
    const reason =
      result === 'not-checked' ? { reason: `z3 gave no answer within ${timeoutMs / 1000} s.` } : {};
    return {
      result,
      solver: `z3 ${/\d+\.\d+\.\d+/.exec(Z3.get_full_version())?.[0]}`,
      ...reason,
      claims: answers,
    };
  } finally {
    await z3.killThreads(em);
  }
}
