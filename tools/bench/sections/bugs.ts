import { type Bug, buildBugs } from '../../mutation/bugs/index.ts';
import { chooseBugs } from '../bug-set.ts';
import { runLockstep } from '../lockstep.ts';
import { asCount, asSeconds, beside, BESIDE_PEER, type Row, table, target } from '../markdown.ts';
import { runPeer, runPeerBriefly } from '../peer/run.ts';
import type { Settings } from '../section.ts';
import { median } from '../statistics.ts';

const SEARCH_SECONDS = 10;
const DEADLINES = [1, 3, SEARCH_SECONDS];
const MOST_SECONDS_TO_SHRUNK = 3;

interface Finding {
  /** Without start-up or shrinking. */
  readonly searchSeconds: number;
  readonly launchToShrunkSeconds: number;
}

type Tool = 'lockstep' | 'peer';
type Contest = { readonly bug: Bug } & Readonly<Record<Tool, Finding | undefined>>;

async function lockstepFinding(artifacts: string, seed: number): Promise<Finding | undefined> {
  const { report, wallSeconds } = await runLockstep({
    artifacts,
    seed,
    time: SEARCH_SECONDS,
    workers: 1,
    oneCore: true,
  });
  if (report.verdict !== 'failed' || report.seconds > SEARCH_SECONDS) return undefined;
  return { searchSeconds: report.seconds, launchToShrunkSeconds: wallSeconds };
}

async function peerFinding({ name, contract }: Bug, artifacts: string, seed: number): Promise<Finding | undefined> {
  const search = { suite: contract === 'timelock' ? 'timelock' : 'escrow', artifacts, seed, oneCore: true } as const;
  // Forge's clock includes shrinking, so detection is timed without it.
  const detection = await runPeer({ ...search, time: SEARCH_SECONDS, shrink: false });
  if (!detection.failure || detection.seconds > SEARCH_SECONDS) return undefined;
  // The same seed gives the same calls. The spare time is for a bug that was found just before the deadline.
  const shrunk = await runPeer({ ...search, time: 3 * SEARCH_SECONDS });
  if (!shrunk.failure) throw new Error(`the peer found ${name} once, and not again with the same seed`);
  return { searchSeconds: detection.seconds, launchToShrunkSeconds: shrunk.wallSeconds };
}

async function holdContests(bugs: readonly Bug[], seed: number): Promise<Contest[]> {
  const folders = await buildBugs(bugs);
  for (const suite of ['escrow', 'timelock'] as const) await runPeerBriefly(suite, seed);
  const show = (finding: Finding | undefined): string =>
    finding
      ? `found in ${asSeconds(finding.searchSeconds)}, shrunk by ${asSeconds(finding.launchToShrunkSeconds)}`
      : 'missed';
  const contests: Contest[] = [];
  for (const bug of bugs) {
    const artifacts = folders.get(bug.name) as string;
    const [lockstep, peer] = [await lockstepFinding(artifacts, seed), await peerFinding(bug, artifacts, seed)];
    contests.push({ bug, lockstep, peer });
    console.error(`${contests.length}/${bugs.length} ${bug.name}: Lockstep ${show(lockstep)}; peer ${show(peer)}`);
  }
  return contests;
}

function findingsOf(contests: readonly Contest[], tool: Tool): Finding[] {
  return contests.flatMap((contest) => contest[tool] ?? []);
}

function foundRow(contests: readonly Contest[], deadline: number): Row {
  const count = (tool: Tool): number =>
    findingsOf(contests, tool).filter(({ searchSeconds }) => searchSeconds <= deadline).length;
  const goal =
    deadline === SEARCH_SECONDS ? target('every one', count('lockstep'), (found) => found === contests.length) : '';
  return [
    `Found within ${deadline} s, of ${contests.length}`,
    ...beside(asCount, count('lockstep'), count('peer')),
    goal,
  ];
}

function shrunkRows(contests: readonly Contest[]): Row[] {
  const medians = (among: readonly Contest[]): (number | undefined)[] =>
    (['lockstep', 'peer'] as const).map((tool) =>
      median(findingsOf(among, tool).map((found) => found.launchToShrunkSeconds)),
    );
  const shared = contests.filter(({ lockstep, peer }) => lockstep && peer);
  const [ours, peer] = medians(contests);
  const [oursShared, peerShared] = medians(shared);
  const goal = target(`under ${MOST_SECONDS_TO_SHRUNK} s`, ours, (seconds) => seconds < MOST_SECONDS_TO_SHRUNK);
  const measure = 'Launch to shrunk counterexample, median over';
  return [
    [`${measure} those that each finds`, ...beside(asSeconds, ours, peer), goal],
    [`${measure} the ${shared.length} that both find`, ...beside(asSeconds, oursShared, peerShared)],
  ];
}

export async function bugs({ bugs: count, seed }: Settings): Promise<string[]> {
  const contests = await holdContests(await chooseBugs(count), seed);
  const missed = contests
    .filter(({ lockstep }) => !lockstep)
    .map(({ bug, peer }) => `\`${bug.name}\`${peer ? ' (the peer found it)' : ''}`);
  return [
    '## Planted bugs',
    table(BESIDE_PEER, [...DEADLINES.map((deadline) => foundRow(contests, deadline)), ...shrunkRows(contests)]),
    'Each search starts from scratch on one core, and its time leaves out start-up and shrinking. Lockstep runs ' +
      "`--suite all`, while the peer spends all its time on the suite of the bug's contract, which favours the peer. " +
      'A build that fails to set up counts as found.',
    ...(missed.length > 0 ? [`Lockstep missed ${missed.join(', ')}.`] : []),
  ];
}
