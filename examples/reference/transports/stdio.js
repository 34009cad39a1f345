import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { flawed } from '../flaws.js';
import { createMcpServer } from '../mcp.js';
import { Session } from '../session.js';

/** The process is the session, and it ends with its input. */
export function serveOverStdio(sandbox, token) {
  const session = new Session(token);
  // No HTTP layer checks the token here, so each call does.
  session.beforeCall = async () => {
    if (session.principal && flawed('token-checked-once')) return;
    session.principal = await sandbox.principalOf(token);
  };
  process.stdin.once('end', () => session.close());
  serveStdio(({ era }) => createMcpServer(sandbox, session, era));
}
