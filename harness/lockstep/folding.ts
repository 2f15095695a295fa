/** Picks the differences to read first. The others are consequences, or the same thing seen through another getter. */
import type { Fact } from '../observe/fact.ts';
import { displayOf } from '../trace/display.ts';
import type { FieldDifference } from './divergence.ts';
import type { StateCheck } from './state-check.ts';

/** Getters show one thing if they are asked the same, and either read the same slots or are said to repeat another. */
function repetitions({ mismatches, observer, expected: { system } }: StateCheck): Map<string, string> {
  const redundant = system.observations.flatMap(([, observation]) => observation.redundant ?? []);
  const rank = ({ kind }: Fact): number =>
    redundant.includes(kind) ? 2 : displayOf(system).isEnum(system.functions.get(kind)?.name ?? '') ? 0 : 1;
  const readsSame = (a: Fact, b: Fact): boolean => {
    const [own, others] = [new Set(observer.entry(a)?.slots), new Set(observer.entry(b)?.slots)];
    return own.size > 0 && own.size === others.size && [...own].every((slot) => others.has(slot));
  };
  const leads = new Map<string, Fact[]>();
  const repeated = new Map<string, string>();
  for (const fact of mismatches.toSorted((a, b) => rank(a) - rank(b))) {
    const contract = system.functions.get(fact.kind)?.contract;
    if (contract === undefined) continue;
    const question = `${contract}(${fact.args.join()})`;
    const alike = leads.get(question) ?? [];
    // Getters without arguments may share a slot, or read none but their proxy's, and still be unrelated.
    const hasArguments = fact.args.length > 0;
    const isRedundant = redundant.includes(fact.kind);
    const lead =
      alike.find((other) => (hasArguments || isRedundant) && readsSame(fact, other)) ??
      (hasArguments && isRedundant ? alike[0] : undefined);
    if (lead) repeated.set(fact.name(), lead.name());
    else leads.set(question, [...alike, fact]);
  }
  return repeated;
}

/** @param endsDifferently One side's call went through and the other's did not, as the first difference shows. */
export function folded(
  differences: readonly FieldDifference[],
  state: StateCheck,
  endsDifferently: boolean,
): FieldDifference[] {
  const repeated = repetitions(state);
  return differences.map((difference, i) => {
    const sameAs = repeated.get(difference.field) ?? repeated.get(difference.field.replace(/(?<=\))\.\w+$/, ''));
    return {
      ...difference,
      ...(sameAs !== undefined && { sameAs }),
      ...(endsDifferently && i > 0 && { isConsequence: true }),
    };
  });
}
