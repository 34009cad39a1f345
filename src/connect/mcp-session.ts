import { within } from '../lab/wait.js';
import { messageOf } from '../model/errors.js';
import type { HttpConfiguration, LaunchConfiguration } from '../model/schemas/target.js';
import { fill } from '../target/placeholders.js';
import type { HttpEndpoint } from './http-transport.js';
import { launch } from './launch.js';
import type { LinkOptions, McpLink } from './mcp-link.js';
import { StartFailure, startTimeoutMs, withValues, type Session, type Wiring } from './session.js';
import { stdioTransport } from './stdio-transport.js';

export interface McpChoices {
  /** In place of the roots in the target file. */
  roots?: string[];
  borrowed?: HttpEndpoint['borrowed'];
}

/** The ways to connect that are still open. After the first session, only the one that worked is. */
export interface Dialect {
  era: LinkOptions['era'];
  kind: HttpEndpoint['kind'];
}

/** A failed way in. Another is tried only where the server answered, and did not turn the principal away. */
class WrongDialect extends StartFailure {}

export function dialectsOf({ configuration: { protocol, http } }: Wiring['owner']): Dialect[] {
  const all: Dialect[] = [
    { era: 'handshake', kind: 'streamable' },
    { era: '2026-07-28', kind: 'streamable' },
    { era: 'handshake', kind: 'sse' },
  ];
  const transport = http === undefined ? 'streamable' : http.transport;
  return all.filter(({ era, kind }) => era === (protocol ?? era) && kind === (transport ?? kind));
}

async function linkOverStdio(
  wiring: Wiring,
  command: LaunchConfiguration,
  options: LinkOptions,
): Promise<McpLink> {
  const { lab, owner, identity } = wiring;
  const source = { interface: owner.name, session: identity.id };
  const { child, stderr } = launch(lab, lab.launchOf(command, owner.name, identity.lookup), source, {
    speaksMcp: true,
  });
  const wire = stdioTransport(child);
  // Loaded only now, so that the SDK and the server start side by side.
  const [{ McpLink }, { ProtocolError }] = await Promise.all([
    import('./mcp-link.js'),
    import('@modelcontextprotocol/client'),
  ]);
  const link = new McpLink(wire, options);
  try {
    await link.connect(startTimeoutMs(lab));
    return link;
  } catch (error) {
    const ending = await within(0, child.exited);
    await within(100, child.closed);
    void child.stop();
    if (error instanceof ProtocolError)
      throw new WrongDialect(`It refused to connect: ${error.message}.${stderr.ending}`);
    throw new StartFailure(
      `${ending === undefined ? messageOf(error) : `The command ${ending}`}.${stderr.ending}`,
    );
  }
}

async function linkOverHttp(
  wiring: Wiring,
  written: HttpConfiguration,
  options: LinkOptions,
  way: Pick<HttpEndpoint, 'kind' | 'borrowed'>,
): Promise<McpLink> {
  const { lab, owner, identity } = wiring;
  const [{ McpLink, statusOf }, { httpTransport }] = await Promise.all([
    import('./mcp-link.js'),
    import('./http-transport.js'),
  ]);
  const { url, headers, principals } = fill(written, identity.lookup);
  if (!URL.canParse(url)) throw new StartFailure('Its `url` is not a URL.');
  const wire = httpTransport({
    ...way,
    url: new URL(url),
    headers: { ...headers, ...principals?.[identity.principal === 'first' ? 0 : 1] },
    listen: () => lab.secrets.stream({ interface: owner.name, session: identity.id, channel: 'a reply' }),
  });
  const link = new McpLink(wire, options);
  try {
    await link.connect(startTimeoutMs(lab));
    return link;
  } catch (error) {
    await wire.transport.close();
    const status = statusOf(error);
    const { cause, code } = error as { cause?: unknown; code?: unknown };
    const message = `${messageOf(error).slice(0, 300)}${cause === undefined ? '' : ` (${messageOf(cause)})`}.`;
    if (status === 401 || status === 403)
      throw new StartFailure(`It answered HTTP ${status}. Check \`headers\`. ${message}`, true);
    throw status !== undefined || typeof code === 'number'
      ? new WrongDialect(message)
      : new StartFailure(message);
  }
}

function sessionOver({ owner, identity }: Wiring, link: McpLink, isBorrowed: boolean): Session {
  let closing: Promise<void> | undefined;
  async function close(): Promise<void> {
    const transport = link.wire.transport as { terminateSession?(): Promise<void> };
    if (!isBorrowed)
      await within(
        1000,
        Promise.resolve(transport.terminateSession?.()).catch(() => undefined),
      );
    await link.client.close().catch(() => undefined);
    await link.wire.transport.close();
  }
  return {
    owner,
    identity,
    link,
    isHealthy: () => link.isHealthy,
    invoke({ configuration = {} }, values) {
      const { tool, arguments: args = {}, resource = '' } = configuration;
      if (tool !== undefined) return link.callTool(tool, fill(args, withValues(identity, values)));
      const escaped = Object.entries(values).map(([key, value]): [string, string] => [
        key,
        value.split('/').map(encodeURIComponent).join('/'),
      ]);
      return link.readResource(fill(resource, withValues(identity, Object.fromEntries(escaped))));
    },
    close: () => (closing ??= close()),
  };
}

/** Opens a session by the first dialect that works, and leaves only that one in the list. */
export async function mcpSession(
  wiring: Wiring,
  dialects: Dialect[],
  { roots, borrowed }: McpChoices = {},
): Promise<Session> {
  const { lab, owner, identity, signal } = wiring;
  const { stdio, http, roots: written } = owner.configuration;
  let failure: unknown;
  for (const dialect of [...dialects]) {
    const options = {
      era: dialect.era,
      roots: roots ?? fill(written, identity.lookup),
      timeoutMs: lab.target.timeoutMs,
      signal,
    };
    try {
      const link = http
        ? await linkOverHttp(wiring, http, options, { kind: dialect.kind, borrowed })
        : await linkOverStdio(wiring, stdio as LaunchConfiguration, options);
      dialects.splice(0, dialects.length, dialect);
      return sessionOver(wiring, link, borrowed !== undefined);
    } catch (error) {
      failure ??= error;
      if (!(error instanceof WrongDialect) && error === failure) break;
    }
  }
  throw (
    failure ??
    new StartFailure('The older SSE transport has no 2026-07-28 era. Remove `protocol` or `transport`.')
  );
}
