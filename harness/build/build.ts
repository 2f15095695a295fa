/** The compiled contracts that a run deploys. Plain data, so that it can be sent to a worker. */
import type { Address } from '../../model/core/values.ts';

export interface Artifact {
  readonly name: string;
  /** The JSON file that it was read from. */
  readonly file: string;
  /** The Solidity file that it was compiled from, if it says. */
  readonly source?: string | undefined;
  /** The version of solc, such as `0.8.34+commit.80d5c536`, if the artifact or its build-info says. */
  readonly compiler?: string | undefined;
  readonly bundled: boolean;
  /** Creation code in hex, without `0x`, with zeros where library addresses go. */
  readonly bytecode: string;
  /** Each library to deploy first, and the byte offsets in `bytecode` that take its address. */
  readonly links: readonly { readonly library: Artifact; readonly offsets: readonly number[] }[];
  /** Each library whose address was compiled in. Its code must be put at that address first. */
  readonly prelinked: readonly { readonly library: Artifact; readonly address: Address }[];
  /** Its ABI, as the compiler wrote it. */
  readonly abi: readonly unknown[];
  /** The constructor's arguments, if the file is hardhat-deploy's record of a deployment. */
  readonly args?: readonly unknown[] | undefined;
  /** Every function in its ABI, with a signature such as `withdraw(uint256,uint256)`. */
  readonly functions: readonly { readonly signature: string; readonly view: boolean }[];
  /** The names of the errors in its ABI. */
  readonly errors: readonly string[];
}

/** The bundled contracts that stand in front of others, and their artifacts' names. */
export const PLUMBING = { proxy: 'BeaconProxy', beacon: 'UpgradeableBeacon', erc1967: 'ERC1967Proxy' } as const;

/** An artifact for each contract of the system, by its name there, and for each part of the plumbing. */
export type Build = Readonly<Record<string, Artifact>>;

/** Artifacts for some of the contracts. */
export type Replacements = Readonly<Record<string, Artifact>>;
