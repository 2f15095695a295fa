/**
 * Generates one sequence of steps from a seed and an index, reading only the model. The model is much cheaper than
 * the EVM, so flows offer more calls than are run: the model picks out those that reach something new.
 */
import { Random, type Weighted } from '../../model/core/generate/random.ts';
import { type Flow, Scenario } from '../../model/core/generate/scenario.ts';
import { predict, type Prediction } from '../../model/core/predict.ts';
import { NotModelled } from '../../model/core/revert.ts';
import { type Call, isCall, isScheduledUpgrade, type Step, targetOf } from '../../model/core/steps.ts';
import { isReady, type World } from '../../model/core/world.ts';
import { countIn, type Counts } from '../lockstep/tally.ts';
import { type Entry, handlerMix, mixFor } from './mix.ts';
import { Novelty } from './novelty.ts';
import { isForHandlers, openingFor, type SequenceId } from './plan.ts';

export interface Planned {
  readonly step: Step;
  readonly prediction: Prediction;
}

/** It may be told the world that a step has led to, which after an upgrade or an accepted difference is not the predicted one. */
export type Sequence<Result = void> = Generator<Planned, Result, World | undefined>;

type Table = Record<string, Counts>;

/** The features are a rough guide, so some candidates are run even though they look familiar. */
const FAMILIAR_CHANCE = 0.2;

/** Nothing for a step that cannot be made, or that the model does not cover. A contract is given orders. */
function plan(world: World, wanted: Step, skipped: Table): Planned | undefined {
  const { system } = world;
  if (isScheduledUpgrade(wanted) && !system.canSend(wanted.from)) return undefined;
  const step =
    !isCall(wanted) || system.canSend(wanted.from) ? wanted : system.at(wanted.from)?.traits.order?.(wanted, system);
  try {
    return step && { step, prediction: predict(world, step) };
  } catch (error) {
    if (!(error instanceof NotModelled)) throw error;
    const member = isCall(wanted) ? system.at(targetOf(system, wanted)) : undefined;
    if (member?.model.derived.length && isReady(world, member))
      countIn(skipped, (wanted as Call).call, error.message.replace(/0x\w+|\b\d+/g, '…'));
    return undefined;
  }
}

/** Plays a flow on the model. Returns whether it took any step. */
function* play(scenario: Scenario, flow: Flow, novelty: Novelty, skipped: Table): Sequence<boolean> {
  let hasPlayed = false;
  for (const offer of flow(scenario)) {
    const isOptional = 'candidate' in offer;
    const planned = plan(scenario.world, isOptional ? offer.candidate : offer, skipped);
    if (planned === undefined) continue;
    const { step, prediction } = planned;
    const isNew = prediction.message !== undefined && novelty.notice(scenario.world, prediction.message);
    if (isOptional && !isNew && !scenario.random.chance(FAMILIAR_CHANCE)) continue;
    if (isCall(step) && (!isOptional || prediction.outcome.ok)) scenario.history.push(step);
    hasPlayed = true;
    scenario.world = (yield planned) ?? prediction.world;
  }
  return hasPlayed;
}

/** Half of the time through the beacons' owner. If that does not come off, the beacons are switched all the same. */
function upgrading(meanwhile: Flow): Flow {
  return function* (scenario) {
    const { system, random } = scenario;
    const { upgrader } = system.definition;
    if (upgrader && random.chance(0.5)) yield* upgrader.flow(scenario, meanwhile);
    if (scenario.system === system) yield { upgrade: true };
  };
}

/**
 * @param world The state that this sequence's setup leads to.
 * @param handlers Where to count each handler's runs and skips.
 * @param skipped Where to count the calls to a user's contract that the model does not cover, by function and reason.
 */
export function* generate(id: SequenceId, world: World, handlers: Table = {}, skipped: Table = {}): Sequence {
  const random = new Random(id.seed, id.index);
  const subjects = id.subjects.map((name) => world.system.member(name));
  const scenario = new Scenario(random, subjects, world);
  const ofHandlers = isForHandlers(id) ? handlerMix(subjects) : [];
  const mixIn = ({ system }: World): Weighted<Entry> =>
    ofHandlers.length > 0
      ? ofHandlers
      : mixFor(
          system,
          id.subjects.map((name) => system.member(name)),
          id.index,
          random,
        );
  let mix = mixIn(world);
  const novelty = new Novelty();
  const opening = openingFor(world.system, id);
  const flows = opening ? random.pick([0, 2, 4]) : ofHandlers.length > 0 ? 120 : random.pick([15, 30, 50, 80]);
  const upgradeAt = id.upgrades ? random.below(random.pick([2, Math.max(flows, 1)])) : -1;

  if (opening) yield* play(scenario, opening, novelty, skipped);
  for (let made = 0; made < flows; made++) {
    const { flow, handler } = random.weighted(mix);
    const hasPlayed = yield* play(scenario, flow, novelty, skipped);
    if (handler) countIn(handlers, handler, hasPlayed ? 'ran' : 'skipped');
    if (made === upgradeAt) {
      yield* play(scenario, upgrading(random.weighted(mix).flow), novelty, skipped);
      // The second build may have functions that the first lacks.
      mix = mixIn(scenario.world);
    }
  }
}
