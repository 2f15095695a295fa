/** Longer stories about the timelock, and the moves that route other calls through it. */
import { accounts, constants, contracts } from '../../model/names.ts';
import { DONE, isPending } from '../../model/operations.ts';
import { call } from '../../model/predict.ts';
import type { Call } from '../../model/steps.ts';
import { type Address, toBytes32, ZERO_ADDRESS, ZERO_BYTES32 } from '../../model/values.ts';
import { ROLES } from '../observe/questions.ts';
import { twinWord, wide } from './boundaries.ts';
import { someAddresses } from './escrow-moves.ts';
import { made } from './escrow-recipes.ts';
import { arm, refusing } from './hostile-moves.ts';
import {
  cancelCall,
  executeCall,
  operationOf,
  type Payload,
  payloadOf,
  remember,
  scheduleCall,
  someOperation,
  waitFor,
  waitUntil,
} from './operations.ts';
import { perturb } from './faults.ts';
import { type Move, type Operation, PEOPLE, type Recipe, type Script, type Stage } from './stage.ts';
import {
  cancel,
  changeRole,
  execute,
  executing,
  failingPayload,
  holderOf,
  mildPayload,
  newOperation,
  OPERATION_GETTERS,
  schedule,
  scheduling,
  shortenEndlessDelay,
  updateDelay,
} from './timelock-recipes.ts';
import { pushOf } from './token-recipes.ts';
import { assetOf } from './tokens.ts';

const { erc721, erc1155, puppet, timelock } = contracts;
const { CANCELLER_ROLE, EXECUTOR_ROLE, PROPOSER_ROLE } = constants;

function* promptly(stage: Stage, operation: Operation): Script {
  yield* shortenEndlessDelay(stage);
  yield* made(scheduling(stage, operation, stage.world.timelock.minDelay));
}

function* scheduleAndExecute(stage: Stage, operation: Operation): Script {
  yield* promptly(stage, operation);
  yield* made(executing(stage, operation));
}

/** One operation is taken round its state diagram, with every call tried in every state. */
export function* operationLifetime(stage: Stage): Script {
  const { dice } = stage;
  const operation = newOperation(stage);
  yield* made(scheduling(stage, operation));
  for (let turns = 2 + dice.below(7); turns > 0; turns--) {
    yield* dice.weighted<() => Script>([
      [3, () => made(scheduling(stage, operation))],
      [3, () => made(executing(stage, operation))],
      [
        2,
        function* () {
          yield executeCall(yield* holderOf(stage, EXECUTOR_ROLE), operation);
        },
      ],
      [
        2,
        function* () {
          yield cancelCall(yield* holderOf(stage, CANCELLER_ROLE), operation);
        },
      ],
      [2, () => waitFor(stage, operation, dice.pick([-1n, -1n, 0n]))],
      [2, () => made(updateDelay(stage))],
      [0.5, () => made(changeRole(stage))],
    ])();
  }
}

/** A tree of operations, each waiting on an earlier one, which are run or cancelled in any order. */
export function* chainOfOperations(stage: Stage): Script {
  const { dice } = stage;
  const chain: Operation[] = [];
  for (let length = 2 + dice.below(4); length > 0; length--) {
    chain.push(
      operationOf(
        stage,
        dice.times(dice.pick([0, 1, 1, 2]), () => mildPayload(stage)),
        (dice.chance(0.5) ? chain.at(-1) : chain[0])?.id,
      ),
    );
  }
  for (const operation of dice.chance(0.5) ? chain : chain.toReversed()) yield* made(scheduling(stage, operation));
  if (dice.chance(0.6)) for (const operation of chain) yield* waitFor(stage, operation, 0n);
  for (const operation of chain) {
    if (dice.chance(0.35)) yield* made(executing(stage, dice.pick(chain)));
    if (dice.chance(0.3)) yield cancelCall(yield* holderOf(stage, CANCELLER_ROLE), operation);
    else yield* made(executing(stage, operation));
  }
}

/** An operation waits on one that was never scheduled, or on a look-alike of one that is done. */
export function* oddPredecessors(stage: Stage): Script {
  const done = someOperation(stage, (state) => state === DONE);
  const predecessors = [toBytes32(1n), toBytes32(1n << 255n), ...(done ? [twinWord(stage.dice, done.id)] : [])];
  const operations = predecessors.map((predecessor) => operationOf(stage, [mildPayload(stage)], predecessor));
  for (const operation of operations) yield* promptly(stage, operation);
  for (const operation of operations) yield* made(executing(stage, operation));
}

/** Each operation executes the one before it, several deep. */
export function* nestedOperations(stage: Stage): Script {
  const { dice } = stage;
  const executor = yield* holderOf(stage, EXECUTOR_ROLE, timelock);
  let operation = operationOf(stage, [dice.chance(0.2) ? failingPayload(stage) : mildPayload(stage)]);
  for (let depth = dice.pick([1, 2, 3, 5, 9]); depth > 0; depth--) {
    yield* promptly(stage, operation);
    const others = dice.times(dice.pick([0, 0, 1]), () => mildPayload(stage));
    operation = operationOf(stage, dice.shuffled([payloadOf(executeCall(executor, operation)), ...others]));
  }
  yield* scheduleAndExecute(stage, operation);
}

