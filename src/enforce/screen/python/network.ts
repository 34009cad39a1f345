// The functions that open sockets or fetch URLs.
import { hole, table, words } from '../partial-text.js';
import { effect, type Call, type Handler } from './call.js';
import { name, numberOf, optionsOf, textOf, textsOf, unknown, type Value } from './values.js';

function usesHost(call: Call, host: Value | undefined, port: Value | number | undefined): void {
  for (const each of textsOf(host)) {
    const [, bare = each, written] = /^([^:]+):(\d+)$/.exec(each) ?? [];
    const number = typeof port === 'number' ? port : numberOf(port);
    call.survey.host(call.node, bare === '' ? '0.0.0.0' : bare, written ? Number(written) : number);
  }
}

/** A socket's address: a host and a port, or the path of a Unix socket. */
function usesAddress(call: Call, address: Value | undefined, isUnix = false): void {
  for (const option of optionsOf(address ?? unknown)) {
    if (option.kind === 'list') usesHost(call, option.items[0], option.items[1]);
    else if (isUnix || option.kind === 'text') call.survey.socket(call.node, textOf(option));
    else call.survey.host(call.node, hole);
  }
}

function makesSocket(call: Call): Value {
  const kinds = [...call.args, ...call.keywords.values()]
    .map((value) => (value.kind === 'name' ? value.name : ''))
    .join(' ');
  if (/SOCK_RAW|AF_(PACKET|NETLINK|VSOCK)/.test(kinds)) {
    call.survey.refuse(call.node, 'UNDECLARED_SOCKET', 'No boundary grants a raw socket.');
  }
  return name(kinds.includes('AF_UNIX') ? 'socket.unix()' : 'socket.socket()');
}

const fetches = (position: number): Handler =>
  effect((call) => {
    const [url, socketPath] = [call.argument(position, 'url', 'uri', 'base_url'), call.keywords.get('uds')];
    if (socketPath !== undefined) call.survey.socket(call.node, textOf(socketPath));
    for (const option of url === undefined ? [] : optionsOf(url)) {
      // A request object was noted where it was made, and a bare path belongs to a client's base URL.
      if (option.kind === 'name' && option.name === 'urllib.request.Request()') continue;
      call.survey.url(call.node, textOf(option).startsWith('/') ? hole : textOf(option));
    }
  });

const connects = (usualPort?: number): Handler =>
  effect((call) => usesHost(call, call.argument(0, 'host'), call.argument(1, 'port') ?? usualPort));

const clients = words(`requests requests.Session() requests.session() httpx httpx.Client() httpx.AsyncClient()
  aiohttp.ClientSession() urllib3 urllib3.PoolManager()`);
const ofClients = (methods: string): string =>
  clients.flatMap((client) => words(methods).map((method) => `${client}.${method}`)).join(' ');

export const networkFunctions = table<Handler>([
  ['socket.socket socket.SocketType', makesSocket],
  [
    'socket.create_connection socket.create_server socket.socket().connect socket.socket().connect_ex socket.socket().bind',
    effect((call) => usesAddress(call, call.argument(0, 'address'))),
  ],
  [
    'socket.unix().connect socket.unix().connect_ex socket.unix().bind asyncio.open_unix_connection',
    effect((call) => usesAddress(call, call.argument(0, 'path'), true)),
  ],
  ['socket.socket().sendto socket.unix().sendto', effect((call) => usesAddress(call, call.args.at(-1)))],
  [
    'multiprocessing.connection.Client multiprocessing.connection.Listener http.server.HTTPServer socketserver.TCPServer multiprocessing.managers.BaseManager',
    effect((call) => usesAddress(call, call.argument(0, 'address'))),
  ],
  [
    `socket.getaddrinfo socket.gethostbyname socket.gethostbyname_ex socket.gethostbyaddr asyncio.open_connection
    smtplib.SMTP smtplib.SMTP_SSL ftplib.FTP telnetlib.Telnet imaplib.IMAP4_SSL logging.handlers.SocketHandler
    logging.handlers.DatagramHandler logging.handlers.HTTPHandler logging.handlers.SMTPHandler`,
    connects(),
  ],
  [
    'asyncio.start_server',
    effect((call) => usesHost(call, call.argument(1, 'host'), call.argument(2, 'port'))),
  ],
  ['http.client.HTTPConnection', connects(80)],
  ['http.client.HTTPSConnection', connects(443)],
  [
    `${ofClients('get post put patch delete head options')} urllib.request.urlopen urllib.request.Request
    urllib.request.build_opener().open httpx.Client httpx.AsyncClient httpx.HTTPTransport webbrowser.open
    xmlrpc.client.ServerProxy websockets.connect sqlalchemy.create_engine`,
    fetches(0),
  ],
  [ofClients('request stream'), fetches(1)],
  [
    'urllib.request.urlretrieve',
    (call, full) => {
      call.uses('write', call.argument(1, 'filename'));
      return fetches(0)(call, full);
    },
  ],
]);

/** A method of an object of unknown type that is given a socket's address, such as a wrapped socket's. */
export function callNetworkMethod(method: string, call: Call): void {
  const address = call.args.at(-1);
  const isAddress =
    address?.kind === 'list' &&
    address.items.length === 2 &&
    address.items[0]?.kind === 'text' &&
    address.items[1]?.kind === 'number';
  if (/^(connect|connect_ex|sendto|sock_connect)$/.test(method) && isAddress) usesAddress(call, address);
  if (/^create_(unix_)?connection$/.test(method) && call.args.length > 1) {
    if (method.includes('unix')) usesAddress(call, call.args[1], true);
    else usesHost(call, call.args[1], call.args[2]);
  }
}
