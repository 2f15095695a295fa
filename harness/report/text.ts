/** Reports as text, for a terminal or a log. */
import colors from 'picocolors';
import { printable } from '../printable.ts';
import { showsCoverage } from './gaps.ts';
import type { Report } from './report.ts';
import { formatFailure } from './text/failure.ts';
import { type Palette, section, type Style } from './text/layout.ts';
import { summary } from './text/summary.ts';
import { tables } from './text/tables.ts';
import { acceptedLines, plural, sum } from './wording.ts';

function workDone({ command, steps, unpredictedSteps, seconds, search, traces }: Report): string {
  const where = search
    ? plural(search.sequences, 'sequence')
    : plural(command === 'shrink' ? 1 : traces.length, 'trace');
  const how = search ? `; suite ${search.suite}, seed ${search.seed}, ${plural(search.workers, 'worker')}` : '';
  const others = unpredictedSteps > 0 ? ` and ${plural(unpredictedSteps, 'call')} checked by guarantees` : '';
  return `${plural(steps, 'call')} compared${others} in ${seconds.toFixed(1)} s (${where}${how})`;
}

function verdictLine(report: Report, { bold, green, red, yellow }: Palette): string {
  const { verdict, steps, failures, accepted, functions } = report;
  const work = workDone(report);
  const [unruled, stuck] = [functions.guaranteesOnly.length, functions.neverSucceeded.length];
  const limits =
    unruled + stuck > 0 && showsCoverage(report)
      ? ` ${plural(unruled, 'function')} checked by guarantees only, ${stuck} never succeeded.`
      : '';
  if (verdict === 'failed') return `${red(bold('FAILED'))} ${plural(failures.length, 'failure')}; ${work}.${limits}`;
  if (verdict === 'interrupted') return `${yellow(bold('INTERRUPTED'))} ${work}.${limits} This is not a pass.`;
  const excused = sum(accepted.map(({ count }) => count));
  const exceptions = excused > 0 ? `, apart from ${plural(excused, 'accepted difference')}` : '';
  const result = steps > 0 ? 'Model and bytecode agreed on all' : 'No guarantee was broken';
  return `${green(bold('PASSED'))} ${work}. ${result}${exceptions}.${limits}`;
}

export function formatReport(report: Report, style: Style = {}): string {
  const { color = false, verbose = false } = style;
  const palette = colors.createColors(color);
  const { command, failures, traces, notes } = report;
  const listed = traces.map(({ file, passed }) =>
    command === 'run' ? `${file} ${passed ? 'passes now' : 'still fails'}` : file,
  );
  return [
    ...summary(report, verbose, palette),
    ...(verbose ? tables(report, palette) : []),
    ...section(command === 'run' ? 'Saved failures' : 'Recorded', command === 'replay' ? [] : listed, palette.bold),
    ...section('Accepted differences', acceptedLines(report), palette.yellow),
    ...failures.map((failure) => formatFailure(failure, report, style)),
    ...notes.map(printable),
    verdictLine(report, palette),
  ].join('\n');
}
