/** The ways of turning a call builder into a flow, which every contract's generators share. */
import type { Call } from '../steps.ts';
import { offerMutations } from './mutate.ts';
import type { Weighted } from './random.ts';
import { type CallBuilder, type Flow, made, type Scenario, type Script } from './scenario.ts';

export function valid(builder: CallBuilder): Flow {
  return (scenario) => made(builder(scenario));
}

/** The builder's call without clamps, and about so many mutations of it. */
export function mutated(builder: CallBuilder, candidates: number): Flow {
  return function* (scenario) {
    const step = yield* scenario.prepare(builder, { unclamped: true });
    if (step === undefined) return;
    const isFirst = scenario.random.chance(0.3);
    if (isFirst) yield step;
    yield* offerMutations(scenario, step, 1 + scenario.random.below(2 * candidates));
    if (!isFirst) yield step;
  };
}

export function validAndMutated(weight: number, builder: CallBuilder, candidates: number): Weighted<Flow> {
  return [
    [weight, valid(builder)],
    [weight, mutated(builder, candidates)],
  ];
}

/** Views are cheap, so all are offered at once, and some of them mutated too. */
export function reading(views: (scenario: Scenario) => Call[]): Flow {
  return function* (scenario) {
    for (const candidate of views(scenario)) {
      yield { candidate };
      if (scenario.random.chance(candidate.args.length > 0 ? 0.7 : 0.1)) yield* offerMutations(scenario, candidate, 1);
    }
  };
}

/** Earlier calls again, in the state that things have reached since. */
export function* revisit({ random, history }: Scenario): Script {
  for (const pool of [history.slice(-3), history.slice(-20), history]) {
    const candidate = random.maybe(pool);
    if (candidate) yield { candidate };
  }
}
