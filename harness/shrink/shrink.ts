/** Reduces a failing trace to a short and simple one that still shows the same failure. */
import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Message } from '../../model/core/messages.ts';
import { isCall, type Setup, setupKey, type Step } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import type { World } from '../../model/core/world.ts';
import { netWrites } from '../chain/recorder.ts';
import { observedCall } from '../lockstep/calls.ts';
import { type Divergence, isSameFailure } from '../lockstep/divergence.ts';
import { InapplicableStep, type StepListener, type Tester } from '../lockstep/tester.ts';
import type { Trace } from '../trace/trace.ts';
import { withFewerOptions, withoutOptions } from './options.ts';
import { withPlainerWords } from './raw.ts';
import { without, withoutIdleSteps, withoutPairs } from './removals.ts';
import { asMessage, plainer, unwrapped, withSimplerCalls, withSubstitute } from './restructurings.ts';
import { simplerSetups } from './setups.ts';
import { substitutions, withOtherSenders, withStandIns } from './substitutions.ts';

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

interface History {
  readonly messages: (Message | undefined)[];
  readonly predicted: boolean[];
  /** Whether each step left the chain as it was. */
  readonly idle: boolean[];
  readonly worlds: World[];
}

/** A long batch costs as much as many steps. */
function sizeOf(step: Step): number {
  return isCall(step) ? Math.max(1, ...step.args.map((arg) => (typeof arg === 'object' ? arg.length / 8 : 0))) : 1;
}

function fingerprint(setup: Setup, steps: readonly Step[]): string {
  const text = steps.map((step) =>
    Object.entries(step).map(([key, field]) => `${key}=${Array.isArray(field) ? field.join(';') : field}`),
  );
  return createHash('sha1')
    .update(`${setupKey(setup)}|${text.join('|')}`)
    .digest('base64');
}

class Shrinker {
  private readonly tried = new Set<string>();
  private readonly system: System;
  private original: Divergence;
  private stepsRun = 0;
  private improvements = 0;
  /** The model's account of each step, and its state before it. */
  private history: History = { messages: [], predicted: [], idle: [], worlds: [] };

  constructor(
    private readonly tester: Tester,
    private setup: Setup,
    private steps: readonly Step[],
    private divergence: Divergence,
    private readonly options: Constraints,
  ) {
    this.system = tester.target.system;
    this.original = divergence;
    this.tried.add(fingerprint(setup, steps));
  }

  async run(): Promise<Counterexample> {
    const { system } = this;
    await this.replay(this.setup, this.steps).then(([, history]) => (this.history = history));
    if (this.history.worlds.length === this.steps.length) await this.reduce(system);
    return { trace: { setup: this.setup, steps: this.steps }, divergence: this.divergence };
  }

  private async reduce(system: System): Promise<void> {
    await this.accept(withoutOptions(this.steps));
    for (const candidate of withoutIdleSteps(this.steps, this.history.idle, this.history.predicted))
      if (await this.accept(candidate)) break;
    let before: number;
    do {
      before = this.improvements;
      await this.removeRuns(Math.ceil(this.steps.length / SHORT));
      await this.simplifySetup();
      while (await this.acceptFirst(() => withFewerOptions(this.steps, this.steps.length <= SHORT)));
      await this.accept(plainer(system, this.steps));
      while (await this.acceptFirst(() => unwrapped(system, this.steps, this.history.messages)));
      while (await this.acceptFirst(() => withSimplerCalls(system, this.steps)));
      // While a trace is still getting shorter, simplifying its values is mostly wasted.
      if (this.improvements > before) continue;
      await this.simplifyValues();
      while (await this.acceptFirst(() => withPlainerWords(system, this.steps)));
      await this.removeRuns(1);
      if (this.steps.length <= SHORT)
        await this.acceptFirst(() => [
          ...withoutPairs(this.steps),
          ...withStandIns(system, this.steps),
          ...withSubstitute(system, this.steps),
        ]);
    } while (this.improvements > before && !this.options.signal?.aborted);
  }

  /** Tries runs of half the steps, then a quarter, and so on down to the smallest size. The last step is the failing one. */
  private async removeRuns(smallest: number): Promise<void> {
    for (
      let size = Math.ceil((this.steps.length - 1) / 2);
      size >= smallest;
      size = size === 1 ? 0 : Math.ceil(size / 2)
    ) {
      for (let end = this.steps.length - 1; end > 0; end = Math.min(end - size, this.steps.length - 1)) {
        for (const candidate of without(this.steps, this.history.worlds, Math.max(0, end - size), end))
          if (await this.accept(candidate)) break;
      }
    }
  }

  private async simplifySetup(): Promise<void> {
    const { system, steps } = this;
    if (setupKey(this.setup) === setupKey(system.usualSetup)) return;
    for (const candidate of [steps, ...(steps.length <= SHORT ? withOtherSenders(system, steps) : [])])
      if (await this.accept(candidate, system.usualSetup)) return;
    // Each of these costs a deployment.
    for (const setup of steps.length <= SHORT ? simplerSetups(system, this.setup) : [])
      if (await this.accept(this.steps, setup)) return this.simplifySetup();
  }

  private async simplifyValues(): Promise<void> {
    for (const candidates of substitutions(this.system, this.steps)) {
      await this.acceptFirst(() => mapLazily(candidates, (substitute) => substitute(this.steps)));
    }
    for (let i = 0; i < this.steps.length && this.steps.length <= SHORT; i++) {
      for (const candidates of substitutions(this.system, this.steps.slice(i, i + 1))) {
        await this.acceptFirst(() =>
          mapLazily(candidates, (substitute) => this.steps.toSpliced(i, 1, ...substitute(this.steps.slice(i, i + 1)))),
        );
      }
    }
  }

  private async acceptFirst(candidates: () => Iterable<readonly Step[]>): Promise<boolean> {
    const isSpent = (): boolean => this.stepsRun > STEP_BUDGET || this.options.signal?.aborted === true;
    for (const candidate of isSpent() ? [] : candidates()) {
      if (await this.accept(candidate)) return true;
      if (isSpent()) break;
    }
    return false;
  }

  private async accept(steps: readonly Step[], setup = this.setup): Promise<boolean> {
    const { signal, keeps } = this.options;
    const key = fingerprint(setup, steps);
    if (this.tried.has(key) || signal?.aborted || !steps.some(isCall)) return false;
    this.tried.add(key);
    this.stepsRun += steps.reduce((sum, step) => sum + sizeOf(step), 0);
    await nextTurn();
    const [divergence, history] = await this.replay(setup, steps);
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
    this.history = history;
    this.improvements++;
    return true;
  }

  private async replay(setup: Setup, steps: readonly Step[]): Promise<[Divergence | undefined, History]> {
    const history: History = { messages: [], predicted: [], idle: [], worlds: [] };
    const onStep: StepListener = (_, { before, prediction, execution }) => {
      const root = prediction ? undefined : execution?.calls[0];
      history.messages.push(root ? asMessage(observedCall(before.system, root)) : prediction?.message);
      history.predicted.push(prediction !== undefined);
      history.idle.push(execution !== undefined && netWrites(execution.writes).length === 0);
      history.worlds.push(before);
    };
    try {
      return [await this.tester.replay({ setup, steps }, { signal: this.options.signal, onStep }), history];
    } catch (error) {
      if (error instanceof InapplicableStep) return [undefined, history];
      throw error;
    }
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
