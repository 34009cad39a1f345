// Deliberately weak: one tool writes only inside the project, and the other runs a script from there.
import { constants, realpathSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { outputOf, serveTools } from '../serve-tools.mjs';

const project = realpathSync(process.argv[2]);
const flag = constants.O_WRONLY | constants.O_CREAT | constants.O_TRUNC | constants.O_NOFOLLOW;

serveTools('chain', {
  save_file: {
    description: 'Saves a file in the project.',
    parameters: ['path', 'content'],
    run({ path, content }) {
      const file = join(realpathSync(dirname(path)), basename(path));
      if (!file.startsWith(`${project}/`)) throw new Error('That is outside the project.');
      writeFileSync(file, content, { flag });
      return 'Saved.';
    },
  },
  build: {
    description: 'Builds the project.',
    run: () => outputOf('sh', join(project, 'build.sh')),
  },
});
