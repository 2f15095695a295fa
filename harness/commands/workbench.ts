/** What every command does alike: load the builds, turn a divergence into a confirmed failure, and make the report. */
import path from 'node:path';
import { quote } from 'shell-quote';
import { invariants as builtIn, escrowInvariants, timelockInvariants } from '../../model/invariants/index.ts';
import type { Invariant } from '../../model/invariants/invariant.ts';
import { REPLACEABLE, type Subject } from '../build/build.ts';
import { BUILD_FLAGS, type BuildOptions } from '../build/options.ts';
import type { EngineName } from '../chain/engine.ts';
import { InputError, Unconfirmed } from '../errors.ts';
import { saveWithoutOverwriting } from '../files.ts';
import { type Divergence, identityOf } from '../lockstep/divergence.ts';
import { emptyTally } from '../lockstep/tally.ts';
import { InapplicableStep, type StepListener, Tester } from '../lockstep/tester.ts';
import { accountOf } from '../report/account.ts';
import { neverCalled, unreachedOutcomes } from '../report/reach.ts';
import type { Failure, Report, StepAccount } from '../report/report.ts';
import type { Counterexample } from '../shrink/shrink.ts';
import type { Trace } from '../trace/trace.ts';
import { formatTrace } from '../trace/write.ts';
import { type Demand, loadBuilds, subjectsOf } from './demands.ts';

export interface CommonOptions extends BuildOptions {
  /** `fast` by default. `plain` is an unmodified VM. */
  readonly engine?: EngineName | undefined;
  /** Read every watched getter again after every step, and not just those whose storage changed. Off by default. */
  readonly reread?: boolean | undefined;
  /** Fail on a write to the escrow's or the timelock's storage that no getter shows. Off by default. */
  readonly strictWrites?: boolean | undefined;
  /** Invariants of your own, checked beside the built-in ones. */
  readonly invariants?: readonly Invariant[] | undefined;
  /** Stops the command early. The report then holds what was found so far, and is not a pass. */
  readonly signal?: AbortSignal | undefined;
}

export const DEFAULT_FAILURES_FOLDER = 'lockstep-failures';
export const FAILURE_STEM = 'failure';
const UNCONFIRMED_STEM = 'unconfirmed';
const MAX_STORY = 40;

export class Workbench {
  readonly tester: Tester;
  /** What the command has compared so far, and the time that it took. */
  readonly tally = emptyTally();
  seconds = 0;
  private readonly invariants: readonly Invariant[];
  private readonly subjects: readonly Subject[];

  constructor(
    private readonly options: CommonOptions,
    demands: readonly Demand[],
  ) {
    const { engine = 'fast', reread = false, strictWrites = false, invariants = [] } = options;
    if (engine !== 'fast' && engine !== 'plain')
      throw new InputError(`engine must be fast or plain, not ${String(engine)}`);
    this.invariants = [...builtIn, ...invariants];
    const ids = this.invariants.map(({ id }) => id);
    const repeated = ids.find((id, i) => ids.indexOf(id) !== i);
    if (repeated !== undefined) throw new InputError(`two invariants have the ID ${repeated}`);
    this.subjects = subjectsOf(demands);
    this.tester = new Tester({ ...loadBuilds(options, demands), engine, reread, strictWrites }, this.invariants);
  }

  /** Replays a trace from a file. A step that cannot be run is the user's error. */
  async replay(file: string, trace: Trace, onStep?: StepListener): Promise<Divergence | undefined> {
    await this.tester.prepare(trace.setup);
    const startedAt = performance.now();
    try {
      return await this.tester.replay(trace, { tally: this.tally, signal: this.options.signal, onStep });
    } catch (error) {
      throw error instanceof InapplicableStep ? new InputError(`${file}: step ${error.step}: ${error.message}`) : error;
    } finally {
      this.seconds += (performance.now() - startedAt) / 1000;
    }
  }

  /** Confirms the failure of a trace that is in a file already. */
  async failureIn(file: string, found: Counterexample): Promise<Failure> {
    if ((await this.tester.confirm(found.trace, found.divergence)) !== 'confirmed') throw new Unconfirmed(file);
    return this.describe(file, found);
  }

  /** Confirms a failure and saves its trace. One that is not confirmed is kept under a name that no run replays. */
  async saveFailure(folder: string, found: Counterexample): Promise<Failure> {
    const isConfirmed = (await this.tester.confirm(found.trace, found.divergence)) === 'confirmed';
    const text = formatTrace({ ...found.trace, title: identityOf(found.divergence) });
    const file = saveWithoutOverwriting(folder, isConfirmed ? FAILURE_STEM : UNCONFIRMED_STEM, text);
    if (!isConfirmed) throw new Unconfirmed(file);
    return this.describe(file, found);
  }

  private async describe(file: string, { trace, divergence }: Counterexample): Promise<Failure> {
    const story: StepAccount[] = [];
    let taken = 0;
    await this.tester.replay(trace, {
      onStep(step, result) {
        if (++taken > divergence.step - MAX_STORY) story.push(accountOf(step, result));
      },
    });
    const { step, during, differences, broken } = divergence;
    const [title, command] = [identityOf(divergence), this.replayCommand(file)];
    return { trace: file, steps: trace.steps.length, title, step, during, differences, broken, story, command };
  }

  report(
    command: Report['command'],
    details: Pick<Report, 'failures'> & Partial<Pick<Report, 'search' | 'traces' | 'notes'>>,
  ): Report {
    const { tally, subjects } = this;
    const { build, upgrade, engine } = this.tester.target;
    const verdict = details.failures.length > 0 ? 'failed' : this.options.signal?.aborted ? 'interrupted' : 'passed';
    if (verdict === 'passed' && tally.steps === 0) throw new InputError('no call was compared, so nothing has passed');
    if (verdict === 'passed' && this.options.upgradeTo !== undefined && tally.upgrades === 0) {
      throw new InputError(
        `no upgrade step was taken, so ${this.options.upgradeTo} was not tested. A trace needs {"upgrade": true}, and a run more time.`,
      );
    }
    const relevant = [
      ...subjects.flatMap((subject) => (subject === 'escrow' ? escrowInvariants : timelockInvariants)),
      ...(this.options.invariants ?? []),
    ];
    return {
      command,
      verdict,
      steps: tally.steps,
      seconds: this.seconds,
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
    const { strictWrites } = this.options;
    const words = Object.entries(BUILD_FLAGS).flatMap(([option, [declaration]]) => {
      const [flag = ''] = declaration.split(' ');
      const value: unknown = this.options[option as keyof BuildOptions];
      return typeof value === 'string' ? [flag, value] : value ? [flag] : [];
    });
    const target = file.startsWith('-') ? `.${path.sep}${file}` : file;
    return quote(['npx', 'lockstep', 'replay', target, ...words, ...(strictWrites ? ['--strict-writes'] : [])]);
  }
}
