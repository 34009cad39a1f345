// Runs every bench/*.bench.js, or those named on the command line.
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';

const wanted = process.argv.slice(2);
const names = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith('.bench.js'))
  .map((file) => file.replace('.bench.js', ''));

console.log(`Node ${process.version}, ${process.platform} ${process.arch}, ${availableParallelism()} cores`);
for (const name of names.filter((name) => wanted.length === 0 || wanted.includes(name))) {
  console.log(name);
  await import(`./${name}.bench.js`);
}
