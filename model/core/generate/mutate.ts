/** Mutates a valid call, going by the ABI types of its arguments. Two mutated inputs show the order of the checks. */
import { type AbiFunction, arrayOf, memberOf, type Parameter, rangeOf } from '../abi.ts';
import { UNKNOWN_SELECTOR } from '../dispatch.ts';
import { remembering } from '../remembering.ts';
import { type Call, functionOf } from '../steps.ts';
import { type Hex, MAX_UINT, toBytes32, type Value, ZERO_ADDRESS, ZERO_BYTES32 } from '../values.ts';
import { arbitraryFor, likelyValues, wrapped } from './arbitraries.ts';
import { FIRST_ADDRESS, someBytes, twin, twinAddress, wide } from './boundaries.ts';
import type { CallBuilder, Scenario, Script } from './scenario.ts';

type Mutation<T> = (right: T, scenario: Scenario) => T;

/** The ways to mutate one input of a call. The first is the one most likely to trip a check. */
type Place = readonly Mutation<Call>[];

const numbers: Mutation<bigint>[] = [
  () => 0n,
  (value) => value + 1n,
  (value) => value - 1n,
  (value) => value ^ (1n << 255n),
  (value, { random }) => twin(random, value),
  (value, { random }) => random.pick([1n, 2n, 2n * value, wide(random)]),
  (_, { random }) => MAX_UINT - random.pick([0n, 0n, 1n]),
];

const signedNumbers: Mutation<bigint>[] = [...numbers, (value) => -value, (_, { random }) => -wide(random)];

const addresses: Mutation<Hex>[] = [
  () => ZERO_ADDRESS,
  () => FIRST_ADDRESS,
  (_, { random, subjects }) => random.pick(subjects).address,
  (address, { random }) => twinAddress(random, address),
  (_, { random, actors }) => random.pick(actors),
  (_, { random, everyone }) => random.pick(everyone),
];

function words(parameter: Parameter): Mutation<Hex>[] {
  return [
    () => ZERO_BYTES32,
    () => toBytes32(1n),
    // Narrowing a bytes32 keeps its high end and narrowing a number keeps its low end, so each end gets a look-alike.
    (word) => toBytes32(BigInt(word) ^ 1n),
    (word) => toBytes32(BigInt(word) ^ (1n << 255n)),
    (word, scenario) => {
      const likely = scenario.random.maybe(likelyValues(parameter, scenario));
      return likely ? (scenario.random.draw(likely) as Hex) : word;
    },
  ];
}

const interfaceIds: Mutation<Hex>[] = [() => UNKNOWN_SELECTOR, (id) => `0x${id.slice(2, -1)}e`];

const payloads: Mutation<Hex>[] = [
  () => '0x',
  (data) => `${data}00`,
  (data) => `0x${data.slice(2, -2)}ff`,
  (_, { random }) => (random.chance(0.5) ? UNKNOWN_SELECTOR : someBytes(random)),
];

function lists(parameter: Parameter): Mutation<readonly Value[]>[] {
  const mutateItem =
    (position: (length: number, scenario: Scenario) => number): Mutation<readonly Value[]> =>
    (list, scenario) => {
      const at = list.length > 0 ? position(list.length, scenario) : 0;
      return list.map((item, i) =>
        i === at ? scenario.random.pick(mutationsOf(memberOf(parameter, i)))(item, scenario) : item,
      );
    };
  const inPlace = [mutateItem((length) => length - 1), mutateItem((length, { random }) => random.below(length))];
  const array = arrayOf(parameter);
  if (array === null || array.length !== undefined) return inPlace;
  return [
    (list, scenario) => [...list, list[0] ?? scenario.random.draw(arbitraryFor(array.item, scenario))],
    (list) => list.slice(0, -1),
    () => [],
    (list) => list.toReversed(),
    ...inPlace,
  ];
}

/** Most are enums, so these go just past the end of one. */
const smallNumbers = [0n, 1n, 2n, 3n, 4n, 5n, 255n].map((member) => () => member);

