/** Timelock operations as the generator handles them: building one, the calls about it, and waiting for it. */
import { type Scenario, type Script, waitUntil } from '../../core/generate/scenario.ts';
import { view } from '../../core/predict.ts';
import { call, type Call, calldataOf, targetOf } from '../../core/steps.ts';
import { type Address, type Bytes32, type Hex, type Value, ZERO_BYTES32 } from '../../core/values.ts';
import type { World } from '../../core/world.ts';
import { DONE_TIMESTAMP, operationId } from '../operations.ts';

/** One call of an operation. */
export interface Payload {
  readonly target: Address;
  readonly value: bigint;
  readonly data: Hex;
}

export interface Operation {
  readonly id: Bytes32;
  /** The first five arguments of `schedule` or `scheduleBatch`. */
  readonly args: readonly Value[];
}

export const minDelayOf = (world: World): bigint => view(world, 'timelock.getMinDelay');

export function payloadOf({ system }: Scenario, step: Call): Payload {
  return { target: targetOf(system, step), value: step.value, data: calldataOf(system, step) };
}

export function remember(scenario: Scenario, args: readonly Value[]): Operation {
  const operation = { id: operationId(args), args };
  scenario.operations.push(operation);
  return operation;
}

export function operationOf(
  scenario: Scenario,
  payloads: readonly Payload[],
  predecessor: Bytes32 = ZERO_BYTES32,
  salt = scenario.random.pick(scenario.salts),
): Operation {
  const [only] = payloads;
  if (only && payloads.length === 1 && scenario.random.chance(0.7))
    return remember(scenario, [only.target, only.value, only.data, predecessor, salt]);
  const columns = (['target', 'value', 'data'] as const).map((field) => payloads.map((payload) => payload[field]));
  return remember(scenario, [...columns, predecessor, salt]);
}

const suffix = ({ args }: Operation): string => (Array.isArray(args[0]) ? 'Batch' : '');

export function scheduleCall(from: Address, operation: Operation, delay: bigint): Call {
  return { from, call: `timelock.schedule${suffix(operation)}`, args: [...operation.args, delay], value: 0n };
}

export function executeCall(from: Address, operation: Operation, value = 0n): Call {
  return { from, call: `timelock.execute${suffix(operation)}`, args: operation.args, value };
}

export function cancelCall(from: Address, { id }: Operation): Call {
  return call(from, 'timelock.cancel', id);
}

export function hashCall(from: Address, operation: Operation): Call {
  return { from, call: `timelock.hashOperation${suffix(operation)}`, args: operation.args, value: 0n };
}

export function stateOf({ world }: Scenario, id: Bytes32): bigint {
  return view(world, 'timelock.getOperationState', id);
}

export function etherNeeded({ args }: Operation): bigint {
  return ([args[1]].flat() as bigint[]).reduce((sum, value) => sum + value, 0n);
}

/** A recent operation that passes the test. */
export function someOperation(scenario: Scenario, test: (state: bigint) => boolean): Operation | undefined {
  const pool = scenario.random.chance(0.7) ? scenario.operations.slice(-12) : scenario.operations;
  return scenario.random.maybe(pool.filter(({ id }) => test(stateOf(scenario, id))));
}

/** Waits until so many seconds from the operation's ready time, if that is still to come. */
export function* waitFor(scenario: Scenario, { id }: Operation, offset: bigint): Script {
  const ready = scenario.world.timelock.timestamps.get(id);
  if (ready > DONE_TIMESTAMP) yield* waitUntil(scenario, ready + offset);
}
