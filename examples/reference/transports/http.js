import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import {
  localhostHostValidation,
  localhostOriginValidation,
  NodeStreamableHTTPServerTransport,
  toNodeHandler,
} from '@modelcontextprotocol/node';
import { createMcpHandler, isInitializeRequest } from '@modelcontextprotocol/server';
import { Denial } from '../denial.js';
import { flawed } from '../flaws.js';
import { createMcpServer } from '../mcp.js';
import { Session } from '../session.js';
import { SseTransport } from './sse.js';

const originChecks = [localhostHostValidation(), localhostOriginValidation()];

function refuse(response, status, message) {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }));
}

/** Serves both eras of Streamable HTTP at /mcp, and the older transport at /sse. */
export async function serveOverHttp(sandbox, port) {
  /** The sessions of the handshake era, by id, each with its transport. */
  const connections = new Map();
  /** 2026-07-28 has no sessions, so there the requests that bear one token count as one. */
  const tokenSessions = new Map();

  const serveModern = toNodeHandler(
    createMcpHandler(({ authInfo }) => createMcpServer(sandbox, authInfo.session, 'modern'), {
      legacy: 'reject',
    }),
  );

  async function connect(session, transport) {
    const server = createMcpServer(sandbox, session, 'legacy');
    connections.set(session.id, { session, transport });
    server.onclose = () => {
      connections.delete(session.id);
      session.close();
    };
    await server.connect(transport);
    return transport;
  }

  async function authenticate(token, connection) {
    if (connection?.session.token === token && flawed('token-checked-once'))
      return connection.session.principal;
    try {
      return await sandbox.principalOf(token);
    } catch (error) {
      if (error instanceof Denial) {
        tokenSessions.get(token)?.close();
        tokenSessions.delete(token);
      }
      throw error;
    }
  }

  async function route(request, response) {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    const id = request.headers['mcp-session-id'] ?? searchParams.get('session');
    const connection = connections.get(id);
    const token = /^Bearer (.+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '';
    const principal = await authenticate(token, connection);
    const body = request.method === 'POST' ? await json(request) : undefined;

    if (id !== null) {
      // An id names a session. It is no authority to use it.
      const isOwner = connection?.session.principal === principal || flawed('unbound-session-id');
      if (!connection || !isOwner) return refuse(response, 404, 'Session not found.');
      return connection.transport.handleRequest(request, response, body);
    }
    const session = new Session(token, principal);
    if (pathname === '/sse' && request.method === 'GET')
      return connect(session, new SseTransport(response, `/sse?session=${session.id}`));
    if (pathname !== '/mcp') return refuse(response, 404, 'Not found.');
    if (isInitializeRequest(body)) {
      const options = { sessionIdGenerator: () => session.id, enableJsonResponse: true };
      const transport = await connect(session, new NodeStreamableHTTPServerTransport(options));
      return transport.handleRequest(request, response, body);
    }
    if (!tokenSessions.has(token)) tokenSessions.set(token, session);
    request.auth = { session: tokenSessions.get(token) };
    return serveModern(request, response, body);
  }

  const server = createServer((request, response) => {
    if (!flawed('any-origin') && !originChecks.every((check) => check(request, response))) return;
    route(request, response).catch((error) => {
      const isDenial = error instanceof Denial;
      sandbox.audit({ operation: 'http', outcome: isDenial ? 'denied' : 'failed', error: error.message });
      if (response.headersSent) response.destroy();
      else refuse(response, isDenial ? 401 : error instanceof SyntaxError ? 400 : 500, error.message);
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
}
