/**
 * Runs the peer: two tuned Foundry invariant suites, in `project/`, on the same contracts and accounts as Lockstep's.
 * They check the documented invariants and nothing else. The Solidity calls this driver `run.mjs`.
 */
import path from 'node:path';
import type { Artifact } from '../../../harness/build/build.ts';
import { Builds } from '../../../harness/build/load.ts';
import { deuss } from '../../../model/index.ts';
import { launch, type LaunchOptions, type Usage } from '../launch.ts';
import { freshFolder } from '../scratch.ts';
import { codeEnvironment } from './code.ts';
import { type Campaign, forgeBinary, readCampaign } from './forge.ts';
import { workFolder } from './work-folder.ts';

type Subject = 'escrow' | 'timelock';

export interface PeerSearch extends Pick<LaunchOptions, 'oneCore'> {
  readonly suite: Subject;
  readonly seed: number;
  /** The bundled contracts by default. */
  readonly artifacts?: string | undefined;
  /** Whole seconds. It overrides `runs`. */
  readonly time?: number;
  readonly runs?: number;
  /** Effective calls in each run. */
  readonly depth?: number;
  readonly shrink?: boolean;
}

export type PeerResult = Campaign & Usage;

const SUITES: Record<Subject, { sources: string[]; contracts: Record<string, string> }> = {
  escrow: {
    sources: ['Escrow.t.sol', 'EscrowWorld.sol'],
    contracts: { EscrowManager: 'escrow', AssetManager: 'assets', DEUSSToken: 'bond' },
  },
  timelock: { sources: ['Timelock.t.sol'], contracts: { TimelockController: 'timelock' } },
};

export async function runPeer(search: PeerSearch): Promise<PeerResult> {
  const { suite, seed, artifacts, time, runs = 500, depth = 100, shrink = true, oneCore } = search;
  const { sources, contracts } = SUITES[suite];
  const what = `the peer's ${suite} suite`;
  const builds = new Builds(deuss, { artifacts });
  const build = builds.first([suite]);
  builds.requireSubjects(build, [suite], what);
  const cwd = workFolder(sources);
  const env = {
    ...codeEnvironment(
      Object.fromEntries(Object.entries(contracts).map(([name, role]) => [name, build[role] as Artifact])),
    ),
    PATH: path.dirname(process.execPath),
    // Keeps the user's own Foundry settings out.
    HOME: cwd,
    FOUNDRY_SOLC: path.join(cwd, 'solc.sh'),
    FOUNDRY_INVARIANT_FAILURE_PERSIST_DIR: freshFolder(),
    FOUNDRY_INVARIANT_RUNS: String(runs),
    FOUNDRY_INVARIANT_DEPTH: String(depth),
    ...(time !== undefined && { FOUNDRY_INVARIANT_TIMEOUT: String(time) }),
    ...(!shrink && { FOUNDRY_INVARIANT_SHRINK_RUN_LIMIT: '0' }),
  };
  const command = [forgeBinary(), 'test', '--json', '--threads', '1', '--fuzz-seed', String(seed)];
  const finished = await launch(command, { cwd, env, oneCore });
  return { ...readCampaign(what, finished), wallSeconds: finished.wallSeconds, memory: finished.memory };
}

/** For a correct build, on which a failure means that the peer cannot be measured. */
export async function runPassingPeer(search: PeerSearch): Promise<PeerResult> {
  const result = await runPeer(search);
  if (!result.failure) return result;
  throw new Error(`the peer's ${search.suite} suite must pass to be timed, but failed: ${result.failure.reason}`);
}

/**
 * The shortest run, on the bundled contracts. One goes before any timed run: it fills forge's compile cache, and shows
 * that a later set-up failure is the fault of the build under test.
 */
export function runPeerBriefly(suite: Subject, seed: number): Promise<PeerResult> {
  return runPassingPeer({ suite, seed, runs: 1, depth: 1 });
}
