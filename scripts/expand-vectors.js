// Writes each invalid vector as a plain record file, for a validator in any language.
import { invalidVectors, writeOut } from './vectors/read.js';

const [folder] = process.argv.slice(2);
if (folder === undefined) {
  console.error('Usage: node scripts/expand-vectors.js NEW-FOLDER');
  process.exit(2);
}
for (const vector of invalidVectors()) {
  console.log(vector.code, writeOut(vector, folder), ...(vector.options ?? []));
}
