// What the committed files in schemas/ and profile/ must hold, given the source.
import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { z } from 'zod';

export const root = new URL('../', import.meta.url);
const readYaml = (path) => parse(readFileSync(new URL(path, root), 'utf8'));

/** Each generated file's path and value. */
export async function generatedFiles() {
  const profile = readYaml('cases/profile.yaml');
  const cases = profile.cases.map((id) => readYaml(`cases/${id.replace('.', '/')}.yaml`));
  const files = { [`profile/${profile.version}.json`]: { ...profile, cases } };
  // A module of src/model/schemas that exports `schema` describes a whole file.
  for (const file of readdirSync(new URL('src/model/schemas/', root))) {
    const name = file.replace('.ts', '');
    const { schema } = await import(new URL(`dist/model/schemas/${name}.js`, root));
    if (schema) files[`schemas/${name}.schema.json`] = z.toJSONSchema(schema);
  }
  return files;
}
