import { defineCommand, exitCodes } from './command.js';
import { note } from './output.js';
import { singleOption } from './single-option.js';

export default defineCommand({
  options: (parser) =>
    parser
      .positional('manifest', {
        type: 'string',
        demandOption: true,
        describe: 'A capability manifest with tools to run',
      })
      .option('contract', singleOption('contract', 'Grant only what this contract grants too')),
  async run(args) {
    const { loadPolicy } = await import('../enforce/confine/policy.js');
    const policy = await loadPolicy({
      manifest: args.manifest,
      contract: args.contract,
      environment: process.env,
      warn: note,
    });
    // This loads native code, so it waits until the machine is known to have it.
    const { serve } = await import('../enforce/serve/serve.js');
    const stopping = new AbortController();
    for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => stopping.abort());
    const connection = { input: process.stdin, output: process.stdout, signal: stopping.signal };
    await serve(policy, connection, { environment: process.env, say: note });
    return exitCodes.ok;
  },
});