/** Governance makes the calls: they are scheduled, waited for and executed, alone or in a batch. */
export function governing(recipes: readonly Recipe[]): Move {
  return function* (stage) {
    const { dice } = stage;
    const payloads: Payload[] = [];
    for (let count = dice.pick([1, 1, 1, 2, 2, 3]); count > 0; count--) {
      const inner = yield* stage.prepare(dice.pick(recipes), { actor: timelock, bold: dice.chance(0.1) });
      payloads.push(inner ? payloadOf(inner) : mildPayload(stage));
    }
    yield* scheduleAndExecute(stage, operationOf(stage, payloads));
  };
}

/** An operation takes away, in mid-run, the role of whoever proposed it or is executing it. */
export function* selfDisarming(stage: Stage): Script {
  const { dice } = stage;
  const role = dice.pick([EXECUTOR_ROLE, EXECUTOR_ROLE, PROPOSER_ROLE]);
  const holder = yield* holderOf(stage, role);
  const payloads = dice.times(1 + dice.below(2), () => mildPayload(stage));
  payloads.splice(
    dice.chance(0.6) ? 0 : dice.below(payloads.length + 1),
    0,
    payloadOf(call(timelock, 'timelock.revokeRole', role, holder)),
  );
  const operation = operationOf(stage, payloads);
  yield* made(stage.prepare((inner) => scheduling(inner, operation, inner.world.timelock.minDelay), { actor: holder }));
  yield* made(stage.prepare((inner) => executing(inner, operation), { actor: holder }));
}

/** The minimum delay is a wide number for a while, and operations are scheduled on both sides of it. */
export function* wideMinimumDelay(stage: Stage): Script {
  const { dice, world } = stage;
  const least = wide(dice);
  yield call(timelock, 'timelock.updateDelay', least);
  for (const delay of [least - 1n, dice.pick([least % 2n ** 32n, least / 2n]), least])
    yield* made(scheduling(stage, newOperation(stage), delay));
  yield call(timelock, 'timelock.updateDelay', world.timelock.minDelay);
}

/** Each role gets a holder that has no other. */
export function* separateRoles(): Script {
  const holders = [accounts.user1, accounts.user2, accounts.user3, accounts.issuer];
  for (const [i, role] of ROLES.entries())
    yield call(accounts.admin, 'timelock.grantRole', role, holders[i] as Address);
}

/** Many accounts hold one role, and lose it in any order. */
export function* crowdOfRoleHolders(stage: Stage): Script {
  const role = stage.dice.pick([EXECUTOR_ROLE, PROPOSER_ROLE, CANCELLER_ROLE]);
  const crowd = someAddresses(stage);
  for (const account of crowd) yield call(timelock, 'timelock.grantRole', role, account);
  for (let i = 0; i < crowd.length; i++) yield call(timelock, 'timelock.revokeRole', role, stage.dice.pick(crowd));
}

export const selfGoverning = governing([updateDelay, updateDelay, changeRole, changeRole, schedule, cancel, execute]);

/** A target calls back while its own operation runs: it reads, executes, cancels or schedules it, or its successor. */
export function* reenterOperation(stage: Stage): Script {
  const { dice } = stage;
  const control = dice.chance(0.7)
    ? payloadOf(call(timelock, 'puppet.react'))
    : { target: puppet, value: dice.pick([0n, 1n]), data: '0x' as const };
  const padding = (): Payload[] => dice.times(dice.pick([0, 0, 0, 1, 2]), () => mildPayload(stage));
  const zeroDelay = dice.chance(0.25) ? [payloadOf(call(timelock, 'timelock.updateDelay', 0n))] : [];
  const operation = operationOf(stage, [...padding(), ...zeroDelay, control, ...padding()]);
  const successor = operationOf(stage, [mildPayload(stage)], operation.id);
  const script = yield* dice.weighted<() => Script<Call[]>>([
    [
      2,
      function* () {
        yield* [];
        return OPERATION_GETTERS.slice(0, 2).map((getter) => call(puppet, getter, operation.id));
      },
    ],
    [
      3,
      function* () {
        return [executeCall(yield* holderOf(stage, EXECUTOR_ROLE, puppet), operation)];
      },
    ],
    [
      2,
      function* () {
        return [cancelCall(yield* holderOf(stage, CANCELLER_ROLE, puppet), operation)];
      },
    ],
    [
      2,
      function* () {
        const again = scheduleCall(
          yield* holderOf(stage, PROPOSER_ROLE, puppet),
          operation,
          zeroDelay.length > 0 ? 0n : stage.world.timelock.minDelay,
        );
        return dice.chance(0.6) ? [cancelCall(puppet, operation), again] : [again];
      },
    ],
    [
      2,
      function* () {
        yield* promptly(stage, successor);
        return [executeCall(yield* holderOf(stage, EXECUTOR_ROLE, puppet), successor)];
      },
    ],
    [
      3,
      function* () {
        const inner = yield* stage.prepare(
          dice.pick([execute, execute, execute, schedule, cancel, changeRole, updateDelay]),
          { actor: puppet },
        );
        return inner ? [inner] : [];
      },
    ],
  ])();
  if (dice.chance(0.9)) yield* promptly(stage, operation);
  const step = yield* executing(stage, operation);
  yield arm(script, dice.chance(0.25));
  yield step;
  if (stage.world.puppet.script.length > 0) yield arm([], false);
}

