/** Counts of what was really checked. Plain data, so that workers' tallies can be added up. */
import { flatten } from '../../model/core/messages.ts';
import type { Call } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import { isToSubject, isUnruled, labelOfCall, type ObservedCall } from './calls.ts';

export type Counts = Record<string, number>;

export interface Tally {
  /** Calls executed on the bytecode and compared. */
  steps: number;
  /** Calls that the model has no rule for, and that only invariants and guarantees judged. */
  unpredicted: number;
  sequences: number;
  upgrades: number;
  /** How often each invariant's precondition held, so that its condition was evaluated. */
  invariants: Counts;
  /** Per function, how often the bytecode gave each outcome: `success`, or an error. Nested calls count. */
  outcomes: Record<string, Counts>;
  /** Per handler, how often it made its calls, and how often a failed clamp skipped it. */
  handlers: Record<string, Counts>;
  /** Per function of a user's contract, how many generated calls were left out as not modelled, by reason. */
  notModelled: Record<string, Counts>;
  /** Per step function, how many changed slots of a tested contract no getter or probe reads. */
  unexplainedWrites: Counts;
  /** How often each accepted difference came up, by its position in the config. */
  accepted: Counts;
  /** Why a build would not be deployed in one of the other ways, with how many sequences that cost. */
  refusals: Counts;
  /** How many sequences started from each setup, by its key. */
  setups: Counts;
}

export const SUCCESS = 'success';
export const EMPTY_REVERT = 'empty revert';

export function emptyTally(): Tally {
  return {
    steps: 0,
    unpredicted: 0,
    sequences: 0,
    upgrades: 0,
    invariants: {},
    outcomes: {},
    handlers: {},
    notModelled: {},
    unexplainedWrites: {},
    accepted: {},
    refusals: {},
    setups: {},
  };
}

/** Every call that was checked, by the model or by guarantees. */
export const callsIn = ({ steps, unpredicted }: Tally): number => steps + unpredicted;

export function count(counts: Counts, key: string, times = 1): void {
  counts[key] = (counts[key] ?? 0) + times;
}

export function countIn(table: Record<string, Counts>, row: string, column: string, times = 1): void {
  count((table[row] ??= {}), column, times);
}

export function tallyOutcomes(tally: Tally, system: System, step: Call, root: ObservedCall): void {
  for (const call of flatten(root)) {
    const label = isUnruled(system, call)
      ? labelOfCall(system, call)
      : call === root
        ? step.call
        : isToSubject(system, call)
          ? call.fn?.label
          : undefined;
    if (label !== undefined)
      countIn(tally.outcomes, label, call.error === undefined ? SUCCESS : call.error || EMPTY_REVERT);
  }
}

export function addTally(total: Tally, part: Tally): void {
  total.steps += part.steps;
  total.unpredicted += part.unpredicted;
  total.sequences += part.sequences;
  total.upgrades += part.upgrades;
  for (const field of ['invariants', 'unexplainedWrites', 'accepted', 'refusals', 'setups'] as const) {
    for (const [key, times] of Object.entries(part[field])) count(total[field], key, times);
  }
  for (const field of ['outcomes', 'handlers', 'notModelled'] as const) {
    for (const [row, counts] of Object.entries(part[field])) {
      for (const [column, times] of Object.entries(counts)) countIn(total[field], row, column, times);
    }
  }
}
