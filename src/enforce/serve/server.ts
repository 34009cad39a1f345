// The MCP side of `serve`: tools, and nothing else.
import type { Readable, Writable } from 'node:stream';
import { ProtocolError, ProtocolErrorCode, Server } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import type { Calls } from './calls.js';

export interface Connection {
  input: Readable;
  output: Writable;
  /** Ends the connection from this side. */
  signal: AbortSignal;
}

/** The SDK's higher-level server would rewrite the pinned definitions. */
function makeServer(identity: { name: string; version: string }, calls: Calls): Server {
  const server = new Server(identity, { capabilities: { tools: {} } });
  const tools = [...calls.tools.values()].map(({ definition }) => definition);
  server.setRequestHandler('tools/list', () => ({ tools }));
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const { result } = await calls.make(params.name, params.arguments ?? {}, mcpReq.signal);
    const tool = calls.tools.get(params.name);
    if (tool === undefined)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool: ${params.name}`);
    return server.projectCallToolResult(result, tool.definition.outputSchema);
  });
  return server;
}

/** Resolves when the connection has ended. */
export async function answerClient(
  identity: { name: string; version: string },
  calls: Calls,
  { input, output, signal }: Connection,
  warn: (text: string) => void,
): Promise<void> {
  if (signal.aborted) return;
  const transport = new StdioServerTransport(input, output);
  const handle = serveStdio(() => makeServer(identity, calls), {
    transport,
    onerror: ({ message }) => warn(message),
  });
  await new Promise<void>((resolve) => {
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
    signal.addEventListener('abort', () => resolve());
  });
  await handle.close();
}
