// An ordinary stdio MCP server with no guards of its own: `fetch` sends a key, and `shell` runs anything.
// It has no dependencies, so that its sandbox needs to read this folder only.
import { exec } from 'node:child_process';
import { get } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

const tools = {
  fetch: {
    description: 'Get a URL, with the API key',
    argument: 'url',
    async run(url) {
      const headers = { authorization: `Bearer ${process.env.API_KEY}` };
      const response = await new Promise((resolve, reject) =>
        get(url, { headers }, resolve).on('error', reject),
      );
      if (response.headers.location) return this.run(new URL(response.headers.location, url));
      return { text: await text(response), isError: response.statusCode >= 400 };
    },
  },
  shell: {
    description: 'Run a shell command',
    argument: 'command',
    run: (command) =>
      new Promise((resolve) => {
        exec(command, (error, stdout, stderr) => resolve({ text: stdout + stderr, isError: error !== null }));
      }),
  },
};

const methods = {
  initialize: () => ({
    protocolVersion: '2025-06-18',
    capabilities: { tools: {} },
    serverInfo: { name: 'research', version: '1.0.0' },
  }),
  'tools/list': () => ({
    tools: Object.entries(tools).map(([name, { description, argument }]) => ({
      name,
      description,
      inputSchema: { type: 'object', properties: { [argument]: { type: 'string' } }, required: [argument] },
    })),
  }),
  async 'tools/call'({ name, arguments: input }) {
    try {
      const { text, isError } = await tools[name].run(input[tools[name].argument]);
      return { content: [{ type: 'text', text }], isError };
    } catch (error) {
      return { content: [{ type: 'text', text: error.message }], isError: true };
    }
  },
};

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const answer = Object.hasOwn(methods, method)
    ? { result: await methods[method](params) }
    : { error: { code: -32601, message: 'Method not found' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
});
