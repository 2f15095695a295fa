/** A right call to each of the timelock's functions, in whatever state the sequence has reached. */
import { UNKNOWN_SELECTOR } from '../../model/dispatch.ts';
import { USUAL_DELAY } from '../../model/genesis.ts';
import { accounts, constants, contracts } from '../../model/names.ts';
import { DONE, isPending, UNSET } from '../../model/operations.ts';
import { call } from '../../model/predict.ts';
import type { Call } from '../../model/steps.ts';
import { type Address, type Bytes32, MAX_UINT, min, ZERO_ADDRESS, ZERO_BYTES32 } from '../../model/values.ts';
import { INTERFACE_IDS, ROLE_GETTERS, ROLES } from '../observe/questions.ts';
import { someBytes, twinAddress, twinWord, wide, width } from './boundaries.ts';
import {
  cancelCall,
  END_OF_TIME,
  etherNeeded,
  executeCall,
  hashCall,
  operationOf,
  type Payload,
  payloadOf,
  scheduleCall,
  someOperation,
  stateOf,
  waitFor,
} from './operations.ts';
import { ACTORS, type Operation, PEOPLE, type Recipe, type Script, simply, type Stage } from './stage.ts';

const { erc20, puppet, timelock } = contracts;
const { PROPOSER_ROLE, EXECUTOR_ROLE, CANCELLER_ROLE } = constants;
const ADMIN_ROLE = ZERO_BYTES32;

const holds = ({ world }: Stage, role: Bytes32, account: Address): boolean => world.timelock.roles.get(role, account);

/** Someone who may act in the role. It is granted if need be. */
export function* holderOf(stage: Stage, role: Bytes32, actor = stage.actor): Script<Address> {
  const isOpen = role === EXECUTOR_ROLE && holds(stage, role, ZERO_ADDRESS);
  const holder = stage.dice.maybe(
    (actor ? [actor] : ACTORS).filter((account) => isOpen || holds(stage, role, account)),
  );
  if (holder) return holder;
  const granter = ACTORS.find((account) => holds(stage, ADMIN_ROLE, account));
  const recruit = actor ?? stage.dice.pick(PEOPLE);
  if (granter) yield call(granter, 'timelock.grantRole', role, recruit);
  return recruit;
}

function someEther({ dice }: Stage): bigint {
  if (dice.chance(0.6)) return 0n;
  return dice.chance(0.2) ? wide(dice) : dice.pick([1n, 2n, 3n, 1000n, 2n ** 64n + 1n]);
}

/** A call that is likely to succeed. */
export function mildPayload(stage: Stage): Payload {
  const { dice } = stage;
  return dice.weighted<() => Payload>([
    [
      5,
      () => ({
        target: dice.pick([...PEOPLE, ZERO_ADDRESS]),
        value: someEther(stage),
        data: dice.chance(0.5) ? '0x' : someBytes(dice),
      }),
    ],
    [1, () => ({ target: dice.pick([timelock, puppet]), value: someEther(stage), data: '0x' })],
    [2, () => payloadOf(call(timelock, 'erc20.mint', dice.pick(PEOPLE), dice.between(1n, 9n)))],
    [0.5, () => payloadOf(call(timelock, 'erc20.balanceOf', ZERO_ADDRESS))],
    [0.5, () => payloadOf(call(timelock, 'erc20.approve', dice.pick(PEOPLE), 1n))],
  ])();
}

/** A call that fails: without data, with a short error, or with a long one. */
export function failingPayload({ dice }: Stage): Payload {
  return dice.pick<Payload>([
    { target: dice.pick([erc20, timelock]), value: 0n, data: UNKNOWN_SELECTOR },
    { target: erc20, value: 0n, data: '0x' },
    payloadOf(call(timelock, 'bond.pause')),
    payloadOf(call(timelock, 'puppet.fail', `0x${'fa'.repeat(dice.pick([200, 1100]))}`)),
    payloadOf(call(timelock, 'erc20.transfer', accounts.user1, MAX_UINT)),
    payloadOf(call(timelock, 'erc1155.safeTransferFrom', timelock, accounts.user1, 1n, MAX_UINT, '0x')),
  ]);
}

