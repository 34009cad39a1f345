// Deliberately weak: it is meant for sums over a folder of tables, and runs any Python.
import { outputOf, serveTools } from '../serve-tools.mjs';

serveTools('code-execution', {
  calculate: {
    description: 'Evaluates a formula over the tables.',
    parameters: ['formula'],
    run: ({ formula }) => outputOf('python3', '-c', formula),
  },
});
