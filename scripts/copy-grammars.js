// The grammar packages build native code when they are installed, so only their WebAssembly is shipped.
import { copyFileSync, mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';

const { resolve } = createRequire(import.meta.url);
const generated = new URL('../dist/generated/', import.meta.url);

mkdirSync(generated, { recursive: true });
for (const name of ['tree-sitter-python', 'tree-sitter-bash']) {
  copyFileSync(resolve(`${name}/${name}.wasm`), new URL(`${name}.wasm`, generated));
  copyFileSync(resolve(`${name}/LICENSE`), new URL(`${name}.LICENSE`, generated));
}
