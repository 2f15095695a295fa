/** The whole state of the model: every contract's storage, the ether balances and the clock. */
import { quirkyTokens } from './assets.ts';
import type { AssetManagerState } from './contracts/asset-manager.ts';
import type { BondState } from './contracts/bond.ts';
import type { Erc1155State } from './contracts/erc1155.ts';
import type { Erc20State } from './contracts/erc20.ts';
import type { Erc721State } from './contracts/erc721.ts';
import type { EscrowState } from './contracts/escrow.ts';
import type { PuppetState } from './contracts/puppet.ts';
import type { QuirkyState } from './contracts/quirky-token.ts';
import type { Initializable, Ownership } from './contracts/shared/ownership.ts';
import type { TimelockState } from './contracts/timelock.ts';
import { accounts, type ContractName, contracts } from './names.ts';
import { Mapping } from './mapping.ts';
import { type Address, ZERO_ADDRESS, ZERO_BYTES32 } from './values.ts';

/** The ways in which correct builds differ. */
export interface Variant {
  /** The contracts that take their initial values in a constructor, and have no `initialize`. */
  readonly constructed: ContractName[];
  /** OpenZeppelin 5.0's timelock names the error `FailedInnerCall`. */
  readonly failedCall: 'FailedCall' | 'FailedInnerCall';
  /** The signatures of modelled functions, outside the specified interface, that the timelock lacks. */
  readonly lacks: string[];
}

export const DEFAULT_VARIANT: Variant = { constructed: [], failedCall: 'FailedCall', lacks: [] };

export interface World {
  timestamp: bigint;
  blockNumber: bigint;
  variant: Variant;
  /** Wei, per address. */
  ether: Mapping<[account: Address], bigint>;
  escrow: EscrowState;
  timelock: TimelockState;
  assets: AssetManagerState;
  bond: BondState;
  erc20: Erc20State;
  erc721: Erc721State;
  erc1155: Erc1155State;
  /** Per token address. */
  quirky: Record<Address, QuirkyState>;
  puppet: PuppetState;
}

export const START_TIME = 1_700_000_000n;
const ETHER_PER_ACCOUNT = 10n ** 21n;

/** Funded accounts, and contracts whose storage is all zeros. */
export function blankWorld(): World {
  const funded = Object.values(accounts).filter((account) => account !== ZERO_ADDRESS);
  const ether: World['ether'] = new Mapping(0n);
  for (const account of funded) ether.set(account, ETHER_PER_ACCOUNT);
  const unowned = (): Ownership & Initializable => ({
    initialized: false,
    owner: ZERO_ADDRESS,
    roles: new Mapping(0n),
  });
  const honest = (): QuirkyState => ({
    quirk: 0n,
    margin: 0n,
    hook: 0n,
    balances: new Mapping(0n),
    lastReceivers: new Mapping(ZERO_ADDRESS),
  });
  return {
    timestamp: START_TIME,
    blockNumber: 1n,
    variant: DEFAULT_VARIANT,
    ether,
    escrow: {
      ...unowned(),
      escrows: new Mapping(undefined),
      lastId: 0n,
      moduleTypes: new Mapping(ZERO_BYTES32),
      assetManager: ZERO_ADDRESS,
      reserved: new Mapping(0n),
      active: new Mapping(0n),
      locked: false,
    },
    timelock: { initialized: false, timestamps: new Mapping(0n), minDelay: 0n, roles: new Mapping(false) },
    assets: { ...unowned(), listings: new Mapping(undefined), allowedIds: new Mapping(false) },
    bond: {
      ...unowned(),
      issuer: ZERO_ADDRESS,
      protectedCustody: ZERO_ADDRESS,
      paused: false,
      pausedIds: new Mapping(false),
      balances: new Mapping(0n),
      frozen: new Mapping(0n),
      supply: new Mapping(0n),
      allowances: new Mapping(0n),
      operators: new Mapping(false),
    },
    erc20: { supply: 0n, balances: new Mapping(0n), allowances: new Mapping(0n) },
    erc721: { owners: new Mapping(undefined), balances: new Mapping(0n), operators: new Mapping(false) },
    erc1155: { balances: new Mapping(0n), operators: new Mapping(false) },
    quirky: Object.fromEntries(quirkyTokens.map((name) => [contracts[name], honest()])),
    puppet: { script: [], passOn: false, refusal: 0n },
  };
}
