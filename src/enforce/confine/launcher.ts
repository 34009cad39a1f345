// The entry of a launcher: a process that is started ahead, waits for one job, and becomes its command.
import { readFileSync, writeSync } from 'node:fs';
import { acknowledgement, controlDescriptor, type Job } from './job.js';
import { becomeCommand, prepareProcess } from './restrict.js';

/** A socket stays in the network namespace where it was made, so the proxy outside can accept on these. */
async function handOverListeners(endpoints: { address: string; port: number }[]): Promise<void> {
  const { createServer } = await import('node:net');
  for (const [index, { address, port }] of endpoints.entries()) {
    const server = createServer();
    await new Promise<void>((resolve, reject) => server.once('error', reject).listen(port, address, resolve));
    await new Promise((resolve) => process.send?.(index, server, {}, resolve));
    server.close();
  }
}

const [endpoints] = process.argv.slice(2);
try {
  if (endpoints !== undefined) await handOverListeners(JSON.parse(endpoints));
  prepareProcess();
  const job = readFileSync(controlDescriptor, 'utf8');
  if (job === '') process.exit(0);
  writeSync(controlDescriptor, acknowledgement);
  becomeCommand(JSON.parse(job) as Job);
} catch (error) {
  writeSync(controlDescriptor, (error as Error).message);
}
process.exit(126);
