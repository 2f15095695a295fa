/** A value that the bytecode singles out may matter only deep in a run of steps, so each contract says how to use one. */
import type { Scenario, Script } from './scenario.ts';

export type ValueKind = 'number' | 'account' | 'word' | 'selector' | 'length';

export interface Story {
  readonly kind: ValueKind;
  /** The names of the parameters that it gives the value to. It is preferred for a value that was compared with one. */
  readonly about: RegExp;
  tell(scenario: Scenario, value: bigint): Script;
}
