/** Reaches each error of some functions once. The model finds the calls, so the bytecode runs no more than those. */
import { tryPredict } from '../predict.ts';
import { type Call, functionOf } from '../steps.ts';
import type { Value } from '../values.ts';
import type { World } from '../world.ts';
import { mutantsOf } from './mutate.ts';
import type { Scenario, Script } from './scenario.ts';

/** A change, with the call that undoes it if there is one. */
export type Change = readonly [change: Call, undo?: Call];

/** The name of the error that the model ends the call in, if it does. */
function errorOf(world: World, call: Call): string | undefined {
  const { system } = world;
  const step = system.canSend(call.from) ? call : system.at(call.from)?.traits.order?.(call, system);
  const outcome = step && tryPredict(world, step)?.outcome;
  return outcome?.ok === false ? outcome.error : undefined;
}

/** The call with the top bit flipped in each number, or in a list's last one. Code that narrows it sees no change. */
function lookalikesOf({ system }: World, call: Call): Call[] {
  const flipped = (value: Value | undefined): bigint => (value as bigint) ^ (1n << 255n);
  return (functionOf(system, call)?.inputs ?? []).flatMap(({ type }, i) => {
    const arg = call.args[i] as Value;
    const isList = type === 'uint256[]' && typeof arg === 'object' && arg.length > 0;
    if (!isList && type !== 'uint256') return [];
    return { ...call, args: call.args.with(i, isList ? arg.with(-1, flipped(arg.at(-1))) : flipped(arg)) };
  });
}

/** A mutation of the call for each error that one can end in, other than those that have been seen. */
export function refusedMutantsOf(scenario: Scenario, call: Call, seen: readonly (string | undefined)[] = []): Call[] {
  const errors = new Set([undefined, ...seen]);
  return mutantsOf(scenario, call).filter((mutant) => {
    const error = errorOf(scenario.world, mutant);
    return !errors.has(error) && errors.add(error);
  });
}

/** Tries the calls mutated, then behind each obstacle that stops them, and last as they are. */
export function* everyError(scenario: Scenario, calls: readonly Call[], obstacles: readonly Change[] = []): Script {
  const { world } = scenario;
  for (const call of calls) {
    const lookalikes = lookalikesOf(world, call).filter((one) => errorOf(world, one) !== undefined);
    const seen = [call, ...lookalikes].map((one) => errorOf(world, one));
    yield* [...lookalikes, ...refusedMutantsOf(scenario, call, seen)];
  }
  const unobstructed = calls.map((call) => errorOf(world, call));
  for (const [change, undo] of obstacles) {
    const changed = tryPredict(world, change)?.world ?? world;
    const stopped = calls.filter((call, i) => ![undefined, unobstructed[i]].includes(errorOf(changed, call)));
    if (stopped.length > 0) yield* [change, ...stopped, ...(undo ? [undo] : [])];
  }
  yield* calls;
}
