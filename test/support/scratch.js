import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** A fresh directory outside the checkout, removed when the test ends. Objects are written as JSON. */
export function scratch(t, files = {}) {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'fl-test-')));
  t.teardown(() => rmSync(directory, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    const isBytes = typeof content === 'string' || Buffer.isBuffer(content);
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), isBytes ? content : JSON.stringify(content, null, 2));
  }
  return directory;
}
