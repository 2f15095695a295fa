/** What a command did not cover, so that a pass says what it is worth. */
import { parseEntry } from '../../model/core/abi.ts';
import type { Invariant } from '../../model/core/invariant.ts';
import type { Member } from '../../model/core/member.ts';
import { EMPTY_REVERT, SUCCESS, type Tally } from '../lockstep/tally.ts';
import type { Target } from '../lockstep/target.ts';
import type { FunctionReach } from './report.ts';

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

/** @param members A contract may come twice: as it is before an upgrade, and after it. */
export function functionReach({ outcomes }: Tally, members: readonly Member[]): FunctionReach {
  const kinds = new Map<string, keyof FunctionReach>();
  const note = (label: string, isRuled: boolean, maySucceed: boolean): void => {
    const counts = outcomes[label];
    if (counts === undefined || kinds.get(label) === 'guaranteesOnly') return;
    kinds.set(label, maySucceed && !counts[SUCCESS] ? 'neverSucceeded' : isRuled ? 'predicted' : 'guaranteesOnly');
  };
  for (const member of members) {
    for (const { label, name, view, status } of member.allFunctions) {
      const isRuled = status === 'modelled';
      if (!view && status !== 'absent') note(label, isRuled, !isRuled || canSucceed(member, name));
    }
    note(`${member.name}.fallback`, false, true);
  }
  const all = (kind: keyof FunctionReach): string[] =>
    [...kinds.keys()].filter((label) => kinds.get(label) === kind).sort();
  return { predicted: all('predicted'), guaranteesOnly: all('guaranteesOnly'), neverSucceeded: all('neverSucceeded') };
}

function hasUnruledCode({ allFunctions, hasFallback }: Member): boolean {
  return hasFallback || allFunctions.some(({ status, view }) => status === 'unmodelled' && !view);
}

/** Leaves out the invariants of contracts that only stand by, and the guarantees that had nothing to judge. */
export function invariantsToList(
  invariants: readonly Invariant[],
  { system, upgraded }: Target,
  subjects: readonly string[],
  { invariants: evaluated }: Tally,
  broken: readonly string[],
): Invariant[] {
  return invariants.filter(({ id, isGuarantee }) => {
    const owner = system.ownerOf(id);
    const testedWith = owner?.placement.role?.testedWith;
    if (owner === undefined || testedWith === undefined || broken.includes(id)) return true;
    // A trace may call a supporting contract alone, such as the bond.
    if (!subjects.includes(testedWith)) return subjects.length === 0 && id in evaluated;
    return !isGuarantee || id in evaluated || [owner, upgraded.member(owner.name)].some(hasUnruledCode);
  });
}
