import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** The folders of src/. Each may import only those after it; docs/architecture.md says what they do. */
const LAYERS = [
  'cli',
  'install',
  'webhook',
  'offline',
  'cluster',
  'admission',
  'kinds',
  'simulator',
  'kwok',
  'kubernetes',
  'languages',
  'core',
];

/** These folders decide; they never read a file or open a socket. */
const PURE = LAYERS.slice(LAYERS.indexOf('admission'));

/** The only code that may load an evaluator. The process that holds the webhook's sockets loads none of it. */
const EVALUATING = [
  'src/languages/*/evaluate/**',
  'src/kwok/runtime/**',
  'src/simulator/**',
  'src/admission/compare.ts',
  'src/offline/simulate/**',
  'src/offline/stage-test/{case,questions,test}.ts',
  'src/cli/simulate*.ts',
];

const NO_EVALUATOR = {
  regex: '/(evaluate|runtime)/|/simulator/(?!(compare/)?rules\\.ts$)',
  allowTypeImports: true,
  message: 'Only the simulator may load an evaluator.',
};

function forbiddenIn(folder) {
  const above = LAYERS.slice(0, LAYERS.indexOf(folder));
  return [
    above.length > 0 && {
      regex: `^(\\.\\./)+(${above.join('|')})/`,
      message: 'Imports go one way: see docs/architecture.md.',
    },
    PURE.includes(folder) && {
      regex: '^node:(?!(crypto|module|util)$)',
      message: 'This folder does no I/O.',
    },
    folder !== 'cluster' && {
      regex: '^@kubernetes/client-node',
      allowTypeImports: true,
      message: 'src/cluster is the one door to the API server.',
    },
  ].filter(Boolean);
}

function layer(folder) {
  const files = [`src/${folder}/**`];
  const forbid = (patterns) => ({ '@typescript-eslint/no-restricted-imports': ['error', { patterns }] });
  return [
    { files, rules: forbid(forbiddenIn(folder)) },
    { files, ignores: EVALUATING, rules: forbid([...forbiddenIn(folder), NO_EVALUATOR]) },
  ];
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
  LAYERS.map(layer),
  {
    files: ['src/**'],
    ignores: ['src/cli/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        { object: 'process', property: 'env', message: 'Only src/cli reads the environment.' },
      ],
    },
  },
);
