/** The errors that each function can end in, as a module of the model. A run reports those that it never reached. */
import type { Value } from '../../model/core/values.ts';
import { DEFAULT_SETUP, deuss, predict, startingWorld } from '../../model/index.ts';
import { described, ownership, type Subject } from './contracts.ts';
import type { Described } from './rules.ts';

/** What each contract relies on to check its arguments. A token's or a target's errors are not the caller's own. */
const checkers: Partial<Record<Subject, Described[]>> = { escrow: described.assets };

/** Every way to fill the initializer's parameters with values of their types that a run deploys with. */
function initializerArguments(subject: Subject): Value[][] {
  const { functions, placement } = deuss.member(subject);
  const inputs = functions.get('initialize')?.inputs ?? [];
  const known = [placement.args?.(DEFAULT_SETUP) ?? [], ...(placement.otherArgs ?? [])];
  return inputs.reduce<Value[][]>(
    (lists, { type }) => {
      const values = new Set(known.flatMap((args) => args.filter((_, i) => inputs[i]?.type === type)));
      return lists.flatMap((list) => [...values].map((value) => [...list, value]));
    },
    [[]],
  );
}

/**
 * An initializer starts from the blank state, where a guard that it shares with other functions may be void. As there
 * is only that one state, the model can simply be asked.
 */
function initializerErrors(subject: Subject): Set<string> {
  const blank = startingWorld({ ...DEFAULT_SETUP, initialize: false });
  const from = deuss.member(subject).placement.deployer;
  const outcomes = initializerArguments(subject).flatMap((args) => {
    const step = { from, call: `${subject}.initialize`, args, value: 0n };
    const first = predict(blank, step);
    return [first.outcome, predict(first.world, step).outcome];
  });
  return new Set(outcomes.flatMap((outcome) => (outcome.ok ? [] : [outcome.error])));
}

function errorsOf(subject: Subject, { name, errors, calls }: Described): string[] {
  const passedUp = (checkers[subject] ?? []).filter((fn) => calls.has(fn.name)).flatMap((fn) => [...fn.errors]);
  const reachable = name === 'initialize' ? initializerErrors(subject) : undefined;
  return [...new Set([...errors, ...passedUp])].filter((error) => reachable?.has(error) ?? true);
}

export function revertsOf(subject: Subject): Record<string, string[]> {
  const functions = [...ownership, ...described[subject]].filter(({ name }) =>
    deuss.member(subject).functions.has(name),
  );
  const entries = functions.map((fn) => [fn.name, errorsOf(subject, fn)] as const);
  return Object.fromEntries(entries.filter(([, errors]) => errors.length > 0));
}

export function revertsModule(subject: Subject): string {
  return `// Generated from rules.ts by \`npm run docs\`. Do not edit.
/** The errors that each function can end in. Empty is a revert without data. */
export const reverts = ${JSON.stringify(revertsOf(subject))};`;
}
