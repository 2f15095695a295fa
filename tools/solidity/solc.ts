/** The npm build of solc, behind its standard JSON interface. It is slow to load, so that waits for the first use. */
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import type { Sources } from './sources.ts';

const require = createRequire(import.meta.url);

export const solcVersion: string = (require('solc/package.json') as { version: string }).version;

export type Settings = Readonly<Record<string, unknown>>;

export interface Bytecode {
  readonly object: string;
  readonly linkReferences: Record<string, Record<string, { start: number; length: number }[]>>;
  readonly sourceMap?: string;
}

export interface SolcOutput {
  readonly errors?: readonly { readonly severity: string; readonly formattedMessage: string }[];
  readonly sources?: Record<string, { readonly id: number; readonly ast?: unknown }>;
  readonly contracts?: Record<string, Record<string, { abi: unknown[]; evm: { bytecode: Bytecode } }>>;
}

export type Solc = (sources: Sources, settings: Settings) => Promise<SolcOutput>;

function speakingJson(run: (input: string) => string | Promise<string>): Solc {
  return async (sources, settings) => {
    const contents = Object.fromEntries(Object.entries(sources).map(([file, content]) => [file, { content }]));
    return JSON.parse(await run(JSON.stringify({ language: 'Solidity', sources: contents, settings }))) as SolcOutput;
  };
}

export const localSolc: Solc = speakingJson((input) =>
  (require('solc') as { compile(input: string): string }).compile(input),
);

/** Lends `use` a compiler that takes up to `jobs` inputs at once. Each thread loads solc once, and keeps it warm. */
export async function withSolc<Result>(jobs: number, use: (solc: Solc) => Promise<Result>): Promise<Result> {
  if (jobs <= 1) return use(localSolc);
  const { Tinypool } = await import('tinypool');
  const filename = pathToFileURL(require.resolve('solc')).href;
  const pool = new Tinypool({ filename, name: 'compile', minThreads: 0, maxThreads: jobs, idleTimeout: 10_000 });
  try {
    return await use(speakingJson((input) => pool.run(input)));
  } finally {
    await pool.destroy();
  }
}

export function describeErrors({ errors = [] }: SolcOutput): string {
  return errors
    .filter(({ severity }) => severity === 'error')
    .map(({ formattedMessage }) => formattedMessage)
    .join('\n');
}