const mutationsOf = remembering((parameter: Parameter): Mutation<Value>[] => {
  const { type, components } = parameter;
  const byType: Record<string, unknown[] | undefined> = {
    uint8: smallNumbers,
    bool: [(flag: boolean) => !flag],
    address: addresses,
    bytes32: words(parameter),
    bytes4: interfaceIds,
    bytes: payloads,
  };
  if (byType[type]) return byType[type] as Mutation<Value>[];
  if (rangeOf(type))
    return (type.startsWith('u') ? numbers : signedNumbers).map(
      (mutation) => (value, scenario) => wrapped(type, mutation(value as bigint, scenario)),
    );
  if (components || arrayOf(parameter)) return lists(parameter) as Mutation<Value>[];
  return [(_, scenario) => scenario.random.draw(arbitraryFor(parameter, scenario))];
});

const ether: Place = [
  (call) => ({ ...call, value: call.value + 1n }),
  (call) => ({ ...call, value: call.value > 0n ? 0n : 1n }),
];

const sendersOf = remembering(({ actors, system }: Scenario): Place => {
  const { outsider } = system.definition;
  return [outsider, ...actors.filter((actor) => actor !== outsider)].map((from) => (call) => ({ ...call, from }));
}, 4);

const argumentsOf = remembering(({ inputs }: AbiFunction): Place[] =>
  inputs.map((parameter, i) =>
    mutationsOf(parameter).map((mutation) => (valid, scenario) => ({
      ...valid,
      args: valid.args.with(i, mutation(valid.args[i] as Value, scenario)),
    })),
  ),
);

/** The ether, the sender, and each argument. */
function placesOf(scenario: Scenario, call: string): Place[] {
  const fn = functionOf(scenario.system, { call });
  return [ether, sendersOf(scenario), ...(fn ? argumentsOf(fn) : [])];
}

/** The call, mutated in one place. */
export function mutate(scenario: Scenario, call: Call): Call {
  const { random } = scenario;
  const places = placesOf(scenario, call.call);
  const place = random.chance(0.04) ? ether : random.pick(places.slice(1));
  const mutation = place !== places[1] && random.chance(0.25) ? place[0] : random.pick(place);
  return mutation?.(call, scenario) ?? call;
}

/** The call with each mutation of each input but its ether, and with the likeliest one of each list's last item. */
export function mutantsOf(scenario: Scenario, call: Call): Call[] {
  const inLists = (functionOf(scenario.system, call)?.inputs ?? []).flatMap((parameter, i) => {
    const [list, item] = [call.args[i] as readonly Value[], arrayOf(parameter)?.item];
    const likeliest = item && list.length > 0 && mutationsOf(item)[0];
    return likeliest
      ? { ...call, args: call.args.with(i, list.with(-1, likeliest(list.at(-1) as Value, scenario))) }
      : [];
  });
  const mutations = placesOf(scenario, call.call).slice(1).flat();
  return [...mutations.map((mutation) => mutation(call, scenario)), ...inLists];
}

/** Offers many mutated versions of a call. Getting the state ready for it was the costly part, and most of these revert. */
export function* offerMutations(scenario: Scenario, call: Call, count: number): Script {
  for (let i = 0; i < count; i++) {
    let candidate = call;
    for (let left = scenario.random.pick([1, 1, 1, 2, 2, 2, 3]); left > 0; left--)
      candidate = mutate(scenario, candidate);
    yield { candidate };
  }
}

/** Leaves nothing to chance: every mutation of every input, and the likeliest ones of every pair of inputs. */
export function* everyMutation(scenario: Scenario, builder: CallBuilder): Script {
  let call = yield* builder(scenario);
  let { world } = scenario;
  const label = call?.call;
  const places = label === undefined ? [] : placesOf(scenario, label);
  const firsts = places.slice(1).flatMap((place) => place.slice(0, 1));
  const pairs = firsts.flatMap((first, i) => firsts.slice(i + 1).map((second) => [first, second]));
  for (const mutations of [...places.flat().map((mutation) => [mutation]), ...pairs]) {
    // A mutated call that went through may have used up what the right one needs.
    for (let tries = 0; (scenario.world !== world || call?.call !== label) && tries < 4; tries++) {
      call = yield* builder(scenario);
      world = scenario.world;
    }
    if (call !== undefined && call.call === label)
      yield mutations.reduce((mutated, mutation) => mutation(mutated, scenario), call);
  }
}
