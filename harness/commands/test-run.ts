/** What every command does alike: load the builds, turn a divergence into a confirmed failure, and make the report. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Invariant } from '../../model/core/invariant.ts';
import { Measurement } from '../coverage/measure.ts';
import { InputError, Unconfirmed } from '../errors.ts';
import { saveWithoutOverwriting } from '../files.ts';
import { locate } from '../locate/locate.ts';
import type { Place } from '../locate/place.ts';
import { formatEntry } from '../lockstep/accept.ts';
import { type Divergence, identityOf } from '../lockstep/divergence.ts';
import { callsIn, count, emptyTally } from '../lockstep/tally.ts';
import { type Confirmation, InapplicableStep, type StepListener, Tester } from '../lockstep/tester.ts';
import { Narrator } from '../report/account.ts';
import { functionReach, invariantsToList, neverCalled, unreachedOutcomes } from '../report/reach.ts';
import type { Failure, Report, StepAccount } from '../report/report.ts';
import { fileHash, sourcesOf, version } from '../report/sources.ts';
import type { Counterexample } from '../shrink/shrink.ts';
import { artifactsToRead, Sources } from '../source/sources.ts';
import type { Trace } from '../trace/trace.ts';
import { formatTrace } from '../trace/write.ts';
import { type Project, type ProjectOptions, targetWith } from './project.ts';
import { replayCommand } from './replay-command.ts';
import { loadBuilds, type Scope, subjectsOf } from './scope.ts';

export interface CommonOptions extends ProjectOptions {
  /** Read every watched getter again after every step, and not just those whose storage changed. Off by default. */
  readonly reread?: boolean | undefined;
  /** Fail on a write to a tested contract's storage that no getter shows. Off by default. */
  readonly strictWrites?: boolean | undefined;
  /** Measure which lines and branches of the contracts run in compared calls. It slows the command. Off by default. */
  readonly coverage?: boolean | undefined;
  /** Invariants of your own, checked beside the built-in ones and the config's. */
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

/** The broken invariants, if they are the user's own and nothing else shows the failure. */
function onlyBreaks(
  { differences, broken }: Divergence,
  isOwn: (id: string) => boolean,
): readonly string[] | undefined {
  return differences.length === 0 && broken.length > 0 && broken.every(isOwn) ? broken : undefined;
}

export class TestRun {
  readonly tester: Tester;
  /** What the command has compared so far, and the time that it took. */
  readonly tally = emptyTally();
  seconds = 0;
  /** Nothing unless coverage is asked for. */
  readonly measurement: Measurement | undefined;
  private readonly sources = new Sources();
  private readonly places = new Map<Divergence, readonly Place[]>();
  private readonly notes: string[] = [];
  private readonly invariants: readonly Invariant[];
  /** A finding at the start belongs to every trace, and is confirmed once. */
  private readonly confirmations = new Map<Divergence, Confirmation>();
  private readonly subjects: readonly string[];
  private readonly options: CommonOptions;
  /** Taken at the start, as the file may be edited during a long run. */
  private readonly configHash: string | undefined;

