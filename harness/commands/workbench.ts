/** What every command does alike: load the builds, turn a divergence into a confirmed failure, and make the report. */
import path from 'node:path';
import { quote } from 'shell-quote';
import { invariants as builtIn, escrowInvariants, timelockInvariants } from '../../model/invariants/index.ts';
import type { Invariant } from '../../model/invariants/invariant.ts';
import { contractAt, contracts } from '../../model/names.ts';
import { isCall, targetOf } from '../../model/steps.ts';
import type { Address } from '../../model/values.ts';
import { REPLACEABLE, type Subject } from '../build/build.ts';
import { type BuildOptions, loadBuild, loadUpgrade, requireSubjects } from '../build/load.ts';
import type { UpgradeBuild } from '../chain/deploy.ts';
import type { EngineName } from '../chain/engine.ts';
import { InputError } from '../errors.ts';
import { saveWithoutOverwriting } from '../files.ts';
import { type Divergence, identityOf } from '../lockstep/divergence.ts';
import type { Tally } from '../lockstep/tally.ts';
import { InapplicableStep, type ReplayOptions, Tester } from '../lockstep/tester.ts';
import { accountOf } from '../report/account.ts';
import { neverCalled, unreachedOutcomes } from '../report/reach.ts';
import type { Failure, Report, StepAccount } from '../report/report.ts';
import type { Counterexample } from '../shrink/shrink.ts';
import type { Trace } from '../trace/trace.ts';
import { formatTrace } from '../trace/write.ts';

export interface CommonOptions extends BuildOptions {
  /** A second build's folder, for upgrade steps. */
  readonly upgradeTo?: string | undefined;
  /** `fast` by default. `plain` is an unmodified VM that reads every getter again after every step. */
  readonly engine?: EngineName | undefined;
  /** Fail on a write to the escrow's or the timelock's storage that no getter shows. Off by default. */
  readonly strictWrites?: boolean | undefined;
  /** Invariants of your own, checked beside the built-in ones. */
  readonly invariants?: readonly Invariant[] | undefined;
  /** Stops the command early. The report then holds what was found so far, and is not a pass. */
  readonly signal?: AbortSignal | undefined;
}

export const DEFAULT_FAILURES_FOLDER = 'lockstep-failures';
export const FAILURE_STEM = 'failure';
const SUBJECTS: readonly Subject[] = ['escrow', 'timelock'];
const MAX_STORY = 40;

/** The contracts that a trace calls, itself or through the puppet. */
export function subjectsOf({ steps }: Trace): Subject[] {
  const targets = new Set(
    steps
      .filter(isCall)
      .flatMap((step) => (targetOf(step) === contracts.puppet ? [step.args[0]].flat() : [targetOf(step)])),
  );
  return SUBJECTS.filter((subject) => [...targets].some((target) => contractAt(target as Address) === subject));
}

export class Workbench {
  readonly tester: Tester;
  private readonly invariants: readonly Invariant[];

  constructor(private readonly options: CommonOptions) {
    const { upgradeTo, engine = 'fast', strictWrites = false, invariants = [] } = options;
    if (engine !== 'fast' && engine !== 'plain')
      throw new InputError(`engine must be fast or plain, not ${String(engine)}`);
    this.invariants = [...builtIn, ...invariants];
    const ids = this.invariants.map(({ id }) => id);
    const repeated = ids.find((id, i) => ids.indexOf(id) !== i);
    if (repeated !== undefined) throw new InputError(`two invariants have the ID ${repeated}`);

    const build = loadBuild(options);
    const found = upgradeTo === undefined ? {} : loadUpgrade(upgradeTo, build);
    // Only a contract behind a beacon can be upgraded, and only to one that is made to stand behind one.
    const upgrade: UpgradeBuild = Object.fromEntries(
      Object.entries(found).filter(([contract, next]) => !next.constructed && !build[contract as Subject].constructed),
    );
    this.tester = new Tester({ build, upgrade, engine, strictWrites }, this.invariants);
  }

