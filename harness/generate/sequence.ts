/**
 * Generates one sequence of steps from a seed and an index, reading only the model. The model is much cheaper than
 * the EVM, so moves are rehearsed on it, and the candidate that reaches the most that is new is the one to be run.
 */
import { accounts, contracts, senders } from '../../model/names.ts';
import { call, predict, type Prediction, withVariant } from '../../model/predict.ts';
import { NotModelled } from '../../model/revert.ts';
import { calldataOf, DEFAULT_SETUP, isCall, type Setup, type Step, targetOf } from '../../model/steps.ts';
import type { Variant, World } from '../../model/world.ts';
import { type Counts, countIn } from '../lockstep/tally.ts';
import { Dice } from './dice.ts';
import { featuresOf, Novelty } from './novelty.ts';
import { type Entry, initializeContracts, marathons, mixFor } from './repertoire.ts';
import { type Move, Stage, type Suite } from './stage.ts';

export interface SequenceId {
  readonly seed: number;
  readonly index: number;
  readonly suite: Suite;
  /** Whether there is a second build to upgrade to. */
  readonly upgrades: boolean;
}

export interface Planned {
  readonly step: Step;
  readonly prediction: Prediction;
}

interface Rehearsal {
  readonly steps: Planned[];
  readonly features: string[];
}

const MARATHON_EVERY = 24;
/** A candidate this new is taken without looking further. */
const NEW_ENOUGH = 0.6;

/** The worlds take turns, so that even a short run visits them all. */
export function setupFor({ index, suite }: SequenceId): Setup {
  if (index % 5 === 4) return { ...DEFAULT_SETUP, initialize: false };
  if (suite === 'timelock') return DEFAULT_SETUP;
  if (index % 10 === 7) return { ...DEFAULT_SETUP, setAssetManager: false };
  return { ...DEFAULT_SETUP, protectEscrow: index % 3 !== 1 };
}

/** The puppet cannot send a transaction, so it is told to make the call. */
function sendable(step: Step): Step | undefined {
  if (!isCall(step) || senders.includes(step.from)) return step;
  if (step.from !== contracts.puppet) return undefined;
  return { ...call(accounts.user1, 'puppet.perform', targetOf(step), step.value, calldataOf(step)), value: step.value };
}

/** Plays a move on the model, leaving the stage as it was. Steps that cannot be made or predicted are left out. */
function rehearse(stage: Stage, move: Move, last: Planned | undefined): Rehearsal {
  const start = stage.world;
  const rehearsal: Rehearsal = { steps: [], features: [] };
  for (const wanted of move(stage)) {
    const step = sendable(wanted);
    if (step === undefined) continue;
    try {
      const prediction = predict(stage.world, step);
      const previous = rehearsal.steps.at(-1) ?? last;
      if (prediction.message) rehearsal.features.push(...featuresOf(stage.world, prediction.message, previous?.prediction.message));
      rehearsal.steps.push({ step, prediction });
      stage.world = prediction.world;
    } catch (error) {
      if (!(error instanceof NotModelled)) throw error;
    }
  }
  stage.world = start;
  return rehearsal;
}

function mostNovel(stage: Stage, { move, tries }: Entry, novelty: Novelty, last: Planned | undefined): Rehearsal {
  let best = rehearse(stage, move, last);
  let bestScore = novelty.of(best.features);
  for (let tried = 1; tried < tries && bestScore < NEW_ENOUGH; tried++) {
    const candidate = rehearse(stage, move, last);
    const score = novelty.of(candidate.features);
    if (score > bestScore) [best, bestScore] = [candidate, score];
  }
  return best;
}

/**
 * @param world The state that `setupFor` this sequence leads to.
 * @param handlers Where to count each handler's runs and skips.
 * @param upgraded The timelock's variant after an upgrade.
 */
export function* generate(id: SequenceId, world: World, handlers: Record<string, Counts> = {}, upgraded: Variant = world.variant): Generator<Planned, void, void> {
  const dice = new Dice(id.seed, id.index);
  const stage = new Stage(dice, id.suite, world);
  const mix = mixFor(id.suite, dice);
  const novelty = new Novelty();
  const isBlank = !setupFor(id).initialize;
  const openings: Move[] = isBlank ? [initializeContracts] : [];
  if (!isBlank && id.index % MARATHON_EVERY === MARATHON_EVERY - 2) {
    const long = marathons(id.suite);
    openings.push(long[Math.floor(id.index / MARATHON_EVERY) % long.length] as Move);
  }
  const moves = isBlank ? 3 : dice.pick([20, 50, 80, 120, 200]);
  const upgradeAt = id.upgrades ? dice.below(Math.min(moves, dice.pick([10, 200]))) : -1;

  let last: Planned | undefined;
  for (let made = -openings.length; made < moves; made++) {
    const entry: Entry = made < 0 ? { move: openings[0] as Move, tries: 1 } : dice.weighted(mix);
    const { steps, features } = mostNovel(stage, entry, novelty, last);
    novelty.record(features);
    if (entry.handler) countIn(handlers, entry.handler, steps.length > 0 ? 'ran' : 'skipped');
    for (last of steps) {
      stage.world = last.prediction.world;
      if (isCall(last.step)) stage.history.push(last.step);
      yield last;
    }
    if (made === upgradeAt) {
      yield { step: { upgrade: true }, prediction: predict(stage.world, { upgrade: true }) };
      stage.world = withVariant(stage.world, upgraded);
    }
  }
}
