/** What a `lockstep.config.ts` can say. */
import type { Contract } from '../../model/core/contract.ts';
import type { Invariant } from '../../model/core/invariant.ts';
import type { DeploymentOptions } from '../../model/core/member.ts';
import type { System } from '../../model/core/system.ts';
import type { EngineName } from '../chain/engine.ts';
import type { Acceptance } from '../lockstep/accept.ts';

export interface ContractConfig extends Omit<DeploymentOptions, 'place'> {
  /** `Name`, `path/File.sol:Name`, or the path of an artifact's JSON file. By default it is found by its functions. */
  readonly contract?: string;
  /** The contract of the second build, named in the same way. */
  readonly upgradeContract?: string;
  /** Its description: a bundled one that is extended, or one from `defineContract`. */
  readonly model?: Contract;
}

/** Paths are relative to the config's own folder. A flag wins over its key. */
export interface Config {
  /** A Foundry `out/` or Hardhat `artifacts/` folder. By default, that of the project. */
  readonly artifacts?: string;
  /** A second build's folder, for upgrade steps. */
  readonly upgradeTo?: string;
  readonly escrow?: ContractConfig | string;
  readonly timelock?: ContractConfig | string;
  readonly assets?: ContractConfig | string;
  readonly bond?: ContractConfig | string;
  /** Further contracts to test, each under the name that traces call it by. */
  readonly contracts?: Readonly<Record<string, ContractConfig & { readonly model: Contract }>>;
  /** Contracts that are deployed first, only because others need them. Arguments can name them. */
  readonly helpers?: Readonly<Record<string, (ContractConfig & { readonly contract: string }) | string>>;
  /** Checked beside the contracts' own. One takes the place of theirs with the same ID. */
  readonly invariants?: readonly Invariant[];
  /** Differences to let pass without modelling them. */
  readonly accept?: readonly Acceptance[];
  /** Accounts, contracts and genesis in place of the bundled ones. */
  readonly system?: System;
  readonly suite?: string;
  readonly time?: number;
  readonly workers?: number;
  readonly keepGoing?: boolean;
  readonly engine?: EngineName;
  readonly strictWrites?: boolean;
}

/** Gives a config its type. */
export function defineConfig(config: Config): Config {
  return config;
}
