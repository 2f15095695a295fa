/** The steps that a trace is made of, and the options of the world that it starts in. */
import { type AbiFunction, functionsByLabel, known } from './abi/catalog.ts';
import { encodeCall } from './abi/coding.ts';
import { addresses, contracts, type Name } from './names.ts';
import type { Address, Hex, Value } from './values.ts';

/** One transaction. */
export interface Call {
  readonly from: Address;
  /** `contract.function`, or a bare name from the world for empty calldata. */
  readonly call: string;
  readonly args: readonly Value[];
  /** Wei. */
  readonly value: bigint;
}

/** Adds seconds to the clock, and one to the block number. */
export interface Wait {
  readonly wait: bigint;
}

/** Points the beacons at a second build. */
export interface Upgrade {
  readonly upgrade: true;
}

export type Step = Call | Wait | Upgrade;

/** The contracts that can be deployed with other arguments. */
export const CONFIGURABLE = ['escrow', 'timelock'] as const;

export interface Setup {
  /** The bond token refuses transfers pushed into the escrow. If false, it protects `registry` instead. */
  readonly protectEscrow: boolean;
  /** Genesis gives the escrow its asset manager. */
  readonly setAssetManager: boolean;
  /** The escrow's and the timelock's proxies are initialized as they are deployed. If false, steps must do it. */
  readonly initialize: boolean;
  /** Other arguments for a contract's constructor or initializer. Genesis then leaves that contract as it is. */
  readonly deployWith?: { readonly [Contract in (typeof CONFIGURABLE)[number]]?: readonly Value[] };
}

export const DEFAULT_SETUP: Setup = { protectEscrow: true, setAssetManager: true, initialize: true };

/** Equal for setups that lead to the same world. */
export function setupKey({ protectEscrow, setAssetManager, initialize, deployWith = {} }: Setup): string {
  const deployments = Object.entries(deployWith).map(([contract, args]) => `${contract}(${args.join(';')})`);
  return [protectEscrow, setAssetManager, initialize, ...deployments].join();
}

export function isCall(step: Step): step is Call {
  return 'call' in step;
}

/** The function that a step calls, or nothing for empty calldata. */
export function functionOf({ call }: Pick<Call, 'call'>): AbiFunction | undefined {
  return call in addresses ? undefined : known(functionsByLabel, call);
}

export function targetOf(step: Pick<Call, 'call'>): Address {
  const fn = functionOf(step);
  return fn ? contracts[fn.contract] : addresses[step.call as Name];
}

export function calldataOf(step: Pick<Call, 'call' | 'args'>): Hex {
  const fn = functionOf(step);
  return fn ? encodeCall(fn, step.args) : '0x';
}
