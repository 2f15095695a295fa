/** One failure as text: its steps, what differs, and how to see it again. */
import colors from 'picocolors';
import { DEPLOYMENT } from '../../lockstep/divergence.ts';
import { printable, printableJson } from '../../printable.ts';
import { type Line, linesOf } from '../differences.ts';
import type { Claims, Failure } from '../report.ts';
import {
  configFor,
  consequences,
  IF_INTENDED,
  NO_COMMAND,
  NOT_CONFIRMED,
  notSaved,
  plural,
  whenever,
} from '../wording.ts';
import { indent, listWithin, section, type Style, table, WIDTH } from './layout.ts';
import { whereSections } from './places.ts';
import { effectsOf, headline } from './step.ts';

const MAX_LINES = 12;

/** Side by side where that fits, and otherwise one above the other. */
function comparison(lines: readonly Line[]): string[] {
  const sides = lines.some(({ recording }) => recording !== undefined)
    ? (['model', 'bytecode', 'recording'] as const)
    : (['model', 'bytecode'] as const);
  const name = ({ field, also }: Line): string =>
    also.length > 0 ? `${field} and ${plural(also.length, 'more getter')}` : field;
  const beside = table([
    ['', ...sides],
    ...lines.map((line) => [name(line), ...sides.map((side) => line[side] ?? '')]),
  ]);
  const above = lines.flatMap((line) => [
    name(line),
    ...indent(table(sides.flatMap((side) => (line[side] === undefined ? [] : [[side, line[side]]])))),
  ]);
  return lines.length > 0 && beside.every((line) => line.length <= WIDTH + 16) ? beside : above;
}

function differences(failure: Failure, verbose: boolean): string[] {
  if (verbose) return comparison(failure.differences.map((difference) => ({ ...difference, also: [] })));
  const { causes, effects } = linesOf(failure);
  const fields = effects.map(({ field }) => field);
  return [
    ...comparison(causes.slice(0, MAX_LINES)),
    ...(causes.length > MAX_LINES ? [`and ${plural(causes.length - MAX_LINES, 'more field')}`] : []),
    ...(effects.length > 0 ? listWithin(`${consequences(effects.length)}:`, fields, 1) : []),
  ];
}

/** With no prediction to differ from, what the step did is the evidence. */
function unpredictedEffects({ story }: Failure, verbose: boolean): string[] {
  const last = story.at(-1);
  const lines = last?.unpredicted ? effectsOf(last) : [];
  return verbose || lines.length <= MAX_LINES
    ? lines
    : [...lines.slice(0, MAX_LINES), `and ${plural(lines.length - MAX_LINES, 'more line')}`];
}

export function formatFailure(
  failure: Failure,
  { claims, preconditions }: Claims,
  { color = false, verbose = false }: Style = {},
): string {
  const palette = colors.createColors(color);
  const { title, story, step, during, broken, trace, command, confirmed, unsaved, names } = failure;
  const first = step - story.length + 1;
  const sequence = story.map((account, i) => {
    const line = `${first + i === step ? '>' : ' '} ${String(first + i).padStart(String(step).length)}. ${headline(account)}`;
    return first + i === step ? palette.bold(line) : line;
  });
  const place = step > 0 ? `Step ${step}` : during === DEPLOYMENT ? 'The deployment' : `The genesis step "${during}"`;
  const brokenRows = broken.flatMap((id) => [
    [id, claims[id] ?? ''],
    ['', whenever(preconditions[id])],
  ]);
  return [
    palette.red(palette.bold(`FAILED ${printable(title)}`)),
    '',
    ...indent([
      ...(first > 1 ? [`  (${plural(first - 1, 'earlier step')})`] : []),
      ...(story.length > 0 ? [...sequence, ''] : []),
      ...section(`${place} diverges:`, differences(failure, verbose), String),
      ...section(`The model has no rule for step ${step}. What it did:`, unpredictedEffects(failure, verbose), String),
      ...section('Broken invariants:', table(brokenRows), String),
      ...whereSections(failure.places, verbose),
      ...(confirmed ? [] : [palette.yellow(NOT_CONFIRMED)]),
      ...Object.entries(names).map(([name, id]) => printable(`${`${name}:`.padEnd(8)} ${id}`)),
      `Trace:   ${printable(unsaved ? notSaved(unsaved.reason) : trace)}`,
      ...(unsaved ? indent(printableJson(unsaved.text).split('\n')) : []),
      `Replay:  ${printable(command || NO_COMMAND)}`,
      ...(configFor(failure).length > 0 ? ['', IF_INTENDED, ...indent(configFor(failure).map(printable))] : []),
    ]),
    '',
  ].join('\n');
}
