/** Where a failure is, with the Solidity beside the model. */
import type { Place, SourceLine } from '../../locate/place.ts';
import { actionOf, bySubject, positionOf } from '../source-wording.ts';
import { type Content, type Markup, markup } from './markup.ts';
import { code, list } from './parts.ts';

const named = (line: SourceLine): Content => [code(positionOf(line)), line.function && [', in ', code(line.function)]];

function placeCard(place: Place): Content {
  const [line, ...callers] = place.stack;
  if (line === undefined) return false;
  // A claim's text stands just above, with the broken invariants.
  if (place.action === 'claim')
    return markup`<div class="place"><p><b>${actionOf(place)}</b> ${code(positionOf(line))}</p></div>`;
  return markup`<div class="place"><p><b>${actionOf(place)}</b> ${named(line)}</p><pre>${line.text}</pre>${list(
    callers.map((caller) => markup`from ${named(caller)}`),
  )}</div>`;
}

export function where(places: readonly Place[]): Markup[] {
  const subjects = bySubject(places);
  return subjects.map(([about, own]) => {
    const sides = (['bytecode', 'model'] as const).map((side) => own.filter((place) => place.side === side));
    return markup`<h5>Where${subjects.length > 1 && [', for ', code(about)]}</h5><div class="places">${sides.map(
      (side) => side.length > 0 && markup`<div>${side.map(placeCard)}</div>`,
    )}</div>`;
  });
}
