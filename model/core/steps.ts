/** The steps that a trace is made of, and the options of the world that it starts in. */
import type { ArgsOf, FunctionLabel } from './abi-types.ts';
import type { AbiFunction } from './abi.ts';
import { decodingOf, type Encoding, encodeWith } from './encoding.ts';
import { known, type System } from './system.ts';
import type { Address, Hex, Value } from './values.ts';

/** How a call is sent. None of it may change what the call does. */
export interface Sending {
  /** The gas for execution. The call may then fail, but if it succeeds it must do all that it does with plenty. */
  readonly gas?: bigint | undefined;
  /** `tx.origin`. The sender then stands for a contract that this account has called. */
  readonly origin?: Address | undefined;
  /** It is part of the transaction of the call before: it has that origin, and sees its transient storage. */
  readonly sameTransaction?: boolean | undefined;
}

/** One call. Unless it says otherwise, it is a transaction of its own. */
export interface Call extends Sending, Encoding {
  readonly from: Address;
  /** `contract.function`, or a bare name from the world for empty calldata. */
  readonly call: string;
  readonly args: readonly Value[];
  /** Wei. */
  readonly value: bigint;
}

/** Adds seconds to the clock. */
export interface Wait {
  readonly wait: bigint;
  /** What the block number grows by. One, by default. */
  readonly blocks?: bigint | undefined;
  /** The chain's id from then on, as after a fork. */
  readonly chainId?: bigint | undefined;
  /** An empty address at which a token is deployed meanwhile. */
  readonly tokenAt?: Address | undefined;
}

/** Points the beacons at a second build. */
export interface Upgrade {
  readonly upgrade: true;
}

/**
 * A call to the beacons' owner that schedules their `upgradeTo`, or executes it. It is not written as a call, since the
 * addresses in it depend on the builds.
 */
export interface ScheduledUpgrade {
  readonly upgrade: 'schedule' | 'execute';
  readonly from: Address;
}

export type Step = Call | Wait | Upgrade | ScheduledUpgrade;

/** A system adds its own switches. */
export interface Setup {
  /** The proxies of the tested contracts are initialized as they are deployed. If false, steps must do it. */
  readonly initialize: boolean;
  /** Other arguments for a contract's constructor or initializer. Genesis then leaves that contract as it is. */
  readonly deployWith?: Readonly<Record<string, readonly Value[]>>;
  /** The signature of an initializer of the build's own, to deploy a contract with in place of the inherited one. */
  readonly initializers?: Readonly<Record<string, string>>;
}

/** Equal for setups that lead to the same world. */
export function setupKey({ deployWith = {}, initializers = {}, ...switches }: Setup): string {
  const off = Object.entries(switches).flatMap(([name, isOn]) => (isOn ? [] : [name]));
  const deployments = Object.entries(deployWith).map(([contract, args]) => `${contract}(${args.join(';')})`);
  return [...off.sort(), ...deployments, ...Object.entries(initializers)].join();
}

export function isCall(step: Step): step is Call {
  return 'call' in step;
}

export function isScheduledUpgrade(step: Step): step is ScheduledUpgrade {
  return 'upgrade' in step && step.upgrade !== true;
}

/** A step that calls a function, with its arguments type-checked. */
export function call<Label extends FunctionLabel>(from: Address, label: Label, ...args: ArgsOf<Label>): Call {
  return { from, call: label, args: args as Value[], value: 0n };
}

/** The function that a step calls, or nothing for empty calldata. */
export function functionOf(system: System, { call }: Pick<Call, 'call'>): AbiFunction | undefined {
  return system.addresses.has(call) ? undefined : known(system.functions, call);
}

export function targetOf(system: System, step: Pick<Call, 'call'>): Address {
  return functionOf(system, step)?.address ?? (system.addresses.get(step.call) as Address);
}

export function calldataOf(system: System, step: Pick<Call, 'call' | 'args'> & Encoding): Hex {
  return encodeWith(functionOf(system, step), step.args, step);
}

/**
 * How the call may end short of its function's rules: it `must` fail if the decoder refuses its calldata, and it `may`
 * for want of gas, or as the decoder comes to a dirty item.
 */
export function earlyFailureOf(system: System, step: Call): 'must' | 'may' | undefined {
  const fn = (step.dirty ?? step.cut) === undefined ? undefined : functionOf(system, step);
  const decoding = fn && decodingOf(fn, step.args, step);
  if (decoding === 'refuses') return step.gas === undefined ? 'must' : 'may';
  return decoding === 'either' || step.gas !== undefined ? 'may' : undefined;
}
