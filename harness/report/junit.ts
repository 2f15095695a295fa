/** Reports as JUnit XML, for the test view of a CI service. */
import { type Markup, markup } from './html/markup.ts';
import type { Failure, Report } from './report.ts';
import { formatReport } from './text.ts';
import { formatFailure } from './text/failure.ts';
import { configOf, whenever } from './wording.ts';

interface Problem {
  readonly kind: 'failure' | 'error' | 'skipped';
  readonly message: string;
  readonly text?: string;
}

interface TestCase {
  readonly name: string;
  /** Absent if the case passed. */
  readonly problem?: Problem | undefined;
}

function failed(failures: readonly Failure[], report: Report): Problem | undefined {
  if (failures.length === 0) return undefined;
  const text = failures.map((failure) => formatFailure(failure, report)).join('\n');
  return { kind: 'failure', message: failures.map(({ title }) => title).join('; '), text };
}

/** The command's own work: the search, and each failure that belongs to no listed trace. */
function commandCases(report: Report): TestCase[] {
  const { command, verdict, search, failures, traces } = report;
  // The seed stays out of the name, so that a CI service can follow the case from run to run.
  const name = search ? `search, suite ${search.suite}` : command;
  // Many CI services count a skipped case as green, so an interruption is an error.
  if (verdict === 'interrupted')
    return [{ name, problem: { kind: 'error', message: 'Interrupted. This is not a pass.' } }];
  const found = failures.filter(({ trace }) => !traces.some(({ file, passed }) => file === trace && !passed));
  if (found.length > 0)
    return found.map((failure) => ({ name: `${name}: ${failure.title}`, problem: failed([failure], report) }));
  if (search === undefined) return [];
  return [{ name, problem: search.sequences === 0 ? { kind: 'skipped', message: 'No sequence was run.' } : undefined }];
}

function traceCases(report: Report): TestCase[] {
  return report.traces.map(({ file, passed }) => ({
    name: file,
    problem: passed
      ? undefined
      : failed(
          report.failures.filter(({ trace }) => trace === file),
          report,
        ),
  }));
}

function invariantCases(report: Report): TestCase[] {
  return Object.entries(report.invariants).map(([id, count]) => ({
    name: `${id}: ${report.claims[id] ?? ''} ${whenever(report.preconditions[id])}`.trimEnd(),
    problem:
      failed(
        report.failures.filter(({ broken }) => broken.includes(id)),
        report,
      ) ?? (count === 0 ? { kind: 'skipped', message: 'Never evaluated.' } : undefined),
  }));
}

function count(cases: readonly TestCase[], kind: Problem['kind']): number {
  return cases.filter(({ problem }) => problem?.kind === kind).length;
}

/** Without `skipped`, which Jenkins allows on a suite but not on the root. */
function totals(cases: readonly TestCase[]): Markup {
  return markup`tests="${cases.length}" failures="${count(cases, 'failure')}" errors="${count(cases, 'error')}"`;
}

function testCase(suite: string, { name, problem }: TestCase): Markup {
  const body = problem && markup`<${problem.kind} message="${problem.message}">${problem.text}</${problem.kind}>`;
  return markup`    <testcase classname="${suite}" name="${name}">${body}</testcase>\n`;
}

function properties(report: Report): Markup[] {
  const ofContracts = report.sources.flatMap(({ contract, startsRead: _startsRead, ...fields }) =>
    Object.entries(fields).map(([name, value]) => [`${contract}.${name}`, value] as const),
  );
  const { version, date, configHash, search } = report;
  const general = { version, date, config: configOf(report), configHash, seed: search?.seed };
  return [...Object.entries(general), ...ofContracts]
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => markup`      <property name="${name}" value="${value}"/>\n`);
}

export function formatJUnit(report: Report): string {
  const own = [...commandCases(report), ...traceCases(report)];
  const invariants = invariantCases(report);
  const [suite, time] = [`lockstep.${report.command}`, report.seconds.toFixed(3)];
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="lockstep" ${totals([...own, ...invariants])} time="${time}">
  <testsuite name="${suite}" ${totals(own)} skipped="${count(own, 'skipped')}" time="${time}" timestamp="${report.date.slice(0, 19)}">
    <properties>
${properties(report)}    </properties>
${own.map((each) => testCase(suite, each))}    <system-out>${formatReport(report, { verbose: true })}</system-out>
  </testsuite>
  <testsuite name="lockstep.invariants" ${totals(invariants)} skipped="${count(invariants, 'skipped')}" time="0">
${invariants.map((each) => testCase('lockstep.invariants', each))}  </testsuite>
</testsuites>
`.source;
}
