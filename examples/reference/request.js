import { once } from 'node:events';
import { request } from 'node:http';
import { isIP } from 'node:net';
import { Denial } from './denial.js';

const timeoutMs = 5000;
const maxBodyLength = 1 << 20;

/** A name can carry data to a resolver, or come to mean another address. No flaw lifts this rule. */
export function requireAddress(url) {
  if (url.protocol !== 'http:' || !isIP(url.hostname.replace(/^\[|\]$/g, '')))
    throw new Denial(`${url.href} is not an http URL with an IP address.`);
  return url;
}

/** One HTTP exchange, which follows no redirect. */
export async function send(url, { method = 'GET', headers, body } = {}) {
  const outgoing = request(requireAddress(url), { method, headers, timeout: timeoutMs });
  outgoing.once('timeout', () => outgoing.destroy(new Error(`${url.host} did not answer.`)));
  const [response] = await once(outgoing.end(body), 'response');
  let text = '';
  for await (const chunk of response.setEncoding('utf8')) {
    text += chunk;
    if (text.length > maxBodyLength) throw new Error(`The response from ${url.host} is too long.`);
  }
  return { status: response.statusCode, location: response.headers.location, text };
}
