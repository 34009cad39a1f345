import { digestOf } from '../../model/digest.js';
import type { ManifestFile } from '../../model/schemas/manifest.js';

/** The keywords of JSON Schema that hold data, in which `description` is a member like any other. */
const dataKeywords = ['const', 'default', 'enum', 'examples'];
const nameKeywords = ['properties', 'patternProperties', '$defs', 'definitions'];

function withoutDescriptions(schema: unknown, keysAreNames = false): unknown {
  if (Array.isArray(schema)) return schema.map((item) => withoutDescriptions(item));
  if (typeof schema !== 'object' || schema === null) return schema;
  const members = Object.entries(schema).flatMap(([key, value]) => {
    if (keysAreNames) return [[key, withoutDescriptions(value)]];
    if (key === 'description' && typeof value === 'string') return [];
    return [
      [key, dataKeywords.includes(key) ? value : withoutDescriptions(value, nameKeywords.includes(key))],
    ];
  });
  return Object.fromEntries(members);
}

/** Rewording a description, or saving the file in another form, keeps the digest. */
export function manifestDigest({ $schema, description, tools, ...rest }: ManifestFile): string {
  return digestOf({
    ...rest,
    tools: tools?.map(({ description, inputSchema, outputSchema, ...tool }) => ({
      ...tool,
      inputSchema: withoutDescriptions(inputSchema),
      outputSchema: withoutDescriptions(outputSchema),
    })),
  });
}
