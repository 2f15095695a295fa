/** Longer stories about the timelock, and the flows that route other calls through it. */
import { someAddresses, twinWord, wide } from '../../core/generate/boundaries.ts';
import { derivedBuilders } from '../../core/generate/derived.ts';
import { mutate } from '../../core/generate/mutate.ts';
import {
  type CallBuilder,
  type Flow,
  made,
  type Scenario,
  type Script,
  waitUntil,
} from '../../core/generate/scenario.ts';
import { call, type Call } from '../../core/steps.ts';
import { type Address, toBytes32, ZERO_ADDRESS, ZERO_BYTES32 } from '../../core/values.ts';
import { pushOf } from '../../escrow/generators/token-calls.ts';
import { assetOf } from '../../escrow/generators/tokens.ts';
import { arm, refusing } from '../../fixtures/puppet-calls.ts';
import { accounts, constants, contracts, PEOPLE, USUAL_DELAY } from '../../names.ts';
import { whileArmed } from '../../shared/added-generators.ts';
import { OPERATION_GETTERS } from '../observation.ts';
import { DONE, isPending } from '../operations.ts';
import {
  adminOf,
  cancel,
  canceller,
  changeRole,
  execute,
  executing,
  failingPayload,
  holderOf,
  mildPayload,
  newOperation,
  schedule,
  scheduling,
  shortenEndlessDelay,
  updateDelay,
} from './calls.ts';
import {
  cancelCall,
  etherNeeded,
  executeCall,
  minDelayOf,
  type Operation,
  operationOf,
  type Payload,
  payloadOf,
  remember,
  scheduleCall,
  someOperation,
  waitFor,
} from './operations.ts';

const { erc721, erc1155, puppet, timelock } = contracts;
const { CANCELLER_ROLE, EXECUTOR_ROLE, PROPOSER_ROLE } = constants;

export function* promptly(scenario: Scenario, operation: Operation): Script {
  yield* shortenEndlessDelay(scenario);
  yield* made(scheduling(scenario, operation, minDelayOf(scenario.world)));
}

function* scheduleAndExecute(scenario: Scenario, operation: Operation): Script {
  yield* promptly(scenario, operation);
  yield* made(executing(scenario, operation));
}

/** One operation is taken round its state diagram, with every call tried in every state. */
export function* operationLifetime(scenario: Scenario): Script {
  const { random } = scenario;
  const operation = newOperation(scenario);
  yield* made(scheduling(scenario, operation));
  for (let turns = 2 + random.below(7); turns > 0; turns--) {
    yield* random.weighted<() => Script>([
      [3, () => made(scheduling(scenario, operation))],
      [3, () => made(executing(scenario, operation))],
      [
        2,
        function* () {
          yield executeCall(yield* holderOf(scenario, EXECUTOR_ROLE), operation);
        },
      ],
      [
        2,
        function* () {
          yield cancelCall(yield* canceller(scenario), operation);
        },
      ],
      [2, () => waitFor(scenario, operation, random.pick([-1n, -1n, 0n]))],
      [2, () => made(updateDelay(scenario))],
      [0.5, () => made(changeRole(scenario))],
    ])();
  }
}

/** A tree of operations, each waiting on an earlier one, which are run or cancelled in any order. */
export function* chainOfOperations(scenario: Scenario): Script {
  const { random } = scenario;
  const chain: Operation[] = [];
  for (let length = 2 + random.below(4); length > 0; length--) {
    chain.push(
      operationOf(
        scenario,
        random.times(random.pick([0, 1, 1, 2]), () => mildPayload(scenario)),
        (random.chance(0.5) ? chain.at(-1) : chain[0])?.id,
      ),
    );
  }
  for (const operation of random.chance(0.5) ? chain : chain.toReversed()) yield* made(scheduling(scenario, operation));
  if (random.chance(0.6)) for (const operation of chain) yield* waitFor(scenario, operation, 0n);
  for (const operation of chain) {
    if (random.chance(0.35)) yield* made(executing(scenario, random.pick(chain)));
    if (random.chance(0.3)) yield cancelCall(yield* canceller(scenario), operation);
    else yield* made(executing(scenario, operation));
  }
}

