/** Reports as text, for a terminal or a log. */
import colors from 'picocolors';
import { DEPLOYMENT } from '../lockstep/divergence.ts';
import { EMPTY_REVERT, SUCCESS } from '../lockstep/tally.ts';
import { printable, printableJson } from '../printable.ts';
import type { CallAccount, Failure, Report, StepAccount } from './report.ts';
import {
  acceptedLines,
  configFor,
  IF_INTENDED,
  isTested,
  NO_COMMAND,
  NOT_CONFIRMED,
  notSaved,
  number,
  plural,
  withSource,
} from './wording.ts';

type Palette = ReturnType<typeof colors.createColors>;

const WIDTH = 100;
const MAX_DIFFERENCES = 12;
const indent = (lines: readonly string[]): string[] => lines.map((line) => line && `  ${line}`);
const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

function table(
  cells: readonly (readonly string[])[],
  rightAligned: (column: number) => boolean = () => false,
): string[] {
  const rows = cells.map((row) => row.map(printable));
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell[rightAligned(column) ? 'padStart' : 'padEnd'](widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

function wrapped(items: readonly string[]): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + item.length < WIDTH) lines[lines.length - 1] = `${last}, ${item}`;
    else lines.push(item);
  }
  return lines;
}

function section(title: string, lines: readonly string[], paint: (text: string) => string): string[] {
  return lines.length === 0 ? [] : [paint(printable(title)), ...indent(lines.map(printable)), ''];
}

/** Side by side where that fits, and otherwise one above the other. */
function differences({ differences: all }: Failure): string[] {
  const sides = all.some(({ recording }) => recording !== undefined)
    ? (['model', 'bytecode', 'recording'] as const)
    : (['model', 'bytecode'] as const);
  const shown = all.slice(0, MAX_DIFFERENCES);
  const beside = table([
    ['', ...sides],
    ...shown.map((difference) => [difference.field, ...sides.map((side) => difference[side] ?? '')]),
  ]);
  const above = shown.flatMap((difference) => [
    difference.field,
    ...indent(table(sides.flatMap((side) => (difference[side] === undefined ? [] : [[side, difference[side]]])))),
  ]);
  const more = all.length > shown.length ? [`and ${all.length - shown.length} more fields`] : [];
  return shown.length === 0
    ? []
    : [...(beside.every((line) => line.length <= WIDTH + 16) ? beside : above), ...more, ''];
}

export function formatFailure(
  failure: Failure,
  claims: Report['claims'],
  palette: Palette = colors.createColors(false),
): string {
  const { title, story, step, during, broken, trace, command, confirmed, unsaved } = failure;
  const first = step - story.length + 1;
  const sequence = story.map((account, i) => {
    const line = `${first + i === step ? '>' : ' '} ${String(first + i).padStart(String(step).length)}. ${printable(account.step)}`;
    return first + i === step ? palette.bold(line) : line;
  });
  const place = step > 0 ? `Step ${step}` : during === DEPLOYMENT ? 'The deployment' : `The genesis step "${during}"`;
  return [
    palette.red(palette.bold(`FAILED ${printable(title)}`)),
    '',
    ...indent([
      ...(first > 1 ? [`  (${plural(first - 1, 'earlier step')})`] : []),
      ...(story.length > 0 ? [...sequence, ''] : []),
      ...section(`${place} diverges:`, differences(failure), String).slice(0, -1),
      ...section('Broken invariants:', table(broken.map((id) => [id, claims[id] ?? ''])), String),
      ...(confirmed ? [] : [palette.yellow(NOT_CONFIRMED)]),
      `Trace:   ${printable(unsaved ? notSaved(unsaved.reason) : trace)}`,
      ...(unsaved ? indent(printableJson(unsaved.text).split('\n')) : []),
      `Replay:  ${printable(command || NO_COMMAND)}`,
      ...(configFor(failure).length > 0 ? ['', IF_INTENDED, ...indent(configFor(failure).map(printable))] : []),
    ]),
    '',
  ].join('\n');
}

function callTree(calls: readonly CallAccount[]): string[] {
  return calls.flatMap(({ call, outcome, inner }) => [`call   ${call} ${outcome}`, ...indent(callTree(inner))]);
}

/** One step in full: its call tree, events and state diff. */
export function formatStep(stepNumber: number, { step, model, bytecode, calls, changes }: StepAccount): string {
  const expected = (wanted: string | undefined, actual: string): string =>
    wanted === actual ? actual : `${actual} (model: ${wanted})`;
  return [
    `${stepNumber}. ${step}`,
    ...indent(
      indent([
        ...callTree(calls),
        ...(bytecode
          ? [expected(model?.outcome, bytecode.outcome), ...bytecode.logs.map((log) => `event  ${log}`)]
          : []),
        ...changes.map(
          (change) => `state  ${change.field}: ${change.before} -> ${expected(change.model, change.bytecode)}`,
        ),
      ]),
    ),
  ].join('\n');
}

