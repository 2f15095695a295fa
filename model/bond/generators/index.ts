/** Every flow for the bond, and how often it is chosen. Together they weigh a small part of what the escrow's do. */
import { forAdded } from '../../core/generate/added.ts';
import { mutated, reading } from '../../core/generate/flows.ts';
import type { Generators } from '../../core/generate/generators.ts';
import { type CallBuilder, type Flow, made, type Scenario } from '../../core/generate/scenario.ts';
import { push } from '../../escrow/generators/token-calls.ts';
import { inPlaceOf, underAddedSetting } from '../../shared/added-generators.ts';
import { ownershipGenerators } from '../../shared/ownership-generators.ts';
import { EVERY_ROLE } from '../roles.ts';
import { mint, moves, ordinaryMoves, settings, views } from './calls.ts';
import {
  addedBehindObstacles,
  barredParties,
  eachFunction,
  heedsRegistry,
  history,
  obstructed,
  pausedAmongNeighbours,
  raid,
} from './stories.ts';

const ownership = ownershipGenerators(
  'bond',
  ({ random }) => random.between(0n, EVERY_ROLE + 1n),
  (scenario) => made(push(scenario)),
);

/** The registry always refuses a mint to the zero address, which mutations try. */
const movesIn = (scenario: Scenario): readonly CallBuilder[] => (heedsRegistry(scenario) ? [...moves, mint] : moves);

const someMove: Flow = (scenario) => mutated(scenario.random.pick(movesIn(scenario)), 5)(scenario);
const someObstructedMove: Flow = (scenario) => obstructed(scenario, scenario.random.pick(movesIn(scenario)));

export const generators: Generators<object> = {
  derive: false,
  flows: [
    [1.8, someMove],
    [1.2, someObstructedMove],
    ...settings.map((builder) => [0.1, mutated(builder, 3)] as const),
    [0.5, barredParties],
    [0.5, raid],
    [0.15, history],
    [0.15, reading(views)],
    ...ownership.flows.map(([weight, flow]) => [weight / 2, flow] as const),
    ...forAdded('bond', [
      [5, inPlaceOf([...moves, ...ordinaryMoves, ...ordinaryMoves, mint])],
      [4, addedBehindObstacles],
      [1.5, underAddedSetting('bond', ordinaryMoves)],
    ]),
  ],
  *survey(scenario) {
    for (const flow of [eachFunction, pausedAmongNeighbours, history, raid, barredParties]) yield* flow(scenario);
    yield* views(scenario);
    yield* ownership.survey(scenario);
  },
};
