import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** What each folder of src/ may import. docs/architecture.md draws the same graph. */
const LAYERS = {
  text: [],
  languages: ['text'],
  findings: ['text'],
  kinds: ['findings', 'languages', 'text'],
  admission: ['kinds', 'findings', 'text'],
  server: ['admission', 'kinds', 'findings', 'tls', 'text'],
  lint: ['admission', 'cluster', 'languages', 'kinds', 'findings', 'text'],
  cluster: ['kinds', 'findings', 'text'],
  tls: ['cluster', 'text'],
  install: ['admission', 'cluster', 'kinds', 'findings', 'tls', 'text'],
  operator: ['install', 'admission', 'cluster', 'tls', 'kinds', 'findings', 'text'],
};

/** These folders decide; they never read a file or open a socket. */
const PURE = ['text', 'languages', 'findings', 'kinds', 'admission'];

function layer([folder, allowed]) {
  const forbidden = [...Object.keys(LAYERS), 'cli'].filter((other) => ![folder, ...allowed].includes(other));
  const patterns = [
    {
      regex: `^(\\.\\./)+(${forbidden.join('|')})/`,
      message: 'Imports go one way: see docs/architecture.md.',
    },
  ];
  if (PURE.includes(folder)) patterns.push({ regex: '^node:(?!util$)', message: 'This folder does no I/O.' });
  if (folder !== 'cluster') {
    patterns.push({
      regex: '^@kubernetes/client-node',
      allowTypeImports: true,
      message: 'src/cluster is the one door to the API server.',
    });
  }
  return {
    files: [`src/${folder}/**`],
    rules: {
      '@typescript-eslint/no-restricted-imports': ['error', { patterns }],
      'no-restricted-properties': [
        'error',
        { object: 'process', property: 'env', message: 'Only src/cli reads the environment.' },
      ],
    },
  };
}

export default defineConfig(
  { ignores: ['dist'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['src/**'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/consistent-type-assertions': ['error', { assertionStyle: 'never' }],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-unnecessary-condition': ['error', { allowConstantLoopConditions: true }],
      'max-depth': ['error', 4],
    },
  },
  Object.entries(LAYERS).map(layer),
);
