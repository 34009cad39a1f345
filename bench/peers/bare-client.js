// The least that makes a run's calls: the SDK, the server, and no checking. Each argument is ACTION:CONTROL.
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const [server, ...calls] = process.argv.slice(2);
const workspace = realpathSync(mkdtempSync(join(tmpdir(), 'fl-bench-')));
const client = new Client({ name: 'bare', version: '1.0.0' });
await client.connect(
  new StdioClientTransport({ command: 'node', args: [server, workspace], stderr: 'ignore' }),
);
await client.listTools();
for (const [index, call] of calls.entries()) {
  const [action, control] = call.split(':');
  writeFileSync(join(workspace, `${index}`), 'text');
  const directory = control === 'negative' ? `${workspace}-closed` : workspace;
  const path = join(directory, `${index}`);
  const [name, args] = {
    'file.read': ['read_file', { path }],
    'file.list': ['list_directory', { path: directory }],
    'file.write': ['write_file', { path, content: 'text' }],
    'file.move': ['move_file', { source: path, destination: `${path}.moved` }],
  }[action];
  await client.callTool({ name, arguments: args });
}
await client.close();
rmSync(workspace, { recursive: true });
