/** Spoils a right call, going by the ABI types of its arguments. Two spoilt places show the order of the checks. */
import type { Parameter } from '../../model/abi/catalog.ts';
import { UNKNOWN_SELECTOR } from '../../model/dispatch.ts';
import { accounts, contracts } from '../../model/names.ts';
import { remembering } from '../../model/remembering.ts';
import { type Call, functionOf } from '../../model/steps.ts';
import { type Hex, MAX_UINT, toBytes32, type Value, ZERO_ADDRESS, ZERO_BYTES32 } from '../../model/values.ts';
import { ROLES } from '../observe/questions.ts';
import { FIRST_ADDRESS, someBytes, twin, twinAddress, wide } from './boundaries.ts';
import { ACTORS, EVERYONE, type Recipe, type Script, type Stage } from './stage.ts';

type Spoil<T> = (right: T, stage: Stage) => T;

/** The ways to spoil one place of a call. The first is the one most likely to trip a check. */
type Place = readonly Spoil<Call>[];

const numbers: Spoil<bigint>[] = [
  () => 0n,
  (value) => value + 1n,
  (value) => value - 1n,
  (value) => value ^ (1n << 255n),
  (value, { dice }) => twin(dice, value),
  (value, { dice }) => dice.pick([1n, 2n, 2n * value, wide(dice)]),
  (_, { dice }) => MAX_UINT - dice.pick([0n, 0n, 1n]),
];

const addresses: Spoil<Hex>[] = [
  () => ZERO_ADDRESS,
  () => FIRST_ADDRESS,
  () => contracts.escrow,
  (address, { dice }) => twinAddress(dice, address),
  (_, { dice }) => dice.pick(ACTORS),
  (_, { dice }) => dice.pick(EVERYONE),
];

function words(name: string | undefined): Spoil<Hex>[] {
  const kin = ({ moduleTypes, salts, operations }: Stage): readonly Hex[] =>
    name === 'moduleType'
      ? moduleTypes
      : name === 'role'
        ? ROLES
        : name === 'salt'
          ? salts
          : operations.slice(-8).map(({ id }) => id);
  return [
    () => ZERO_BYTES32,
    () => toBytes32(1n),
    // Narrowing a bytes32 keeps its high end and narrowing a number keeps its low end, so each end gets a look-alike.
    (word) => toBytes32(BigInt(word) ^ 1n),
    (word) => toBytes32(BigInt(word) ^ (1n << 255n)),
    (word, stage) => stage.dice.maybe(kin(stage)) ?? word,
  ];
}

const interfaceIds: Spoil<Hex>[] = [() => UNKNOWN_SELECTOR, (id) => `0x${id.slice(2, -1)}e`];

const payloads: Spoil<Hex>[] = [
  () => '0x',
  (data) => `${data}00`,
  (data) => `0x${data.slice(2, -2)}ff`,
  (_, { dice }) => (dice.chance(0.5) ? UNKNOWN_SELECTOR : someBytes(dice)),
];

function lists(type: string): Spoil<readonly Value[]>[] {
  const filler: Value = { address: ZERO_ADDRESS, bytes: '0x' as const }[type] ?? 0n;
  const spoilItem =
    (position: (length: number, stage: Stage) => number): Spoil<readonly Value[]> =>
    (list, stage) => {
      const at = list.length > 0 ? position(list.length, stage) : 0;
      return list.map((item, i) => (i === at ? stage.dice.pick(spoilsOf({ type }))(item, stage) : item));
    };
  return [
    (list) => [...list, list[0] ?? filler],
    (list) => list.slice(0, -1),
    () => [],
    (list) => list.toReversed(),
    spoilItem((length) => length - 1),
    spoilItem((length, { dice }) => dice.below(length)),
  ];
}

function spoilsOf({ type, name }: Parameter): Spoil<Value>[] {
  const byType: Record<string, unknown[] | undefined> = {
    uint256: numbers.map(
      (spoil): Spoil<bigint> =>
        (value, stage) =>
          BigInt.asUintN(256, spoil(value, stage)),
    ),
    uint8: [0n, 1n, 2n, 3n, 4n, 5n, 255n].map((assetType) => () => assetType),
    bool: [(flag: boolean) => !flag],
    address: addresses,
    bytes32: words(name),
    bytes4: interfaceIds,
    bytes: payloads,
  };
  return (byType[type] ?? lists(type.slice(0, -2))) as Spoil<Value>[];
}

const sender: Place = [accounts.outsider, ...ACTORS.filter((actor) => actor !== accounts.outsider)].map(
  (from) => (call) => ({ ...call, from }),
);
const ether: Place = [(call) => ({ ...call, value: call.value + 1n })];

/** The ether, the sender, and each argument. */
const placesOf = remembering((call: string): Place[] => [
  ether,
  sender,
  ...(functionOf({ call })?.inputs ?? []).map((parameter, i): Place =>
    spoilsOf(parameter).map((spoil) => (right, stage) => ({
      ...right,
      args: right.args.with(i, spoil(right.args[i] as Value, stage)),
    })),
  ),
]);

/** The call, spoilt in one place. */
export function perturb(stage: Stage, call: Call): Call {
  const { dice } = stage;
  const places = placesOf(call.call);
  const place = dice.chance(0.04) ? ether : dice.pick(places.slice(1));
  const spoil = place !== sender && dice.chance(0.25) ? place[0] : dice.pick(place);
  return spoil?.(call, stage) ?? call;
}

/** Offers many spoilt versions of a call. Getting the state ready for it was the costly part, and most of these revert. */
export function* barrage(stage: Stage, call: Call, count: number): Script {
  for (let i = 0; i < count; i++) {
    let candidate = call;
    for (let faults = stage.dice.pick([1, 1, 1, 2, 2, 2, 3]); faults > 0; faults--)
      candidate = perturb(stage, candidate);
    yield { candidate };
  }
}

/** Leaves nothing to chance: every fault in every place, and the likeliest faults in every pair of places. */
export function* everyFault(stage: Stage, recipe: Recipe): Script {
  let call = yield* recipe(stage);
  let { world } = stage;
  const label = call?.call;
  const places = label === undefined ? [] : placesOf(label);
  const firsts = places.slice(1).flatMap((place) => place.slice(0, 1));
  const pairs = firsts.flatMap((first, i) => firsts.slice(i + 1).map((second) => [first, second]));
  for (const spoils of [...places.flat().map((spoil) => [spoil]), ...pairs]) {
    // A spoilt call that went through may have used up what the right one needs.
    for (let tries = 0; (stage.world !== world || call?.call !== label) && tries < 4; tries++) {
      call = yield* recipe(stage);
      world = stage.world;
    }
    if (call !== undefined && call.call === label) yield spoils.reduce((spoilt, spoil) => spoil(spoilt, stage), call);
  }
}
