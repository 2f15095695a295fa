/** The words for places in the source and for coverage, which the text and the page share. */
import {
  type BranchCoverage,
  countedFiles,
  type Coverage,
  type FileCoverage,
  type Ratio,
} from '../coverage/coverage.ts';
import type { Place, SourceLine } from '../locate/place.ts';
import { number } from './wording.ts';

const ACTIONS: Record<Place['action'], string> = {
  reverted: 'Reverted at',
  returned: 'Returned at',
  logged: 'Logged at',
  wrote: 'Written at',
  called: 'Called at',
  read: 'Read at',
  'no check': 'Not refused by',
  'no log': 'Not logged by',
  'no write': 'Not written by',
  ran: 'Done by',
  reverts: 'The model reverts at',
  logs: 'The model logs at',
  writes: 'The model writes at',
  rule: "The model's rule is at",
  claim: 'Claimed at',
};

export const actionOf = ({ action }: Place): string => ACTIONS[action];

export const positionOf = ({ file, line }: SourceLine): string => `${file}:${line}`;

/** The places of each difference or invariant. */
export function bySubject(places: readonly Place[]): [about: string, places: Place[]][] {
  return Array.from(new Set(places.map(({ about }) => about)), (subject) => [
    subject,
    places.filter(({ about }) => about === subject),
  ]);
}

/** It is rounded down, so that 100% means all. */
export function percent({ reached, total }: Ratio): string {
  return `${total === 0 ? 100 : Math.floor((1000 * reached) / total) / 10}%`;
}

export const fraction = ({ reached, total }: Ratio): string => `${number(reached)} of ${number(total)}`;

/** CI services read the first figure, so its form must stay. */
export function coverageFigures({ lines, branches }: Coverage): string {
  const ofBranches = branches.total > 0 ? `${percent(branches)} of branches (${fraction(branches)})` : 'no branches';
  return `Coverage: ${percent(lines)} of lines (${fraction(lines)}), ${ofBranches}.`;
}

/** What the figures leave out. */
export function coverageLimits(coverage: Coverage): string[] {
  const { unmeasured, viaIR } = coverage;
  const { length } = countedFiles(coverage).flatMap(({ lines }) => lines.filter(({ uncompared }) => uncompared));
  return [
    ...(length > 0
      ? [`Of the lines not reached, ${number(length)} ran in calls that were not compared with the model.`]
      : []),
    ...(unmeasured.length > 0 ? [`Not measured: ${unmeasured.join(', ')}.`] : []),
    ...(viaIR ? ['The build is via IR, so the figures are approximate.'] : []),
  ];
}

function unreachedIn({ path, lines }: FileCoverage): string[] {
  const runs: [first: number, last: number][] = [];
  for (const [i, { line, hits }] of lines.entries()) {
    if (hits > 0) continue;
    const run = lines[i - 1]?.hits === 0 ? runs.at(-1) : undefined;
    if (run) run[1] = line;
    else runs.push([line, line]);
  }
  return runs.map(([first, last]) => `${path}:${first}${last > first ? `-${last}` : ''}`);
}

/** Such as `src/Vault.sol:40-44`. */
export const unreachedLines = (coverage: Coverage): string[] => countedFiles(coverage).flatMap(unreachedIn);

const WAYS: Record<BranchCoverage['kind'], readonly [string, string]> = {
  if: ['true', 'false'],
  ternary: ['true', 'false'],
  require: ['met', 'failed'],
  try: ['succeeded', 'caught'],
};

/** The ways that a decision which was reached never went, such as `never true`. */
export function waysMissed({ kind, hits }: BranchCoverage): string[] {
  return hits[0] + hits[1] === 0 ? [] : WAYS[kind].filter((_, i) => hits[i] === 0).map((way) => `never ${way}`);
}

export function oneWayBranches(coverage: Coverage | undefined): string[] {
  return countedFiles(coverage).flatMap(({ path, branches }) =>
    branches.flatMap((branch) => waysMissed(branch).map((way) => `${path}:${branch.line} ${way}`)),
  );
}
