/** Every flow for the escrow, and how often it is chosen. */
import { among } from '../../core/generate/arbitraries.ts';
import { twin, twinWord, wide } from '../../core/generate/boundaries.ts';
import { mutated, reading, revisit, valid, validAndMutated } from '../../core/generate/flows.ts';
import { costly } from '../../core/generate/gas.ts';
import type { Generators } from '../../core/generate/generators.ts';
import { everyMutation } from '../../core/generate/mutate.ts';
import type { Weighted } from '../../core/generate/random.ts';
import { type CallBuilder, type Flow, withoutSetup } from '../../core/generate/scenario.ts';
import { type Bytes32, MAX_UINT, toBytes32 } from '../../core/values.ts';
import { trueTypes } from '../../fixtures/assets.ts';
import { BOND_ID, constants, contracts, TEST_MODULE_TYPE } from '../../names.ts';
import { passTime } from '../../timelock/generators/flows.ts';
import { bondAsset } from '../invariants/readings.ts';
import { addedFlows } from './added.ts';
import * as escrow from './calls.ts';
import { escrowHandlers } from './handlers.ts';
import {
  everyBadAnswer,
  misbehavingToken,
  overflowingReserve,
  reenter,
  refusedPayout,
  vanishingBalance,
  WAYS,
} from './hostile.ts';
import { collidingKeys, everyCollision } from './keys.ts';
import {
  crowdOfEscrows,
  crowdOfModules,
  dataBesideEscrow,
  escrowLifetime,
  moduleLifetime,
  separateEscrowPowers,
  staircase,
  surplusBesideEscrow,
} from './lifetimes.ts';
import { kindOfCaller, situation } from './situations.ts';
import { changingHands, changingSurroundings, managerWithoutCode, wronglyListedToken } from './surroundings.ts';
import { changeApproval, push, pushBatchTo, relist, restrictBond } from './token-calls.ts';
import { mint } from './tokens.ts';
import { costlyCall, everyHabit, someHabits } from './weird.ts';

export { costlyCall };

declare module '../../core/generate/scenario.ts' {
  // Each sequence draws on a few values and their look-alikes, so that they meet often.
  interface Scenario {
    readonly tokenIds: readonly bigint[];
    readonly bondIds: readonly bigint[];
    readonly moduleTypes: readonly Bytes32[];
  }
}

const flows: Weighted<Flow> = [
  ...validAndMutated(4, escrow.deposit, 6),
  ...validAndMutated(3, escrow.withdraw, 4),
  ...validAndMutated(3.5, escrow.claim, 5),
  ...validAndMutated(3.5, escrow.sweep, 7),
  ...validAndMutated(2, escrow.register, 4),
  ...validAndMutated(2, escrow.deactivate, 5),
  ...validAndMutated(0.7, escrow.setAssetManager, 3),
  ...validAndMutated(1, escrow.grantRoles, 2),
  ...validAndMutated(1, escrow.revokeRoles, 2),
  ...validAndMutated(0.6, escrow.transferOwnership, 3),
  [1.3, reading(escrow.escrowViews)],
  ...escrow.ownership.flows,
  [0.5, valid(escrow.initializeEscrow)],
  [3, valid(push)],
  [0.3, mutated(push, 2)],
  [0.4, valid(pushBatchTo(contracts.escrow))],
  [0.4, dataBesideEscrow],
  ...validAndMutated(0.5, changeApproval, 1),
  ...validAndMutated(0.6, restrictBond, 1),
  ...validAndMutated(0.6, relist, 1),
  [3, revisit],
  [0.5, passTime],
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
  [1.2, someHabits],
  [0.3, costly(costlyCall)],
  [0.5, collidingKeys],
  [0.15, (scenario) => crowdOfEscrows(scenario, scenario.random.pick([6, 10, 18, 34]))],
  [0.05, crowdOfModules],
  ...addedFlows,
];

/** A tour takes the next function of each list. */
const TOURS = [
  [escrow.deposit, escrow.claim, escrow.sweep, escrow.withdraw],
  [escrow.deactivate, escrow.setAssetManager, escrow.register],
  [escrow.readSurplus, escrow.revokeRoles, escrow.grantRoles, escrow.transferOwnership],
];

/** So many tours go on to keys, tokens and gas. Later ones leave those to the random flows. */
const COUNTERPARTY_TURNS = 3;

/** Each function has its turn to be tried with every mutation, among accounts that hold one privilege each. */
function tour(turn: number): Flow {
  return function* (scenario) {
    yield* separateEscrowPowers(scenario);
    for (const token of [contracts.bond, contracts.erc721, contracts.erc1155])
      yield* surplusBesideEscrow(scenario, token);
    yield* everyBadAnswer(scenario, WAYS[turn % WAYS.length] ?? 'deposit');
    yield* reenter(scenario);
    for (const builders of TOURS) yield* everyMutation(scenario, builders[turn % builders.length] as CallBuilder);
    if (turn >= COUNTERPARTY_TURNS) return;
    yield* dataBesideEscrow(scenario);
    yield* everyCollision(scenario, turn);
    yield* everyHabit(scenario, turn);
    for (let i = 0; i < 3; i++) yield* costly(costlyCall)(scenario);
  };
}

export const generators: Generators<object> = {
  derive: false,
  share: 3,
  flows,
  builders: [...TOURS.flat(), costlyCall],
  handlers: escrowHandlers,
  besideHandlers: valid(
    withoutSetup(({ random }) => mint(bondAsset(BOND_ID), contracts.escrow, random.between(1n, 10_000n))),
  ),
  marathons: [(scenario) => crowdOfEscrows(scenario, 260)],
  tour,
  *survey(scenario) {
    yield* escrow.readConstants(scenario);
    yield* managerWithoutCode(scenario);
    yield* escrow.escrowViews(scenario);
    yield* escrow.ownership.survey(scenario);
  },
  initialize: escrow.initializeEscrow,
  kindOfCaller,
  situation,

  pools(random) {
    const oddTypes = [
      twinWord(random, TEST_MODULE_TYPE),
      ...[random.pick([1n, 1n, MAX_UINT]), 1n << 255n].map(toBytes32),
    ];
    return {
      tokenIds: [1n, 1n, twin(random, 1n), random.pick([0n, 0n, 2n, BOND_ID, wide(random), MAX_UINT])],
      bondIds: [BOND_ID, BOND_ID, BOND_ID, twin(random, BOND_ID), random.pick([0n, 1n, BOND_ID + 1n, MAX_UINT])],
      moduleTypes: [
        TEST_MODULE_TYPE,
        TEST_MODULE_TYPE,
        constants.MARKETPLACE,
        constants.ORDERBOOK_MARKETPLACE,
        ...oddTypes,
      ],
    };
  },

  values({ type, name = '' }, { subjects, world, moduleTypes, tokenIds, bondIds }) {
    if (!subjects.some((subject) => subject.name === 'escrow')) return undefined;
    if (type === 'bytes32') return /type/i.test(name) ? among(moduleTypes) : undefined;
    if (type === 'address') return /token|asset/i.test(name) ? among([...trueTypes.keys()]) : undefined;
    if (type !== 'uint256' || !/id_?$/i.test(name)) return undefined;
    return among(
      /token/i.test(name) ? [0n, ...tokenIds, ...bondIds] : world.escrow.escrows.latest(20).map(([[id]]) => id),
    );
  },
};
