/**
 * Generates one sequence of steps from a seed and an index, reading only the model. The model is much cheaper than
 * the EVM, so moves offer more calls than are run: the model picks out those that reach something new.
 */
import { accounts, contracts, senders } from '../../model/names.ts';
import { call, predict, type Prediction, withVariant } from '../../model/predict.ts';
import { NotModelled } from '../../model/revert.ts';
import { calldataOf, DEFAULT_SETUP, isCall, type Setup, type Step, targetOf } from '../../model/steps.ts';
import type { Variant, World } from '../../model/world.ts';
import { type Counts, countIn } from '../lockstep/tally.ts';
import { DEPLOYMENTS } from './deployments.ts';
import { Dice } from './dice.ts';
import { Novelty } from './novelty.ts';
import { handlerMix, initializeContracts, marathons, mixFor, tour } from './repertoire.ts';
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

/** The features are a rough guide, so some candidates are run even though they look familiar. */
const FAMILIAR_CHANCE = 0.2;
/** Tours and marathons are much the same each time, so they take up only some rounds of each period. */
const ROUNDS_PER_PERIOD = 60;
const TOURS_PER_PERIOD = 12;
const FIRST_MARATHON = 7;
const HANDLERS_EVERY = 32;

/** Sequences come in rounds of one of each kind. Those about initializing are very short. */
const KINDS = ['mixed', 'tour', 'initializing', 'mixed'] as const;
const kindOf = ({ index }: SequenceId): (typeof KINDS)[number] | undefined => KINDS[index % KINDS.length];
const roundOf = ({ index }: SequenceId): number => Math.floor(index / KINDS.length);

/** The worlds take turns, so that even a short run visits them all. */
export function setupFor(id: SequenceId): Setup {
  if (kindOf(id) === 'initializing') {
    const both = DEPLOYMENTS[roundOf(id) % ROUNDS_PER_PERIOD];
    if (both === undefined) return { ...DEFAULT_SETUP, initialize: false };
    return { ...DEFAULT_SETUP, deployWith: id.suite === 'all' ? both : { [id.suite]: both[id.suite] } };
  }
  if (id.suite === 'timelock') return DEFAULT_SETUP;
  if (id.index % 28 === 7) return { ...DEFAULT_SETUP, setAssetManager: false };
  return { ...DEFAULT_SETUP, protectEscrow: id.index % 3 !== 1 };
}

/** What a sequence does before its random moves, if anything. */
function openingFor(id: SequenceId): Move | undefined {
  if (!setupFor(id).initialize) return initializeContracts;
  const round = roundOf(id) % ROUNDS_PER_PERIOD;
  if (kindOf(id) === 'tour') return round < TOURS_PER_PERIOD ? tour(id.suite, round) : undefined;
  return id.index % KINDS.length === 0 ? marathons(id.suite)[round - FIRST_MARATHON] : undefined;
}

/** The puppet cannot send a transaction, so it is told to make the call. */
function sendable(step: Step): Step | undefined {
  if (!isCall(step) || senders.includes(step.from)) return step;
  if (step.from !== contracts.puppet) return undefined;
  return { ...call(accounts.user1, 'puppet.perform', targetOf(step), step.value, calldataOf(step)), value: step.value };
}

/** Nothing for a step that cannot be made, or that the model does not cover. */
function plan(world: World, wanted: Step): Planned | undefined {
  const step = sendable(wanted);
  try {
    return step && { step, prediction: predict(world, step) };
  } catch (error) {
    if (error instanceof NotModelled) return undefined;
    throw error;
  }
}

/** Plays a move on the model. Returns whether it took any step. */
function* play(stage: Stage, move: Move, novelty: Novelty): Generator<Planned, boolean, void> {
  let hasPlayed = false;
  for (const offer of move(stage)) {
    const isOptional = 'candidate' in offer;
    const planned = plan(stage.world, isOptional ? offer.candidate : offer);
    if (planned === undefined) continue;
    const { step, prediction } = planned;
    const isNew = prediction.message !== undefined && novelty.notice(stage.world, prediction.message);
    if (isOptional && !isNew && !stage.dice.chance(FAMILIAR_CHANCE)) continue;
    stage.world = prediction.world;
    if (isCall(step) && (!isOptional || prediction.outcome.ok)) stage.history.push(step);
    hasPlayed = true;
    yield planned;
  }
  return hasPlayed;
}

/**
 * @param world The state that `setupFor` this sequence leads to.
 * @param handlers Where to count each handler's runs and skips.
 * @param upgraded The timelock's variant after an upgrade.
 */
export function* generate(
  id: SequenceId,
  world: World,
  handlers: Record<string, Counts> = {},
  upgraded: Variant = world.variant,
): Generator<Planned, void, void> {
  const dice = new Dice(id.seed, id.index);
  const stage = new Stage(dice, id.suite, world);
  const isForHandlers = id.index % HANDLERS_EVERY === HANDLERS_EVERY - 1;
  const mix = isForHandlers ? handlerMix(id.suite) : mixFor(id.suite, id.index, dice);
  const novelty = new Novelty();
  const opening = openingFor(id);
  const moves = opening ? dice.pick([0, 2, 4]) : isForHandlers ? 120 : dice.pick([15, 30, 50, 80]);
  const upgradeAt = id.upgrades ? dice.below(dice.pick([2, Math.max(moves, 1)])) : -1;

  if (opening) yield* play(stage, opening, novelty);
  for (let made = 0; made < moves; made++) {
    const { move, handler } = dice.weighted(mix);
    const hasPlayed = yield* play(stage, move, novelty);
    if (handler) countIn(handlers, handler, hasPlayed ? 'ran' : 'skipped');
    if (made === upgradeAt) {
      yield { step: { upgrade: true }, prediction: predict(stage.world, { upgrade: true }) };
      stage.world = withVariant(stage.world, upgraded);
    }
  }
}