/** No predecessor, or one in any state. */
function somePredecessor(stage: Stage): Bytes32 {
  const { dice } = stage;
  if (dice.chance(0.65)) return ZERO_BYTES32;
  const earlier = someOperation(
    stage,
    dice.pick([(state: bigint) => state === DONE, (state: bigint) => state === DONE, isPending, () => true]),
  );
  return earlier?.id ?? ZERO_BYTES32;
}

export function newOperation(stage: Stage): Operation {
  const { dice } = stage;
  const length = dice.weighted([
    [50, 1],
    [4, 0],
    [18, 2],
    [12, 3],
    [10, 4 + dice.below(6)],
    [3, 10 + dice.below(30)],
  ]);
  const payloads = dice.times(length, () => mildPayload(stage));
  if (length > 1 && dice.chance(0.15)) payloads[length - 1] = payloads[length - 2] as Payload;
  if (length > 0 && dice.chance(0.2)) payloads[dice.below(length)] = failingPayload(stage);
  return operationOf(stage, payloads, somePredecessor(stage));
}

function someDelay(stage: Stage): bigint {
  const { dice, world } = stage;
  const least = world.timelock.minDelay;
  if (stage.bold && least > 0n && dice.chance(0.35)) return dice.pick([least - 1n, least - 1n, 0n, least % 2n ** 32n]);
  const longest = MAX_UINT - world.timestamp;
  const delay = dice.weighted<() => bigint>([
    [10, () => least],
    [2, () => least + 1n],
    [4, () => least + dice.between(0n, 2n * USUAL_DELAY)],
    [1.5, () => least + wide(dice)],
    // Narrowed, the ready time would read as Unset or as Done.
    [1.5, () => BigInt.asUintN(256, (1n << width(dice)) + dice.pick([0n, 1n]) - world.timestamp)],
    [stage.bold ? 2 : 0.3, () => longest + dice.pick([0n, 1n, 2n, USUAL_DELAY])],
  ])();
  return min(delay, MAX_UINT);
}

/** A minimum delay that no clock can outwait would waste the rest of the sequence. */
export function* shortenEndlessDelay({ dice, world }: Stage): Script {
  if (world.timelock.minDelay > END_OF_TIME / 64n)
    yield call(timelock, 'timelock.updateDelay', dice.pick([0n, USUAL_DELAY]));
}

export function* scheduling(stage: Stage, operation: Operation, delay?: bigint): Script<Call> {
  if (delay === undefined && stage.dice.chance(0.5)) yield* shortenEndlessDelay(stage);
  const proposer = yield* holderOf(stage, PROPOSER_ROLE);
  return scheduleCall(proposer, operation, delay ?? someDelay(stage));
}

/** Waits for the operation and finds the ether for it: already in the timelock, sent along, or some of each. */
export function* executing(stage: Stage, operation: Operation): Script<Call> {
  const { dice } = stage;
  const late = dice.pick([0n, 0n, 0n, 1n, USUAL_DELAY, dice.chance(0.3) ? 2n ** dice.between(20n, 34n) : 0n]);
  yield* waitFor(stage, operation, stage.bold && dice.chance(0.3) ? -1n : late);
  const needed = min(etherNeeded(operation), 2n ** 68n);
  const sent = dice.pick([0n, 0n, needed, needed, needed + 1n, needed / 2n]);
  const lacking = needed - sent - stage.world.ether.get(timelock);
  if (lacking > 0n && dice.chance(0.85))
    yield { from: dice.pick(PEOPLE), call: 'timelock', args: [], value: lacking + dice.pick([0n, 0n, 5n]) };
  return executeCall(yield* holderOf(stage, EXECUTOR_ROLE), operation, sent);
}

/** Bold moves come back to operations that are done, cancelled or were never scheduled. */
function* pendingOperation(stage: Stage): Script<Operation> {
  const known = someOperation(stage, stage.bold && stage.dice.chance(0.4) ? (state) => !isPending(state) : isPending);
  if (known) return known;
  const operation = newOperation(stage);
  const step = yield* stage.prepare((inner) => scheduling(inner, operation), {});
  if (step) yield step;
  return operation;
}

