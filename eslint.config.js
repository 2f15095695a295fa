import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

export default defineConfig(
  { ignores: ['dist', '.cache', 'lockstep-failures'] },
  js.configs.recommended,
  ts.configs.strict,
  {
    languageOptions: { globals: { process: 'readonly', console: 'readonly' } },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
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
    // The model is pure: no EVM, no I/O, no clock, no randomness.
    files: ['model/**/*.ts'],
    rules: {
      'no-restricted-imports': ['error', { patterns: ['node:*', '@ethereumjs/*', 'fast-check', '**/harness/**'] }],
      'no-restricted-globals': ['error', 'Date', 'performance', 'process'],
      'no-restricted-properties': ['error', { object: 'Math', property: 'random' }],
    },
  },
  {
    // Chai states some assertions as bare expressions.
    files: ['test/**/*.ts', 'examples/**'],
    rules: { '@typescript-eslint/no-unused-expressions': 'off' },
  },
);
