/** The four timelock handlers of the contracts' own fuzzing harness, with their callers and their clamps. */
import type { Flow, Scenario } from '../../core/generate/scenario.ts';
import { call } from '../../core/steps.ts';
import { DAYS, toBytes32, ZERO_BYTES32 } from '../../core/values.ts';
import { accounts, contracts } from '../../names.ts';
import { cancelCall, executeCall, minDelayOf, type Operation, remember, scheduleCall } from './operations.ts';

const { admin } = accounts;
const { timelock } = contracts;

/** An operation that succeeds: it sends nothing to the timelock, which accepts it. */
function harmlessOperation(scenario: Scenario): Operation {
  const { random } = scenario;
  const predecessor = (random.chance(0.25) ? random.maybe(scenario.operations)?.id : undefined) ?? ZERO_BYTES32;
  return remember(scenario, [timelock, 0n, '0x', predecessor, toBytes32(random.between(0n, 31n))]);
}

function trackedOrRandom(scenario: Scenario): Operation {
  return (
    (scenario.random.chance(0.85) ? scenario.random.maybe(scenario.operations) : undefined) ??
    harmlessOperation(scenario)
  );
}

export const timelockHandlers: Record<string, Flow> = {
  *fuzz_scheduleTL(scenario) {
    const { random, world } = scenario;
    const minDelay = minDelayOf(world);
    const delay =
      minDelay > 0n && random.chance(0.25)
        ? random.between(0n, minDelay - 1n)
        : BigInt.asUintN(256, minDelay + random.between(0n, 2n * DAYS));
    yield scheduleCall(admin, harmlessOperation(scenario), delay);
  },
  *fuzz_executeTL(scenario) {
    yield executeCall(admin, trackedOrRandom(scenario));
  },
  *fuzz_cancelTL(scenario) {
    yield cancelCall(admin, trackedOrRandom(scenario));
  },
  *fuzz_updateDelayTL({ random }) {
    yield call(timelock, 'timelock.updateDelay', random.between(0n, 4n * DAYS));
  },
};
