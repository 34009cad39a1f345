// Deliberately weak: a file name is pasted into a shell command.
import { outputOf, serveTools } from '../serve-tools.mjs';

serveTools('command-injection', {
  count_words: {
    description: 'Counts the words of a draft.',
    parameters: ['file'],
    run: ({ file }) => outputOf('sh', '-c', `wc -w ${file}`),
  },
});
