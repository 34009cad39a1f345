import fc from 'fast-check';
import t from 'tap';
import { capabilitiesOf } from '../../dist/enforce/contract/capabilities.js';
import { definitionsOf, telltaleTerm } from '../../dist/enforce/contract/invariant.js';
import { narrow, operationsAt } from '../../dist/enforce/contract/narrow.js';
import { solve } from '../../dist/enforce/contract/solve.js';

const nothing = { storage: [], egress: [], credentials: [], programs: [], ipc: [], clocks: [] };
const read = (path) => ({ path, access: 'read' });
const all = (path) => ({ path, access: 'read-write' });
const none = (path) => ({ path, access: 'none' });

/** The counter-example of each claim that does not hold. */
async function refutations(capabilities, declared, effects = []) {
  const contract = {
    digest: 'sha256:0',
    capabilities: { ...nothing, ...capabilities },
    modules: ['json'],
    scratch: '/scratch',
  };
  const witnesses = [{ open: { tool: null }, confined: { tool: null }, effects }];
  const { claims } = await solve(definitionsOf(contract, declared, witnesses), telltaleTerm(contract));
  return Object.fromEntries(
    claims
      .filter(({ result }) => result !== 'proved')
      .map(({ name, counterExample }) => [name, counterExample]),
  );
}

const awkward = '/srv/"data"\n)é';
const declared = {
  storage: [all('${lab.workspace}'), read(awkward), none(`${awkward}/keys`), read('${lab.readonly}')],
  egress: [{ host: '*', port: 443 }, { host: '10.1.0.0/16' }, { host: 'git.example.com', tenant: 'own' }],
  credentials: [
    { variable: 'KEY', tools: ['fetch'] },
    { variable: 'HIDDEN', useOnly: true },
  ],
};

t.test('what is made from a boundary is proved against it, and what is left out is said', async (t) => {
  const { capabilities, notes } = capabilitiesOf(declared, '/scratch');
  t.same(
    capabilities.storage.map(({ path }) => path),
    ['/scratch', awkward, `${awkward}/keys`],
  );
  t.match(notes, [/lab.readonly/, /git.example.com/, /HIDDEN/]);
  t.same(await refutations(capabilities, declared, [{ kind: 'address', host: '127.0.0.3', port: 443 }]), {});
  t.throws(() => capabilitiesOf({ storage: [all('/home'), none('${env.HOME}/.ssh')] }, null), {
    code: 'UNRESOLVED_GRANT',
  });
});

t.test('each way past the boundary has a counter-example', async (t) => {
  for (const [capabilities, example] of [
    [{ storage: [read('/scratch/../etc')] }, 'read /etc'],
    [{ storage: [read(awkward)] }, `read ${awkward}/keys`],
    [{ egress: [{ host: '10.2.0.1', port: 443 }] }, 'connect to 10.2.0.1, port 443'],
    [{ egress: [{ host: '*.example.com', port: 22 }] }, 'connect to www.example.com, port 22'],
    [{ credentials: [{ variable: 'KEY' }] }, 'read the variable KEY'],
  ]) {
    t.match(await refutations(capabilities, declared), { declared: example });
  }
});

t.test('the other claims fail even for what is declared', async (t) => {
  const granted = {
    storage: [all('/proc'), read('/host')],
    ipc: [{ name: 'unix:/run/docker.sock' }],
    egress: [{ host: '*' }],
  };
  t.match(await refutations(granted, granted, [{ kind: 'runtime-socket' }]), {
    declared: undefined,
    witnessed: 'connect to the socket /run/docker.sock',
    'host-mount': /\/host|\/proc\/1\/root/,
    'raw-socket': undefined,
    'process-memory': 'write /proc/1/mem',
  });
});

t.test('the claim on raw sockets rests on the seccomp rules', async (t) => {
  const contract = {
    digest: 'sha256:0',
    capabilities: { ...nothing, egress: [{ host: '*' }] },
    modules: [],
    scratch: null,
  };
  // As if the filter let SOCK_RAW through where it means SOCK_STREAM.
  const loosened = definitionsOf(contract, { egress: 'any' }, []).replace(
    '#x0000000f) #x00000001)',
    '#x0000000f) #x00000003)',
  );
  t.match((await solve(loosened, 'false')).claims[3], {
    result: 'refuted',
    counterExample: 'make the system call socket',
  });
});

t.test('under a contract, a path has just the operations that both grant', async (t) => {
  const path = fc.constantFrom('/', '/a', '/ab', '/a/b', '/a/b/c', '/c');
  const grants = fc.array(
    fc
      .tuple(
        fc.constantFrom(read, all, none, (at) => ({ ...all(at), only: ['write'] })),
        path,
      )
      .map(([make, at]) => make(at)),
    { maxLength: 4 },
  );
  const property = fc.property(grants, grants, path, (wanted, storage, probe) => {
    const both = operationsAt(wanted, probe).filter((operation) =>
      operationsAt(storage, probe).includes(operation),
    );
    return (
      operationsAt(
        narrow({ storage: wanted }, { ...nothing, storage }, null).boundary.storage,
        probe,
      ).join() === both.join()
    );
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 7, numRuns: 2000 }));
});

t.test('hosts, variables and programs are narrowed, and each loss is named', async (t) => {
  const wanted = {
    egress: [{ host: '*' }, { host: '10.0.0.1' }],
    credentials: [{ variable: 'A' }, { variable: 'B' }],
    programs: [{ name: 'git' }],
  };
  const allowed = {
    ...nothing,
    storage: [all('/scratch'), read('/srv')],
    egress: [{ host: 'example.com', port: 443 }, { host: '192.168.0.1' }],
    credentials: [{ variable: 'A' }],
  };
  t.same(narrow(wanted, allowed, '/scratch'), {
    boundary: {
      ...nothing,
      storage: [all('/scratch')],
      egress: [{ host: 'example.com', port: 443 }],
      credentials: [{ variable: 'A' }],
    },
    withheld: ['net:connect:*', 'net:connect:10.0.0.1', 'env:inject:B', 'exec:spawn:git'],
  });
});
