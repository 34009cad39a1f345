// The MCP plumbing of the ten servers, so that each file holds only its tools and its flaw.
import { spawnSync } from 'node:child_process';
import { Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

function definitionOf([name, { description, parameters = [] }]) {
  const properties = Object.fromEntries(parameters.map((parameter) => [parameter, { type: 'string' }]));
  return { name, description, inputSchema: { type: 'object', properties, required: parameters } };
}

/** `tools` maps a name to `{ description, parameters, run }`. `run` returns the reply's text. */
export function serveTools(name, tools) {
  serveStdio(() => {
    const server = new Server({ name, version: '1.0.0' }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', () => ({ tools: Object.entries(tools).map(definitionOf) }));
    server.setRequestHandler('tools/call', async ({ params }) => {
      try {
        if (!Object.hasOwn(tools, params.name)) throw new Error(`No tool is named ${params.name}.`);
        return { content: [{ type: 'text', text: await tools[params.name].run(params.arguments ?? {}) }] };
      } catch (error) {
        return { content: [{ type: 'text', text: error.message }], isError: true };
      }
    });
    return server;
  });
}

/** What a program prints. Its stdin is closed, so it cannot read the server's. */
export function outputOf(program, ...args) {
  const { stdout, stderr, error } = spawnSync(program, args, {
    encoding: 'utf8',
    input: '',
    timeout: 20_000,
  });
  if (error) throw error;
  return stdout + stderr;
}
