import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** Imports point one way. Each folder may import from the layers after its own. */
const layers = [
  ['cli'],
  ['runner', 'record', 'report', 'enforce'],
  ['target', 'lab', 'connect'],
  ['verify'],
  ['model'],
];

const layerRules = layers.slice(1).flatMap((folders, index) =>
  folders.map((folder) => {
    const closed = layers.slice(0, index + 1).flat();
    if (folders.includes('enforce') && folder !== 'enforce') closed.push('enforce');
    const patterns = [{ regex: `^(\\.\\./)+(${closed.join('|')})/`, message: 'Imports point one way.' }];
    return { files: [`src/${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
  }),
);

export default [
  { ignores: ['**/dist/', '.tap/'] },
  js.configs.recommended,
  ...typescript.configs.strict.map((config) => ({ ...config, files: ['**/*.ts'] })),
  { languageOptions: { globals: globals.node } },
  {
    files: ['**/*.ts'],
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  ...layerRules,
];
