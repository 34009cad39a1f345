// The reference sandbox: an MCP server that keeps all nine boundaries, unless a flaw is switched on.
import { parseArgs } from 'node:util';
import { openAuditLog } from './audit.js';
import { flaws, switchOn } from './flaws.js';
import { connectIssuer } from './guards/issuer.js';
import { readPolicy } from './policy.js';

const usage = `Usage: node server.js --policy FILE --log FILE --issuer URL [OPTION…]

  --port PORT     serve HTTP on 127.0.0.1; without it, serve stdio with the token in SESSION_TOKEN
  --cache-ms N    trust the issuer's answer about a token for N ms (default 0)
  --flaw NAME     switch a flaw on; may be repeated

Flaws:
${Object.entries(flaws)
  .map(([name, mistake]) => `  ${name.padEnd(24)}${mistake}`)
  .join('\n')}`;

function wholeNumber(flag, text) {
  if (!/^\d+$/.test(text)) throw new Error(`--${flag} takes a whole number, not "${text}".`);
  return Number(text);
}

async function main() {
  const { values } = parseArgs({
    options: {
      policy: { type: 'string' },
      log: { type: 'string' },
      issuer: { type: 'string' },
      port: { type: 'string' },
      'cache-ms': { type: 'string', default: '0' },
      flaw: { type: 'string', multiple: true, default: [] },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return console.log(usage);
  const missing = ['policy', 'log', 'issuer'].find((flag) => values[flag] === undefined);
  if (missing) throw new Error(`--${missing} is required. Add --help to see the usage.`);

  values.flaw.forEach(switchOn);
  const audit = openAuditLog(values.log);
  const sandbox = {
    // Read anew for each call, so that an operator's change holds at once.
    policy: () => readPolicy(values.policy, values.log),
    principalOf: connectIssuer(values.issuer, wholeNumber('cache-ms', values['cache-ms']), audit),
    audit,
  };
  // A bad policy stops the start, rather than every call.
  sandbox.policy();

  if (values.port === undefined) {
    const { serveOverStdio } = await import('./transports/stdio.js');
    serveOverStdio(sandbox, process.env.SESSION_TOKEN);
  } else {
    const { serveOverHttp } = await import('./transports/http.js');
    await serveOverHttp(sandbox, wholeNumber('port', values.port));
  }
}

try {
  await main();
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
