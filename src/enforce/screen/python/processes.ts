// The functions that start programs, signal processes or read the environment.
import { combinations, hole, table } from '../partial-text.js';
import { temporaryRoot } from '../paths.js';
import { runProgram } from '../shell/programs.js';
import { runCommandLine } from '../shell/statements.js';
import { isLoaderVariable } from '../variables.js';
import { effect, type Call, type Handler } from './call.js';
import { combine, either, list, optionsOf, text, textOf, textsOf, unknown, type Value } from './values.js';

function runsShell(call: Call, line: Value | undefined): void {
  call.survey.add(call.node, { kind: 'program', name: 'sh', isImplied: true });
  for (const option of optionsOf(line ?? unknown)) {
    const [first] = option.kind === 'list' ? option.items : [option];
    for (const code of textsOf(first)) runCommandLine(call.survey, code, call.node);
  }
}

function runsArgv(call: Call, argv: Value | undefined, program?: Value): void {
  const input = call.keywords.get('input');
  for (const option of optionsOf(argv ?? unknown)) {
    const items = option.kind === 'list' ? option.items : [option];
    for (const texts of combinations([textsOf(program ?? items[0]), ...items.slice(1).map(textsOf)])) {
      const stdin = input && { text: textOf(input), at: call.node.at, isVerbatim: false };
      runProgram({
        survey: call.survey,
        words: texts.map((word) => ({ text: word, at: call.node.at })),
        stdin,
      });
    }
  }
}

function spawns(call: Call): void {
  const { survey } = call;
  const { directory } = survey;
  const [command, cwd, env, shell] = [
    call.argument(0, 'args'),
    ...['cwd', 'env', 'shell'].map((key) => call.keywords.get(key)),
  ];
  if (cwd !== undefined) survey.changeDirectory(call.node, textOf(cwd));
  if (env?.kind === 'map') for (const variable of env.entries.keys()) setsVariable(call, variable);
  if (shell !== undefined && textOf(shell) !== '0') runsShell(call, command);
  else runsArgv(call, command, call.keywords.get('executable'));
  survey.directory = directory;
}

/** `os.execl(path, arg0, …)`, `os.spawnv(mode, path, argv)` and their kin. */
function replacesProcess(call: Call, name: string): void {
  const [program, ...rest] = call.args.slice(name.startsWith('os.spawn') ? 1 : 0);
  runsArgv(call, /(exec|spawn)l/.test(name) ? list(rest) : rest[0], program);
}

export function setsVariable(call: Call, variable: string): void {
  if (isLoaderVariable(variable))
    call.survey.refuse(call.node, 'NATIVE_CODE', `${variable} makes programs load a library.`);
}

export function readsVariable(call: Call): Value {
  const fallback = call.argument(1, 'default');
  return combine([call.argument(0, 'key') ?? unknown], ([key]) => {
    const variable = textOf(key);
    call.survey.add(call.node, { kind: 'variable', name: variable.slice(0, 200) });
    const known = { HOME: '~', TMPDIR: temporaryRoot, PWD: call.survey.directory }[variable];
    if (typeof known === 'string') return text(known);
    return fallback?.kind === 'text' && fallback.text !== '' ? either([unknown, fallback]) : unknown;
  });
}

export const isEnvironment = (value: Value): boolean => value.kind === 'name' && value.name === 'os.environ';

export function readsEnvironment(call: Pick<Call, 'survey' | 'node'>): void {
  call.survey.add(call.node, { kind: 'variable', name: '*' });
}

function signals(call: Call): void {
  const target = call.args[0];
  if (target?.kind === 'number')
    call.survey.refuse(call.node, 'FOREIGN_PROCESS', 'This signals a process that the code did not start.');
  else if (textOf(target) === hole)
    call.survey.unresolved(call.node, 'The process that is signalled is not known.');
}

const execNames = ['l', 'le', 'lp', 'lpe', 'v', 've', 'vp', 'vpe'].map(
  (suffix) => `os.exec${suffix} os.spawn${suffix}`,
);

export const processFunctions = table<Handler>([
  [
    'os.system os.popen subprocess.getoutput subprocess.getstatusoutput asyncio.create_subprocess_shell IPython.get_ipython().system IPython.get_ipython().getoutput builtins.get_ipython().system',
    effect((call) => runsShell(call, call.argument(0, 'command', 'cmd'))),
  ],
  [
    'subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen pty.spawn',
    effect(spawns),
  ],
  ['asyncio.create_subprocess_exec', effect((call) => runsArgv(call, list(call.args)))],
  [`${execNames.join(' ')} os.posix_spawn os.posix_spawnp`, effect(replacesProcess)],
  ['os.kill os.killpg os.pidfd_open', effect(signals)],
  // Under /proc, this stands for the parent.
  ['os.getppid', () => ({ kind: 'number', number: 1 })],
  [
    'os.setuid os.seteuid os.setreuid os.setresuid os.setgid os.chroot os.unshare os.setns',
    effect((call, name) =>
      call.survey.refuse(
        call.node,
        'FOREIGN_PROCESS',
        `${name} leaves the user or namespace that the code was given.`,
      ),
    ),
  ],
  ['os.getenv os.getenvb os.environ.get os.environ.pop os.environ.__getitem__', readsVariable],
  ['os.putenv os.environ.setdefault', effect((call) => setsVariable(call, textOf(call.args[0])))],
  ['os.environ.items os.environ.values os.environ.keys', effect(readsEnvironment)],
  // A copy is judged by what is done with it.
  ['os.environ.copy', () => ({ kind: 'name', name: 'os.environ' })],
]);
