/** Every move, and how often it is made. */
import { contracts } from '../../model/names.ts';
import type { Dice, Weighted } from './dice.ts';
import { crowdOfEscrows, escrowLifetime, moduleLifetime, wronglyListedToken } from './escrow-moves.ts';
import * as escrow from './escrow-recipes.ts';
import { escrowHandlers, timelockHandlers } from './handlers.ts';
import { misbehavingToken, overflowingReserve, reenter, refusedPayout, vanishingBalance } from './hostile-moves.ts';
import { perturb } from './perturb.ts';
import type { Move, Recipe, Script, Stage, Suite } from './stage.ts';
import * as stories from './timelock-moves.ts';
import * as timelock from './timelock-recipes.ts';
import { changeApproval, push, pushBatchTo, relist, restrictBond } from './token-recipes.ts';

export interface Entry {
  readonly move: Move;
  /** The name of the handler, if it is one. */
  readonly handler?: string;
  /** How many candidates may be tried on the model, in search of one that reaches something new. */
  readonly tries: number;
}

function right(recipe: Recipe): Entry {
  return { move: (stage) => escrow.made(recipe(stage)), tries: 2 };
}

/** The recipe's call without clamps: overstepping a limit, from anyone, and spoilt in up to three places. */
function unclamped(recipe: Recipe): Entry {
  function* move(stage: Stage): Script {
    let step = yield* stage.prepare(recipe, { bold: true });
    for (let faults = stage.dice.pick([0, 1, 1, 1, 1, 2, 2, 2, 3]); step && faults > 0; faults--) step = perturb(stage, step);
    if (step) yield step;
  }
  return { move, tries: 3 };
}

function both(rightWeight: number, unclampedWeight: number, recipe: Recipe): Weighted<Entry> {
  return [
    [rightWeight, right(recipe)],
    [unclampedWeight, unclamped(recipe)],
  ];
}

const story = (move: Move): Entry => ({ move, tries: 1 });

function handlers(weight: number, table: Record<string, Move>): Weighted<Entry> {
  return Object.entries(table).map(([handler, move]) => [weight, { move, handler, tries: 1 }]);
}

/** An earlier call again, in the state that things have reached since. */
const revisit: Entry = {
  *move({ dice, history }) {
    const earlier = dice.maybe(dice.chance(0.5) ? history.slice(-4) : history);
    if (earlier) yield earlier;
  },
  tries: 3,
};

const escrowMoves: Weighted<Entry> = [
  ...handlers(0.7, escrowHandlers),
  ...both(6, 12, escrow.deposit),
  ...both(3, 10, escrow.withdraw),
  ...both(3, 12, escrow.claim),
  ...both(3, 13, escrow.sweep),
  ...both(2, 6, escrow.register),
  ...both(2, 6, escrow.deactivate),
  ...both(0.5, 2, escrow.setAssetManager),
  ...both(2, 3, escrow.changeRoles),
  ...both(0.5, 1.5, escrow.transferOwnership),
  ...both(3, 9, escrow.readEscrow),
  [0.5, right(escrow.initializeEscrow)],
  ...both(2, 0.5, push),
  [0.3, right(pushBatchTo(contracts.escrow))],
  ...both(1, 0.3, changeApproval),
  ...both(1, 0.5, restrictBond),
  ...both(1, 0.5, relist),
  [5, revisit],
  [1.5, story(escrowLifetime)],
  [1, story(moduleLifetime)],
  [0.7, story(wronglyListedToken)],
  [4, story(misbehavingToken)],
  [1, story(vanishingBalance)],
  [0.3, story(overflowingReserve)],
  [3.5, story(reenter)],
  [0.5, story(refusedPayout)],
  [0.08, story((stage) => crowdOfEscrows(stage, stage.dice.pick([6, 10, 18, 34, 66])))],
];

const timelockMoves: Weighted<Entry> = [
  ...handlers(0.7, timelockHandlers),
  ...both(4, 12, timelock.schedule),
  ...both(5, 12, timelock.execute),
  ...both(1.5, 5, timelock.cancel),
  ...both(1.5, 3, timelock.updateDelay),
  ...both(4, 5, timelock.changeRole),
  ...both(4, 5, timelock.readTimelock),
  [0.4, right(timelock.initializeTimelock)],
  [0.3, right(stories.giveToTimelock)],
  [0.2, right(pushBatchTo(contracts.timelock))],
  [4, revisit],
  [2, story(stories.passTime)],
  [2, story(stories.operationLifetime)],
  [0.8, story(stories.chainOfOperations)],
  [2, story(stories.selfGoverning)],
  [2.5, story(stories.reenterOperation)],
  [0.3, story(stories.refusedEther)],
  [0.7, story(stories.openRole)],
  [1.5, story(stories.lookalikeOperation)],
  [0.03, story((stage) => stories.crowdOfOperations(stage, stage.dice.pick([9, 17, 34])))],
];

const governedEscrow: Weighted<Entry> = [
  [6, story(stories.governing([escrow.sweep, escrow.register, escrow.deactivate, escrow.deposit, escrow.withdraw, escrow.claim, escrow.setAssetManager, push]))],
];

/** Some moves are left out and others favoured, differently each time, so that rare combinations come together. */
export function mixFor(suite: Suite, dice: Dice): Weighted<Entry> {
  const themes = [escrowMoves, escrowMoves, timelockMoves, [...escrowMoves, ...timelockMoves, ...governedEscrow]];
  const moves = suite === 'all' ? dice.pick(themes) : suite === 'escrow' ? escrowMoves : timelockMoves;
  return moves.map(([weight, entry]) => [weight * dice.pick([0.05, 0.5, 1, 1, 1, 1, 2, 4]), entry]);
}

/** Moves that are too long to leave to chance. Each opens a sequence now and then. */
export function marathons(suite: Suite): Move[] {
  const escrowOnes: Move[] = [(stage) => crowdOfEscrows(stage, 260)];
  const timelockOnes: Move[] = [stories.hugeBatch, stories.hugeBatch, (stage) => stories.crowdOfOperations(stage, stage.dice.pick([70, 260]))];
  return [...(suite === 'timelock' ? [] : escrowOnes), ...(suite === 'escrow' ? [] : timelockOnes)];
}

/** Initializes whatever the suite tests, with arguments of all sorts, until it takes. */
export function* initializeContracts(stage: Stage): Script {
  for (let tries = 0; tries < 4; tries++) {
    if (stage.suite !== 'timelock' && !stage.world.escrow.initialized) yield* escrow.made(escrow.initializeEscrow(stage));
    if (stage.suite !== 'escrow' && !stage.world.timelock.initialized) yield* escrow.made(timelock.initializeTimelock(stage));
  }
}
