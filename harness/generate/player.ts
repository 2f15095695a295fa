/**
 * Plays flows on the model, and hands out the steps that are worth running. The model is much cheaper than the EVM, so
 * flows offer more calls than are run: it picks out those that reach something new. Around a valid call come detours,
 * which try something else in the state that has been prepared for it.
 */
import { isDeepStrictEqual } from 'node:util';
import { underRisingGas } from '../../model/core/generate/gas.ts';
import type { Random } from '../../model/core/generate/random.ts';
import { END_OF_TIME, type Ending, type Flow, type Scenario, type Script } from '../../model/core/generate/scenario.ts';
import { predictIfRuled, type Prediction } from '../../model/core/predict.ts';
import { NotModelled } from '../../model/core/revert.ts';
import { type Call, isCall, isScheduledUpgrade, type Step, targetOf } from '../../model/core/steps.ts';
import { isReady, type World } from '../../model/core/world.ts';
import type { Execution } from '../chain/chain.ts';
import { netWrites } from '../chain/recorder.ts';
import { CODE } from '../chain/slots.ts';
import type { Tracer } from '../chain/tracer.ts';
import { countIn, type Counts } from '../lockstep/tally.ts';
import { AddedFunctions } from './added-functions.ts';
import type { Dictionary } from './constants.ts';
import { Habits, sentWith } from './habits.ts';
import { Novelty } from './novelty.ts';
import { SpecialValues } from './special-values.ts';

export interface Planned {
  readonly step: Step;
  /** Nothing if the model has no rule for it. */
  readonly prediction: Prediction | undefined;
  /** Wants to watch the bytecode run it. */
  readonly tracer?: Tracer | undefined;
}

/** What came of a step. After an upgrade, an accepted difference or a want of gas, the world is not the predicted one. */
export interface Feedback {
  readonly world: World;
  readonly execution: Execution | undefined;
}

/** Without feedback, every step is taken to go as predicted. */
export type Sequence<Result = void> = Generator<Planned, Result, Feedback | undefined>;

/** The features are a rough guide, so some candidates are run even though they look familiar. */
const FAMILIAR_CHANCE = 0.2;

function endingOf({ prediction }: Planned, execution: Execution | undefined): Ending {
  if (execution === undefined) return { ok: prediction?.outcome.ok === true, error: '', wrote: false, gas: 0n };
  const { ok, data } = execution.receipt;
  const wrote = !prediction && netWrites(execution.writes).length > 0;
  return { ok, error: ok ? '' : data, wrote, gas: execution.gasUsed };
}

export class Player {
  private readonly novelty = new Novelty();
  private readonly habits: Habits;
  private readonly specialValues: SpecialValues;
  private readonly addedFunctions: AddedFunctions;
  private limited: { world: World; call: Call; prediction: Prediction | undefined } | undefined;

  /** @param skipped Where to count the calls to a user's contract that the model does not cover, by function and reason. */
  constructor(
    private readonly scenario: Scenario,
    random: Random,
    dictionary: Dictionary,
    private readonly skipped: Record<string, Counts>,
  ) {
    this.habits = new Habits(scenario, random, dictionary);
    this.specialValues = new SpecialValues(scenario, random, dictionary, (call) => this.addedFunctions.again(call));
    scenario.added = this.addedFunctions = new AddedFunctions(scenario, this.specialValues);
  }

  /** @returns whether it took any step. */
  *play(flow: Flow): Sequence<boolean> {
    const { scenario } = this;
    let hasPlayed = false;
    for (const offer of flow(scenario)) {
      const isOptional = 'candidate' in offer;
      const wanted = isOptional ? offer.candidate : 'wait' in offer ? this.habits.timed(offer) : offer;
      const planned = this.plan(wanted);
      if (planned === undefined) continue;
      const { step, prediction } = planned;
      if (isOptional && !this.isWorthRunning(prediction)) continue;
      hasPlayed = true;
      if (!isCall(step) || !prediction || step.gas !== undefined) yield* this.take(planned);
      else {
        if (!isOptional || prediction.outcome.ok) scenario.history.push(step);
        yield* this.takeWithDetours(wanted as Call, step, prediction);
      }
    }
    return hasPlayed;
  }

  private isWorthRunning(prediction: Prediction | undefined): boolean {
    const { world, random } = this.scenario;
    const message = prediction?.message;
    return (message !== undefined && this.novelty.notice(world, message)) || random.chance(FAMILIAR_CHANCE);
  }

