/** A valid call to each of the timelock's functions, in whatever state the sequence has reached. */
import { allFit } from '../../core/abi.ts';
import { UNKNOWN_SELECTOR } from '../../core/dispatch.ts';
import { someBytes, twinAddress, twinWord, wide, width } from '../../core/generate/boundaries.ts';
import {
  type CallBuilder,
  END_OF_TIME,
  type Scenario,
  type Script,
  withoutSetup,
} from '../../core/generate/scenario.ts';
import { view } from '../../core/predict.ts';
import { call, type Call } from '../../core/steps.ts';
import { type Address, type Bytes32, MAX_UINT, min, ZERO_ADDRESS, ZERO_BYTES32 } from '../../core/values.ts';
import { accounts, constants, contracts, PEOPLE, USUAL_DELAY } from '../../names.ts';
import { INTERFACE_IDS } from '../../shared/receiver-abi.ts';
import { OPERATION_GETTERS } from '../observation.ts';
import { DONE, isPending, UNSET } from '../operations.ts';
import { ROLE_GETTERS } from '../roles.ts';
import {
  cancelCall,
  etherNeeded,
  executeCall,
  hashCall,
  minDelayOf,
  type Operation,
  operationOf,
  type Payload,
  payloadOf,
  scheduleCall,
  someOperation,
  stateOf,
  waitFor,
} from './operations.ts';

const { erc20, puppet, timelock } = contracts;
const { PROPOSER_ROLE, EXECUTOR_ROLE, CANCELLER_ROLE } = constants;

const holds = ({ world }: Scenario, role: Bytes32, account: Address): boolean =>
  view(world, 'timelock.hasRole', role, account);
export const adminOf = ({ world }: Scenario, role: Bytes32): Bytes32 => view(world, 'timelock.getRoleAdmin', role);

/** Someone who may act in the role. It is granted if need be. */
export function* holderOf(scenario: Scenario, role: Bytes32, actor = scenario.actor): Script<Address> {
  const { random, world } = scenario;
  const isOpen = role === EXECUTOR_ROLE && holds(scenario, role, ZERO_ADDRESS);
  const candidates = actor ? [actor] : scenario.actors;
  const mayAct = (account: Address): boolean => isOpen || holds(scenario, role, account);
  // Asking the rules about every actor is slow, and only an extension makes them differ from the state.
  const likely = random.maybe(candidates.filter((account) => isOpen || world.timelock.roles.get(role, account)));
  const holder = likely && mayAct(likely) ? likely : random.maybe(candidates.filter(mayAct));
  if (holder) return holder;
  const granter = scenario.actors.find((account) => holds(scenario, adminOf(scenario, role), account));
  const recruit = actor ?? scenario.random.pick(PEOPLE);
  if (granter) yield call(granter, 'timelock.grantRole', role, recruit);
  return recruit;
}

/** Before OpenZeppelin 4.6, proposers cancel. */
export function canceller(scenario: Scenario, actor = scenario.actor): Script<Address> {
  const hasRole = scenario.system.functions.get('timelock.CANCELLER_ROLE')?.status === 'modelled';
  return holderOf(scenario, hasRole || scenario.random.chance(0.3) ? CANCELLER_ROLE : PROPOSER_ROLE, actor);
}

function someEther({ random }: Scenario): bigint {
  if (random.chance(0.6)) return 0n;
  return random.chance(0.2) ? wide(random) : random.pick([1n, 2n, 3n, 1000n, 2n ** 64n + 1n]);
}

/** A call that is likely to succeed. */
export function mildPayload(scenario: Scenario): Payload {
  const { random } = scenario;
  return random.weighted<() => Payload>([
    [
      5,
      () => ({
        target: random.pick([...PEOPLE, ZERO_ADDRESS]),
        value: someEther(scenario),
        data: random.chance(0.5) ? '0x' : someBytes(random),
      }),
    ],
    [1, () => ({ target: random.pick([timelock, puppet]), value: someEther(scenario), data: '0x' })],
    [2, () => payloadOf(scenario, call(timelock, 'erc20.mint', random.pick(PEOPLE), random.between(1n, 9n)))],
    [0.5, () => payloadOf(scenario, call(timelock, 'erc20.balanceOf', ZERO_ADDRESS))],
    [0.5, () => payloadOf(scenario, call(timelock, 'erc20.approve', random.pick(PEOPLE), random.pick([1n, MAX_UINT])))],
  ])();
}

