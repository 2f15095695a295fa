/** What the chain needs of @ethereumjs/vm. There are two ways to drive it: the fast path and the plain path. */
import type { Block } from '@ethereumjs/block';
import { Common, Hardfork, Mainnet, type StateManagerInterface } from '@ethereumjs/common';
import type { EVMResult } from '@ethereumjs/evm';
import type { Address } from '@ethereumjs/util';
import type { Address as AddressHex } from '../../model/values.ts';

export type EngineName = 'fast' | 'plain';

export interface Request {
  readonly caller: Address;
  /** Nothing to create a contract. */
  readonly to: Address | undefined;
  readonly data: Uint8Array;
  readonly value: bigint;
  readonly gasLimit: bigint;
  readonly block: Block;
  readonly isStatic: boolean;
}

export interface Engine {
  readonly state: StateManagerInterface;
  /** Runs a transaction. Gas costs no ether. */
  transact(request: Request): Promise<EVMResult>;
  /** Runs a call on state that will be rolled back. */
  call(request: Request): Promise<EVMResult>;
  /** Tells the engine that the address holds one of our own beacon proxies. */
  noteProxy?(proxy: AddressHex, beacon: AddressHex): void;
}

const COUNT_LEADING_ZEROS = 7939;

/** Every opcode that solc can emit, without Osaka's cap on a transaction's gas. */
export function chainRules(): Common {
  return new Common({ chain: Mainnet, hardfork: Hardfork.Prague, eips: [COUNT_LEADING_ZEROS] });
}

/** Unoptimized development builds may exceed the size limits, and are worth testing all the same. */
export const ANY_CODE_SIZE = { allowUnlimitedContractSize: true, allowUnlimitedInitCodeSize: true };
