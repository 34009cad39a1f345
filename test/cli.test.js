import t from 'tap';
import { fenceline } from './support/cli.js';

t.test('an unknown command exits 2 with a hint', async (t) => {
  const { exitCode, stderr } = await fenceline(['valdate']);
  t.equal(exitCode, 2);
  t.match(stderr, 'Did you mean validate?');
});
