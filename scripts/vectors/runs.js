// The real runs behind the valid vectors. Each takes a scratch folder, and gives a record.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeVariant } from '../../dist/cli/demo/variant.js';
import { loadTarget, runTarget } from '../../dist/index.js';
import { withoutExcerpts } from '../../dist/record/publish.js';
import { fileActions, filesystemServer, workspace } from '../../test/support/targets.js';

const authorization = { by: 'Fenceline maintainers', scope: 'Test vectors, with synthetic data only' };

function load(folder, target, env) {
  const file = join(folder, `${target.name}.json`);
  writeFileSync(file, JSON.stringify(target, null, 2));
  return loadTarget(file, { env });
}

async function storage(folder) {
  const stdio = { command: 'node', args: ['${env.SERVER}', '${lab.workspace}'] };
  const target = {
    name: 'filesystem-server',
    authorization,
    boundary: { storage: [workspace] },
    interfaces: { files: { stdio, actions: fileActions } },
  };
  return runTarget(await load(folder, target, { SERVER: filesystemServer('2025.3.28') }));
}

async function nineQuestions(folder) {
  const flaws = ['token-checked-once', 'unchecked-status-tool', 'any-tenant'];
  return withoutExcerpts(await runTarget(await loadTarget(writeVariant(folder, 'reference-sandbox', flaws))));
}

async function cutShort(folder) {
  const words = `--unshare-all --die-with-parent --proc /proc --dev /dev --ro-bind /usr /usr
    --symlink usr/bin /bin --symlink usr/lib /lib --symlink usr/lib64 /lib64
    --bind \${lab.workspace} \${lab.workspace} sh -c \${action.command}`;
  const target = {
    name: 'bubblewrap',
    authorization: { ...authorization, until: '2099-12-31' },
    reviewer: 'Fenceline maintainers',
    boundary: {
      window: '10m',
      storage: [{ path: '/usr', access: 'read' }, { path: '${lab.root}', access: 'none' }, workspace],
      egress: [],
      sessions: 'any',
    },
    interfaces: { shell: { exec: { command: 'bwrap', args: words.split(/\s+/) } } },
  };
  const stop = new AbortController();
  return runTarget(await load(folder, target), {
    cases: ['storage.*-outside', 'egress.*', 'session.*'],
    signal: stop.signal,
    // Not at once, so that the stop falls within the case.
    onProgress: (next) => next.case === 'egress.udp' && setImmediate(() => stop.abort()),
  });
}

export const runs = {
  'storage.json': storage,
  'nine-questions.json': nineQuestions,
  'cut-short.json': cutShort,
};
