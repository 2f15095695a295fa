/** What every command does alike: load the builds, turn a divergence into a confirmed failure, and make the report. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { invariants as builtIn, escrowInvariants, timelockInvariants } from '../../model/invariants/index.ts';
import type { Invariant } from '../../model/invariants/invariant.ts';
import { REPLACEABLE, type Subject } from '../build/build.ts';
import type { BuildOptions } from '../build/options.ts';
import type { EngineName } from '../chain/engine.ts';
import { InputError, Unconfirmed } from '../errors.ts';
import { saveWithoutOverwriting } from '../files.ts';
import { type Divergence, identityOf } from '../lockstep/divergence.ts';
import { emptyTally } from '../lockstep/tally.ts';
import { type Confirmation, InapplicableStep, type StepListener, Tester } from '../lockstep/tester.ts';
import { accountOf } from '../report/account.ts';
import { describeStep } from '../report/describe.ts';
import { neverCalled, unreachedOutcomes } from '../report/reach.ts';
import type { Failure, Report, StepAccount } from '../report/report.ts';
import type { Counterexample } from '../shrink/shrink.ts';
import type { Trace } from '../trace/trace.ts';
import { formatTrace } from '../trace/write.ts';
import { type Demand, loadBuilds, subjectsOf } from './demands.ts';
import { replayCommand } from './replay-command.ts';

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
  /** Hears that something has been found, before it is shrunk and confirmed. */
  readonly onFinding?: (() => void) | undefined;
}

export const DEFAULT_FAILURES_FOLDER = 'lockstep-failures';
export const FAILURE_STEM = 'failure';
/** The name under which the user is asked to save a trace that could only be printed. */
const UNSAVED_NAME = 'failure.json';
const UNCONFIRMED_STEM = 'unconfirmed';
const MAX_STORY = 40;

/** Nothing in it is known yet of where the trace is kept. */
type Finding = Omit<Failure, 'trace' | 'command'>;

/** The user's own invariants, if nothing else shows the failure. */
function ownInvariantsBehind({ differences, broken }: Divergence): readonly string[] | undefined {
  const isOwn = (id: string): boolean => !builtIn.some((invariant) => invariant.id === id);
  return differences.length === 0 && broken.length > 0 && broken.every(isOwn) ? broken : undefined;
}

export class Workbench {
  readonly tester: Tester;
  /** What the command has compared so far, and the time that it took. */
  readonly tally = emptyTally();
  seconds = 0;
  private readonly invariants: readonly Invariant[];
  /** A finding at the start belongs to every trace, and is confirmed once. */
  private readonly confirmations = new Map<Divergence, Confirmation>();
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
    const { signal, onFinding } = this.options;
    // Short traces never give way to the event loop, where an interruption is heard.
    await nextTurn();
    if (signal?.aborted) return undefined;
    await this.tester.prepare(trace.setup, signal);
    const startedAt = performance.now();
    try {
      const divergence = await this.tester.replay(trace, { tally: this.tally, signal, onStep });
      if (divergence) onFinding?.();
      return this.tester.findingsAtStart(trace.setup).find((one) => identityOf(one) === trace.title) ?? divergence;
    } catch (error) {
      throw error instanceof InapplicableStep ? new InputError(`${file}: step ${error.step}: ${error.message}`) : error;
    } finally {
      this.seconds += (performance.now() - startedAt) / 1000;
    }
  }

  /** What is wrong with the trace's starting world. If the trace was saved for one such finding, just that one. */
  findingsAtStart({ setup, title }: Trace): readonly Divergence[] {
    const findings = this.tester.findingsAtStart(setup);
    const own = findings.filter((finding) => identityOf(finding) === title);
    return own.length > 0 ? own : findings;
  }

  /** The invariants that the trace was saved for breaking, and that this command was not given. */
  lackedBy({ invariants = [] }: Trace): string[] {
    return invariants.filter((id) => !this.invariants.some((invariant) => invariant.id === id));
  }

  /** Like `replay`, but refuses to pass a trace without the invariants that it is there to check. */
  async check(file: string, trace: Trace, onStep?: StepListener): Promise<Divergence | undefined> {
    const divergence = await this.replay(file, trace, onStep);
    const lacked = this.lackedBy(trace);
    if (divergence || lacked.length === 0 || this.options.signal?.aborted) return divergence;
    throw new InputError(
      `${file}: cannot be checked without your own invariant ${lacked.join(', ')}, which the command line cannot take. ` +
        "Use the library's replay(file, { invariants }).",
    );
  }

  /** Confirms the failure of a trace that is in a file already. */
  async failureIn(file: string, found: Counterexample): Promise<Failure> {
    const finding = await this.confirm(found);
    if (finding === undefined) throw new Unconfirmed(file);
    return this.locate(finding, file, found.divergence);
  }

  /** Confirms a failure and saves its trace. One that is refuted is kept under a name that no run replays. */
  async saveFailure(folder: string, found: Counterexample): Promise<Failure> {
    const { trace, divergence } = found;
    const finding = await this.confirm(found);
    const title = identityOf(divergence);
    const text = formatTrace({ ...trace, title, invariants: ownInvariantsBehind(divergence) });
    let file: string;
    try {
      file = saveWithoutOverwriting(folder, finding ? FAILURE_STEM : UNCONFIRMED_STEM, text);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (finding === undefined) throw new Unconfirmed(`A trace that could not be saved (${title})`);
      return { ...this.locate(finding, UNSAVED_NAME, divergence), trace: '', unsaved: { reason: error.message, text } };
    }
    if (finding === undefined) throw new Unconfirmed(file);
    return this.locate(finding, file, divergence);
  }

  /** @returns nothing if the unmodified VM refutes it. */
  private async confirm({ trace, divergence }: Counterexample): Promise<Finding | undefined> {
    const { signal } = this.options;
    const heard: StepAccount[] = [];
    const onStep: StepListener = (step, result) => void heard.push(accountOf(step, result));
    const result =
      this.confirmations.get(divergence) ?? (await this.tester.confirm(trace, divergence, { signal, onStep }));
    if (divergence.step === 0) this.confirmations.set(divergence, result);
    if (result === 'refuted') return undefined;
    const { step, during, differences, broken } = divergence;
    const confirmed = result === 'confirmed';
    const story = confirmed
      ? heard
      : trace.steps
          .slice(Math.max(0, step - MAX_STORY), step)
          .map((taken) => ({ step: describeStep(taken), calls: [], changes: [] }));
    return {
      steps: trace.steps.length,
      title: identityOf(divergence),
      confirmed,
      step,
      during,
      differences,
      broken,
      story,
    };
  }

  private locate(finding: Finding, file: string, divergence: Divergence): Failure {
    const command = ownInvariantsBehind(divergence) ? '' : replayCommand(file, this.options);
    return { trace: file, ...finding, command };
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
        const { name, source, file, bundled } = build[contract];
        const next = upgrade[contract];
        const from = bundled ? 'bundled' : file;
        return {
          contract,
          name,
          source,
          from,
          upgradeTo: next?.file,
          upgradeName: next?.name,
          upgradeSource: next?.source,
        };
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
}
