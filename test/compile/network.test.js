// Real squid and real nft, in network namespaces that have no way out.
import t from 'tap';
import { projectPath } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { namespace, proxyUrl, startSquid, startUntil } from './real-parts.js';
import { compileCapabilities } from './support.js';

const namespaces = ['root', 'ip', 'unshare', 'nsenter', 'curl'];
const configFor = (hosts, to) =>
  compileCapabilities(
    hosts.map((host) => `net:connect:${host}`),
    to,
  ).config;
const startStandIns = (t, { prefix }) =>
  startUntil(
    t,
    [...prefix, process.execPath, projectPath('test/compile/stand-ins.js'), '80', '81', '82'],
    'stdout',
    'ready',
  );

t.test('squid decides on the name, then on its addresses', needs(...namespaces, 'squid'), async (t) => {
  const net = await namespace(t);
  await net.ip(
    ...['203.0.113.7', '203.0.113.8', '10.0.0.5', '10.0.0.6', '2001:db8::7', 'fd00::5', 'fd00::6'].map(
      (address) => `address add ${address} dev lo`,
    ),
  );
  await startStandIns(t, net);
  const hosts = [
    '203.0.113.7 api.test other.test wild.test a.wild.test notwild.test',
    '10.0.0.5 db.wild.test',
    '10.0.0.6 inner.wild.test',
    '127.0.0.3 loop.wild.test',
    'fd00::5 db6.wild.test',
    'fd00::6 inner6.wild.test',
  ];
  const declared = [
    'api.test:80',
    '*.wild.test',
    '203.0.113.8:80',
    '10.0.0.5:80',
    '[fd00::5]',
    '[::/0]:81',
    '*:82',
  ];
  await startSquid(t, net, configFor(declared, 'squid'), `${hosts.join('\n')}\n`);
  const curl = (...args) => net.run(['curl', '-qsg', '--max-time', '20', ...args], { reject: false });
  const status = async (url, ...more) =>
    (
      await curl(
        '--proxy',
        proxyUrl,
        '--noproxy',
        '',
        '-o',
        '/dev/null',
        '-w',
        '%{http_code} %{http_connect}',
        ...more,
        url,
      )
    ).stdout;

  for (const host of [
    'api.test',
    'API.test.',
    'a.wild.test:81',
    'db.wild.test',
    'db6.wild.test',
    '203.0.113.8',
    '10.0.0.5',
    '[2001:db8::7]:81',
    'other.test:82',
  ]) {
    t.equal(await status(`http://${host}/`), '200 000', `${host} is let through`);
  }
  const refused = [
    ...[
      'api.test:81',
      'other.test',
      'wild.test',
      'notwild.test',
      'unheard-of.test',
      '203.0.113.7',
      '203.0.113.7:81',
    ],
    ...[
      'inner.wild.test',
      'inner6.wild.test',
      'loop.wild.test',
      'db.wild.test:81',
      '10.0.0.5:81',
      '[2001:db8::7]',
    ],
    ...[
      '10.0.0.6:82',
      '127.0.0.3:82',
      '[::ffff:127.0.0.3]:82',
      '[::1]:82',
      '[::]:82',
      '0.0.0.0:82',
      '[fd00::6]:81',
    ],
  ];
  for (const host of refused) t.equal(await status(`http://${host}/`), '403 000', `${host} is refused`);
  t.equal(await status('http://api.test/', '--proxytunnel'), '200 200', 'a tunnel to a declared host');
  t.equal(await status('http://other.test/', '--proxytunnel'), '000 403', 'a tunnel to another');

  t.equal(await status('http://declared-name.wild.test/'), '403 000', 'a name that does not resolve');
  const { stdout: queries } = await curl('--noproxy', '*', 'http://127.0.0.1/queries');
  t.match(queries, 'declared-name', 'the stand-in resolver hears of a declared name');
  t.notMatch(queries, 'unheard-of', 'and never of another');
});

t.test('nft loads the rules, which hold for IPv4 and IPv6', needs(...namespaces, 'nft'), async (t) => {
  const [inside, outside] = [await namespace(t), await namespace(t)];
  await inside.ip(`link add in type veth peer name out netns ${outside.pid}`);
  const assign = (device, hosts) => [
    ...hosts
      .flatMap((host) => [
        `10.0.0.${host}/24`,
        `203.0.113.${host}/24`,
        `fd00::${host}/64 nodad`,
        `2001:db8::${host}/64 nodad`,
      ])
      .map((address) => `address add dev ${device} ${address}`),
    `link set ${device} up`,
  ];
  await outside.ip(...assign('out', [5, 6]));
  await inside.ip(...assign('in', [1]));
  await startStandIns(t, outside);
  const load = (hosts) => inside.run(['nft', '-f', '-'], { input: configFor(hosts, 'nftables') });
  const reaches = async (host, seconds) =>
    (
      await inside.run(['curl', '-qsg', '--noproxy', '*', '--connect-timeout', seconds, `http://${host}/`], {
        reject: false,
      })
    ).stdout === 'reached';
  const all = [
    '10.0.0.5:80',
    '10.0.0.5:81',
    '10.0.0.6:80',
    '10.0.0.6:82',
    '203.0.113.5:80',
    '203.0.113.6:80',
    '203.0.113.6:82',
    '[fd00::5]:80',
    '[fd00::6]:80',
    '[fd00::6]:82',
    '[2001:db8::5]:81',
    '[2001:db8::6]:81',
    '[2001:db8::6]:82',
  ];
  const check = async (open, title) => {
    const reached = await Promise.all(all.map((host) => reaches(host, open.includes(host) ? '20' : '1.5')));
    t.same(
      all.filter((_, index) => reached[index]),
      open,
      title,
    );
  };

  await check(all, 'with no rules, all is reached');
  await load(['10.0.0.5:80', '203.0.113.5', '[fd00::5]', '[2001:db8::5]:81', '*:82']);
  await inside.ip('neighbour flush dev in');
  await check(
    [
      '10.0.0.5:80',
      '203.0.113.5:80',
      '203.0.113.6:82',
      '[fd00::5]:80',
      '[2001:db8::5]:81',
      '[2001:db8::6]:82',
    ],
    'only what is declared',
  );
  await load([]);
  await check([], 'a second load replaces the first');

  await load(['*']);
  const { stdout: loaded } = await inside.run(['nft', 'list', 'chain', 'inet', 'fenceline', 'output']);
  t.match(
    loaded,
    /169\.254\.0\.0\/16.* drop\n.*fc00::\/7, fe80::.* drop\n.*udp \} accept/,
    'link-local ranges drop before * accepts',
  );
});
