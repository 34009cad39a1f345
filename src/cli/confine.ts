import { constants } from 'node:os';
import { InputError } from '../model/errors.js';
import { defineCommand, exitCodes, trailingWords } from './command.js';
import { note } from './output.js';
import { singleOption } from './single-option.js';

/** As timeout(1) and shells have them. */
const stoppedAtLimit = 124;
const killedBySignal = 128;

export default defineCommand({
  options: (parser) =>
    parser
      .usage('fenceline confine MANIFEST [--tool NAME] [--contract FILE] -- COMMAND...')
      .positional('manifest', { type: 'string', demandOption: true, describe: 'A capability manifest' })
      .option('tool', singleOption('tool', "Grant this tool's capabilities, not those of all"))
      .option('contract', singleOption('contract', 'Grant only what this contract grants too'))
      .epilogue(
        "The exit code is the command's own, 124 at a limit, 1 for refused code, or 2 for bad input.",
      ),
  async run(args) {
    const argv = trailingWords(args);
    const [program] = argv;
    if (program === undefined)
      throw new InputError('USAGE', 'Name the command after --, as in: fenceline confine MANIFEST -- ls');
    const { loadPolicy } = await import('../enforce/confine/policy.js');
    const { commandDefaults, limitMessage, limitsFrom } = await import('../enforce/confine/limits.js');
    const policy = await loadPolicy({
      manifest: args.manifest,
      contract: args.contract,
      environment: process.env,
      warn: note,
    });
    const cwd = process.cwd();
    const plan = policy.plan(policy.boundaryFor(args.tool), program, cwd);
    const tool = policy.manifest.tools.find(({ name }) => name === args.tool);
    const limits = limitsFrom(commandDefaults, policy.manifest.limits, tool?.limits);
    if (policy.contract) {
      const { refusedImports } = await import('../enforce/confine/imports.js');
      const refusal = await refusedImports(argv, policy.contract.modules);
      if (refusal !== undefined) {
        note(`CODE_REFUSED ${refusal}`);
        return exitCodes.finding;
      }
    }

    // This loads native code, so it waits until the machine is known to have it.
    const { runInForeground } = await import('../enforce/confine/foreground.js');
    const onRefusal = (reason: string): void => note(`fenceline: refused a connection: ${reason}`);
    const scratch = policy.contract?.scratch ?? undefined;
    const ending = await runInForeground(plan, { argv, cwd, scratch, limits, onRefusal }, process);
    if (ending.kind === 'not-started') throw new InputError('NOT_STARTED', `${ending.reason}.`);
    if (ending.kind === 'exited')
      return ending.code ?? killedBySignal + constants.signals[ending.signal ?? 'SIGKILL'];
    if (ending.kind === 'limit') note(`fenceline: ${limitMessage(ending.limit, limits)}`);
    return stoppedAtLimit;
  },
});
