/** Generates one sequence of steps from a seed and an index. */
import { Random, type Weighted } from '../../model/core/generate/random.ts';
import { type Flow, Scenario } from '../../model/core/generate/scenario.ts';
import { isReady, type World } from '../../model/core/world.ts';
import { countIn, type Counts } from '../lockstep/tally.ts';
import { type Dictionary, EMPTY_DICTIONARY } from './constants.ts';
import { addedIn, type Entry, handlerMix, mixFor } from './mix.ts';
import { askingAbout, isForHandlers, openingFor, type SequenceId, setupFor } from './plan.ts';
import { Player, type Sequence } from './player.ts';

type Table = Record<string, Counts>;

const ADDED_TURNS = 3;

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
export function* generate(
  id: SequenceId,
  world: World,
  handlers: Table = {},
  skipped: Table = {},
  dictionary: Dictionary = EMPTY_DICTIONARY,
): Sequence {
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
  const player = new Player(scenario, new Random(id.seed, -1 - id.index), dictionary, skipped);
  const opening = openingFor(world.system, id);
  const flows = opening ? random.pick([0, 2, 4]) : ofHandlers.length > 0 ? 120 : random.pick([15, 30, 50, 80]);
  const upgradeAt = id.upgrades ? random.below(random.pick([2, Math.max(flows, 1)])) : -1;

  yield* player.play(askingAbout(setupFor(world.system, id)));
  if (ofHandlers.length === 0) yield* player.start();
  // What a build adds is the code that has been tested least, so every sequence gives it a turn.
  const added = subjects.every((subject) => isReady(world, subject)) ? addedIn(mix) : [];
  for (let turn = 0; turn < (added.length > 0 ? ADDED_TURNS : 0); turn++) {
    yield* player.play(random.weighted(added));
    yield* player.interlude();
  }
  if (opening) yield* player.play(opening);
  for (let made = 0; made < flows; made++) {
    const { flow, handler } = random.weighted(mix);
    const hasPlayed = yield* player.play(flow);
    if (handler) countIn(handlers, handler, hasPlayed ? 'ran' : 'skipped');
    if (ofHandlers.length === 0) yield* player.interlude();
    if (made === upgradeAt) {
      yield* player.play(upgrading(random.weighted(mix).flow));
      // The second build may have functions that the first lacks.
      mix = mixIn(scenario.world);
    }
  }
  if (ofHandlers.length === 0) yield* player.finish();
}
