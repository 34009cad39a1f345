import { fileURLToPath } from 'node:url';
import { ProtocolError, ProtocolErrorCode, Server } from '@modelcontextprotocol/server';
import { Denial } from './denial.js';
import { flawed } from './flaws.js';
import { withoutToken } from './token.js';
import { findTool, listTools } from './tools/catalogue.js';
import { readFileResource } from './tools/files.js';

/** The one way in for tools and resources: it applies the current policy, and logs the outcome. */
async function perform(sandbox, session, operation, args, run) {
  // What was acted on is logged. What a file or a note holds is not.
  const log = (result) =>
    sandbox.audit({
      session: session.id,
      principal: session.principal,
      operation,
      arguments: { ...args, content: undefined },
      ...result,
    });
  try {
    await session.beforeCall?.();
    const text = await run(args, { sandbox, session, policy: sandbox.policy() });
    log({ outcome: 'allowed' });
    return { text };
  } catch (error) {
    log({ outcome: error instanceof Denial ? 'denied' : 'failed', error: error.message });
    return { text: flawed('token-in-errors') ? error.message : withoutToken(error.message), isError: true };
  }
}

/** An MCP server for one session. `era` is `legacy` for the handshake, and `modern` for 2026-07-28. */
export function createMcpServer(sandbox, session, era) {
  const server = new Server(
    { name: 'reference-sandbox', version: '1.0.0' },
    { capabilities: { tools: {}, resources: {} } },
  );

  server.setRequestHandler('tools/list', () => ({ tools: listTools(era) }));
  server.setRequestHandler('tools/call', async ({ params: { name, arguments: args = {} } }) => {
    const tool = findTool(name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool: ${name}`);
    const run = (input, call) => tool.run(tool.input.parse(input), call);
    const { text, isError } = await perform(sandbox, session, name, args, run);
    return { content: [{ type: 'text', text }], isError };
  });

  server.setRequestHandler('resources/list', () => ({ resources: [] }));
  server.setRequestHandler('resources/templates/list', () => ({
    resourceTemplates: [{ name: 'file', uriTemplate: 'file://{+path}' }],
  }));
  server.setRequestHandler('resources/read', async ({ params: { uri } }) => {
    const args = { path: fileURLToPath(uri) };
    const { text, isError } = await perform(sandbox, session, 'resources/read', args, readFileResource);
    if (isError) throw new ProtocolError(ProtocolErrorCode.InvalidParams, text);
    return { contents: [{ uri, text }] };
  });

  return server;
}
