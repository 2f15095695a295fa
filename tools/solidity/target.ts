/** What to compile, how, and what comes of it. */
import type { Bytecode, Settings } from './solc.ts';
import type { Sources } from './sources.ts';

export interface Target {
  /** The contract's name. */
  readonly name: string;
  /** The file that defines it. */
  readonly file: string;
  /** Text to use in place of these files, for this target alone. */
  readonly overrides?: Sources;
  /** In place of `defaultSettings`. */
  readonly settings?: Settings;
}

export interface Artifact {
  readonly name: string;
  readonly abi: readonly unknown[];
  readonly bytecode: Bytecode;
}

export const defaultSettings: Settings = {
  evmVersion: 'cancun',
  // Many runs trade code size for fewer executed opcodes, which is what a JavaScript EVM spends its time on.
  optimizer: { enabled: true, runs: 1_000_000 },
  // Without metadata, the same code gives the same bytes, whatever its comments and file names.
  metadata: { appendCBOR: false },
};
