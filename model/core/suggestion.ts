import { distance } from 'fastest-levenshtein';

const MAX_COMPARED = 90;
const MAX_LISTED = 25;

/** Ends a message with the nearest choice if one is near, and otherwise with all of them if they are few. */
export function suggestion(word: string, choices: Iterable<string>): string {
  const typed = word.slice(0, MAX_COMPARED).toLowerCase();
  const all = [...choices];
  // A name without its prefix, such as `ZeroAmount` or `claim`, is as near as a slip of one letter.
  const gapTo = (choice: string): number =>
    Math.min(distance(typed, choice), choice.endsWith(`.${typed}`) || choice.endsWith(`_${typed}`) ? 1 : Infinity);
  const [nearest] = all.map((choice) => ({ choice, gap: gapTo(choice.toLowerCase()) })).sort((a, b) => a.gap - b.gap);
  if (nearest && nearest.gap <= Math.max(2, typed.length / 3)) return `; did you mean "${nearest.choice}"?`;
  return all.length > 0 && all.length <= MAX_LISTED ? `; expected one of ${all.join(', ')}` : '';
}
