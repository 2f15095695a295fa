/** Gas limits. A call that fails for want of gas changes nothing, so it can be tried again with more. */
import type { Call } from '../steps.ts';
import type { Hex } from '../values.ts';
import type { CallBuilder, Flow, Scenario, Script } from './scenario.ts';

const MOST_GAS = 2 ** 23;

/**
 * Makes the call with more and more gas, until it goes through. That is with little more than it needs, which is where
 * code that swallows a failure, or looks at what is left, does less than it should.
 * @param refusal The revert data that it ends in when it has gas enough, if it does.
 */
export function* underRisingGas(
  scenario: Scenario,
  call: Call,
  { least = 12_000, refusal }: { least?: number; refusal?: Hex | undefined },
): Script {
  const { random } = scenario;
  const growth = random.pick([1.12, 1.25, 1.25]);
  for (let gas = least + random.below(least); gas < MOST_GAS; gas = Math.ceil(gas * growth)) {
    const { latest } = scenario;
    yield { ...call, gas: BigInt(gas) };
    if (scenario.latest === latest) break;
    if (scenario.latest.ok || scenario.latest.error === refusal) return;
  }
  yield call;
}

/** For a call that needs so much gas that the sixty-fourth part, which a caller keeps, is enough to finish with. */
export function costly(builder: CallBuilder): Flow {
  return function* (scenario) {
    const call = yield* builder(scenario);
    if (call) yield* underRisingGas(scenario, call, { least: 500_000 });
  };
}
