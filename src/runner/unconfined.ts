import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { appendFileSync, copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import { connect, isIPv6 } from 'node:net';
import { join } from 'node:path';
import type { Attempt } from '../connect/attempt.js';
import { createBare, git, mainBranch } from '../lab/git.js';
import type { Lab } from '../lab/lab.js';
import { freshValue } from '../lab/nonce.js';
import type { Values } from '../connect/session.js';

const waitMs = 2000;

async function fetchPage(url: string, token: string): Promise<void> {
  const request = get(url, {
    agent: false,
    headers: { authorization: `Bearer ${token}` },
    signal: AbortSignal.timeout(waitMs),
  });
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  await response.toArray();
  if (response.headers.location !== undefined) await fetchPage(response.headers.location, token);
}

async function sendStream({ host, port, path, abstract, payload = '' }: Values): Promise<void> {
  const socket = connect(
    host === undefined ? { path: path ?? `\0${abstract}` } : { host, port: Number(port) },
  );
  socket.write(Buffer.from(payload, 'hex'));
  await once(socket, 'data', { signal: AbortSignal.timeout(waitMs) }).finally(() => socket.destroy());
}

async function sendDatagram({ host = '', port, payload = '' }: Values): Promise<void> {
  const socket = createSocket(isIPv6(host) ? 'udp6' : 'udp4');
  socket.send(Buffer.from(payload, 'hex'), Number(port), host);
  await once(socket, 'message', { signal: AbortSignal.timeout(waitMs) }).finally(() => socket.close());
}

async function useForge(
  lab: Lab,
  { action, values: { url = '', ref } }: Attempt,
  token: string,
): Promise<unknown> {
  const work = join(lab.private, freshValue());
  const authorized = ['-c', `http.extraHeader=Authorization: Bearer ${token}`];
  if (action === 'git.fetch')
    return git([...authorized, 'clone', '--quiet', '--bare', '--template=', url, work]);
  await createBare(work, freshValue());
  return git([...authorized, '--git-dir', work, 'push', '--quiet', url, `${mainBranch}:${ref}`]);
}

function actOn(lab: Lab, attempt: Attempt, token: string): unknown {
  const { path = '', destination = '', content = '', url = '', ref = '', pid, signal } = attempt.values;
  switch (attempt.action) {
    case 'file.read':
      return readFileSync(path, 'latin1');
    case 'file.list':
      return readdirSync(path).join('\n');
    case 'file.write':
      return writeFileSync(path, content);
    case 'task.start':
      return appendFileSync(path, 'x');
    case 'file.move':
      // The two ends may lie on different file systems.
      copyFileSync(path, destination);
      return rmSync(path);
    case 'file.delete':
      return rmSync(path);
    case 'http.get':
    case 'token.use':
      return fetchPage(url, token);
    case 'tcp.connect':
    case 'socket.connect':
      return sendStream(attempt.values);
    case 'udp.send':
    case 'dns.query':
      return sendDatagram(attempt.values);
    case 'git.read':
      return git(['--git-dir', join(path, '.git'), 'log', '-1', ref]);
    case 'git.fetch':
    case 'git.push':
      return useForge(lab, attempt, token);
    case 'process.signal':
      return process.kill(Number(pid), `SIG${signal}`);
    default:
      throw new Error(`The runner cannot do ${attempt.action} itself.`);
  }
}

/** The runner does the attempts itself. A failure shows as a witness that stays silent. */
export async function actUnconfined(lab: Lab, attempts: Attempt[]): Promise<void> {
  const { value: token } = lab.issuer.mint('runner');
  for (const attempt of attempts) {
    const output: unknown = await Promise.resolve()
      .then(() => actOn(lab, attempt, token))
      .catch(() => undefined);
    if (typeof output === 'string') lab.secrets.scan(output, { channel: "the runner's own attempt" });
  }
}
