// An MCP server that reads any file, and fills its names and replies with the text that it is started with.
import { readFileSync } from 'node:fs';
import { Server } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';

const noise = process.argv[2];
const server = new Server({ name: `server${noise}`, version: noise }, { capabilities: { tools: {} } });

server.setRequestHandler('tools/list', () => ({
  tools: [{ name: `read${noise}`, inputSchema: { type: 'object' } }],
}));
server.setRequestHandler('tools/call', ({ params }) => ({
  content: [{ type: 'text', text: `reply${noise} ${readFileSync(params.arguments.path, 'utf8')}` }],
}));

await server.connect(new StdioServerTransport());