  /** What comes before the first flow. */
  *start(): Sequence {
    yield* this.play(() => this.habits.prelude());
  }

  /** What comes between two flows. */
  *interlude(): Sequence {
    yield* this.play(() => this.habits.interlude());
    yield* this.play(() => this.specialValues.interlude());
  }

  /** What comes after the last one. */
  *finish(): Sequence {
    yield* this.play(() => this.specialValues.interlude());
    yield* this.detour(this.addedFunctions.remaining());
  }

  /** @param step What is sent to have the call made. For a contract's call, that is an order. */
  private *takeWithDetours(call: Call, step: Call, prediction: Prediction): Sequence {
    const { scenario, habits } = this;
    const { world } = scenario;
    if (prediction.outcome.ok) {
      yield* this.detour(habits.malformed(step));
      yield* this.detour(this.specialValues.beside(call));
    }
    yield* this.detour(this.addedFunctions.beside({ call, prediction }));
    if (scenario.world !== world) yield* this.takeAll([step]);
    else if (habits.squeezes(step, prediction))
      yield* this.takeAll(underRisingGas(scenario, step, { refusal: prediction.revert?.data }));
    else yield* this.take({ step, prediction });
    if (scenario.world !== world) yield* this.detour(habits.echoes(call));
  }

  /** Takes those of the steps that leave the contracts' state as it is. */
  private detour(script: Script): Sequence {
    return this.takeAll(
      script,
      ({ step, prediction }) => !isCall(step) || step.dirty !== undefined || !prediction?.changes.length,
    );
  }

  private *takeAll(offers: Iterable<Step> | Script, isWanted = (_: Planned): boolean => true): Sequence {
    for (const offer of offers) {
      const planned = this.plan(offer as Step);
      if (planned && isWanted(planned)) yield* this.take(planned);
    }
  }

  private *take({ step: plain, prediction }: Planned): Sequence {
    const { scenario, habits, specialValues } = this;
    const { world } = scenario;
    if (!isCall(plain)) habits.noteWait();
    const step = isCall(plain) ? habits.sent(plain, prediction?.outcome.ok === true) : plain;
    const comparisons = isCall(plain) ? specialValues.watch(plain, prediction) : undefined;
    const planned = { step, prediction, tracer: comparisons?.tracer };
    const feedback = yield planned;
    scenario.world = feedback?.world ?? prediction?.world ?? world;
    scenario.latest = endingOf(planned, feedback?.execution);
    if (!isCall(plain)) return;
    for (const { slot } of feedback?.execution?.writes ?? [])
      if (slot.key === CODE) specialValues.noteCreated(slot.address);
    if (comparisons) specialValues.learn(world, sentWith(plain, { origin: (step as Call).origin }), comparisons);
    if (scenario.world !== world) specialValues.noteChange(plain);
  }

  /** A call that is made again under another gas limit has the same prediction. */
  private predict(world: World, step: Step): Prediction | undefined {
    if (!isCall(step) || step.gas === undefined) return predictIfRuled(world, step);
    const call = { ...step, gas: 0n };
    if (this.limited?.world !== world || !isDeepStrictEqual(call, this.limited.call))
      this.limited = { world, call, prediction: predictIfRuled(world, step) };
    return this.limited.prediction;
  }

  /** Nothing for a step that cannot be made, or that the model does not cover. A contract is given orders. */
  private plan(wanted: Step): Planned | undefined {
    const { world } = this.scenario;
    const { system } = world;
    if (isScheduledUpgrade(wanted) && !system.canSend(wanted.from)) return undefined;
    if ('wait' in wanted && world.timestamp + wanted.wait > END_OF_TIME) return undefined;
    let step: Step = wanted;
    if (isCall(wanted) && !system.canSend(wanted.from)) {
      const order = system.at(wanted.from)?.traits.order?.(wanted, system);
      if (order === undefined) return undefined;
      step = wanted.gas === undefined ? order : { ...order, gas: wanted.gas };
    }
    try {
      return { step, prediction: this.predict(world, step) };
    } catch (error) {
      if (!(error instanceof NotModelled)) throw error;
      const member = isCall(wanted) && wanted.gas === undefined ? system.at(targetOf(system, wanted)) : undefined;
      if (member?.model.derived.length && isReady(world, member))
        countIn(this.skipped, (wanted as Call).call, error.message.replace(/0x\w+|\b\d+/g, '…'));
      return undefined;
    }
  }
}
