/** How the timelock is given a value that its bytecode singles out: in an operation, as a delay, a role or its holder. */
import { ADDRESS_SHIFTS } from '../../core/generate/collisions.ts';
import { made, type Scenario, type Script } from '../../core/generate/scenario.ts';
import type { Story } from '../../core/generate/stories.ts';
import { call } from '../../core/steps.ts';
import {
  type Address,
  type Bytes32,
  type Hex,
  MAX_UINT,
  toAddress,
  toBytes32,
  ZERO_BYTES32,
} from '../../core/values.ts';
import { accounts, constants, contracts } from '../../names.ts';
import { adminOf, canceller, executing, holderOf, mildPayload, scheduling, shortenEndlessDelay } from './calls.ts';
import { cancelCall, executeCall, minDelayOf, type Operation, type Payload, remember, waitFor } from './operations.ts';

const { admin, outsider, user1 } = accounts;
const { timelock } = contracts;

/** Every call about an operation, first where it must be refused. */
function* lifeOf(scenario: Scenario, operation: Operation, delay?: bigint): Script {
  yield* shortenEndlessDelay(scenario);
  const least = minDelayOf(scenario.world);
  if (least > 0n) yield* made(scheduling(scenario, operation, least - 1n));
  yield* made(scheduling(scenario, operation, delay ?? least));
  yield* [executeCall(admin, operation), cancelCall(outsider, operation)];
  if (scenario.random.chance(0.2)) return yield cancelCall(yield* canceller(scenario), operation);
  const execution = yield* executing(scenario, operation);
  yield* [{ ...execution, from: outsider }, execution, execution];
}

/** The calls as a batch, and the first of them alone. */
function* withCalls(
  scenario: Scenario,
  payloads: readonly Payload[],
  predecessor = ZERO_BYTES32,
  salt = toBytes32(BigInt(scenario.history.length)),
): Script {
  const columns = (['target', 'value', 'data'] as const).map((field) => payloads.map((payload) => payload[field]));
  const single = columns.flatMap((column) => column.slice(0, 1));
  for (const calls of single.length > 0 ? [single, columns] : [columns])
    yield* lifeOf(scenario, remember(scenario, [...calls, predecessor, salt]));
}

const plain = (changes: Partial<Payload>): Payload[] => [{ target: user1, value: 0n, data: '0x', ...changes }];

function* withSelector(scenario: Scenario, value: bigint): Script {
  const { random, system } = scenario;
  const selector: Hex = `0x${value.toString(16).padStart(8, '0')}`;
  const fn = system.functionIn(selector);
  const types = (fn?.inputs ?? [{ type: 'address' }, { type: 'uint256' }]).map(({ type }) => type);
  for (const number of [1n, random.pick([0n, MAX_UINT, MAX_UINT])]) {
    const words = types.map((type) => toBytes32(type === 'address' ? BigInt(user1) : number).slice(2));
    const target = random.pick([user1, fn?.address ?? timelock]);
    yield* withCalls(scenario, plain({ target, data: `${selector}${words.join('')}` }));
  }
}

function withLength(scenario: Scenario, length: bigint): Script {
  const { random } = scenario;
  if (length <= 130n && random.chance(0.5))
    return withCalls(
      scenario,
      random.times(Number(length), () => plain({})[0] as Payload),
    );
  return withCalls(scenario, plain({ data: `0x${'ab'.repeat(Number(length % 5000n))}` }));
}

function* withDelay(scenario: Scenario, delay: bigint): Script {
  const { target, value, data } = mildPayload(scenario);
  const before = minDelayOf(scenario.world);
  if (delay < before || scenario.random.chance(0.5)) yield call(timelock, 'timelock.updateDelay', delay);
  yield* lifeOf(scenario, remember(scenario, [target, value, data, ZERO_BYTES32, toBytes32(delay)]), delay);
  yield call(timelock, 'timelock.updateDelay', before);
}

/** The holder tries every power. */
function* everyPower(scenario: Scenario, holder: Address): Script {
  const operation = remember(scenario, [user1, 0n, '0x', ZERO_BYTES32, toBytes32(BigInt(scenario.history.length))]);
  const schedule = yield* scheduling(scenario, operation, minDelayOf(scenario.world));
  yield* [{ ...schedule, from: holder, args: schedule.args.with(-1, 0n) }, { ...schedule, from: holder }, schedule];
  yield* [executeCall(holder, operation), cancelCall(holder, operation)];
  yield call(holder, 'timelock.updateDelay', 1n);
  yield call(holder, 'timelock.grantRole', constants.PROPOSER_ROLE, outsider);
  yield* waitFor(scenario, operation, 0n);
  yield executeCall(holder, operation);
}

/** The role is lost once, and then kept, for the added functions that may ask for it. */
function* withRole(scenario: Scenario, role: Bytes32, holder: Address): Script {
  const granter = yield* holderOf(scenario, adminOf(scenario, role));
  const grant = call(granter, 'timelock.grantRole', role, holder);
  yield* [{ ...grant, from: outsider }, grant];
  yield* everyPower(scenario, holder);
  yield scenario.random.chance(0.7)
    ? call(granter, 'timelock.revokeRole', role, holder)
    : call(holder, 'timelock.renounceRole', role, holder);
  yield grant;
}

/** A stranger's address stands at either end of an operation's salt. */
export function* strangerInSalt(scenario: Scenario): Script {
  for (const shift of ADDRESS_SHIFTS) {
    const unique = BigInt(scenario.history.length) << (shift === 0n ? 160n : 0n);
    yield* withCalls(scenario, plain({}), ZERO_BYTES32, toBytes32((BigInt(outsider) << shift) | unique));
  }
}

export const stories: readonly Story[] = [
  { kind: 'number', about: /delay/i, tell: withDelay },
  { kind: 'number', about: /value/i, tell: (scenario, value) => withCalls(scenario, plain({ value })) },
  {
    kind: 'account',
    about: /target/i,
    tell: (scenario, target) =>
      withCalls(scenario, plain({ target: toAddress(target), value: scenario.random.pick([0n, 1n]) })),
  },
  {
    kind: 'account',
    about: /account|sender/i,
    tell: (scenario, holder) => withRole(scenario, scenario.random.pick(scenario.roles), toAddress(holder)),
  },
  { kind: 'word', about: /role/i, tell: (scenario, role) => withRole(scenario, toBytes32(role), accounts.user3) },
  {
    kind: 'word',
    about: /salt/i,
    tell: (scenario, salt) => withCalls(scenario, plain({}), ZERO_BYTES32, toBytes32(salt)),
  },
  {
    kind: 'word',
    about: /predecessor/i,
    tell: (scenario, predecessor) => withCalls(scenario, plain({}), toBytes32(predecessor)),
  },
  { kind: 'selector', about: /data|payload/i, tell: withSelector },
  { kind: 'length', about: /data|payload|target|value/i, tell: withLength },
];
