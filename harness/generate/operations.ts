/** Timelock operations as the generator handles them: building one, the calls about it, and waiting for it. */
import { DONE_TIMESTAMP, operationId, stateAt } from '../../model/operations.ts';
import { call } from '../../model/predict.ts';
import { type Call, calldataOf, targetOf } from '../../model/steps.ts';
import { type Address, type Bytes32, type Hex, type Value, ZERO_BYTES32 } from '../../model/values.ts';
import type { Operation, Script, Stage } from './stage.ts';

/** One call of an operation. */
export interface Payload {
  readonly target: Address;
  readonly value: bigint;
  readonly data: Hex;
}

/** Real clocks have 64 bits. */
export const END_OF_TIME = 2n ** 64n - 1n;

export function payloadOf(step: Call): Payload {
  return { target: targetOf(step), value: step.value, data: calldataOf(step) };
}

export function remember(stage: Stage, args: readonly Value[]): Operation {
  const operation = { id: operationId(args), args };
  stage.operations.push(operation);
  return operation;
}

export function operationOf(
  stage: Stage,
  payloads: readonly Payload[],
  predecessor: Bytes32 = ZERO_BYTES32,
): Operation {
  const salt = stage.dice.pick(stage.salts);
  const [only] = payloads;
  if (only && payloads.length === 1 && stage.dice.chance(0.7))
    return remember(stage, [only.target, only.value, only.data, predecessor, salt]);
  const columns = (['target', 'value', 'data'] as const).map((field) => payloads.map((payload) => payload[field]));
  return remember(stage, [...columns, predecessor, salt]);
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

export function stateOf({ world }: Stage, id: Bytes32): bigint {
  return stateAt(world.timestamp, world.timelock.timestamps.get(id));
}

export function etherNeeded({ args }: Operation): bigint {
  return ([args[1]].flat() as bigint[]).reduce((sum, value) => sum + value, 0n);
}

/** A recent operation that passes the test. */
export function someOperation(stage: Stage, test: (state: bigint) => boolean): Operation | undefined {
  const pool = stage.dice.chance(0.7) ? stage.operations.slice(-12) : stage.operations;
  return stage.dice.maybe(pool.filter(({ id }) => test(stateOf(stage, id))));
}

export function* waitUntil({ world }: Stage, time: bigint): Script {
  if (time > world.timestamp && time <= END_OF_TIME) yield { wait: time - world.timestamp };
}

/** Waits until so many seconds from the operation's ready time, if that is still to come. */
export function* waitFor(stage: Stage, { id }: Operation, offset: bigint): Script {
  const ready = stage.world.timelock.timestamps.get(id);
  if (ready > DONE_TIMESTAMP) yield* waitUntil(stage, ready + offset);
}
