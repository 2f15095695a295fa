/** The contracts' source, with what ran of it. */
import { type Coverage, type FileCoverage, type LineCoverage, totalsOf } from '../../coverage/coverage.ts';
import { fraction, percent, waysMissed } from '../source-wording.ts';
import { number } from '../wording.ts';
import { type Content, type Markup, markup } from './markup.ts';
import { badge, code, type Section } from './parts.ts';

/** The colour is never the only sign: a missed line has a count of 0, and a missed branch has words. */
function sourceLine(file: FileCoverage, line: number, text: string, counts: LineCoverage | undefined): Markup {
  const missed = file.branches.filter((branch) => branch.line === line).flatMap(waysMissed);
  const kind = counts === undefined ? '' : counts.hits === 0 ? 'missed' : missed.length > 0 ? 'partly' : 'ran';
  const remarks = [...missed, ...(counts?.uncompared ? ['ran, but was not compared'] : [])];
  return markup`<div${kind && markup` class="${kind}"`}><i>${line}</i><b>${counts && number(counts.hits)}</b><code>${text}${remarks.map(
    (remark) => [' ', badge('warn', remark)],
  )}</code></div>\n`;
}

function listing(file: FileCoverage, isOpen: boolean): Markup {
  const { lines, branches } = totalsOf([file]);
  const counts = new Map(file.lines.map((one) => [one.line, one]));
  const isWhole = lines.reached === lines.total && branches.reached === branches.total;
  const figures = [
    badge(isWhole ? 'good' : 'warn', `${percent(lines)} of lines`),
    markup` <span class="quiet">${fraction(lines)} lines${branches.total > 0 && `, ${fraction(branches)} branches`}</span>`,
  ];
  const rows = file.text
    .trimEnd()
    .split(/\r?\n/)
    .map((text, i) => sourceLine(file, i + 1, text, counts.get(i + 1)));
  return markup`<details class="file"${isOpen && markup` open`}><summary>${code(file.path)} ${figures}</summary><div class="listing">${rows}</div></details>`;
}

export function annotatedSource(coverage: Coverage | undefined): Section {
  const [own = [], others = []] = [true, false].map((is) => coverage?.files.filter(({ counted }) => counted === is));
  const dependencies: Content = others.length > 0 && [
    markup`<p class="quiet">Not in the figures: dependencies, and changed files of a second build.</p>`,
    others.map((file) => listing(file, false)),
  ];
  return {
    id: 'coverage',
    title: 'Coverage',
    lead: 'Beside each line is how often it ran in calls that were compared. A red line never did, and a yellow one has a branch that was never taken.',
    body: coverage !== undefined && [own.map((file) => listing(file, own.length === 1)), dependencies],
  };
}