/** An operation waits on one that was never scheduled, or on a look-alike of one that is done. */
export function* oddPredecessors(scenario: Scenario): Script {
  const done = someOperation(scenario, (state) => state === DONE);
  const predecessors = [toBytes32(1n), toBytes32(1n << 255n), ...(done ? [twinWord(scenario.random, done.id)] : [])];
  const operations = predecessors.map((predecessor) => operationOf(scenario, [mildPayload(scenario)], predecessor));
  for (const operation of operations) yield* promptly(scenario, operation);
  for (const operation of operations) yield* made(executing(scenario, operation));
}

/** A successor is tried while its predecessor is pending, after that is cancelled, and once it is Done after all. */
export function* predecessorLifetime(scenario: Scenario): Script {
  const salt = toBytes32(BigInt(scenario.history.length + 3));
  const payloads = [{ target: accounts.user1, value: 0n, data: '0x' as const }];
  const first = operationOf(scenario, payloads, ZERO_BYTES32, salt);
  const second = operationOf(scenario, payloads, first.id, salt);
  for (const operation of [first, second]) yield* promptly(scenario, operation);
  yield* made(executing(scenario, second));
  yield cancelCall(yield* canceller(scenario), first);
  yield* made(executing(scenario, second));
  yield* scheduleAndExecute(scenario, first);
  yield* made(executing(scenario, second));
}

/** The minimum delay rises, or falls, while an operation waits. Its time stays as it was. */
export function* changingDelay(scenario: Scenario): Script {
  const { random } = scenario;
  yield* shortenEndlessDelay(scenario);
  const least = minDelayOf(scenario.world);
  for (const delay of random.shuffled([2n * least + USUAL_DELAY, least / 2n])) {
    const operation = operationOf(
      scenario,
      [mildPayload(scenario)],
      ZERO_BYTES32,
      toBytes32(BigInt(scenario.history.length + 3)),
    );
    yield* promptly(scenario, operation);
    yield call(timelock, 'timelock.updateDelay', delay);
    for (const offset of [-1n, 0n]) {
      yield* waitFor(scenario, operation, offset);
      yield executeCall(yield* holderOf(scenario, EXECUTOR_ROLE), operation, etherNeeded(operation) % 2n ** 68n);
    }
    yield call(timelock, 'timelock.updateDelay', least);
  }
}

/** Each operation executes the one before it, several deep. */
export function* nestedOperations(scenario: Scenario): Script {
  const { random } = scenario;
  const executor = yield* holderOf(scenario, EXECUTOR_ROLE, timelock);
  let operation = operationOf(scenario, [random.chance(0.2) ? failingPayload(scenario) : mildPayload(scenario)]);
  for (let depth = random.pick([1, 2, 3, 5, 9]); depth > 0; depth--) {
    yield* promptly(scenario, operation);
    const others = random.times(random.pick([0, 0, 1]), () => mildPayload(scenario));
    operation = operationOf(
      scenario,
      random.shuffled([payloadOf(scenario, executeCall(executor, operation)), ...others]),
    );
  }
  yield* scheduleAndExecute(scenario, operation);
}

/** Governance makes the calls: they are scheduled, waited for and executed, alone or in a batch. */
export function governing(builders: readonly CallBuilder[]): Flow {
  return function* (scenario) {
    const { random } = scenario;
    const choices = [...builders, ...scenario.subjects.flatMap(derivedBuilders)];
    const payloads: Payload[] = [];
    for (let count = random.pick([1, 1, 1, 2, 2, 3]); count > 0; count--) {
      const inner = yield* scenario.prepare(random.pick(choices), { actor: timelock, unclamped: random.chance(0.1) });
      payloads.push(inner ? payloadOf(scenario, inner) : mildPayload(scenario));
    }
    yield* scheduleAndExecute(scenario, operationOf(scenario, payloads));
  };
}

