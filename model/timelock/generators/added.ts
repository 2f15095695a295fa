/** The states in which the functions that a build adds to the timelock are tried. */
import { forAdded, takingBack } from '../../core/generate/added.ts';
import { made, type Scenario, type Script } from '../../core/generate/scenario.ts';
import { call } from '../../core/steps.ts';
import { DAYS, toBytes32, ZERO_BYTES32 } from '../../core/values.ts';
import { assetOf, mint, transfer } from '../../escrow/generators/tokens.ts';
import { accounts, constants, contracts } from '../../names.ts';
import { reenteringItself, underAddedSetting, whileArmed } from '../../shared/added-generators.ts';
import * as calls from './calls.ts';
import { promptly } from './flows.ts';
import {
  cancelCall,
  executeCall,
  minDelayOf,
  type Operation,
  operationOf,
  type Payload,
  payloadOf,
  waitFor,
} from './operations.ts';

const { user1, user2 } = accounts;
const { erc20, erc721, erc1155, puppet, timelock } = contracts;

const fresh = (scenario: Scenario, payloads: readonly Payload[], predecessor = ZERO_BYTES32): Operation =>
  operationOf(scenario, payloads, predecessor, toBytes32(BigInt(scenario.history.length + 3)));

/** The timelock holds ether and a token, and an operation goes through each of its states. */
function* alongOperation(scenario: Scenario): Script {
  const { random, added } = scenario;
  const held = assetOf(scenario, random.pick([erc20, erc721, erc1155]));
  const asset = held.token === erc721 ? { ...held, id: 3000n + BigInt(scenario.history.length) } : held;
  yield* [mint(asset, timelock, 5n), { from: user1, call: 'timelock', args: [], value: 1000n }];
  const payment = transfer(asset, timelock, user2, 1n);
  const blocker = random.chance(0.25) ? fresh(scenario, [calls.mildPayload(scenario)]) : undefined;
  if (blocker) yield* promptly(scenario, blocker);
  const payload = random.pick([
    payloadOf(scenario, payment),
    calls.mildPayload(scenario),
    calls.failingPayload(scenario),
  ]);
  const operation = fresh(scenario, [payload], blocker?.id);
  const about = [
    yield* calls.scheduling(scenario, operation, minDelayOf(scenario.world)),
    executeCall(yield* calls.holderOf(scenario, constants.EXECUTOR_ROLE), operation),
    cancelCall(yield* calls.canceller(scenario), operation),
    payment,
    call(timelock, 'timelock.updateDelay', 0n),
  ];
  const stages: (() => Script)[] = [
    () => promptly(scenario, operation),
    () => waitFor(scenario, operation, random.pick([0n, 0n, 400n * DAYS])),
    () => made(calls.executing(scenario, operation)),
  ];
  for (const stage of stages) {
    yield* stage();
    yield* added.tryLike(about.map((step) => [step]));
  }
}

/** A target calls back while its operation runs. The call that runs it, or those that the target makes, are added ones. */
function* reenterAdded(scenario: Scenario): Script {
  const { random, added } = scenario;
  const operation = fresh(scenario, [payloadOf(scenario, call(timelock, 'puppet.react'))]);
  yield* promptly(scenario, operation);
  yield* waitFor(scenario, operation, 0n);
  const execution = executeCall(yield* calls.holderOf(scenario, constants.EXECUTOR_ROLE, puppet), operation);
  const examples = [[execution], [cancelCall(puppet, operation)]];
  const script = [
    ...random.times(3, () => added.like(examples) ?? []).flat(),
    ...(random.chance(0.3) ? [execution] : []),
  ];
  yield* reenteringItself(scenario, 'timelock', [[execution]]);
  const steps = function* (): Script {
    yield execution;
    yield takingBack(scenario);
    yield* added.tryLike([[execution]]);
  };
  yield* whileArmed(scenario, script, steps());
}

export const addedFlows = forAdded('timelock', [
  [3, alongOperation],
  [2.5, reenterAdded],
  [
    2.5,
    underAddedSetting('timelock', [calls.schedule, calls.schedule, calls.execute, calls.cancel, calls.updateDelay]),
  ],
]);
