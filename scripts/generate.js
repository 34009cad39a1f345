// Writes the committed files that follow from the source: schemas/*.json and the current profile.
import { readdirSync, writeFileSync } from 'node:fs';
import { z } from 'zod';

const root = new URL('../', import.meta.url);
const write = (path, value) => writeFileSync(new URL(path, root), `${JSON.stringify(value, null, 2)}\n`);

// A module of src/model/schemas that exports `schema` describes a whole file.
for (const file of readdirSync(new URL('dist/model/schemas/', root)).filter((name) => name.endsWith('.js'))) {
  const { schema } = await import(new URL(`dist/model/schemas/${file}`, root));
  if (schema) write(`schemas/${file.replace('.js', '.schema.json')}`, z.toJSONSchema(schema));
}
