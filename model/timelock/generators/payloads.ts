/** Operations whose payloads have any length, go to any contract, get any answer, or need much gas. */
import { type CallBuilder, made, type Scenario, type Script } from '../../core/generate/scenario.ts';
import { call, type Call } from '../../core/steps.ts';
import { type Address, type Hex, toBytes32, ZERO_BYTES32 } from '../../core/values.ts';
import { Hook, Quirk } from '../../fixtures/misbehaviour.ts';
import { muchGas, setGasNeed } from '../../fixtures/puppet-calls.ts';
import { behave, calm } from '../../fixtures/weird-calls.ts';
import { accounts, constants, contracts, PEOPLE } from '../../names.ts';
import { holderOf, mildPayload } from './calls.ts';
import { promptly } from './flows.ts';
import { etherNeeded, executeCall, operationOf, type Payload, payloadOf, waitFor } from './operations.ts';

const { user1, user2 } = accounts;
const { impostor, puppet, timelock } = contracts;

/** Short of a selector, on both sides of whole words, and of several kilobytes. */
const LENGTHS = [1, 2, 3, 4, 5, 35, 36, 37, 67, 1025, 4100, 8229];
/** So that the next few operations need no ether sent first. */
const SPARE_WEI = 20n;

function bytes({ random }: Scenario, length: number): Hex {
  const word = random.between(2n ** 255n, 2n ** 256n - 1n).toString(16);
  const digits = word.repeat(Math.ceil(length / 32)).slice(0, 2 * length);
  // Zeros at either end are what padding or trimming loses.
  return `0x${random.pick([digits, digits, `00${digits.slice(2)}`, `${digits.slice(2)}00`])}`;
}

const everyContract = ({ system }: Scenario): Address[] =>
  Array.from(system.members.values(), ({ address }) => address);

function ofLength(scenario: Scenario, target: Address, length: number): Payload {
  // The impostor logs what comes with ether.
  return {
    target,
    value: target === impostor ? 1n : scenario.random.pick([0n, 0n, 1n]),
    data: bytes(scenario, length),
  };
}

/** Calls that succeed, whatever follows their arguments. */
function validCalls({ random }: Scenario): Call[] {
  return [
    call(timelock, 'erc20.mint', user2, 1n),
    call(timelock, 'erc20.transfer', user2, 0n),
    call(timelock, 'erc20.approve', user2, random.between(0n, 2n)),
    call(timelock, 'erc721.setApprovalForAll', user2, random.chance(0.5)),
    call(timelock, 'bond.setOperator', user2, random.chance(0.5)),
    call(timelock, 'escrow.nextEscrowId'),
    call(timelock, 'assets.owner'),
    call(timelock, 'timelock.getMinDelay'),
    call(timelock, 'impostor.proxiableUUID'),
    call(timelock, 'puppet.react'),
  ];
}

function withTail(scenario: Scenario, step: Call): Payload {
  const payload = payloadOf(scenario, step);
  return { ...payload, data: `${payload.data}${bytes(scenario, scenario.random.pick([1, 3, 20, 32, 1025])).slice(2)}` };
}

/** The puppet passes the call on, so it takes ether together with calldata of any length. */
function throughPuppet(scenario: Scenario, length: number): Payload {
  const step = call(timelock, 'puppet.perform', user2, 0n, bytes(scenario, length));
  return payloadOf(scenario, { ...step, value: scenario.random.pick([0n, 1n]) });
}

function needingGas(scenario: Scenario): Payload {
  return payloadOf(scenario, call(timelock, 'puppet.needGas', muchGas(scenario)));
}

/** Plain ether, to a receiver that needs much gas to take it. */
function* toHungryReceiver(scenario: Scenario): Script<Payload> {
  yield setGasNeed(muchGas(scenario));
  return { target: puppet, value: 1n, data: '0x' };
}

/** Leaves nothing in the way of the calls: the salt is new, the time has come, and the timelock has the ether. */
function* execution(scenario: Scenario, payloads: readonly Payload[]): Script<Call> {
  const operation = operationOf(scenario, payloads, ZERO_BYTES32, toBytes32(BigInt(scenario.history.length)));
  yield* promptly(scenario, operation);
  yield* waitFor(scenario, operation, 0n);
  const lacking = etherNeeded(operation) - scenario.world.ether.get(timelock);
  if (lacking > 0n) yield { from: user1, call: 'timelock', args: [], value: lacking + SPARE_WEI };
  return executeCall(yield* holderOf(scenario, constants.EXECUTOR_ROLE), operation);
}

const run = (scenario: Scenario, payloads: readonly Payload[]): Script => made(execution(scenario, payloads));