/** A call that fails: without data, with a short error, or with a long one. */
export function failingPayload(scenario: Scenario): Payload {
  const { random } = scenario;
  return random.pick<Payload>([
    { target: random.pick([erc20, timelock]), value: 0n, data: UNKNOWN_SELECTOR },
    { target: erc20, value: 0n, data: '0x' },
    payloadOf(scenario, call(timelock, 'bond.pause')),
    payloadOf(scenario, call(timelock, 'puppet.fail', `0x${'fa'.repeat(random.pick([200, 1100]))}`)),
    payloadOf(scenario, call(timelock, 'erc20.transfer', accounts.user1, MAX_UINT)),
    payloadOf(scenario, call(timelock, 'erc1155.safeTransferFrom', timelock, accounts.user1, 1n, MAX_UINT, '0x')),
  ]);
}

/** No predecessor, or one in any state. */
function somePredecessor(scenario: Scenario): Bytes32 {
  const { random } = scenario;
  if (random.chance(0.65)) return ZERO_BYTES32;
  const earlier = someOperation(
    scenario,
    random.pick([(state: bigint) => state === DONE, (state: bigint) => state === DONE, isPending, () => true]),
  );
  return earlier?.id ?? ZERO_BYTES32;
}

export function newOperation(scenario: Scenario): Operation {
  const { random } = scenario;
  const length = random.weighted([
    [50, 1],
    [4, 0],
    [18, 2],
    [12, 3],
    [10, 4 + random.below(6)],
    [3, 10 + random.below(30)],
  ]);
  const payloads = random.times(length, () => mildPayload(scenario));
  if (length > 1 && random.chance(0.15)) payloads[length - 1] = payloads[length - 2] as Payload;
  if (length > 0 && random.chance(0.2)) payloads[random.below(length)] = failingPayload(scenario);
  return operationOf(scenario, payloads, somePredecessor(scenario));
}

function someDelay(scenario: Scenario): bigint {
  const { random, world } = scenario;
  const least = minDelayOf(world);
  if (scenario.unclamped && least > 0n && random.chance(0.35))
    return random.pick([least - 1n, least - 1n, 0n, least % 2n ** 32n]);
  const longest = MAX_UINT - world.timestamp;
  const delay = random.weighted<() => bigint>([
    [10, () => least],
    [2, () => least + 1n],
    [4, () => least + random.between(0n, 2n * USUAL_DELAY)],
    [1.5, () => least + wide(random)],
    // Narrowed, the ready time would read as Unset or as Done.
    [1.5, () => BigInt.asUintN(256, (1n << width(random)) + random.pick([0n, 1n]) - world.timestamp)],
    [scenario.unclamped ? 2 : 0.3, () => longest + random.pick([0n, 1n, 2n, USUAL_DELAY])],
  ])();
  return min(delay, MAX_UINT);
}

/** A minimum delay that no clock can outwait would waste the rest of the sequence. */
export function* shortenEndlessDelay({ random, world }: Scenario): Script {
  if (minDelayOf(world) > END_OF_TIME / 64n)
    yield call(timelock, 'timelock.updateDelay', random.pick([0n, USUAL_DELAY]));
}

export function* scheduling(scenario: Scenario, operation: Operation, delay?: bigint): Script<Call> {
  if (delay === undefined && scenario.random.chance(0.5)) yield* shortenEndlessDelay(scenario);
  const proposer = yield* holderOf(scenario, PROPOSER_ROLE);
  return scheduleCall(proposer, operation, delay ?? someDelay(scenario));
}

/** Waits for the operation and finds the ether for it: already in the timelock, sent along, or some of each. */
export function* executing(scenario: Scenario, operation: Operation): Script<Call> {
  const { random } = scenario;
  const late = random.pick([0n, 0n, 0n, 1n, USUAL_DELAY, random.chance(0.3) ? 2n ** random.between(20n, 34n) : 0n]);
  yield* waitFor(scenario, operation, scenario.unclamped && random.chance(0.3) ? -1n : late);
  const needed = min(etherNeeded(operation), 2n ** 68n);
  const sent = random.pick([0n, 0n, needed, needed, needed + 1n, needed / 2n]);
  const lacking = needed - sent - scenario.world.ether.get(timelock);
  if (lacking > 0n && random.chance(0.85))
    yield { from: random.pick(PEOPLE), call: 'timelock', args: [], value: lacking + random.pick([0n, 0n, 5n]) };
  return executeCall(yield* holderOf(scenario, EXECUTOR_ROLE), operation, sent);
}

/** Unclamped flows come back to operations that are done, cancelled or were never scheduled. */
function* pendingOperation(scenario: Scenario): Script<Operation> {
  const known = someOperation(
    scenario,
    scenario.unclamped && scenario.random.chance(0.4) ? (state) => !isPending(state) : isPending,
  );
  if (known) return known;
  const operation = newOperation(scenario);
  const step = yield* scenario.prepare((inner) => scheduling(inner, operation), {});
  if (step) yield step;
  return operation;
}