  constructor(
    readonly project: Project<CommonOptions>,
    scopes: readonly Scope[],
  ) {
    this.options = project.options;
    this.configHash = project.configFile && fileHash(project.configFile);
    const { engine = 'fast', reread = false, strictWrites = false, invariants = [] } = this.options;
    if (engine !== 'fast' && engine !== 'plain')
      throw new InputError(`engine must be fast or plain, not ${String(engine)}`);
    const target = targetWith(
      project.config,
      { ...loadBuilds(project, scopes), engine, reread, strictWrites },
      invariants,
    );
    this.invariants = [...target.system.invariants, ...invariants];
    const ids = this.invariants.map(({ id }) => id);
    const repeated = ids.find((id, i) => ids.indexOf(id) !== i);
    if (repeated !== undefined) throw new InputError(`two invariants have the ID ${repeated}`);
    this.subjects = subjectsOf(target.system, scopes);
    if (this.options.coverage)
      this.measurement = new Measurement(
        this.sources,
        artifactsToRead(target, target.system.testedWith(this.subjects)),
      );
    this.tester = new Tester(target, this.invariants, this.measurement?.meter?.monitorOfStart);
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
      const divergence = await this.tester.replay(trace, {
        tally: this.tally,
        monitor: this.measurement?.meter?.monitor,
        signal,
        onStep,
      });
      if (divergence) onFinding?.();
      return this.tester.findingsAtStart(trace.setup).find((one) => identityOf(one) === trace.title) ?? divergence;
    } catch (error) {
      throw error instanceof InapplicableStep ? error.in(file) : error;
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
      `${file}: cannot be checked without your own invariant ${lacked.join(', ')}. ` +
        "Put it in the config's invariants, or use the library's replay(file, { invariants }).",
    );
  }

  /** Confirms the failure of a trace that is in a file already. */
  async failureIn(file: string, found: Counterexample): Promise<Failure> {
    const finding = await this.confirm(found);
    if (finding === undefined) throw new Unconfirmed(file);
    return this.withTrace(finding, file, found.divergence);
  }

  /** Confirms a failure and saves its trace. One that is refuted is kept under a name that no run replays. */
  async saveFailure(folder: string, found: Counterexample): Promise<Failure> {
    const { trace, divergence } = found;
    const finding = await this.confirm(found);
    const title = identityOf(divergence);
    const invariants = onlyBreaks(divergence, (id) => !this.project.bundled.invariants.some((one) => one.id === id));
    const text = formatTrace(this.project.system, { ...trace, title, invariants });
    let file: string;
    try {
      file = saveWithoutOverwriting(folder, finding ? FAILURE_STEM : UNCONFIRMED_STEM, text);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (finding === undefined) throw new Unconfirmed(`A trace that could not be saved (${title})`);
      return {
        ...this.withTrace(finding, UNSAVED_NAME, divergence),
        trace: '',
        unsaved: { reason: error.message, text },
      };
    }
    if (finding === undefined) throw new Unconfirmed(file);
    return this.withTrace(finding, file, divergence);
  }

  /** @returns nothing if the unmodified VM refutes it. */
  private async confirm({ trace, divergence }: Counterexample): Promise<Finding | undefined> {
    const { signal } = this.options;
    const heard: StepAccount[] = [];
    const { system } = this.tester.target;
    const narrator = new Narrator(system);
    const { nicknames } = narrator;
    for (const taken of trace.steps.slice(0, Math.max(0, divergence.step - MAX_STORY))) nicknames.learn(system, taken);
    const onStep: StepListener = (step, result) => void heard.push(narrator.accountOf(step, result));
    const result =
      this.confirmations.get(divergence) ?? (await this.tester.confirm(trace, divergence, { signal, onStep }));
    if (divergence.step === 0) this.confirmations.set(divergence, result);
    if (result === 'refuted') return undefined;
    const { step, during, differences, broken, accept, remedy } = divergence;
    const confirmed = result === 'confirmed';
    const story = confirmed
      ? heard
      : trace.steps.slice(Math.max(0, step - MAX_STORY), step).map((taken) => narrator.accountOf(taken));
    const places = confirmed ? await this.placesOf({ trace, divergence }) : [];
    return {
      steps: trace.steps.length,
      title: identityOf(divergence),
      confirmed,
      step,
      during,
      differences: nicknames.applyTo(differences),
      broken,
      places: places.map((place) => ({ ...place, about: nicknames.applyTo(place.about) })),
      accept,
      ...(remedy !== undefined && { remedy }),
      story,
      names: nicknames.legend,
    };
  }

  /** A fault in this must not cost the finding. */
  private async placesOf(found: Counterexample): Promise<readonly Place[]> {
    const { tester, sources, invariants } = this;
    const places =
      this.places.get(found.divergence) ??
      (await locate(tester, found, { sources, invariants, signal: this.options.signal }).catch((error: unknown) => {
        this.notes.push(`The place of "${identityOf(found.divergence)}" could not be found: ${String(error)}`);
        return [];
      }));
    this.places.set(found.divergence, places);
    return places;
  }

  private withTrace(finding: Finding, file: string, divergence: Divergence): Failure {
    const { invariants = [], config } = this.options;
    const needsCode =
      typeof config === 'object' || onlyBreaks(divergence, (id) => invariants.some((one) => one.id === id));
    const command = needsCode ? '' : replayCommand(file, this.project.flags);
    return { trace: file, ...finding, command };
  }

  report(
    command: Report['command'],
    details: Pick<Report, 'failures'> & Partial<Pick<Report, 'search' | 'traces' | 'notes'>>,
  ): Report {
    const { tally, tester } = this;
    const { system, upgraded, engine, accept } = tester.target;
    const covered = system.testedWith(this.subjects);
    const verdict = details.failures.length > 0 ? 'failed' : this.options.signal?.aborted ? 'interrupted' : 'passed';
    if (verdict === 'passed' && callsIn(tally) === 0)
      throw new InputError('no call was compared, so nothing has passed');
    if (verdict === 'passed' && this.options.upgradeTo !== undefined && tally.upgrades === 0) {
      throw new InputError(
        `no upgrade step was taken, so ${this.options.upgradeTo} was not tested. A trace needs {"upgrade": true}, and a run more time.`,
      );
    }
    const broken = details.failures.flatMap((failure) => failure.broken);
    const listed = invariantsToList(this.invariants, tester.target, this.subjects, tally, broken);
    const bothBuilds = [...covered, ...upgraded.testedWith(this.subjects)];
    const starts = tester.allStarted();
    const counts = { ...tally.accepted };
    for (const start of starts)
      for (const [entry, times] of Object.entries(start.accepted)) count(counts, entry, times);
    const refusals = Object.keys(tally.refusals).map((refusal) => `One way of deploying was not tested: ${refusal}.`);
    return {
      version,
      date: new Date().toISOString(),
      command,
      verdict,
      steps: tally.steps,
      unpredictedSteps: tally.unpredicted,
      seconds: this.seconds,
      invariants: Object.fromEntries(listed.map(({ id }) => [id, tally.invariants[id] ?? 0])),
      traces: [],
      ...details,
      notes: [...refusals, ...this.sources.notes(), ...this.notes, ...(details.notes ?? [])],
      engine,
      sources: sourcesOf(
        tester.target,
        starts.flatMap(({ deployment }) => deployment ?? []),
      ),
      subjects: this.subjects,
      covered: covered.map(({ name }) => name),
      config: this.project.configFile,
      configHash: this.configHash,
      ...(typeof this.options.config === 'object' && { hasInlineConfig: true }),
      accepted: accept.map(({ reason, ...entry }, i) => ({ entry: formatEntry(entry), reason, count: counts[i] ?? 0 })),
      claims: Object.fromEntries(listed.map(({ id, claim }) => [id, claim])),
      preconditions: Object.fromEntries(listed.map(({ id, when }) => [id, when])),
      notEvaluated: listed.map(({ id }) => id).filter((id) => !tally.invariants[id]),
      functions: functionReach(tally, bothBuilds),
      outcomes: tally.outcomes,
      unreached: unreachedOutcomes(tally, covered),
      neverCalled: [...new Set(neverCalled(tally, bothBuilds))],
      handlers: tally.handlers,
      unexplainedWrites: tally.unexplainedWrites,
      ...(this.measurement && { wantsCoverage: true, coverage: this.measurement.coverage() }),
    };
  }
}
