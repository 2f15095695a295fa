/** Reduces a failing trace to a short and simple one that still shows the same failure. */
import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { startingWorld } from '../../model/genesis.ts';
import type { Prediction } from '../../model/predict.ts';
import { DEFAULT_SETUP, isCall, type Setup, setupKey, type Step } from '../../model/steps.ts';
import type { World } from '../../model/world.ts';
import { type Divergence, isSameFailure } from '../lockstep/divergence.ts';
import { variantOf } from '../lockstep/target.ts';
import { InapplicableStep, type Tester } from '../lockstep/tester.ts';
import type { Trace } from '../trace/trace.ts';
import { predictAll, without, withoutIdleSteps, withoutPairs } from './removals.ts';
import { unwrapped, withPlainAsset, withSimplerCalls } from './restructurings.ts';
import { substitutions, withStandIns } from './substitutions.ts';

export interface Counterexample {
  readonly trace: Trace;
  readonly divergence: Divergence;
}

interface Constraints {
  /** Ends the shrinking early, with the best so far. */
  readonly signal?: AbortSignal | undefined;
  /** A further demand on every candidate, besides showing the same failure. */
  readonly keeps?: (divergence: Divergence) => boolean;
}

/** Longer traces are only simplified as a whole. Trying each step and each pair would cost too much. */
const SHORT = 16;
/** Once this many steps have run, values are left as they are. Steps are still removed. */
const STEP_BUDGET = 20_000;

function fingerprint(setup: Setup, steps: readonly Step[]): string {
  const text = steps.map((step) =>
    Object.values(step).map((field) => (Array.isArray(field) ? field.join(';') : field)),
  );
  return createHash('sha1')
    .update(`${setupKey(setup)}|${text.join('|')}`)
    .digest('base64');
}

class Shrinker {
  private readonly tried = new Set<string>();
  private readonly worlds = new Map<Setup, World>();
  private original: Divergence;
  private stepsRun = 0;
  private improvements = 0;
  private known: Prediction[] | undefined;

  constructor(
    private readonly tester: Tester,
    private setup: Setup,
    private steps: readonly Step[],
    private divergence: Divergence,
    private readonly options: Constraints,
  ) {
    this.original = divergence;
    this.tried.add(fingerprint(setup, steps));
  }

  async run(): Promise<Counterexample> {
    await this.accept(withoutIdleSteps(this.steps, this.predictions()));
    let before: number;
    do {
      before = this.improvements;
      await this.removeRuns(Math.ceil(this.steps.length / SHORT));
      if (setupKey(this.setup) !== setupKey(DEFAULT_SETUP)) await this.accept(this.steps, DEFAULT_SETUP);
      await this.accept(withPlainAsset(this.steps));
      while (await this.acceptFirst(() => unwrapped(this.steps, this.predictions())));
      while (await this.acceptFirst(() => withSimplerCalls(this.steps)));
      // While a trace is still getting shorter, simplifying its values is mostly wasted.
      if (this.improvements > before) continue;
      await this.simplifyValues();
      await this.removeRuns(1);
      if (this.steps.length <= SHORT)
        await this.acceptFirst(() => [...withoutPairs(this.steps), ...withStandIns(this.steps)]);
    } while (this.improvements > before && !this.options.signal?.aborted);
    return { trace: { setup: this.setup, steps: this.steps }, divergence: this.divergence };
  }

  /** Tries runs of half the steps, then a quarter, and so on down to the smallest size. The last step is the failing one. */
  private async removeRuns(smallest: number): Promise<void> {
    for (
      let size = Math.ceil((this.steps.length - 1) / 2);
      size >= smallest;
      size = size === 1 ? 0 : Math.ceil(size / 2)
    ) {
      for (let end = this.steps.length - 1; end > 0; end = Math.min(end - size, this.steps.length - 1)) {
        const lastIds = this.predictions().map(({ world }) => world.escrow.lastId);
        for (const candidate of without(this.steps, lastIds, Math.max(0, end - size), end))
          if (await this.accept(candidate)) break;
      }
    }
  }

  private async simplifyValues(): Promise<void> {
    for (const candidates of substitutions(this.steps)) {
      await this.acceptFirst(() => mapLazily(candidates, (substitute) => substitute(this.steps)));
    }
    for (let i = 0; i < this.steps.length && this.steps.length <= SHORT; i++) {
      for (const candidates of substitutions(this.steps.slice(i, i + 1))) {
        await this.acceptFirst(() =>
          mapLazily(candidates, (substitute) => this.steps.toSpliced(i, 1, ...substitute(this.steps.slice(i, i + 1)))),
        );
      }
    }
  }

  private async acceptFirst(candidates: () => Iterable<readonly Step[]>): Promise<boolean> {
    if (this.stepsRun > STEP_BUDGET || this.options.signal?.aborted) return false;
    for (const candidate of candidates()) if (await this.accept(candidate)) return true;
    return false;
  }

  private async accept(steps: readonly Step[], setup = this.setup): Promise<boolean> {
    const { signal, keeps } = this.options;
    const key = fingerprint(setup, steps);
    if (this.tried.has(key) || signal?.aborted || !steps.some(isCall)) return false;
    this.tried.add(key);
    this.stepsRun += steps.length;
    await nextTurn();
    const divergence = await this.tester.replay({ setup, steps }, { signal }).catch((error: unknown) => {
      if (error instanceof InapplicableStep) return undefined;
      throw error;
    });
    if (
      !divergence ||
      divergence.step === 0 ||
      !isSameFailure(this.original, divergence) ||
      keeps?.(divergence) === false
    )
      return false;
    // Once the function at fault is clear, it must stay the same.
    this.original = { ...this.original, culprit: divergence.culprit };
    this.steps = steps.slice(0, divergence.step);
    this.setup = setup;
    this.divergence = divergence;
    this.known = undefined;
    this.improvements++;
    return true;
  }

  private predictions(): Prediction[] {
    const world = this.worlds.get(this.setup) ?? startingWorld(this.setup, variantOf(this.tester.target.build));
    this.worlds.set(this.setup, world);
    return (this.known ??= predictAll(world, this.steps));
  }
}

function* mapLazily<T, U>(items: Iterable<T>, map: (item: T) => U): Generator<U> {
  for (const item of items) yield map(item);
}

/** Unless it is cut short, no step of the result can be removed without losing the failure. The trace's steps must have no `expect`. */
export async function shrinkTrace(
  tester: Tester,
  { trace, divergence }: Counterexample,
  options: Constraints = {},
): Promise<Counterexample> {
  if (divergence.step === 0) return { trace, divergence };
  return new Shrinker(tester, trace.setup, trace.steps.slice(0, divergence.step), divergence, options).run();
}
