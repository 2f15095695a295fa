/** The steps that a trace is made of, and the options of the world that it starts in. */
import type { ArgsOf, FunctionLabel } from './abi-types.ts';
import type { AbiFunction } from './abi.ts';
import { encodeCall } from './coding.ts';
import { known, type System } from './system.ts';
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

export function calldataOf(system: System, step: Pick<Call, 'call' | 'args'>): Hex {
  const fn = functionOf(system, step);
  return fn ? encodeCall(fn, step.args) : '0x';
}