export const schedule: CallBuilder = (scenario) => {
  const again = scenario.random.chance(scenario.unclamped ? 0.4 : 0.2)
    ? someOperation(scenario, (state) => scenario.unclamped || state === UNSET)
    : undefined;
  return scheduling(scenario, again ?? newOperation(scenario));
};

export const execute: CallBuilder = function* (scenario) {
  let operation = yield* pendingOperation(scenario);
  // An operation that waits on another would only ever fail, so its predecessor often goes first.
  const predecessor = scenario.operations.find(
    ({ id }) => id === operation.args[3] && isPending(stateOf(scenario, id)),
  );
  if (predecessor && scenario.random.chance(0.5)) operation = predecessor;
  return yield* executing(scenario, operation);
};

export const cancel: CallBuilder = function* (scenario) {
  const operation = yield* pendingOperation(scenario);
  if (scenario.random.chance(0.3)) yield* waitFor(scenario, operation, scenario.random.pick([-1n, 0n, 1n]));
  return cancelCall(yield* canceller(scenario), operation);
};

export const updateDelay = withoutSetup(({ random, world }) => {
  const usual = random.pick([0n, 0n, 1n, 60n, USUAL_DELAY, 2n * USUAL_DELAY, minDelayOf(world)]);
  return call(
    timelock,
    'timelock.updateDelay',
    random.chance(0.25) ? random.pick([wide(random), wide(random), MAX_UINT]) : usual,
  );
});

export const changeRole: CallBuilder = function* (scenario) {
  const { random, world } = scenario;
  const role = random.chance(0.9) ? random.pick(scenario.roles) : twinWord(random, random.pick(scenario.roles));
  // The zero address opens the executor role, and must open no other.
  const account = random.chance(0.25)
    ? ZERO_ADDRESS
    : random.chance(0.9)
      ? random.pick(scenario.actors)
      : twinAddress(random, random.pick(scenario.actors));
  if (random.chance(0.55))
    return call(yield* holderOf(scenario, adminOf(scenario, role)), 'timelock.grantRole', role, account);
  const [held] = random.maybe(world.timelock.roles.entries().filter(([, isHeld]) => isHeld)) ?? [];
  const [heldRole, holder] = held && random.chance(0.8) ? held : [role, account];
  if (random.chance(0.35))
    return call(scenario.actor ?? holder, 'timelock.renounceRole', heldRole, scenario.actor ?? holder);
  return call(yield* holderOf(scenario, adminOf(scenario, heldRole)), 'timelock.revokeRole', heldRole, holder);
};

export const initializeTimelock = withoutSetup((scenario) => {
  const { random } = scenario;
  const list = (): Address[] =>
    random.times(random.pick([0, 1, 2, 3, 5]), () => random.pick([...scenario.actors, ZERO_ADDRESS]));
  const admin = random.chance(0.3) ? ZERO_ADDRESS : random.pick(PEOPLE);
  const from = random.pick(PEOPLE);
  const args = [random.pick([0n, 60n, wide(random), wide(random)]), list(), list(), admin];
  // Before OpenZeppelin 4.8, it takes no admin.
  const own = scenario.system
    .member('timelock')
    .allFunctions.find(
      ({ name, status, inputs }) =>
        name === 'initialize' && status === 'modelled' && allFit(inputs, args.slice(0, inputs.length)),
    );
  return { from, call: own?.label ?? 'timelock.initialize', args: args.slice(0, own?.inputs.length), value: 0n };
});

/** One call to each view, and one with no calldata. */
export function timelockViews(scenario: Scenario): Call[] {
  const { random } = scenario;
  const from = random.pick(PEOPLE);
  const operation = someOperation(scenario, (state) => state !== UNSET) ?? newOperation(scenario);
  return [
    ...OPERATION_GETTERS.map((getter) => call(from, getter, operation.id)),
    ...[operation, newOperation(scenario), newOperation(scenario)].map((hashed) => hashCall(from, hashed)),
    call(from, 'timelock.hasRole', random.pick(scenario.roles), random.pick(scenario.actors)),
    call(from, 'timelock.getRoleAdmin', random.pick(scenario.roles)),
    call(from, 'timelock.supportsInterface', random.pick(INTERFACE_IDS)),
    ...(['timelock.getMinDelay', ...ROLE_GETTERS] as const).map((getter) => call(from, getter)),
    { from, call: 'timelock', args: [], value: someEther(scenario) },
  ];
}
