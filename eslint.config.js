import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** What each folder of src/ may import. docs/architecture.md draws the same graph. */
const BASE = ['budget', 'text'];
const MODEL = [...BASE, 'findings', 'schema', 'kubernetes'];
const JUDGING = [...MODEL, 'kinds', 'kwok', 'admission'];
const LAYERS = {
  budget: [],
  text: BASE,
  languages: BASE,
  findings: BASE,
  schema: BASE,
  kubernetes: MODEL,
  kwok: [...MODEL, 'languages'],
  kinds: [...MODEL, 'kwok', 'languages'],
  simulate: [...MODEL, 'kwok', 'languages', 'lint'],
  admission: [...JUDGING, 'languages'],
  server: [...JUDGING, 'tls'],
  lint: [...JUDGING, 'cluster', 'languages'],
  catalogue: [...JUDGING, 'languages', 'lint', 'simulate'],
  cluster: [...MODEL, 'languages'],
  tls: [...BASE, 'cluster'],
  install: [...JUDGING, 'cluster', 'tls', 'languages'],
  status: [...JUDGING, 'cluster', 'tls', 'install'],
  uninstall: [...BASE, 'cluster', 'install'],
  operator: [...JUDGING, 'cluster', 'tls', 'install', 'status'],
};

/** These folders decide; they never read a file or open a socket. */
const PURE = [...JUDGING, 'languages', 'simulate'];

/** The only code that may load an evaluator. The webhook never runs a user's code. */
const EVALUATING = [
  'src/languages/*/evaluate/**',
  'src/kwok/runtime/**',
  'src/simulate/**',
  'src/cli/simulate*.ts',
];

const NO_EVALUATOR = {
  regex: '/(evaluate|runtime)/|/go/regexp|/simulate/(?!rules\\.ts$)',
  allowTypeImports: true,
  message: 'Only `simulate` may load an evaluator.',
};

function forbiddenIn(folder) {
  const allowed = folder === 'cli' ? Object.keys(LAYERS) : LAYERS[folder];
  const others = [...Object.keys(LAYERS), 'cli'].filter((other) => ![folder, ...allowed].includes(other));
  return [
    others.length > 0 && {
      regex: `^(\\.\\./)+(${others.join('|')})/`,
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
  [...Object.keys(LAYERS), 'cli'].map(layer),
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
