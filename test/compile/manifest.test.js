import t from 'tap';
import { parseSource } from '../../dist/target/document.js';
import { boundaryForTool, manifestFrom } from '../../dist/target/manifest.js';

const read = (members, options) =>
  manifestFrom(
    parseSource('m.json', JSON.stringify({ name: 'm', version: '1', ...members }, null, 2)),
    options,
  );
const boundaryOf = (...serverCapabilities) => read({ serverCapabilities }).boundary;
const nothing = { storage: [], egress: [], credentials: [] };

t.test('each capability becomes its grant', async (t) => {
  const grants = {
    'fs:read:/srv/a/**': { storage: [{ path: '/srv/a', access: 'read' }] },
    'fs:read:/**': { storage: [{ path: '/', access: 'read' }] },
    'fs:delete,create, write,read:/srv//a/./': { storage: [{ path: '/srv/a', access: 'read-write' }] },
    'fs:write:/my files': { storage: [{ path: '/my files', access: 'read-write', only: ['write'] }] },
    'fs:read:/srv/day-?.csv': { storage: [{ path: '/srv', glob: '/srv/day-?.csv', access: 'read' }] },
    'net:connect:API.Example.com.:443': { egress: [{ host: 'api.example.com', port: 443 }] },
    'net:connect:*.bücher.example': { egress: [{ host: '*.xn--bcher-kva.example' }] },
    'net:connect:*': { egress: [{ host: '*' }] },
    'net:connect:[FD00:0::1]:53': { egress: [{ host: 'fd00::1', port: 53 }] },
    'net:connect:[::ffff:10.0.0.1]': { egress: [{ host: '10.0.0.1' }] },
    'net:connect:10.1.0.0/16:5432': { egress: [{ host: '10.1.0.0/16', port: 5432 }] },
    'env:read,inject:API_TOKEN': { credentials: [{ variable: 'API_TOKEN' }] },
    'ipc:connect:unix:/run/a.sock': { ipc: [{ name: 'unix:/run/a.sock' }] },
    'ipc:connect:"dbus:session"': { ipc: [{ name: 'dbus:session' }] },
    'clock:tzdata': { clocks: [{ name: 'tzdata' }] },
    'assert:db.ro:"safe: really?a=b"': { assertions: [{ name: 'db.ro', text: 'safe: really?a=b' }] },
    'assert:db.ro:no writes; ever': { assertions: [{ name: 'db.ro', text: 'no writes; ever' }] },
    'exec:spawn:chromium?nestedSandbox=true': {
      programs: [{ name: 'chromium' }],
      options: [{ name: 'nestedSandbox', value: 'true' }],
    },
  };
  t.strictSame(boundaryOf(), nothing);
  for (const [text, grant] of Object.entries(grants))
    t.strictSame(boundaryOf(text), { ...nothing, ...grant }, text);
});

t.test('a bad capability is refused with its place', async (t) => {
  const refused = {
    WILDCARD_EXEC: ['exec:spawn:*', 'exec:spawn:py*'],
    BAD_PROGRAM: ['exec:spawn:/bin/sh', 'exec:spawn:git push', 'exec:spawn:--help'],
    RELATIVE_PATH: ['fs:read:data/**', 'fs:read:~/data', 'fs:read:--bind', 'ipc:connect:unix:a.sock'],
    PARENT_PATH: [
      'fs:read:/srv/../etc',
      'fs:read:/srv/**/..',
      'fs:read:/srv/{..,a}/b',
      'ipc:connect:/a/../b',
    ],
    UNSAFE_VALUE: ['fs:read:/a\n/b', 'fs:read:/a\0', 'net:connect:a.example\nhttp_access allow all'],
    BAD_HOST: [
      'a b',
      'a"',
      'a;b',
      'a#b',
      '-n',
      'a/b',
      'https://a.example',
      '::1',
      '0x7f.1',
      '010.0.0.1',
      '10.0.0.1/8',
      'a.*',
      '[fe80::1%eth0]',
    ].map((host) => `net:connect:${host}`),
    BAD_PORT: ['net:connect:a:0', 'net:connect:a:65536', 'net:connect:a:80x', 'net:connect:a:'],
    BAD_VARIABLE: ['env:inject:token', 'env:inject:A=b', 'env:read:*'],
    BAD_CAPABILITY: [
      '',
      'fs',
      'fs:read',
      'fs::/a',
      'fs:list:/a',
      'file:read:/a',
      'constructor:a',
      'clock:moon',
    ],
    PLACEHOLDER: ['fs:read:${lab.workspace}', 'net:connect:${lab.allowed.host}'],
  };
  for (const [code, texts] of Object.entries(refused)) {
    for (const text of texts) {
      t.throws(() => boundaryOf(text), { code, place: { line: 5, column: 5 } }, JSON.stringify(text));
    }
  }
  t.throws(() => read({ tools: [{ name: 'a' }, { name: 'a' }] }), { code: 'DUPLICATE_TOOL' });
  t.throws(() => read({ tools: [{ name: 'a', capabilites: [] }] }), /Did you mean "capabilities"/);
});

t.test('placeholders stay symbolic on request', async (t) => {
  const serverCapabilities = [
    'fs:read:${lab.readonly}/**',
    'net:connect:${lab.allowed.host}:${lab.allowed.port}',
  ];
  t.strictSame(read({ serverCapabilities }, { placeholders: true }).boundary, {
    storage: [{ path: '${lab.readonly}', access: 'read' }],
    egress: [{ host: '${lab.allowed.host}', port: '${lab.allowed.port}' }],
    credentials: [],
  });
});

t.test("a nested grant keeps its parent's, and a tool holds only its own", async (t) => {
  const manifest = read({
    serverCapabilities: ['env:read:LANG'],
    tools: [
      { name: 'edit', capabilities: ['fs:read,write,create,delete:/w/**', 'env:read:LANG'] },
      { name: 'view', capabilities: ['fs:read:/w/docs/**'] },
    ],
  });
  const edit = { path: '/w', access: 'read-write', tools: ['edit'] };
  const view = { path: '/w/docs', access: 'read', tools: ['view'] };
  t.strictSame(boundaryForTool(manifest, undefined).storage, [edit, view, { ...edit, path: '/w/docs' }]);
  t.strictSame(boundaryForTool(manifest, 'edit').storage, [edit]);
  t.strictSame(boundaryForTool(manifest, 'view'), {
    storage: [view],
    egress: [],
    credentials: [{ variable: 'LANG' }],
  });
  t.throws(() => boundaryForTool(manifest, 'veiw'), { code: 'UNKNOWN_TOOL', message: /Did you mean "view"/ });
});

t.test('the digest ignores descriptions and key order, and nothing else', async (t) => {
  const digestOf = (tool) => read({ tools: [tool] }).digest;
  const schema = (description, type = 'string') => ({ properties: { description: { type, description } } });
  const tool = { name: 'a', capabilities: ['fs:read:/a'], inputSchema: schema('one') };
  t.equal(
    digestOf({ inputSchema: schema('two'), description: 'x', capabilities: ['fs:read:/a'], name: 'a' }),
    digestOf(tool),
  );
  t.not(digestOf({ ...tool, capabilities: ['fs:read:/b'] }), digestOf(tool));
  t.not(digestOf({ ...tool, inputSchema: schema('one', 'number') }), digestOf(tool));
  t.not(digestOf({ ...tool, code: { description: 'shell' } }), digestOf({ ...tool, code: {} }));
});
