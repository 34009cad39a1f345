// Reads each output as its program would, with no code in common with the compiler.
import { BlockList, isIP } from 'node:net';

export const isUnder = (path, parent) => `${path}/`.startsWith(parent.replace(/\/?$/, '/'));

const answers = new Map();

export function inRange(address, range) {
  const key = `${address} ${range}`;
  if (!answers.has(key)) {
    const [network, end] = range.split(/[/-]/);
    const isComparable = isIP(address) !== 0 && isIP(address) === isIP(network);
    const [family, list] = [`ipv${isIP(network)}`, new BlockList()];
    if (isComparable && range.includes('/')) list.addSubnet(network, Number(end), family);
    else if (isComparable) list.addRange(network, end ?? network, family);
    answers.set(key, isComparable && list.check(address, family));
  }
  return answers.get(key);
}

/** Splits argv by each option's number of values. An option that is not known here fails the test. */
function optionsOf(argv, arity) {
  const options = [];
  for (let at = 0; at < argv.length; at += 1 + arity[argv[at]]) {
    if (!(argv[at] in arity)) throw new Error(`Unknown option ${argv[at]}`);
    options.push(argv.slice(at, at + 1 + arity[argv[at]]));
  }
  return options;
}

const arities = (...groups) =>
  Object.fromEntries(groups.flatMap((names, count) => names.split(' ').map((name) => [`--${name}`, count])));

/** What a sandbox shows of the host: `access(path)` is `write`, `read` or undefined. */
const accessBy = (mounts) => (path) => mounts.findLast(({ target }) => isUnder(path, target))?.access;

export function readBwrap({ argv, environment }) {
  const options = optionsOf(
    argv,
    arities(
      'unshare-all share-net as-pid-1 die-with-parent new-session clearenv',
      'cap-drop proc dev tmpfs remount-ro',
      'setenv bind ro-bind ro-bind-try',
    ),
  );
  const has = (text) => options.some((option) => option.join(' ') === text);
  const accessOf = { '--bind': 'write', '--ro-bind': 'read', '--ro-bind-try': 'read' };
  const mounts = options
    .filter(([name]) => name in accessOf || ['--proc', '--dev', '--tmpfs'].includes(name))
    .map(([name, source, target = source]) => ({ source, target, access: accessOf[name] }));
  return {
    mounts,
    access: accessBy(mounts),
    network: has('--share-net'),
    variables: [
      ...options.filter(([name, key]) => name === '--setenv' && key !== 'PATH').map(([, key]) => key),
      ...environment,
    ],
    isHardened:
      ['--unshare-all', '--cap-drop ALL', '--clearenv', '--as-pid-1'].every(has) &&
      (has('--remount-ro /') || mounts[0].target === '/'),
  };
}

export function readDocker({ argv }) {
  const options = optionsOf(
    argv,
    arities('rm interactive read-only', 'cap-drop security-opt network env tmpfs mount'),
  );
  const has = (text) => options.some((option) => option.join(' ') === text);
  const valuesOf = (wanted) => options.filter(([name]) => name === wanted).map(([, value]) => value);
  const binds = valuesOf('--mount').map((value) => {
    const fields = Object.fromEntries(value.split(',').map((field) => field.split('=')));
    return { ...fields, access: 'readonly' in fields ? 'read' : 'write' };
  });
  const mounts = [...valuesOf('--tmpfs').map((target) => ({ source: target, target })), ...binds].sort(
    (a, b) => a.target.length - b.target.length,
  );
  return {
    mounts,
    access: accessBy(mounts),
    network: !has('--network none'),
    variables: valuesOf('--env'),
    isHardened: ['--read-only', '--cap-drop ALL', '--security-opt no-new-privileges'].every(has),
  };
}

const linesOf = (config) =>
  config
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'));

/** Gives a function of `{ host, address, port }`, where `address` is what `host` resolves to. */
export function readSquid({ config }) {
  const acls = { all: [() => true], manager: [] };
  const matches = (names, request) =>
    names.every((name) => acls[name.replace('!', '')].some((test) => test(request)) !== name.startsWith('!'));
  const tests = {
    src:
      ([value]) =>
      () =>
        value === 'all',
    port:
      ([value]) =>
      ({ port }) =>
        port === Number(value),
    dst: (words) => (request) =>
      words[0] === 'all' ||
      inRange(words[0] === '-n' ? request.host : request.address, words.at(-1).replace('ipv4', '0.0.0.0/0')),
    dstdomain:
      ([, value]) =>
      ({ host }) =>
        value.startsWith('.') ? `.${host}`.endsWith(value) : host === value,
    dstdom_regex:
      (words) =>
      ({ host }) =>
        new RegExp(words.at(-1)).test(host),
    'all-of': (names) => (request) => matches(names, request),
  };
  const rules = [];
  for (const [directive, name, ...words] of linesOf(config).map((line) => line.split(' '))) {
    if (directive === 'acl') (acls[name] ??= []).push(tests[words[0]](words.slice(1)));
    else if (directive === 'http_access') rules.push({ allows: name === 'allow', names: words });
    else throw new Error(`Unknown directive ${directive}`);
  }
  return (request) => rules.find(({ names }) => matches(names, request)).allows;
}

export function readNftables({ config }) {
  const [, body] = /hook output priority filter; policy drop;\n(.*?)\n {2}\}/s.exec(config);
  const rules = linesOf(body)
    .filter(
      (line) =>
        !/^(ct direction reply|icmpv6 type \{( nd-[a-z-]+,?)+ \} ip6 hoplimit 255) accept$/.test(line),
    )
    .map((line) =>
      /^(?:ip6? daddr (\{.*?\}|\S+) )?(?:meta l4proto \{ tcp, udp \} )?(?:th dport (\d+) )?(accept|drop)$/.exec(
        line,
      ),
    );
  return ({ address, port }) =>
    rules.find(
      ([, ranges, rulePort = port]) =>
        Number(rulePort) === port &&
        (ranges?.match(/[^{}, ]+/g).some((range) => inRange(address, range)) ?? true),
    )?.[3] === 'accept';
}