export function* refusedEther(stage: Stage): Script {
  const operation = operationOf(stage, [{ target: puppet, value: stage.dice.pick([0n, 1n]), data: '0x' }]);
  yield* promptly(stage, operation);
  const step = yield* executing(stage, operation);
  yield* refusing(stage, step);
  yield step;
}

/** A role is opened to everyone and closed again, perhaps more than once, and each time a stranger tries it. */
export function* openRole(stage: Stage): Script {
  const { dice } = stage;
  const [role, recipe] = dice.pick([
    [EXECUTOR_ROLE, execute],
    [EXECUTOR_ROLE, execute],
    [EXECUTOR_ROLE, dice.pick([schedule, cancel, changeRole, updateDelay])],
    [PROPOSER_ROLE, schedule],
    [CANCELLER_ROLE, cancel],
    [ZERO_BYTES32, dice.pick([changeRole, updateDelay])],
  ] as const);
  for (let turn = 0, turns = dice.pick([2, 2, 6]); turn < turns; turn++) {
    const change = turn % 2 === 0 ? 'timelock.grantRole' : 'timelock.revokeRole';
    yield call(yield* holderOf(stage, ZERO_BYTES32), change, role, ZERO_ADDRESS);
    const step = yield* recipe(stage);
    if (step) yield { ...step, from: dice.pick(PEOPLE) };
  }
}

/** An operation that differs from a pending one in a single place must be another operation altogether. */
export function* lookalikeOperation(stage: Stage): Script {
  const operation = someOperation(stage, (state) => isPending(state) || state === DONE);
  if (operation === undefined) return;
  const [first, ...rest] = operation.args;
  const asBatch = Array.isArray(first) ? undefined : [[first], [rest[0]], [rest[1]], ...rest.slice(2)];
  const args =
    asBatch && stage.dice.chance(0.25) ? asBatch : perturb(stage, executeCall(accounts.admin, operation)).args;
  const lookalike = remember(stage, args as Operation['args']);
  yield* waitFor(stage, operation, 0n);
  yield* stage.dice.chance(0.5) ? scheduleAndExecute(stage, lookalike) : made(executing(stage, lookalike));
}

/** Many operations are pending at once. */
export function* crowdOfOperations(stage: Stage, count: number): Script {
  const { dice } = stage;
  const target: Address = dice.pick(PEOPLE);
  const crowd = Array.from({ length: count }, (_, i) =>
    remember(stage, [target, 0n, '0x', ZERO_BYTES32, toBytes32(BigInt(i + 3))]),
  );
  for (const operation of crowd) yield* promptly(stage, operation);
  for (const operation of crowd.toReversed().slice(0, 40)) {
    if (dice.chance(0.8)) yield* made(executing(stage, operation));
    else yield cancelCall(yield* holderOf(stage, CANCELLER_ROLE), operation);
  }
}

/** A batch longer than a one-byte index can count. */
export function* hugeBatch(stage: Stage): Script {
  const { dice } = stage;
  const payloads = dice.times(258, (): Payload => ({
    target: dice.pick(PEOPLE),
    value: dice.pick([0n, 0n, 0n, 1n]),
    data: '0x',
  }));
  yield* scheduleAndExecute(stage, operationOf(stage, payloads));
}

export function* passTime(stage: Stage): Script {
  const { dice, world } = stage;
  const pending = dice.chance(0.6) ? someOperation(stage, isPending) : undefined;
  if (pending) return yield* waitFor(stage, pending, dice.pick([-1n, 0n, 1n]));
  // The clock itself can outgrow an integer width.
  if (dice.chance(0.15))
    return yield* waitUntil(stage, 2n ** dice.pick([31n, 32n, 32n, 40n, 48n, 63n]) + dice.pick([-2n, 0n]));
  yield* waitUntil(stage, world.timestamp + dice.pick([1n, 3600n, 259_200n, 40_000_000n]));
}

/** The timelock accepts NFTs and ERC-1155 tokens. */
export const giveToTimelock: Recipe = (stage) =>
  pushOf(stage, assetOf(stage, stage.dice.pick([erc721, erc1155])), timelock);
