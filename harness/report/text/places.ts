/** Where a failure is in the Solidity and in the model, as text. */
import type { Place, SourceLine } from '../../locate/place.ts';
import { actionOf, bySubject, positionOf } from '../source-wording.ts';
import { plural } from '../wording.ts';
import { indent, section } from './layout.ts';

const MAX_CALLERS = 6;

const named = (line: SourceLine): string => positionOf(line) + (line.function && `, in ${line.function}`);

function placeLines(place: Place, verbose: boolean): string[] {
  const [line, ...callers] = place.stack;
  if (line === undefined) return [];
  const shown = verbose ? callers : callers.slice(0, MAX_CALLERS);
  return [
    `${actionOf(place)} ${place.action === 'claim' ? positionOf(line) : named(line)}`,
    ...indent([
      ...(place.action === 'claim' ? [] : line.text.split('\n').map((text) => `| ${text.replaceAll('\t', '    ')}`)),
      ...shown.map((caller) => `from ${named(caller)}`),
      ...(callers.length > shown.length ? [`and ${plural(callers.length - shown.length, 'more caller')}`] : []),
    ]),
  ];
}

export function whereSections(places: readonly Place[], verbose: boolean): string[] {
  const subjects = bySubject(places);
  return subjects.flatMap(([about, own]) =>
    section(
      subjects.length > 1 ? `Where, for ${about}:` : 'Where:',
      own.flatMap((place) => placeLines(place, verbose)),
      String,
    ),
  );
}
