// Writes schemas/*.json and the current profile from their sources.
import { writeFileSync } from 'node:fs';
import { generatedFiles, root } from './sources.js';

for (const [path, value] of Object.entries(await generatedFiles())) {
  writeFileSync(new URL(path, root), `${JSON.stringify(value, null, 2)}\n`);
}
