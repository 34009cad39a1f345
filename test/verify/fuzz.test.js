import t from 'tap';
import { projectPath } from '../support/cli.js';
import { validator } from './support.js';

t.test('a slice of the fuzz finds no crash, no hang and no accepted change', async (t) => {
  const { exitCode, stdout, stderr } = await validator(['--count', '1000'], {
    path: projectPath('scripts/fuzz.js'),
  });
  t.equal(exitCode, 0, stderr);
  const { inputs, outcomes } = JSON.parse(stdout);
  t.equal(inputs, 1000);
  const reached = {
    recordBytes: 'JSON_SYNTAX',
    recordValue: 'RECORD_DIGEST',
    recordResealed: 'EVIDENCE_MISPLACED',
    envelope: 'SIGNATURE_INVALID',
    targetFile: 'BAD_VALUE',
  };
  for (const [trial, code] of Object.entries(reached))
    t.ok(outcomes[trial][code] > 0, `${trial} reaches ${code}`);
});
