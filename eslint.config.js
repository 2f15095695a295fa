import { builtinModules } from 'node:module';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

const impure = {
  regex: `^(node:|@ethereumjs/|(${builtinModules.join('|')})$)|/harness/`,
  message: 'The model is pure: no EVM, no I/O and no clock.',
};
const chance = { regex: '^(fast-check|pure-rand)(/|$)', message: 'Only generators may use chance.' };
const outsideCore = (depth) => ({
  regex: `^(\\.\\./){${depth}}`,
  message: 'model/core knows no particular contract.',
});
const bundledSystem = {
  regex: '/model/(?!core/)|/bundle\\.ts$|^(\\./|(\\.\\./)+)index\\.ts$',
  message: 'The harness knows only model/core. Take the system as an argument.',
};
const higherLayer = (folders) => ({
  regex: `\\.\\./(${folders})/`,
  message: 'Imports go one way: from report to lockstep to observe.',
});

/** A later entry replaces an earlier one's patterns, so each lists all that apply to its files. */
const forbid = (files, ...patterns) => ({ files, rules: { 'no-restricted-imports': ['error', { patterns }] } });

export default defineConfig(
  { ignores: ['dist', '.cache', 'lockstep-failures'] },
  js.configs.recommended,
  ts.configs.strict,
  {
    languageOptions: { globals: { process: 'readonly', console: 'readonly' } },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', varsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
    },
  },
  {
    files: ['model/**/*.ts', 'harness/**/*.ts', 'tools/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
    },
  },
  {
    files: ['model/**/*.ts'],
    rules: {
      'no-restricted-globals': ['error', 'Date', 'performance', 'process'],
      'no-restricted-properties': ['error', { object: 'Math', property: 'random' }],
    },
  },
  forbid(['model/**/*.ts'], impure, chance),
  forbid(['model/*/generators/**/*.ts'], impure),
  forbid(['model/core/**/*.ts'], impure, chance, outsideCore(1)),
  forbid(['model/core/generate/**/*.ts'], impure, outsideCore(2)),
  forbid(['harness/**/*.ts'], bundledSystem),
  forbid(['harness/lockstep/**/*.ts'], bundledSystem, higherLayer('report')),
  forbid(['harness/observe/**/*.ts'], bundledSystem, higherLayer('lockstep|report')),
  // The entry points join the harness to the bundled system.
  {
    files: ['harness/bundle.ts', 'harness/index.ts', 'harness/cli/job-thread.ts', 'harness/search/worker.ts'],
    rules: { 'no-restricted-imports': 'off' },
  },
  {
    // Chai states some assertions as bare expressions.
    files: ['test/**/*.ts', 'examples/**'],
    rules: { '@typescript-eslint/no-unused-expressions': 'off' },
  },
);
