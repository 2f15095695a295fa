/** Every move, and how often it is made. */
import { BOND_ID } from '../../model/genesis.ts';
import { bondAsset } from '../../model/invariants/readings.ts';
import { contracts } from '../../model/names.ts';
import type { Call } from '../../model/steps.ts';
import type { Dice, Weighted } from './dice.ts';
import {
  crowdOfEscrows,
  crowdOfModules,
  escrowLifetime,
  moduleLifetime,
  separateEscrowPowers,
  staircase,
  surplusBesideEscrow,
} from './escrow-moves.ts';
import * as escrow from './escrow-recipes.ts';
import { escrowHandlers, timelockHandlers } from './handlers.ts';
import {
  everyBadAnswer,
  misbehavingToken,
  overflowingReserve,
  reenter,
  refusedPayout,
  vanishingBalance,
  WAYS,
} from './hostile-moves.ts';
import { barrage, everyFault } from './faults.ts';
import { type Move, type Recipe, type Script, simply, type Stage, type Suite } from './stage.ts';
import { changingHands, changingSurroundings, wronglyListedToken } from './surroundings.ts';
import * as stories from './timelock-moves.ts';
import * as timelock from './timelock-recipes.ts';
import { changeApproval, push, pushBatchTo, relist, restrictBond } from './token-recipes.ts';
import { mint } from './tokens.ts';

export interface Entry {
  readonly move: Move;
  /** The name of the handler, if it is one. */
  readonly handler?: string;
}

function right(recipe: Recipe): Move {
  return (stage) => escrow.made(recipe(stage));
}

/** The recipe's call without clamps: overstepping its limits, from anyone, with any of its arguments spoilt. */
function unclamped(recipe: Recipe, candidates: number): Move {
  return function* (stage) {
    const step = yield* stage.prepare(recipe, { bold: true });
    if (step === undefined) return;
    const isFirst = stage.dice.chance(0.3);
    if (isFirst) yield step;
    yield* barrage(stage, step, 1 + stage.dice.below(2 * candidates));
    if (!isFirst) yield step;
  };
}

function both(weight: number, recipe: Recipe, candidates: number): Weighted<Move> {
  return [
    [weight, right(recipe)],
    [weight, unclamped(recipe, candidates)],
  ];
}

/** Views are cheap, so all are offered at once, and some of them spoilt too. */
function reading(views: (stage: Stage) => Call[]): Move {
  return function* (stage) {
    for (const candidate of views(stage)) {
      yield { candidate };
      if (stage.dice.chance(candidate.args.length > 0 ? 0.7 : 0.1)) yield* barrage(stage, candidate, 1);
    }
  };
}

/** Earlier calls again, in the state that things have reached since. */
function* revisit({ dice, history }: Stage): Script {
  for (const pool of [history.slice(-3), history.slice(-20), history]) {
    const candidate = dice.maybe(pool);
    if (candidate) yield { candidate };
  }
}

function entries(moves: Weighted<Move>, handlers: Record<string, Move> = {}): Weighted<Entry> {
  return [
    ...moves.map(([weight, move]) => [weight, { move }] as const),
    ...Object.entries(handlers).map(([handler, move]) => [HANDLER_WEIGHT, { move, handler }] as const),
  ];
}

const HANDLER_WEIGHT = 0.7;

const escrowMoves = entries(
  [
    ...both(4, escrow.deposit, 6),
    ...both(3, escrow.withdraw, 4),
    ...both(3.5, escrow.claim, 5),
    ...both(3.5, escrow.sweep, 7),
    ...both(2, escrow.register, 4),
    ...both(2, escrow.deactivate, 5),
    ...both(0.7, escrow.setAssetManager, 3),
    ...both(1, escrow.grantRoles, 2),
    ...both(1, escrow.revokeRoles, 2),
    ...both(0.6, escrow.transferOwnership, 3),
    [1.3, reading(escrow.escrowViews)],
    [0.5, right(escrow.initializeEscrow)],
    [3, right(push)],
    [0.3, unclamped(push, 2)],
    [0.4, right(pushBatchTo(contracts.escrow))],
    ...both(0.5, changeApproval, 1),
    ...both(0.6, restrictBond, 1),
    ...both(0.6, relist, 1),
    [3, revisit],
    [0.5, stories.passTime],
    [4, escrowLifetime],
    [2, surplusBesideEscrow],
    [1.2, moduleLifetime],
    [0.5, wronglyListedToken],
    [1.3, changingSurroundings],
    [0.7, changingHands],
    [0.2, staircase],
    [3, misbehavingToken],
    [2, vanishingBalance],
    [0.5, overflowingReserve],
    [3.5, reenter],
    [0.6, refusedPayout],
    [0.15, (stage) => crowdOfEscrows(stage, stage.dice.pick([6, 10, 18, 34]))],
    [0.05, crowdOfModules],
  ],
  escrowHandlers,
);

