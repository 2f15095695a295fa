/** Flows about the functions that a build adds, which suit any contract. */
import type { Examples } from '../core/generate/added.ts';
import { refusedMutantsOf } from '../core/generate/every-error.ts';
import { mutate } from '../core/generate/mutate.ts';
import type { CallBuilder, Flow, Scenario, Script } from '../core/generate/scenario.ts';
import { call, type Call } from '../core/steps.ts';
import { arm } from '../fixtures/puppet-calls.ts';
import { accounts, contracts } from '../names.ts';

const { puppet } = contracts;

/** Runs the steps while the puppet holds a script. A step that the model has no rule for leaves the script in place. */
export function* whileArmed(scenario: Scenario, script: readonly Call[], steps: Script | readonly Call[]): Script {
  yield arm(scenario, script, false);
  yield* steps;
  if (scenario.world.puppet.script.length > 0) yield arm(scenario, [], false);
}

/** An added call that gets through is made again, and the puppet repeats it if it is given control meanwhile. */
export function* reenteringItself(scenario: Scenario, contract: string, examples: readonly Examples[]): Script {
  const { added } = scenario;
  const earlier = added.effectiveOn(contract);
  yield* added.tryLike(examples);
  for (const step of added.effectiveOn(contract))
    if (!earlier.includes(step)) yield* whileArmed(scenario, [step], [step]);
}

/** Added functions are tried in place of one of the builders' calls. */
export function inPlaceOf(builders: readonly CallBuilder[]): Flow {
  return function* (scenario) {
    const builder = scenario.random.pick(builders);
    const examples = [yield* builder(scenario), yield* builder(scenario)].filter((step) => step !== undefined);
    if (examples.length > 0) yield* scenario.added.tryLike([examples.toReversed()]);
  };
}

/**
 * What an added function has set, such as a fee or a mode, may change what the modelled ones do. The puppet makes those
 * calls in one step with an added one, so that the setting still stands and the guarantees judge them.
 */
export function underAddedSetting(contract: string, builders: readonly CallBuilder[]): Flow {
  return function* (scenario) {
    const { random, added } = scenario;
    for (let i = 0; i < 3 && added.effectiveOn(contract).length === 0; i++) yield* inPlaceOf(builders)(scenario);
    const setter = random.maybe(added.effectiveOn(contract));
    if (setter === undefined) return;
    const args = setter.args.map((arg) => (scenario.everyone.some((one) => one === arg) ? puppet : arg));
    for (const builder of random.shuffled(builders).slice(0, 4)) {
      // The puppet has no right to some of those that are made for another sender.
      const step = yield* scenario.prepare(builder, { actor: random.chance(0.7) ? puppet : undefined });
      if (step === undefined) continue;
      const setting = random.pick([setter, { ...setter, args }, { ...setter, args }, mutate(scenario, setter)]);
      const refused = refusedMutantsOf(scenario, step).filter(({ from }) => from === step.from);
      const script = [setting, ...refused, step];
      yield* whileArmed(scenario, script, [setting, call(accounts.user1, 'puppet.react')]);
    }
  };
}