function inColumns(rows: readonly (readonly string[])[], count: number, width: number): string[] {
  const height = Math.ceil(rows.length / count);
  const blank = Array.from({ length: width }, () => '');
  const merged = Array.from({ length: height }, (_, i) =>
    Array.from({ length: count }, (_, column) => [...(rows[i + column * height] ?? blank), '']).flat(),
  );
  return table(merged, (column) => column % (width + 1) !== 0);
}

function reach(report: Report): string[] {
  const rows = Object.entries(report.outcomes)
    .filter(([label]) => isTested(report, label))
    .sort(([a], [b]) => a.localeCompare(b, 'en'))
    .map(([label, counts]) => {
      const [calls, successes] = [sum(Object.values(counts)), counts[SUCCESS] ?? 0];
      return [label, number(calls), number(successes), number(calls - successes)];
    });
  return inColumns(rows, 2, 4);
}

function coverage(report: Report, { bold, yellow }: Palette): string[] {
  const { invariants, notEvaluated, unreached, neverCalled, handlers, unexplainedWrites, search } = report;
  const evaluated = Object.entries(invariants).filter(([, count]) => count > 0);
  const handlerRows = Object.entries(handlers)
    .sort()
    .map(([name, { ran = 0, skipped = 0 }]) => [name, number(ran), number(skipped)]);
  const unreachedLines = Object.entries(unreached).map(
    ([label, names]) =>
      `${label}: ${names.map((name) => (name === EMPTY_REVERT ? 'an empty revert' : name)).join(', ')}`,
  );
  return [
    ...(search ? section('Functions: calls, successes, reverts', reach(report), bold) : []),
    ...section('Handlers: runs, skips', inColumns(handlerRows, 2, 3), bold),
    ...section(
      'Invariants: times evaluated',
      inColumns(
        evaluated.map(([id, count]) => [id, number(count)]),
        4,
        2,
      ),
      bold,
    ),
    ...section(
      `Never evaluated${report.command === 'run' ? ', as the run was too short' : ''}:`,
      wrapped(notEvaluated),
      yellow,
    ),
    ...(search ? section('Model outcomes never reached:', unreachedLines, yellow) : []),
    ...section('State-changing functions never called, and so not covered:', wrapped(neverCalled), yellow),
    ...section(
      'Storage writes that no getter shows (--strict-writes fails on them):',
      wrapped(Object.entries(unexplainedWrites).map(([label, count]) => `${number(count)} in ${label}`)),
      yellow,
    ),
  ];
}

function verdictLine(
  { command, verdict, steps, seconds, failures, search, traces, accepted }: Report,
  { bold, green, red, yellow }: Palette,
): string {
  const where = search
    ? plural(search.sequences, 'sequence')
    : command === 'shrink'
      ? '1 trace'
      : plural(traces.length, 'trace');
  const how = search ? `; suite ${search.suite}, seed ${search.seed}, ${plural(search.workers, 'worker')}` : '';
  const work = `${plural(steps, 'call')} compared in ${seconds.toFixed(1)} s (${where}${how})`;
  const excused = sum(accepted.map(({ count }) => count));
  const exceptions = excused > 0 ? `, apart from ${plural(excused, 'accepted difference')}` : '';
  if (verdict === 'passed') return `${green(bold('PASSED'))} ${work}. Model and bytecode agreed on all${exceptions}.`;
  if (verdict === 'interrupted') return `${yellow(bold('INTERRUPTED'))} ${work}. This is not a pass.`;
  return `${red(bold('FAILED'))} ${plural(failures.length, 'failure')}; ${work}.`;
}

export function formatReport(report: Report, { color = false }: { color?: boolean } = {}): string {
  const palette = colors.createColors(color);
  const { command, sources, failures, traces, notes, claims } = report;
  const sourceRows = sources.map(({ contract, name, source, from, upgradeTo, upgradeName, upgradeSource, version }) => [
    contract,
    withSource(name, source) + (version ? `, as ${version}` : ''),
    upgradeTo
      ? `${from}, upgraded to ${upgradeName ? `${withSource(upgradeName, upgradeSource)} in ` : ''}${upgradeTo}`
      : from,
  ]);
  const listed =
    command === 'replay'
      ? []
      : traces.map(({ file, passed }) =>
          command === 'run' ? `${file} ${passed ? 'passes now' : 'still fails'}` : file,
        );
  return [
    ...section(
      'Contracts',
      table([...sourceRows, ...(report.config === undefined ? [] : [['config', report.config]])]),
      palette.bold,
    ),
    ...sources.flatMap(({ contract, startsRead = [] }) =>
      startsRead.flatMap(({ deployedWith, state }) =>
        section(`Starting state of ${contract}, read after ${deployedWith}`, state, palette.bold),
      ),
    ),
    ...section(command === 'run' ? 'Saved failures' : 'Recorded', listed, palette.bold),
    // A search that ends at its first failure has covered little, and the failure is what matters.
    ...(failures.length === 0 || (report.search && report.notEvaluated.length === 0) ? coverage(report, palette) : []),
    ...section('Accepted differences', acceptedLines(report), palette.yellow),
    ...failures.map((failure) => formatFailure(failure, claims, palette)),
    ...notes.map(printable),
    verdictLine(report, palette),
  ].join('\n');
}
