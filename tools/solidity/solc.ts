/** The npm build of solc, behind its standard JSON interface. It is slow to load, so that waits for the first use. */
import { createRequire } from 'node:module';
import type { Sources } from './sources.ts';

const require = createRequire(import.meta.url);

export const solcVersion: string = (require('solc/package.json') as { version: string }).version;

export type Settings = Readonly<Record<string, unknown>>;

export interface Diagnostic {
  readonly severity: 'error' | 'warning' | 'info';
  readonly formattedMessage: string;
  readonly sourceLocation?: { readonly file: string };
}

export interface Bytecode {
  readonly object: string;
  readonly linkReferences: Record<string, Record<string, { start: number; length: number }[]>>;
}

export interface SolcOutput {
  readonly errors: readonly Diagnostic[];
  readonly sources?: Record<string, { readonly ast?: unknown }>;
  readonly contracts?: Record<string, Record<string, { abi: unknown[]; evm: { bytecode: Bytecode } }>>;
}

/** `errors` holds only real errors: warnings are dropped. */
export function runSolc(sources: Sources, settings: Settings): SolcOutput {
  const solc = require('solc') as { compile(input: string): string };
  const contents = Object.fromEntries(Object.entries(sources).map(([file, content]) => [file, { content }]));
  const output = JSON.parse(solc.compile(JSON.stringify({ language: 'Solidity', sources: contents, settings }))) as Partial<SolcOutput>;
  return { ...output, errors: (output.errors ?? []).filter(({ severity }) => severity === 'error') };
}

export function describeErrors(errors: readonly Diagnostic[]): string {
  return errors.map(({ formattedMessage }) => formattedMessage).join('\n');
}
