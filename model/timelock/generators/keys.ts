/** Flows with two roles or two operations whose parts give one key, if a build joins them carelessly. */
import { someBytes } from '../../core/generate/boundaries.ts';
import { ADDRESS_SHIFTS, crossed, recut, someShift } from '../../core/generate/collisions.ts';
import { made, type Scenario, type Script } from '../../core/generate/scenario.ts';
import { call } from '../../core/steps.ts';
import { type Address, type Bytes32, toBytes32, type Value, ZERO_BYTES32 } from '../../core/values.ts';
import { accounts, constants, PEOPLE } from '../../names.ts';
import { DONE } from '../operations.ts';
import { adminOf, canceller, executing, holderOf } from './calls.ts';
import { promptly } from './flows.ts';
import { cancelCall, hashCall, type Operation, remember, someOperation } from './operations.ts';

const { outsider } = accounts;

const twoPeople = ({ random }: Scenario): [Address, Address] => random.shuffled(PEOPLE) as [Address, Address];

/** One account gets a role that, under such a key, is another account's role too: an odd one, or the proposer's. */
function* roles(scenario: Scenario, shift: bigint): Script {
  const [holder, other] = twoPeople(scenario);
  const [[, role], [, otherRole]] = crossed(holder, other, shift);
  const proposer = BigInt(constants.PROPOSER_ROLE);
  const pairs = [
    [role, otherRole],
    [proposer ^ role ^ otherRole, proposer],
  ].map((pair) => pair.map(toBytes32) as [Bytes32, Bytes32]);
  for (const [granted, asked] of pairs) {
    const granter = yield* holderOf(scenario, adminOf(scenario, granted));
    yield call(granter, 'timelock.grantRole', granted, holder);
    yield call(outsider, 'timelock.hasRole', asked, other);
    yield call(granter, 'timelock.revokeRole', granted, holder);
  }
}

type Twins = readonly [readonly Value[], readonly Value[]];

/** The arguments of two operations that differ only in which field holds what, or in where a payload ends. */
function twinsOf(scenario: Scenario, shift: bigint): Twins[] {
  const { random } = scenario;
  const [to, other] = twoPeople(scenario);
  const [salt, none] = [toBytes32(random.between(3n, 2n ** 64n)), ZERO_BYTES32];
  const done = someOperation(scenario, (state) => state === DONE)?.id ?? salt;
  const data = someBytes(random);
  const both = <T>(parts: readonly T[], args: (part: T) => Value[]): Twins => parts.map(args) as [Value[], Value[]];
  const swaps = <T>(a: T, b: T): [T, T][] => [
    [a, b],
    [b, a],
  ];
  return [
    both(swaps(done, none), (words) => [to, 0n, data, ...words]),
    both(swaps(done, none), (words) => [[to], [0n], [data], ...words]),
    both(swaps(1n, 2n), ([value, word]) => [to, value, data, none, toBytes32(word)]),
    both(crossed(to, other, shift), ([target, word]) => [target, 0n, data, none, toBytes32(word)]),
    both(recut(random, data), (payloads) => [[to, other], [0n, 0n], payloads, none, salt]),
    both(swaps(to, other), (targets) => [targets, [0n, 0n], [data, data], none, salt]),
  ];
}

/** The second is tried while only the first is scheduled. Then both are pending, and each ends in its own way. */
function* operations(scenario: Scenario, twins: Twins): Script {
  const [first, second] = scenario.random.shuffled(twins).map((args) => remember(scenario, args)) as [
    Operation,
    Operation,
  ];
  yield* promptly(scenario, first);
  yield* made(executing(scenario, second));
  yield* promptly(scenario, second);
  if (scenario.random.chance(0.3)) yield cancelCall(yield* canceller(scenario), first);
  else yield* made(executing(scenario, first));
  yield* made(executing(scenario, second));
}

/** The same words, split differently between a batch's lists. Only the hash takes lists of unequal lengths. */
function* splitLists(scenario: Scenario): Script {
  const [to, other] = twoPeople(scenario);
  for (const lists of [
    [[to, other], [0n]],
    [[to], [BigInt(other), 0n]],
  ])
    yield hashCall(outsider, remember(scenario, [...lists, ['0x'], ZERO_BYTES32, ZERO_BYTES32]));
}

export function collidingKeys(scenario: Scenario): Script {
  const { random } = scenario;
  const shift = someShift(random);
  return random.chance(0.3) ? roles(scenario, shift) : operations(scenario, random.pick(twinsOf(scenario, shift)));
}

export function* everyCollision(scenario: Scenario): Script {
  for (const shift of ADDRESS_SHIFTS) yield* roles(scenario, shift);
  for (const twins of twinsOf(scenario, someShift(scenario.random))) yield* operations(scenario, twins);
  yield* splitLists(scenario);
}
