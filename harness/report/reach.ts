/** What a command did not cover, so that a pass says what it is worth. */
import { parseEntry } from '../../model/core/abi.ts';
import type { Member } from '../../model/core/member.ts';
import { EMPTY_REVERT, SUCCESS, type Tally } from '../lockstep/tally.ts';

/** The errors that a function's description lists, apart from those that an extension has something else in place of. */
function revertsOf({ model: { layers } }: Member, name: string): string[] {
  const level = layers.findLastIndex(({ reverts }) => reverts?.[name]);
  const isReplaced = (error: string): boolean => layers.slice(level + 1).some(({ errors }) => errors?.[error]);
  return (layers[level]?.reverts?.[name] ?? [])
    .filter((error) => !isReplaced(error))
    .map((error) => error || EMPTY_REVERT);
}

function canSucceed({ model: { layers } }: Member, name: string): boolean {
  return !layers.findLast(({ rules }) => rules?.[name])?.alwaysReverts?.includes(name);
}

export function unreachedOutcomes({ outcomes }: Tally, subjects: readonly Member[]): Record<string, string[]> {
  const reached = new Set(Object.values(outcomes).flatMap(Object.keys));
  const missing = subjects.flatMap((subject) => {
    const functions = subject.allFunctions.filter(({ status }) => status === 'modelled');
    // Nothing says which functions a user's errors belong to, so they are listed under the contract.
    const declared = subject.model.derived
      .flatMap(({ abi = [] }) => abi.map(parseEntry))
      .filter(({ kind }) => kind === 'error');
    return [
      ...functions.map(
        ({ label, name }) =>
          [
            label,
            [...(canSucceed(subject, name) ? [SUCCESS] : []), ...revertsOf(subject, name)].filter(
              (outcome) => !outcomes[label]?.[outcome],
            ),
          ] as const,
      ),
      [subject.name, declared.map(({ name }) => name).filter((name) => !reached.has(name))] as const,
    ];
  });
  return Object.fromEntries(missing.filter(([, names]) => names.length > 0));
}

export function neverCalled({ outcomes }: Tally, subjects: readonly Member[]): string[] {
  return subjects.flatMap(({ allFunctions }) =>
    allFunctions
      .filter(({ label, view, status }) => !view && status !== 'absent' && outcomes[label] === undefined)
      .map(({ contract, signature }) => `${contract}.${signature}`),
  );
}