/** An operation takes away, in mid-run, the role of whoever proposed it or is executing it. */
export function* selfDisarming(scenario: Scenario): Script {
  const { random } = scenario;
  const role = random.pick([EXECUTOR_ROLE, EXECUTOR_ROLE, PROPOSER_ROLE]);
  const holder = yield* holderOf(scenario, role);
  const payloads = random.times(1 + random.below(2), () => mildPayload(scenario));
  payloads.splice(
    random.chance(0.6) ? 0 : random.below(payloads.length + 1),
    0,
    payloadOf(scenario, call(timelock, 'timelock.revokeRole', role, holder)),
  );
  const operation = operationOf(scenario, payloads);
  yield* made(scenario.prepare((inner) => scheduling(inner, operation, minDelayOf(inner.world)), { actor: holder }));
  yield* made(scenario.prepare((inner) => executing(inner, operation), { actor: holder }));
}

/** The minimum delay is a wide number for a while, and operations are scheduled on both sides of it. */
export function* wideMinimumDelay(scenario: Scenario): Script {
  const { random, world } = scenario;
  const least = wide(random);
  yield call(timelock, 'timelock.updateDelay', least);
  for (const delay of [least - 1n, random.pick([least % 2n ** 32n, least / 2n]), least])
    yield* made(scheduling(scenario, newOperation(scenario), delay));
  yield call(timelock, 'timelock.updateDelay', minDelayOf(world));
}

/** Each role gets a holder that has no other. */
export function* separateRoles(scenario: Scenario): Script {
  const holders = [
    accounts.user1,
    accounts.user2,
    accounts.user3,
    accounts.issuer,
    accounts.module,
    accounts.orderbook,
  ];
  for (const [i, role] of scenario.roles.slice(0, holders.length).entries())
    yield call(yield* holderOf(scenario, adminOf(scenario, role)), 'timelock.grantRole', role, holders[i] as Address);
}

/** An account loses a role in both ways, and gets it back after each. */
export function* roleLifetime(scenario: Scenario): Script {
  const { random } = scenario;
  const [role, account] = [random.pick([EXECUTOR_ROLE, PROPOSER_ROLE, CANCELLER_ROLE]), random.pick(PEOPLE)];
  const wasHeld = scenario.world.timelock.roles.get(role, account);
  const granter = yield* holderOf(scenario, adminOf(scenario, role));
  const grant = call(granter, 'timelock.grantRole', role, account);
  const revoke = call(granter, 'timelock.revokeRole', role, account);
  for (const loss of random.shuffled([revoke, call(account, 'timelock.renounceRole', role, account)]))
    yield* [grant, loss];
  yield* [grant, call(granter, 'timelock.renounceRole', role, account)];
  if (!wasHeld) yield revoke;
}

/** Many accounts hold one role, and lose it in any order. */
export function* crowdOfRoleHolders(scenario: Scenario): Script {
  const role = scenario.random.pick([EXECUTOR_ROLE, PROPOSER_ROLE, CANCELLER_ROLE]);
  const crowd = someAddresses(scenario);
  for (const account of crowd) yield call(timelock, 'timelock.grantRole', role, account);
  for (let i = 0; i < crowd.length; i++) yield call(timelock, 'timelock.revokeRole', role, scenario.random.pick(crowd));
}

export const selfGoverning = governing([updateDelay, updateDelay, changeRole, changeRole, schedule, cancel, execute]);

