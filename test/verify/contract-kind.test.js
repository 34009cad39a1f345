import { join } from 'node:path';
import t from 'tap';
import { contractFileName, sealOf } from '../../dist/verify/contract.js';
import { validRecord, vectorPath } from '../../scripts/vectors/read.js';
import { scratch } from '../support/scratch.js';
import { validator } from './support.js';

const { digest, observations, profile } = validRecord('storage.json');
const sealed = (value) => ({ ...value, digest: sealOf(value) });
const side = {
  record: digest,
  observation: digest,
  interface: null,
  binding: null,
  tool: null,
  observed: 'read',
};
const contract = sealed({
  format: 'fenceline.contract/1',
  name: 'example',
  records: { open: digest, confined: digest },
  capabilities: { storage: [], egress: [], credentials: [], programs: [], ipc: [], clocks: [] },
  modules: [],
  scratch: null,
  witnesses: [sealed({ case: observations[0].case, open: side, confined: side, effects: [] })],
});

t.test('a contract is validated as one, and cannot stand in for a record', async (t) => {
  const name = contractFileName(contract.digest);
  const folder = scratch(t, { [name]: contract, 'record.json': contract });
  const check = async (file, ...args) =>
    JSON.parse((await validator([join(folder, file), '--json', ...args])).stdout).records[0];
  t.match(await check(name), { kind: 'contract', valid: true, authentication: 'none' });
  t.match(await check('record.json'), { valid: false, problems: [{ code: 'CONTRACT_DIGEST' }] });
  const { problems } = await check(
    name,
    '--key',
    vectorPath('keys/producer.pub'),
    '--profile',
    profile.version,
  );
  t.same(
    problems.map(({ code }) => code),
    ['SIGNATURE_MISSING', 'PIN_PROFILE'],
  );
});