  /** Refuses to test a bundled contract in place of the user's, or to leave a contract out of an upgrade unnoticed. */
  require(subjects: readonly Subject[], why: string, upgrades: boolean): void {
    const { build, upgrade } = this.tester.target;
    requireSubjects(build, this.options, subjects, why);
    const stuck = subjects.find((subject) => upgrade[subject] === undefined);
    if (!upgrades || stuck === undefined || this.options.upgradeTo === undefined) return;
    const other = stuck === 'escrow' ? 'timelock' : 'escrow';
    throw new InputError(
      `${why} tests the ${stuck}, but it cannot be upgraded: ${this.options.upgradeTo} has no ${build[stuck].name}, ` +
        `or one of the two builds sets it up in a constructor. To test the upgrade of the ${other} alone, use --suite ${other}.`,
    );
  }

  /** Replays a trace from a file. A step that cannot be run is the user's error. */
  async replay(file: string, trace: Trace, options: ReplayOptions = {}): Promise<Divergence | undefined> {
    try {
      return await this.tester.replay(trace, { signal: this.options.signal, ...options });
    } catch (error) {
      throw error instanceof InapplicableStep ? new InputError(`${file}: step ${error.step}: ${error.message}`) : error;
    }
  }

  save(folder: string, { trace, divergence }: Counterexample): string {
    return saveWithoutOverwriting(folder, FAILURE_STEM, formatTrace({ ...trace, title: identityOf(divergence) }));
  }

  /** Confirms the failure on the plain path, and tells its story. */
  async failure(file: string, { trace, divergence }: Counterexample): Promise<Failure> {
    await this.tester.confirm(trace, divergence);
    const story: StepAccount[] = [];
    let taken = 0;
    await this.tester.replay(trace, {
      onStep(step, result) {
        if (++taken > divergence.step - MAX_STORY) story.push(accountOf(step, result));
      },
    });
    const { step, during, differences, broken } = divergence;
    const command = this.replayCommand(file);
    return {
      trace: file,
      steps: trace.steps.length,
      title: identityOf(divergence),
      step,
      during,
      differences,
      broken,
      story,
      command,
    };
  }

  report(
    command: Report['command'],
    subjects: readonly Subject[],
    tally: Tally,
    details: Pick<Report, 'seconds' | 'failures'> & Partial<Pick<Report, 'search' | 'traces' | 'notes'>>,
  ): Report {
    const { build, upgrade, engine } = this.tester.target;
    const verdict = details.failures.length > 0 ? 'failed' : this.options.signal?.aborted ? 'interrupted' : 'passed';
    if (verdict === 'passed' && tally.steps === 0)
      throw new InputError('no call was compared, so nothing has passed; allow more time');
    const relevant = [
      ...subjects.flatMap((subject) => (subject === 'escrow' ? escrowInvariants : timelockInvariants)),
      ...(this.options.invariants ?? []),
    ];
    return {
      command,
      verdict,
      steps: tally.steps,
      invariants: Object.fromEntries(this.invariants.map(({ id }) => [id, tally.invariants[id] ?? 0])),
      traces: [],
      notes: [],
      ...details,
      engine,
      sources: REPLACEABLE.map((contract) => {
        const { name, file, bundled } = build[contract];
        return { contract, name, from: bundled ? 'bundled' : file, upgradeTo: upgrade[contract]?.file };
      }),
      claims: Object.fromEntries(this.invariants.map(({ id, claim }) => [id, claim])),
      notEvaluated: relevant.map(({ id }) => id).filter((id) => !tally.invariants[id]),
      outcomes: tally.outcomes,
      unreached: unreachedOutcomes(tally, build, subjects),
      neverCalled: neverCalled(tally, build, subjects),
      handlers: tally.handlers,
      unexplainedWrites: tally.unexplainedWrites,
    };
  }

  private replayCommand(file: string): string {
    const { artifacts, escrow, timelock, upgradeTo, strictWrites } = this.options;
    const flags = Object.entries({ artifacts, escrow, timelock, 'upgrade-to': upgradeTo });
    const words = flags.flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}`, value]));
    const target = file.startsWith('-') ? `.${path.sep}${file}` : file;
    return quote(['npx', 'lockstep', 'replay', target, ...words, ...(strictWrites ? ['--strict-writes'] : [])]);
  }
}
