/** Plants each bug in turn and searches for it from scratch. Fails unless each is found, or is listed in equivalent.ts. */
import path from 'node:path';
import { Command } from 'commander';
import { writeAtomically } from '../../harness/files.ts';
import { formatTrace } from '../../harness/index.ts';
import {
  blindSets,
  type Bug,
  buildBugs,
  correctVariants,
  everyBlindBug,
  mechanicalBugs,
  powerBugs,
  reportedBugs,
  sightedBugs,
  supportingBugs,
  writtenBugs,
} from './bugs/index.ts';
import { bugsOutOfReach, equivalentBugs } from './equivalent.ts';
import { COUNTEREXAMPLES } from './saved.ts';
import { type Catch, faultOf, hunt, testerFor } from './trial.ts';

const options = new Command('mutation')
  .option('--seed <n>', 'the seed of every search', Number, 1)
  .option('--time <seconds>', 'the search time per bug', Number, 10)
  .option('--jobs <n>', 'bugs to try at once; more than one distorts the times', Number, 1)
  .option('--only <pattern>', 'only the bugs whose names match', (pattern) => new RegExp(pattern), /./)
  .option(
    '--sets <pattern>',
    'only the sets whose titles match, which saves compiling the others',
    (pattern) => new RegExp(pattern, 'i'),
  )
  .option('--save', "save the reported bugs' counterexamples as regression traces")
  .parse()
  .opts<{ seed: number; time: number; jobs: number; only: RegExp; sets?: RegExp; save?: boolean }>();

const makers: Record<string, () => Bug[] | Promise<Bug[]>> = {
  Reported: () => reportedBugs,
  'Written for depth and for the ledger': () =>
    writtenBugs.filter((bug) => ![reportedBugs, powerBugs, sightedBugs, everyBlindBug].flat().includes(bug)),
  Mechanical: () => mechanicalBugs({ jobs: options.jobs }),
  'Ownership and powers': () => powerBugs,
  'Supporting contracts': () => supportingBugs({ jobs: options.jobs }),
  ...Object.fromEntries(Object.entries(blindSets).map(([title, kinds]) => [title, () => Object.values(kinds).flat()])),
  'With sight of the search': () => sightedBugs,
  'Correct variants': () => correctVariants,
};
const sets: Record<string, Bug[]> = {};
for (const [title, make] of Object.entries(makers)) if (options.sets?.test(title) ?? true) sets[title] = await make();
const everyBug = Object.values(sets).flat();
const bugs = everyBug.filter(({ name }) => options.only.test(name));
const folders = await buildBugs(bugs, { jobs: options.jobs });
const catches = new Map<Bug, Catch>();
const problems = Object.keys({ ...equivalentBugs, ...bugsOutOfReach })
  .filter((name) => options.sets === undefined && !everyBug.some((bug) => bug.name === name))
  .map((name) => `${name} is listed in equivalent.ts, but is no longer planted`);
if (bugs.length === 0) problems.push('no bug matches --only');

const isHarmless = (bug: Bug): boolean => bug.name in equivalentBugs || correctVariants.includes(bug);

async function tryEach(queue: Iterable<Bug>): Promise<void> {
  const correct = testerFor();
  for (const bug of queue) {
    const folder = folders.get(bug.name) as string;
    const isEquivalent = isHarmless(bug);
    const caught = await hunt(folder, options.seed, options.time);
    const outcome = caught
      ? `found in ${caught.searchSeconds.toFixed(2)} s, ${caught.trace.steps.length} steps`
      : isEquivalent
        ? 'equivalent'
        : bug.name in bugsOutOfReach
          ? 'out of reach'
          : 'SURVIVED';
    console.log(`${bug.name}: ${outcome}`);
    if (caught === undefined) {
      if (!isEquivalent && !(bug.name in bugsOutOfReach)) problems.push(`${bug.name} survived: ${bug.description}`);
      continue;
    }
    catches.set(bug, caught);
    const fault = isEquivalent
      ? 'exists, though the bug is listed as equivalent'
      : await faultOf(caught.trace, testerFor(folder), correct);
    if (fault) console.log(`${bug.name}: its counterexample ${fault}`);
    if (fault) problems.push(`the counterexample for ${bug.name} ${fault}`);
    if (options.save && reportedBugs.includes(bug)) {
      writeAtomically(
        path.join(COUNTEREXAMPLES, `${bug.name}.json`),
        formatTrace({ ...caught.trace, title: bug.description }),
      );
    }
  }
}

function quantile(values: readonly number[], fraction: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(fraction * values.length) - 1] ?? NaN;
}

function row(title: string, set: readonly Bug[]): string {
  const tried = set.filter((bug) => bugs.includes(bug));
  const found = tried.flatMap((bug) => catches.get(bug) ?? []);
  const spread = (measure: (caught: Catch) => number, digits: number): string =>
    (found.length > 0 ? [0.5, 0.95, 1] : [])
      .map((fraction) => quantile(found.map(measure), fraction).toFixed(digits))
      .join(' / ');
  const equivalent = tried.filter(isHarmless).length;
  const quick = found.filter(({ searchSeconds }) => searchSeconds <= 3).length;
  const times = [spread(({ searchSeconds }) => searchSeconds, 2), spread(({ wallSeconds }) => wallSeconds, 1)];
  return `| ${[title, tried.length, equivalent, found.length, quick, ...times, spread(({ trace }) => trace.steps.length, 0)].join(' | ')} |`;
}

const queue = bugs.values();
await Promise.all(Array.from({ length: options.jobs }, () => tryEach(queue)));

console.log('\nEach spread is median / 95th percentile / worst.\n');
console.log(
  '| Bugs | Planted | Equivalent | Found | Within 3 s | Seconds of search | Seconds from launch | Steps |\n|---|--:|--:|--:|--:|--:|--:|--:|',
);
const planted = everyBug.filter((bug) => !correctVariants.includes(bug));
for (const [title, set] of Object.entries({ ...sets, 'All bugs': planted })) console.log(row(title, set));
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
