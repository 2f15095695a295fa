/** What a flow can ask of the functions that only the build has. The model knows nothing of them, so the harness answers. */
import type { Call } from '../steps.ts';
import type { Weighted } from './random.ts';
import type { Flow, Scenario, Script } from './scenario.ts';

/** Modelled calls to borrow a sender and arguments from: one for each item, if the function takes lists. */
export type Examples = readonly Call[];

export interface AddedCalls {
  /** A call to the added function that one of the examples suits best. */
  like(examples: readonly Examples[]): Call | undefined;
  /** Tries to get such a call through. The model's state stays as it is, but for the time. */
  tryLike(examples: readonly Examples[]): Script;
  /** The latest call to each of the contract's added functions that has changed something. */
  effectiveOn(contract: string): Call[];
}

export const NO_ADDED_CALLS: AddedCalls = { like: () => undefined, *tryLike() {}, effectiveOn: () => [] };

/** A call that does nothing. Like any that the model predicts, it takes back what added functions have changed. */
export function takingBack({ system }: Scenario): Call {
  const { outsider } = system.definition;
  return { from: outsider, call: system.nameOf(outsider) as string, args: [], value: 0n };
}

export interface AddedFlow extends Flow {
  readonly needsAddedOn?: string;
}

/** Flows that are chosen only if the build adds functions to the contract. */
export function forAdded(contract: string, flows: Weighted<Flow>): Weighted<AddedFlow> {
  return flows.map(([weight, flow]) => {
    const own: Flow = (scenario) => flow(scenario);
    return [weight, Object.assign(own, { needsAddedOn: contract })];
  });
}
