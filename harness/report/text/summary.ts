/** The lines that lead a report: which build, what was tested, and what was not. */
import { printable } from '../../printable.ts';
import { gapsOf, showsCoverage } from '../gaps.ts';
import type { Report } from '../report.ts';
import { coverageFigures, coverageLimits, unreachedLines } from '../source-wording.ts';
import { buildsOf, compilerOf, configOf, dateOf, number, plural, withSource } from '../wording.ts';
import { listWithin, type Palette, section, table, wrapped } from './layout.ts';

const SHORT_HASH = 12;

function contractLines({ sources, covered }: Report, verbose: boolean): string[] {
  // A contract that only stands by is the same in every run of this version.
  const shown = sources.filter(
    ({ contract, from }) => verbose || covered.length === 0 || covered.includes(contract) || from !== 'bundled',
  );
  return table(
    shown.flatMap((one) =>
      buildsOf(one).map(({ role, name, source, version, compiler, codeHash, from }) => [
        role,
        withSource(name, source) + (version ? `, as ${version}` : ''),
        compilerOf(verbose ? compiler : compiler?.replace(/\+.*/, '')),
        `code ${verbose ? codeHash : codeHash.slice(0, 2 + SHORT_HASH)}`,
        covered.length === 0 || covered.includes(one.contract) ? from : `${from} (not under test)`,
      ]),
    ),
  );
}

function testedLine({ functions, invariants, notEvaluated }: Report): string {
  const all = Object.keys(invariants).length;
  const evaluated = `${all - notEvaluated.length} of ${plural(all, 'invariant')} evaluated`;
  return `${plural(functions.predicted.length, 'state-changing function')} predicted by the model, ${evaluated}`;
}

const FIRST_UNREACHED = 3;

function coverageLines({ coverage, verdict, wantsCoverage }: Report, verbose: boolean): string[] {
  if (coverage === undefined)
    return verdict === 'passed' && !wantsCoverage ? ['Add --coverage to see which lines of Solidity ran'] : [];
  const lines = unreachedLines(coverage);
  const shown = verbose ? lines : lines.slice(0, FIRST_UNREACHED);
  const more = lines.length > shown.length ? ` and ${number(lines.length - shown.length)} more` : '';
  const unreached = lines.length > 0 ? ` Never reached: ${shown.join(', ')}${more}` : '';
  return [coverageFigures(coverage) + unreached, ...coverageLimits(coverage)];
}

/** Each way of deploying has a state of its own. The usual one comes first. */
function startingStates({ sources }: Report, verbose: boolean, { bold }: Palette): string[] {
  return sources.flatMap(({ contract, startsRead = [] }) =>
    startsRead
      .slice(0, verbose ? undefined : 1)
      .flatMap(({ deployedWith, state }) =>
        section(`Starting state of ${contract}, read after ${deployedWith}`, verbose ? state : wrapped(state), bold),
      ),
  );
}

export function summary(report: Report, verbose: boolean, palette: Palette): string[] {
  const { version, configHash, search } = report;
  const hash = configHash ? ` (sha256 ${configHash.slice(0, verbose ? undefined : SHORT_HASH)})` : '';
  const maxLines = verbose ? Infinity : search ? 2 : 1;
  const gaps = gapsOf(report).flatMap(({ title, count, items }) =>
    listWithin(`${title} (${number(count)}):`, items, maxLines),
  );
  const tested = [
    ...contractLines(report, verbose),
    ...(showsCoverage(report) ? [testedLine(report)] : []),
    ...coverageLines(report, verbose),
  ];
  return [
    printable(`Lockstep ${version}, ${dateOf(report)}, config: ${configOf(report)}${hash}`),
    ...section('Tested', tested, palette.bold),
    ...section(`Not fully tested${verbose ? '' : ' (--verbose lists all)'}`, gaps, palette.yellow),
    ...startingStates(report, verbose, palette),
  ];
}
