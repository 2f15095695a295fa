/** Learns what a broken invariant looked at, so that its place can be the line that changed that. */
import type { Effects } from '../../model/core/guarantee.ts';
import type { Action, Invariant, Observed } from '../../model/core/invariant.ts';
import type { Query } from '../../model/core/observation.ts';
import type { Value } from '../../model/core/values.ts';

export interface Grounds {
  /** Getters and probes. Without arguments, it is any query of that kind. */
  readonly queries: (Pick<Query, 'kind'> & Partial<Query>)[];
  /** It looked at the calls that the contract made. */
  looksAtCalls: boolean;
}

function spiedMoment(moment: Observed, { queries }: Grounds): Observed {
  const spied = Object.create(moment) as Record<string, unknown>;
  const methods = moment as unknown as Record<string, (kind: string, ...args: Value[]) => unknown>;
  for (const name of ['view', 'tryView'])
    spied[name] = (kind: string, ...args: Value[]): unknown => {
      queries.push({ kind, args });
      return methods[name]?.(kind, ...args);
    };
  spied.total = moment.total.bind(moment);
  return spied as unknown as Observed;
}

function spiedAction(action: Action, grounds: Grounds): Action {
  const spied = { ...action, before: spiedMoment(action.before, grounds), after: spiedMoment(action.after, grounds) };
  if (!('callsOut' in action)) return spied;
  const effects = action as Effects;
  const noting =
    <Result>(ask: (kind: never) => Result) =>
    (kind: string): Result => {
      grounds.queries.push({ kind });
      return ask(kind as never);
    };
  const overrides = { changes: noting(effects.changes), alters: noting(effects.alters) };
  for (const key of ['callsOut', 'borrowsCode'] as const)
    Object.defineProperty(spied, key, { get: () => ((grounds.looksAtCalls = true), effects[key]) });
  return Object.assign(spied, overrides);
}

/** The same invariant, which tells on what grounds it does not hold. */
export function spied(invariant: Invariant, onBreach: (grounds: Grounds) => void): Invariant {
  return {
    ...invariant,
    holds(action) {
      const grounds: Grounds = { queries: [], looksAtCalls: false };
      const holds = invariant.holds(spiedAction(action, grounds));
      if (!holds) onBreach(grounds);
      return holds;
    },
  };
}
