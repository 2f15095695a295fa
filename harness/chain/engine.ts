/** What the chain needs of @ethereumjs/vm. There are two ways to drive it: the fast engine and the plain one. */
import type { Block } from '@ethereumjs/block';
import { Common, type CustomCrypto, Hardfork, Mainnet, type StateManagerInterface } from '@ethereumjs/common';
import type { EVMResult, ExecResult } from '@ethereumjs/evm';
import type { Hex } from '../../model/core/values.ts';
import type { Eventually } from '../eventually.ts';
import { evmAddress, type KnownAddress } from './bytes.ts';
import type { TransientStorageTap } from './transient.ts';

export type EngineName = 'fast' | 'plain';

export interface Request {
  readonly caller: KnownAddress;
  /** If it is not the caller, the caller stands for a contract that it has called, and no nonce rises. */
  readonly origin: KnownAddress;
  /** Nothing to create a contract. */
  readonly to: KnownAddress | undefined;
  readonly data: Uint8Array;
  readonly value: bigint;
  /** For execution, on top of the transaction's intrinsic gas. */
  readonly gasLimit: bigint;
  readonly block: Block;
  readonly isStatic: boolean;
}

/** Gas costs no ether on either engine. */
export interface Engine {
  readonly state: StateManagerInterface;
  readonly transient: TransientStorageTap;
  transact(request: Request): Eventually<EVMResult>;
  /** Runs a call as a transaction would, on state that will be rolled back, and so without raising the sender's nonce. */
  call(request: Request): Eventually<EVMResult>;
}

const COUNT_LEADING_ZEROS = 7939;

/** The library's point-evaluation precompile throws without a KZG setup. There are no blobs here, so no proof holds. */
const NO_PROOFS = { verifyProof: () => false } as unknown as CustomCrypto['kzg'];

/** Every opcode that solc can emit, without Osaka's cap on a transaction's gas. */
export function chainRules(): Common {
  return new Common({
    chain: Mainnet,
    hardfork: Hardfork.Prague,
    eips: [COUNT_LEADING_ZEROS],
    customCrypto: { kzg: NO_PROOFS },
  });
}

/** Unoptimized development builds may exceed the size limits, and are worth testing all the same. */
export const ANY_CODE_SIZE = { allowUnlimitedContractSize: true, allowUnlimitedInitCodeSize: true };

/** Ends a transaction that did not go through `runTx`: a contract that it both created and destroyed is gone (EIP-6780). */
export async function deleteDestroyed(state: StateManagerInterface, result: ExecResult): Promise<void> {
  for (const address of result.selfdestruct?.keys() ?? []) {
    if (result.createdAddresses?.has(address)) await state.deleteAccount(evmAddress(address as Hex));
  }
}