const timelockMoves = entries(
  [
    ...both(3, timelock.schedule, 4),
    ...both(4, timelock.execute, 4),
    ...both(1.5, timelock.cancel, 3),
    ...both(1, timelock.updateDelay, 2),
    ...both(3, timelock.changeRole, 3),
    [1, reading(timelock.timelockViews)],
    [0.4, right(timelock.initializeTimelock)],
    [1, right(stories.giveToTimelock)],
    [0.4, right(pushBatchTo(contracts.timelock))],
    [3, revisit],
    [1.5, stories.passTime],
    [2.5, stories.operationLifetime],
    [2, stories.chainOfOperations],
    [0.7, stories.nestedOperations],
    [0.5, stories.oddPredecessors],
    [3, stories.selfGoverning],
    [1, stories.selfDisarming],
    [0.5, stories.wideMinimumDelay],
    [3, stories.reenterOperation],
    [0.3, stories.refusedEther],
    [1.3, stories.openRole],
    [1.5, stories.lookalikeOperation],
    [0.05, (stage) => stories.crowdOfOperations(stage, stage.dice.pick([9, 17, 34]))],
    [0.05, stories.crowdOfRoleHolders],
  ],
  timelockHandlers,
);

const governedEscrow = entries([
  [
    8,
    stories.governing([
      escrow.sweep,
      escrow.register,
      escrow.deactivate,
      escrow.deposit,
      escrow.withdraw,
      escrow.claim,
      escrow.setAssetManager,
      push,
    ]),
  ],
]);

const everyMove = [...escrowMoves, ...timelockMoves, ...governedEscrow];
const THEMES = [escrowMoves, timelockMoves, escrowMoves, everyMove, escrowMoves, timelockMoves, everyMove];

/** Some moves are played down and others favoured, differently each time, so that rare combinations come together. */
export function mixFor(suite: Suite, index: number, dice: Dice): Weighted<Entry> {
  const moves =
    suite === 'all' ? (THEMES[index % THEMES.length] ?? everyMove) : suite === 'escrow' ? escrowMoves : timelockMoves;
  return moves.map(([weight, entry]) => [weight * dice.pick([0.1, 0.5, 1, 1, 1, 1, 2, 3]), entry]);
}

/** The handlers alone, as in the harness that they come from, but with time passing and surplus to sweep. */
export function handlerMix(suite: Suite): Weighted<Entry> {
  const surplus = right(simply(({ dice }) => mint(bondAsset(BOND_ID), contracts.escrow, dice.between(1n, 10_000n))));
  return [
    ...(suite === 'timelock' ? [] : entries([[HANDLER_WEIGHT, surplus]], escrowHandlers)),
    ...(suite === 'escrow' ? [] : entries([[HANDLER_WEIGHT, stories.passTime]], timelockHandlers)),
  ];
}

/** Moves that go past what one byte can count. They are too long to leave to chance, so each has its turn. */
export function marathons(suite: Suite): Move[] {
  const escrowOnes: Move[] = [(stage) => crowdOfEscrows(stage, 260)];
  const timelockOnes: Move[] = [stories.hugeBatch, (stage) => stories.crowdOfOperations(stage, 260)];
  return [...(suite === 'escrow' ? [] : timelockOnes), ...(suite === 'timelock' ? [] : escrowOnes)];
}

const ESCROW_TOUR = [escrow.deposit, escrow.claim, escrow.sweep, escrow.withdraw, escrow.register, escrow.deactivate];
const SHORT_ESCROW_TOUR = [
  escrow.grantRoles,
  escrow.revokeRoles,
  escrow.setAssetManager,
  escrow.transferOwnership,
  escrow.readSurplus,
];
const TIMELOCK_TOUR = [timelock.schedule, timelock.execute, timelock.cancel, timelock.execute];
const SHORT_TIMELOCK_TOUR = [timelock.updateDelay, timelock.changeRole, timelock.changeRole];

function* warmUpEscrow(stage: Stage, stop: number): Script {
  yield* separateEscrowPowers(stage);
  for (const token of [contracts.bond, contracts.erc721, contracts.erc1155]) yield* surplusBesideEscrow(stage, token);
  yield* everyBadAnswer(stage, WAYS[stop % WAYS.length] ?? 'deposit');
  yield* reenter(stage);
}

/** Each function has its turn to be tried with every fault, among accounts that hold one privilege each. */
export function tour(suite: Suite, turn: number): Move {
  const isEscrow = suite === 'all' ? turn % 3 !== 1 : suite === 'escrow';
  const stop = suite !== 'all' ? turn : isEscrow ? turn - Math.floor((turn + 1) / 3) : Math.floor(turn / 3);
  const tours = isEscrow ? [ESCROW_TOUR, SHORT_ESCROW_TOUR] : [TIMELOCK_TOUR, SHORT_TIMELOCK_TOUR];
  return function* (stage) {
    yield* isEscrow ? warmUpEscrow(stage, stop) : stories.separateRoles();
    for (const recipes of tours) yield* everyFault(stage, recipes[stop % recipes.length] as Recipe);
  };
}

/** Initializes whatever the suite tests, with arguments of all sorts, until it takes. */
export function* initializeContracts(stage: Stage): Script {
  for (let tries = 0; tries < 6; tries++) {
    if (stage.suite !== 'timelock' && !stage.world.escrow.initialized)
      yield* escrow.made(escrow.initializeEscrow(stage));
    if (stage.suite !== 'escrow' && !stage.world.timelock.initialized)
      yield* escrow.made(timelock.initializeTimelock(stage));
  }
}