/** A target calls back while its own operation runs: it reads, executes, cancels or schedules it, or its successor. */
export function* reenterOperation(scenario: Scenario): Script {
  const { random } = scenario;
  const control = random.chance(0.7)
    ? payloadOf(scenario, call(timelock, 'puppet.react'))
    : { target: puppet, value: random.pick([0n, 1n]), data: '0x' as const };
  const padding = (): Payload[] => random.times(random.pick([0, 0, 0, 1, 2]), () => mildPayload(scenario));
  const zeroDelay = random.chance(0.25) ? [payloadOf(scenario, call(timelock, 'timelock.updateDelay', 0n))] : [];
  const operation = operationOf(scenario, [...padding(), ...zeroDelay, control, ...padding()]);
  const successor = operationOf(scenario, [mildPayload(scenario)], operation.id);
  const script = yield* random.weighted<() => Script<Call[]>>([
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
        return [executeCall(yield* holderOf(scenario, EXECUTOR_ROLE, puppet), operation)];
      },
    ],
    [
      2,
      function* () {
        return [cancelCall(yield* canceller(scenario, puppet), operation)];
      },
    ],
    [
      2,
      function* () {
        const again = scheduleCall(
          yield* holderOf(scenario, PROPOSER_ROLE, puppet),
          operation,
          zeroDelay.length > 0 ? 0n : minDelayOf(scenario.world),
        );
        return random.chance(0.6) ? [cancelCall(puppet, operation), again] : [again];
      },
    ],
    [
      2,
      function* () {
        yield* promptly(scenario, successor);
        return [executeCall(yield* holderOf(scenario, EXECUTOR_ROLE, puppet), successor)];
      },
    ],
    [
      3,
      function* () {
        const inner = yield* scenario.prepare(
          random.pick([execute, execute, execute, schedule, cancel, changeRole, updateDelay]),
          { actor: puppet },
        );
        return inner ? [inner] : [];
      },
    ],
  ])();
  if (random.chance(0.9)) yield* promptly(scenario, operation);
  const step = yield* executing(scenario, operation);
  yield arm(scenario, script, random.chance(0.25));
  yield step;
  if (scenario.world.puppet.script.length > 0) yield arm(scenario, [], false);
}

/** An operation that is Unset, or else Waiting, is executed, and its own calls try to make it Ready meanwhile. */
export function* selfScheduling(scenario: Scenario, isWaiting = scenario.random.chance(0.4)): Script {
  const payloads = [call(timelock, 'timelock.updateDelay', 0n), call(timelock, 'puppet.react')];
  const operation = operationOf(
    scenario,
    payloads.map((step) => payloadOf(scenario, step)),
  );
  if (isWaiting) yield* promptly(scenario, operation);
  const cancels = isWaiting ? [cancelCall(yield* canceller(scenario, puppet), operation)] : [];
  const proposer = yield* holderOf(scenario, PROPOSER_ROLE, puppet);
  const executor = yield* holderOf(scenario, EXECUTOR_ROLE);
  yield arm(scenario, [...cancels, scheduleCall(proposer, operation, 0n)], false);
  yield executeCall(executor, operation);
  yield arm(scenario, [], false);
}

export function* refusedEther(scenario: Scenario): Script {
  const operation = operationOf(scenario, [{ target: puppet, value: scenario.random.pick([0n, 1n]), data: '0x' }]);
  yield* promptly(scenario, operation);
  const step = yield* executing(scenario, operation);
  yield* refusing(scenario, step);
  yield step;
}

/** A role is opened to everyone and closed again, perhaps more than once, and each time a stranger tries it. */
export function* openRole(scenario: Scenario): Script {
  const { random } = scenario;
  const [role, builder] = random.pick([
    [EXECUTOR_ROLE, execute],
    [EXECUTOR_ROLE, execute],
    [EXECUTOR_ROLE, random.pick([schedule, cancel, changeRole, updateDelay])],
    [PROPOSER_ROLE, schedule],
    [CANCELLER_ROLE, cancel],
    [adminOf(scenario, PROPOSER_ROLE), random.pick([changeRole, updateDelay])],
  ] as const);
  for (let turn = 0, turns = random.pick([2, 2, 6]); turn < turns; turn++) {
    const change = turn % 2 === 0 ? 'timelock.grantRole' : 'timelock.revokeRole';
    yield call(yield* holderOf(scenario, adminOf(scenario, role)), change, role, ZERO_ADDRESS);
    const step = yield* builder(scenario);
    if (step) yield { ...step, from: random.pick(PEOPLE) };
  }
}