export const schedule: Recipe = (stage) => {
  const again = stage.dice.chance(stage.bold ? 0.4 : 0.2)
    ? someOperation(stage, (state) => stage.bold || state === UNSET)
    : undefined;
  return scheduling(stage, again ?? newOperation(stage));
};

export const execute: Recipe = function* (stage) {
  let operation = yield* pendingOperation(stage);
  // An operation that waits on another would only ever fail, so its predecessor often goes first.
  const predecessor = stage.operations.find(({ id }) => id === operation.args[3] && isPending(stateOf(stage, id)));
  if (predecessor && stage.dice.chance(0.5)) operation = predecessor;
  return yield* executing(stage, operation);
};

export const cancel: Recipe = function* (stage) {
  const operation = yield* pendingOperation(stage);
  if (stage.dice.chance(0.3)) yield* waitFor(stage, operation, stage.dice.pick([-1n, 0n, 1n]));
  return cancelCall(yield* holderOf(stage, CANCELLER_ROLE), operation);
};

export const updateDelay = simply(({ dice, world }) => {
  const usual = dice.pick([0n, 0n, 1n, 60n, USUAL_DELAY, 2n * USUAL_DELAY, world.timelock.minDelay]);
  return call(
    timelock,
    'timelock.updateDelay',
    dice.chance(0.25) ? dice.pick([wide(dice), wide(dice), MAX_UINT]) : usual,
  );
});

export const changeRole: Recipe = function* (stage) {
  const { dice, world } = stage;
  const role = dice.chance(0.9) ? dice.pick(ROLES) : twinWord(dice, dice.pick(ROLES));
  // The zero address opens the executor role, and must open no other.
  const account = dice.chance(0.25)
    ? ZERO_ADDRESS
    : dice.chance(0.9)
      ? dice.pick(ACTORS)
      : twinAddress(dice, dice.pick(ACTORS));
  if (dice.chance(0.55)) return call(yield* holderOf(stage, ADMIN_ROLE), 'timelock.grantRole', role, account);
  const [held] = dice.maybe(world.timelock.roles.entries().filter(([, isHeld]) => isHeld)) ?? [];
  const [heldRole, holder] = held && dice.chance(0.8) ? held : [role, account];
  if (dice.chance(0.35)) return call(stage.actor ?? holder, 'timelock.renounceRole', heldRole, stage.actor ?? holder);
  return call(yield* holderOf(stage, ADMIN_ROLE), 'timelock.revokeRole', heldRole, holder);
};

export const initializeTimelock = simply(({ dice }) => {
  const list = (): Address[] => dice.times(dice.pick([0, 1, 2, 3, 5]), () => dice.pick([...ACTORS, ZERO_ADDRESS]));
  const admin = dice.chance(0.3) ? ZERO_ADDRESS : dice.pick(PEOPLE);
  return call(
    dice.pick(PEOPLE),
    'timelock.initialize',
    dice.pick([0n, 60n, wide(dice), wide(dice)]),
    list(),
    list(),
    admin,
  );
});

export const OPERATION_GETTERS = [
  'timelock.getTimestamp',
  'timelock.getOperationState',
  'timelock.isOperation',
  'timelock.isOperationPending',
  'timelock.isOperationReady',
  'timelock.isOperationDone',
] as const;

/** One call to each view, and one with no calldata. */
export function timelockViews(stage: Stage): Call[] {
  const { dice } = stage;
  const from = dice.pick(PEOPLE);
  const operation = someOperation(stage, (state) => state !== UNSET) ?? newOperation(stage);
  return [
    ...OPERATION_GETTERS.map((getter) => call(from, getter, operation.id)),
    ...[operation, newOperation(stage), newOperation(stage)].map((hashed) => hashCall(from, hashed)),
    call(from, 'timelock.hasRole', dice.pick(ROLES), dice.pick(ACTORS)),
    call(from, 'timelock.getRoleAdmin', dice.pick(ROLES)),
    call(from, 'timelock.supportsInterface', dice.pick(INTERFACE_IDS)),
    ...(['timelock.getMinDelay', ...ROLE_GETTERS] as const).map((getter) => call(from, getter)),
    { from, call: 'timelock', args: [], value: someEther(stage) },
  ];
}