/** So many of the payloads get an operation each, and then all go in one batch. */
function* aloneAndTogether(scenario: Scenario, payloads: readonly Payload[], alone: number): Script {
  for (const payload of scenario.random.shuffled(payloads).slice(0, alone)) yield* run(scenario, [payload]);
  yield* run(scenario, payloads);
}

/** The timelock does not look at an answer. Each of these makes the tokens give another. */
function tokenAnswers(): Call[] {
  return [
    ...[Quirk.ANSWERS_FALSE, Quirk.ANSWERS_NOTHING, Quirk.ANSWERS_TWO].map((quirk) =>
      call(user1, 'quirky20.behave', quirk, 0n, Hook.NEVER),
    ),
    ...[1n, 31n, 64n, 4096n].map((length) => behave('answers', length)),
    ...[32n, 64n].map((length) => behave('answers false', length)),
    ...(['no data', 'string', 'panic', 'huge'] as const).map((refusal) => behave('paused', 0n, refusal)),
  ];
}

/** A transfer, a `transferFrom` or an approval of nothing, which needs no balance. */
function tokenCalls(scenario: Scenario, command: Call): Payload[] {
  const calls =
    command.call === 'weird.behave'
      ? [
          call(timelock, 'weird.transfer', user2, 0n),
          call(timelock, 'weird.approve', user2, 0n),
          { from: timelock, call: 'weird.transferFrom', args: [user1, user2, 0n], value: 0n },
        ]
      : [call(timelock, 'quirky20.transfer', user2, 0n), call(timelock, 'quirky20.transferFrom', user1, user2, 0n)];
  return calls.map((step) => payloadOf(scenario, step));
}

function* oddAnswers(scenario: Scenario, commands: readonly Call[]): Script {
  for (const command of commands) {
    yield command;
    yield* aloneAndTogether(scenario, tokenCalls(scenario, command), 1);
  }
  yield* calm(scenario.world);
  if (scenario.world.quirky20.quirk !== Quirk.HONEST)
    yield call(user1, 'quirky20.behave', Quirk.HONEST, 0n, Hook.NEVER);
}

export function oddPayload(scenario: Scenario): Script {
  const { random } = scenario;
  const length = random.pick(LENGTHS);
  if (random.chance(0.25)) return oddAnswers(scenario, [random.pick(tokenAnswers())]);
  const payload = random.pick<() => Payload>([
    () => ofLength(scenario, random.pick([impostor, random.pick(PEOPLE)]), length),
    () => ofLength(scenario, random.pick(everyContract(scenario)), random.pick([0, 1, 2, 3, length])),
    () => withTail(scenario, random.pick(validCalls(scenario))),
    () => ({ ...payloadOf(scenario, random.pick(validCalls(scenario))), value: 1n }),
    () => throughPuppet(scenario, length),
    () => needingGas(scenario),
  ])();
  return run(
    scenario,
    random.shuffled([payload, ...random.times(random.pick([0, 0, 1]), () => mildPayload(scenario))]),
  );
}

/** Even turns try every length and every answer, and odd ones every contract. */
export function* everyPayload(scenario: Scenario, turn: number): Script {
  const { random } = scenario;
  // It saves a wait for each operation, and a long delay would run the clock out.
  yield call(timelock, 'timelock.updateDelay', 0n);
  yield* aloneAndTogether(scenario, [needingGas(scenario), yield* toHungryReceiver(scenario)], 2);
  yield setGasNeed(0n);
  const tailed = validCalls(scenario).map((step) => withTail(scenario, step));
  yield* aloneAndTogether(scenario, tailed, 3);
  if (turn % 2 === 0) {
    for (const target of [random.pick(PEOPLE), impostor]) {
      const payloads = LENGTHS.map((length) => ofLength(scenario, target, length));
      yield* aloneAndTogether(scenario, payloads.slice(0, 3), 1);
      yield* aloneAndTogether(scenario, payloads.slice(3, -2), 1);
      yield* aloneAndTogether(scenario, payloads.slice(-2), 1);
    }
    yield* oddAnswers(scenario, tokenAnswers());
  }
  const targets = turn % 2 === 0 ? [timelock, puppet] : everyContract(scenario);
  for (const target of targets) yield* run(scenario, [ofLength(scenario, target, 1 + random.below(3))]);
}

/** A valid execution in which a call needs millions of gas. */
export const costlyCall: CallBuilder = function* (scenario) {
  const { random } = scenario;
  const others = random.times(random.pick([0, 0, 1, 2]), () => mildPayload(scenario));
  const costly = random.chance(0.7) ? needingGas(scenario) : yield* toHungryReceiver(scenario);
  return yield* execution(scenario, random.shuffled([costly, ...others]));
};
