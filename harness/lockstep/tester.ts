/** Runs traces against one build. A random run, a replay and a shrink attempt all come through here. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Invariant } from '../../model/invariants/invariant.ts';
import type { Setup } from '../../model/steps.ts';
import { NotModelled } from '../../model/revert.ts';
import type { Trace, TraceStep } from '../trace/trace.ts';
import type { Divergence } from './divergence.ts';
import { Session, type StepOptions, type StepResult, UNEXPLAINED_WRITE } from './session.ts';
import { type Focus, start } from './start.ts';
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
}

export type StepListener = (step: TraceStep, result: StepResult) => void;

export type Confirmation = 'confirmed' | 'refuted' | 'interrupted';

interface Audience {
  readonly tally?: Tally;
  readonly onStep?: StepListener | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** The EVM never gives way to the event loop, so signals and messages would go unheard. */
export const STEPS_PER_TURN = 128;

function keyOf({ engine }: Target, setup: Setup, focus?: Focus): string {
  return [
    engine,
    setup.protectEscrow,
    setup.setAssetManager,
    setup.initialize,
    focus && (focus.during ?? 'focused'),
  ].join();
}

export class Tester {
  private readonly sessions = new Map<string, Session | Divergence>();

  constructor(
    readonly target: Target,
    private readonly invariants: readonly Invariant[],
  ) {}

  /** The starting world, or the reason why the build cannot get there. It is deployed once, and rewound after that. */
  session(setup: Setup): Promise<Session | Divergence> {
    return this.open(this.target, setup);
  }

  /** Deploys a starting world, unless that is done. @returns the seconds that it took, which are start-up. */
  async prepare(setup: Setup): Promise<number> {
    if (this.sessions.has(keyOf(this.target, setup))) return 0;
    const startedAt = performance.now();
    await this.session(setup);
    return (performance.now() - startedAt) / 1000;
  }

  get check(): StepOptions['check'] {
    return this.target.reread ? 'everything' : 'full';
  }

  /** @returns the first divergence, if there is one. */
  async replay(trace: Trace, { tally = emptyTally(), onStep, signal }: Audience = {}): Promise<Divergence | undefined> {
    const session = await this.session(trace.setup);
    if (!(session instanceof Session)) return session;
    for (const [i, step] of trace.steps.entries()) {
      if (i % STEPS_PER_TURN === STEPS_PER_TURN - 1) await nextTurn();
      if (signal?.aborted) return undefined;
      const result = await this.take(session, step, i, { tally, check: this.check });
      onStep?.(step, result);
      if (result.divergence) return result.divergence;
    }
    return undefined;
  }

  /** Runs a failing trace again on the unmodified VM. `onStep` hears of the last steps up to the failing one, 40 at most. */
  async confirm(trace: Trace, found: Divergence, { onStep, signal }: Audience = {}): Promise<Confirmation> {
    let taken = 0;
    await this.replay(trace, { signal, onStep: (step, result) => ++taken > found.step - 40 && onStep?.(step, result) });
    if (signal?.aborted) return 'interrupted';
    return (await this.confirms(trace, found)) ? 'confirmed' : 'refuted';
  }

  private async confirms(trace: Trace, found: Divergence): Promise<boolean> {
    if (this.target.engine === 'plain') return true;
    // Whether a write is unexplained depends on all the facts, and not just on those that differed.
    const isFocused = !found.symptoms.some((symptom) => symptom.endsWith(UNEXPLAINED_WRITE));
    const session = await this.open({ ...this.target, engine: 'plain' }, trace.setup, isFocused ? found : undefined);
    const again = session instanceof Session ? await this.retrace(session, trace, found, isFocused) : session;
    return again?.step === found.step;
  }

  private async retrace(
    session: Session,
    trace: Trace,
    found: Divergence,
    isFocused: boolean,
  ): Promise<Divergence | undefined> {
    const tally = emptyTally();
    for (const [i, step] of trace.steps.slice(0, found.step).entries()) {
      await nextTurn();
      const isLast = i === found.step - 1;
      if (isLast && found.broken.length > 0) {
        // Invariants add up all the escrow records.
        const ids = Array.from({ length: Number(session.world.escrow.lastId) }, (_, n) => BigInt(n + 1));
        await session.compare(
          session.world.escrow.initialized
            ? [...ids, BigInt(ids.length + 1)].map((id) => session.facts.getter('escrow.getEscrow', id))
            : [],
        );
      }
      const check = !isFocused ? 'full' : isLast ? 'everything' : 'outcome';
      const { divergence } = await this.take(session, step, i, { tally, check, also: isLast ? found.questions : [] });
      if (divergence) return divergence;
    }
    return undefined;
  }

  private async take(session: Session, step: TraceStep, index: number, options: StepOptions): Promise<StepResult> {
    if ('upgrade' in step && Object.keys(this.target.upgrade).length === 0) {
      throw new InapplicableStep(index + 1, 'an upgrade step needs a second build: give one with --upgrade-to');
    }
    try {
      return await session.step(step, options);
    } catch (error) {
      throw error instanceof NotModelled ? new InapplicableStep(index + 1, error.message) : error;
    }
  }

  private async open(target: Target, setup: Setup, focus?: Focus): Promise<Session | Divergence> {
    const key = keyOf(target, setup, focus);
    let session = this.sessions.get(key);
    if (session === undefined) this.sessions.set(key, (session = await start(target, setup, this.invariants, focus)));
    else if (session instanceof Session) await session.rewind();
    return session;
  }
}
