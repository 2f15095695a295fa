/** Reports as one self-contained HTML page. */
import { createHash } from 'node:crypto';
import { gapsOf } from './gaps.ts';
import { annotatedSource } from './html/annotated-source.ts';
import { checks } from './html/checks.ts';
import { contracts } from './html/contracts.ts';
import { counterexample } from './html/counterexample.ts';
import { type Content, Markup, markup } from './html/markup.ts';
import { code, list, prose, type Section, table, type Tone } from './html/parts.ts';
import { SCRIPT } from './html/script.ts';
import { STYLE } from './html/style.ts';
import type { Report } from './report.ts';
import { coverageFigures, coverageLimits, unreachedLines } from './source-wording.ts';
import { acceptedLines, dateOf, number } from './wording.ts';

const VERDICTS: Record<Report['verdict'], { tone: Tone; word: string; meaning: string }> = {
  passed: {
    tone: 'good',
    word: 'Passed',
    meaning: 'The model and the bytecode agreed on every call that was compared.',
  },
  failed: { tone: 'bad', word: 'Failed', meaning: 'A step diverged, or an invariant broke.' },
  interrupted: {
    tone: 'warn',
    word: 'Interrupted',
    meaning: 'The command was stopped before its end. This is not a pass.',
  },
};

const NOTHING_PREDICTED = 'The model has no rule for any of the calls. No guarantee was broken.';
const MAX_UNFOLDED = 6;

/** The browser itself then refuses any request, and any script or style but the page's own. */
function contentSecurityPolicy(): string {
  const hash = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
  return `default-src 'none'; base-uri 'none'; script-src ${hash(SCRIPT)}; style-src ${hash(STYLE)}`;
}

function figures({ steps, unpredictedSteps, seconds, failures, search, traces, engine }: Report): Content {
  const shown = {
    'Calls compared': number(steps),
    ...(unpredictedSteps > 0 && { 'Calls checked by guarantees only': number(unpredictedSteps) }),
    Time: `${seconds.toFixed(1)} s`,
    Failures: number(failures.length),
    ...(traces.length > 0 && { Traces: number(traces.length) }),
    ...(search && {
      Sequences: number(search.sequences),
      Suite: search.suite,
      Seed: search.seed,
      Workers: search.workers,
    }),
    Engine: engine,
  };
  return Object.entries(shown).map(([name, value]) => markup`<div><dt>${name}</dt><dd>${value}</dd></div>`);
}

function coverageLine({ coverage }: Report): Content {
  if (coverage === undefined) return false;
  const lines = unreachedLines(coverage);
  const more = lines.length > MAX_UNFOLDED && ` and ${number(lines.length - MAX_UNFOLDED)} more`;
  const unreached =
    lines.length > 0 && markup` Never reached: ${code(lines.slice(0, MAX_UNFOLDED).join(', '))}${more}.`;
  return markup`<p class="figure"><a href="#coverage">${coverageFigures(coverage)}</a>${unreached} ${coverageLimits(coverage).join(' ')}</p>`;
}

/** A long list is folded, and its heading still has the count. */
function gapList(report: Report): Content {
  const items = gapsOf(report).map(({ title, items: names, count }) => {
    const [heading, all] = [markup`<b>${title} (${number(count)})</b>`, names.join(', ')];
    return names.length > MAX_UNFOLDED
      ? markup`<details><summary>${heading}</summary>${code(all)}</details>`
      : markup`${heading} ${code(all)}`;
  });
  return items.length > 0 && markup`<div class="gaps warn"><h2>Not fully tested</h2>${list(items)}</div>`;
}

function sectionsOf(report: Report): Section[] {
  const { notes, failures, sources, traces } = report;
  const traceRows = traces.map(({ file, steps, passed }) => ({
    cells: [file, number(steps), passed ? 'passed' : 'failed'],
    marked: !passed,
  }));
  const starts = sources.flatMap(({ contract, startsRead = [] }) =>
    startsRead.map(
      ({ deployedWith, state }) => markup`<p>${contract}, read after ${code(deployedWith)}</p>${list(state.map(code))}`,
    ),
  );
  const counterexamples = failures.map((failure) => counterexample(failure, report));
  return [
    { id: 'notes', title: 'Notes', body: list(notes.map(prose)) },
    { id: 'failures', title: 'Counterexamples', body: failures.length > 0 && counterexamples },
    { id: 'contracts', title: 'Contracts', body: contracts(report) },
    { id: 'starts', title: 'Starting state', body: starts.length > 0 && starts },
    { id: 'accepted', title: 'Accepted differences', body: list(acceptedLines(report)) },
    annotatedSource(report.coverage),
    ...checks(report),
    { id: 'traces', title: 'Traces', body: table('counts', ['File', 'Steps', 'Result'], traceRows) },
  ].filter(({ body }) => body !== false);
}

function section({ id, title, lead, body }: Section): Markup {
  return markup`
<section id="${id}">
<h2>${title}</h2>
${lead && markup`<p class="quiet">${prose(lead)}</p>`}
${id === 'failures' ? body : markup`<div class="card">${body}</div>`}
</section>`;
}

export function formatHtml(report: Report): string {
  const { tone, word, meaning } = VERDICTS[report.verdict];
  const sections = sectionsOf(report);
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${contentSecurityPolicy()}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${word}: lockstep ${report.command}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<header class="${tone}">
<p class="quiet">${code(`lockstep ${report.command}`)} · version ${report.version} · <time datetime="${report.date}">${dateOf(report)}</time></p>
<h1>${word}</h1>
<p>${report.verdict === 'passed' && report.steps === 0 ? NOTHING_PREDICTED : meaning}${report.verdict === 'passed' && report.accepted.some(({ count }) => count > 0) && ' The accepted differences below are the exception.'}</p>
${coverageLine(report)}${gapList(report)}
<dl>${figures(report)}</dl>
</header>
<nav>${sections.map(({ id, title }) => markup`<a href="#${id}">${title}</a>`)}</nav>
<main>${sections.map(section)}
</main>
<script>${new Markup(SCRIPT)}</script>
</body>
</html>
`.source;
}
