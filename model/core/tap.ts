/** Lets a report learn which lines of the model made a prediction. Nothing listens during a search. */
import type { Rule } from './description.ts';
import type { Frame } from './messages.ts';
import type { Revert } from './revert.ts';
import type { Answer, Value } from './values.ts';

export interface Tap {
  /** Runs a rule, in place of the frame. */
  follow(rule: Rule, frame: Frame, args: readonly Value[]): Answer;
  /** Hears of a revert while the rule that raises it is still on the stack. */
  raised(revert: Revert): void;
}

export let tap: Tap | undefined;

/** @param action It must not be async. */
export function tapping<T>(listener: Tap, action: () => T): T {
  const outer = tap;
  tap = listener;
  try {
    return action();
  } finally {
    tap = outer;
  }
}
