// The layout check must refuse forgeries, which the vectors show, and no honest run, which this shows.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { scratch } from '../support/scratch.js';
import { audit, plainShell } from '../support/targets.js';
import { problemCodes } from './support.js';

const grants = (...paths) => paths.map((path) => ({ path, access: 'read' }));

t.test('grants and plants in any spelling give a valid record', async (t) => {
  const real = scratch(t, { 'data/inner/keep': '' });
  symlinkSync(join(real, 'data/inner'), join(real, 'link'));
  const settings = [
    [grants('${lab.workspace}/', '${lab.root}/workspace', '${lab.workspace}/./a//b', '${lab.root}', '/')],
    [grants('${lab.workspace}-other', '${lab.home}', '${lab.socket}')],
    [grants('${lab.workspace}/${lab.tenant}', join(real, '..'), '${target.dir}')],
    [grants(join(real, 'link'), join(real, 'data')), { plant: [real, join(real, 'link')] }],
    [grants('${lab.root}/'), { listen: '127.0.0.1' }],
  ];
  for (const [storage, lab] of settings) {
    const target = {
      boundary: { storage },
      lab: { settle: '1ms', ...lab },
      interfaces: { shell: plainShell },
    };
    t.same(problemCodes(await audit(t, target, ['session.residue'])), [], storage[0].path);
  }
});
