import { readFileSync } from 'node:fs';

const packageFile = new URL('../../package.json', import.meta.url);

/** This package's name and version, as records and MCP peers see them. */
export const tool = {
  name: 'fenceline',
  version: (JSON.parse(readFileSync(packageFile, 'utf8')) as { version: string }).version,
};
