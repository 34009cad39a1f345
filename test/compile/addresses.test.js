import t from 'tap';
import { canonicalAddress, classifyAddress, rangeContains } from '../../dist/model/addresses.js';

t.test('an address has one class in every spelling', async (t) => {
  const classes = {
    loopback: ['127.0.0.3', '2130706435', '0x7f.0.0.3', '::ffff:127.0.0.3', '[::1]', '::', '0.0.0.0'],
    private: ['10.0.0.1', '172.31.255.255', '192.168.0.1', '100.64.0.1', 'fd00::1', '::ffff:a00:1'],
    'link-local': ['169.254.0.1', 'fe80::1', 'fe80::1%eth0'],
    reserved: ['224.0.0.1', '255.255.255.255', '64:ff9b::a00:1', '2002:a00:1::'],
    public: ['172.32.0.0', '203.0.113.1', '2001:db8::1'],
  };
  for (const [kind, addresses] of Object.entries(classes)) {
    for (const address of addresses) t.equal(classifyAddress(address), kind, address);
  }
  t.equal(classifyAddress('example.com'), undefined);
});

t.test('ranges', async (t) => {
  t.ok(rangeContains('10.0.0.0/8', '::ffff:10.1.2.3'));
  t.ok(rangeContains('10.0.0.0/8', '10.1.0.0/16'));
  t.notOk(rangeContains('10.0.0.0/16', '10.0.0.0/8'));
  t.notOk(rangeContains('::/0', '10.0.0.1'));
  t.notOk(rangeContains('example.com', 'example.com'));
  t.equal(canonicalAddress('FD00:0::5/64'), 'fd00::/64');
});
