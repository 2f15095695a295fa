/** Runs traces against one build. A random run, a replay and a shrink attempt all come through here. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Invariant } from '../../model/core/invariant.ts';
import { NotModelled } from '../../model/core/revert.ts';
import { type Setup, setupKey } from '../../model/core/steps.ts';
import { InputError } from '../errors.ts';
import type { Trace, TraceStep } from '../trace/trace.ts';
import { type Divergence, UNEXPLAINED_WRITE } from './divergence.ts';
import { type Monitor, UNMONITORED } from './monitor.ts';
import type { Session, StepOptions, StepResult } from './session.ts';
import { type Start, start } from './start.ts';
import { emptyTally, type Tally } from './tally.ts';
import type { Target } from './target.ts';

/** A step that cannot be run, so that the trace does not apply. */
export class InapplicableStep extends Error {
  constructor(
    readonly step: number,
    reason: string,
  ) {
    super(reason);
  }

  in(file: string): InputError {
    return new InputError(`${file}: ${this.step === 0 ? 'setup' : `step ${this.step}`}: ${this.message}`);
  }
}

export type StepListener = (step: TraceStep, result: StepResult) => void;

export type Confirmation = 'confirmed' | 'refuted' | 'interrupted';

interface Audience {
  readonly tally?: Tally;
  readonly monitor?: Monitor | undefined;
  readonly onStep?: StepListener | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** Steps that run little bytecode never give way to the event loop, so signals and messages would go unheard. */
export const STEPS_PER_TURN = 128;

/** How many of a failing trace's last steps are run again on the plain engine. */
const CONFIRMED_STEPS = 40;

/** Resolves to nothing if the action is interrupted. */
export async function unlessAborted<T>(
  signal: AbortSignal | undefined,
  action: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await action();
  } catch (error) {
    if (signal?.aborted && error === signal.reason) return undefined;
    throw error;
  }
}

export class Tester {
  private readonly starts = new Map<string, Start>();

  constructor(
    readonly target: Target,
    private readonly invariants: readonly Invariant[] = target.system.invariants,
    /** Watches each starting world being set up. */
    private readonly monitorOf?: (setup: Setup) => Monitor,
  ) {}

  /**
   * The starting world, and what is wrong with it. It is deployed once, and rewound after that.
   * @throws the signal's reason, if it aborts.
   */
  async start(setup: Setup, signal?: AbortSignal): Promise<Start> {
    const key = setupKey(setup);
    let started = this.starts.get(key);
    if (started) await started.session?.rewind();
    else {
      started = await start(this.target, setup, this.invariants, { signal, monitor: this.monitorOf?.(setup) });
      this.starts.set(key, started);
    }
    return started;
  }

  /** Deploys a starting world, unless that is done. @returns the seconds that it took, which are start-up. */
  async prepare(setup: Setup, signal?: AbortSignal): Promise<number> {
    if (this.starts.has(setupKey(setup))) return 0;
    const startedAt = performance.now();
    await unlessAborted(signal, () => this.start(setup, signal));
    return (performance.now() - startedAt) / 1000;
  }

  /** The starting world, if it has been set up. It is not rewound. */
  started(setup: Setup): Start | undefined {
    return this.starts.get(setupKey(setup));
  }

  allStarted(): Start[] {
    return [...this.starts.values()];
  }

  /** What was found while the world was set up, if it has been. */
  findingsAtStart(setup: Setup): readonly Divergence[] {
    return this.started(setup)?.findings ?? [];
  }

  /** @returns the first step's divergence, or else the first finding at the start. Nothing more is found once the signal aborts. */
  async replay(
    trace: Trace,
    { tally = emptyTally(), monitor, onStep, signal }: Audience = {},
  ): Promise<Divergence | undefined> {
    const found = await unlessAborted(signal, async () => {
      const { session, refusal } = await this.start(trace.setup, signal);
      if (refusal !== undefined) throw new InapplicableStep(0, refusal.message);
      for (const [i, step] of trace.steps.entries()) {
        if (session === undefined) break;
        const result = await this.take(session, step, i, { tally, signal }, monitor);
        onStep?.(step, result);
        if (result.divergence) return result.divergence;
      }
      return undefined;
    });
    return found ?? this.findingsAtStart(trace.setup)[0];
  }

  /**
   * Runs a failing trace again, with its last steps on the plain engine, where no answer is remembered. `onStep` hears of
   * those steps. The plain engine is several times slower, so a long trace gets to them on the fast one.
   */
  async confirm(trace: Trace, found: Divergence, { onStep, signal }: Audience = {}): Promise<Confirmation> {
    const isConfirmed = await unlessAborted(signal, async () => {
      signal?.throwIfAborted();
      if (found.step > 0) return (await this.retrace(trace, found, { onStep, signal }))?.step === found.step;
      if (this.target.engine === 'plain') return true;
      const plain = { ...this.target, engine: 'plain' } as const;
      // Whether a write is unexplained depends on all the facts, and not just on those that differed.
      const focus = found.symptoms.some((symptom) => symptom.endsWith(UNEXPLAINED_WRITE)) ? undefined : found;
      const { findings } = await start(plain, trace.setup, this.invariants, { focus, signal });
      return findings.some(({ during, symptoms }) => during === found.during && symptoms[0] === found.symptoms[0]);
    });
    return isConfirmed === undefined ? 'interrupted' : isConfirmed ? 'confirmed' : 'refuted';
  }

  private async retrace(
    trace: Trace,
    found: Divergence,
    { onStep, signal }: Audience,
  ): Promise<Divergence | undefined> {
    const { session } = await this.start(trace.setup, signal);
    const tally = emptyTally();
    for (const [i, step] of trace.steps.slice(0, found.step).entries()) {
      if (session === undefined) break;
      const left = found.step - i;
      const last = left === 1 ? ({ rereading: 'needed', also: found.queries } as const) : {};
      const take = (): Promise<StepResult> => this.take(session, step, i, { tally, signal, ...last });
      const result = await (left > CONFIRMED_STEPS ? take() : session.chain.onPlainEngine(take));
      if (left <= CONFIRMED_STEPS) onStep?.(step, result);
      if (result.divergence) return result.divergence;
    }
    return undefined;
  }

  private async take(
    session: Session,
    step: TraceStep,
    index: number,
    options: StepOptions,
    monitor = UNMONITORED,
  ): Promise<StepResult> {
    if (index % STEPS_PER_TURN === STEPS_PER_TURN - 1) await nextTurn();
    options.signal?.throwIfAborted();
    if ('upgrade' in step && Object.keys(this.target.upgrade).length === 0) {
      throw new InapplicableStep(index + 1, 'an upgrade step needs a second build: give one with --upgrade-to');
    }
    try {
      return await monitor.step(session, step, options);
    } catch (error) {
      throw error instanceof NotModelled ? new InapplicableStep(index + 1, error.message) : error;
    }
  }
}