/** Each role that must stay closed is given to the zero address, and a stranger tries it. */
export function* everyClosedRole(scenario: Scenario): Script {
  for (const [role, builder] of [
    [PROPOSER_ROLE, schedule],
    [CANCELLER_ROLE, cancel],
    [adminOf(scenario, PROPOSER_ROLE), changeRole],
  ] as const) {
    const granter = yield* holderOf(scenario, adminOf(scenario, role));
    yield call(granter, 'timelock.grantRole', role, ZERO_ADDRESS);
    const step = yield* builder(scenario);
    if (step) yield { ...step, from: accounts.outsider };
    yield call(granter, 'timelock.revokeRole', role, ZERO_ADDRESS);
  }
}

/** An operation's target executes that operation again, and then cancels it. */
export function* reenterOwnOperation(scenario: Scenario): Script {
  for (const again of [executeCall, cancelCall]) {
    const salt = toBytes32(BigInt(scenario.history.length + 3));
    const operation = operationOf(scenario, [payloadOf(scenario, call(timelock, 'puppet.react'))], ZERO_BYTES32, salt);
    yield* promptly(scenario, operation);
    const step = yield* executing(scenario, operation);
    yield* whileArmed(scenario, [again(puppet, operation)], [step]);
  }
}

/** An operation that differs from a pending one in a single place must be another operation altogether. */
export function* lookalikeOperation(scenario: Scenario): Script {
  const operation = someOperation(scenario, (state) => isPending(state) || state === DONE);
  if (operation === undefined) return;
  const [first, ...rest] = operation.args;
  const asBatch = Array.isArray(first) ? undefined : [[first], [rest[0]], [rest[1]], ...rest.slice(2)];
  const args =
    asBatch && scenario.random.chance(0.25) ? asBatch : mutate(scenario, executeCall(accounts.admin, operation)).args;
  const lookalike = remember(scenario, args as Operation['args']);
  yield* waitFor(scenario, operation, 0n);
  yield* scenario.random.chance(0.5) ? scheduleAndExecute(scenario, lookalike) : made(executing(scenario, lookalike));
}

/** Many operations are pending at once. */
export function* crowdOfOperations(scenario: Scenario, count: number): Script {
  const { random } = scenario;
  const target: Address = random.pick(PEOPLE);
  const crowd = Array.from({ length: count }, (_, i) =>
    remember(scenario, [target, 0n, '0x', ZERO_BYTES32, toBytes32(BigInt(i + 3))]),
  );
  for (const operation of crowd) yield* promptly(scenario, operation);
  for (const operation of crowd.toReversed().slice(0, 40)) {
    if (random.chance(0.8)) yield* made(executing(scenario, operation));
    else yield cancelCall(yield* canceller(scenario), operation);
  }
}

/** A batch longer than a one-byte index can count. */
export function* hugeBatch(scenario: Scenario): Script {
  const { random } = scenario;
  const payloads = random.times(258, (): Payload => ({
    target: random.pick(PEOPLE),
    value: random.pick([0n, 0n, 0n, 1n]),
    data: '0x',
  }));
  yield* scheduleAndExecute(scenario, operationOf(scenario, payloads));
}

export function* passTime(scenario: Scenario): Script {
  const { random, world } = scenario;
  const pending = random.chance(0.6) ? someOperation(scenario, isPending) : undefined;
  if (pending) return yield* waitFor(scenario, pending, random.pick([-1n, 0n, 1n]));
  // The clock itself can outgrow an integer width.
  if (random.chance(0.15))
    return yield* waitUntil(scenario, 2n ** random.pick([31n, 32n, 32n, 40n, 48n, 63n]) + random.pick([-2n, 0n]));
  yield* waitUntil(scenario, world.timestamp + random.pick([1n, 3600n, 259_200n, 40_000_000n]));
}

/** The timelock accepts NFTs and ERC-1155 tokens. */
export const giveToTimelock: CallBuilder = (scenario) =>
  pushOf(scenario, assetOf(scenario, scenario.random.pick([erc721, erc1155])), timelock);
