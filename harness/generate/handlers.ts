/**
 * The thirteen handlers of the contracts' own fuzzing harness, with their callers and their clamps. A handler whose
 * clamp fails makes no call, which counts as a skip.
 */
import { ERC20, ERC6909, ERC721 } from '../../model/assets.ts';
import { BOND_ID, TEST_MODULE_TYPE, users } from '../../model/genesis.ts';
import { bondAsset } from '../../model/invariants/readings.ts';
import { accounts, contracts } from '../../model/names.ts';
import { call } from '../../model/predict.ts';
import { type Address, toBytes32, ZERO_BYTES32 } from '../../model/values.ts';
import { allEscrows, typeOf } from './escrow-recipes.ts';
import type { Move, Operation, Script, Stage } from './stage.ts';
import { cancelCall, executeCall, remember, scheduleCall } from './operations.ts';
import { assetOf, freeBalanceOf, mint, surplusOf } from './tokens.ts';

const { admin, module, outsider } = accounts;
const { bond, erc20, erc721, erc1155, escrow, timelock } = contracts;
const BOND = bondAsset(BOND_ID);

function whenNotPaused(handler: Move): Move {
  return function* (stage) {
    if (!stage.world.bond.paused) yield* handler(stage);
  };
}

function holderWithFreeBonds({ dice, world }: Stage, needsOperator: boolean): Address | undefined {
  const isEligible = (user: Address): boolean =>
    freeBalanceOf(world, BOND, user) > 0n && (!needsOperator || world.bond.operators.get(user, escrow));
  return dice.maybe(users.filter(isEligible));
}

function createAs(caller: Address): Move {
  return whenNotPaused(function* (stage) {
    const depositor = holderWithFreeBonds(stage, true);
    if (depositor)
      yield call(
        caller,
        'escrow.createEscrow',
        stage.upTo(freeBalanceOf(stage.world, BOND, depositor)),
        depositor,
        bond,
        BOND_ID,
      );
  });
}

function drawOnFundedEscrow(draw: (stage: Stage, id: bigint, amount: bigint) => Script): Move {
  return whenNotPaused(function* (stage) {
    const funded = allEscrows(stage.world).filter(
      ([, record]) => record.moduleType === TEST_MODULE_TYPE && record.asset.token === bond && record.amount > 0n,
    );
    const [id, record] = stage.dice.maybe(funded) ?? [];
    if (id && record) yield* draw(stage, id, stage.upTo(record.amount));
  });
}

function* multiStandardEscrowSurface(stage: Stage): Script {
  const { dice } = stage;
  const depositor = dice.pick(users);
  const listed = assetOf(stage, dice.pick([erc20, erc721, erc1155]));
  const asset = listed.type === ERC721 ? { ...listed, id: 100n + BigInt(stage.history.length) } : listed;
  const amount = asset.type === ERC721 ? 1n : dice.between(1n, 10_000n);
  const id = stage.world.escrow.lastId + 1n;
  yield mint(asset, depositor, amount);
  yield asset.type === ERC20
    ? call(depositor, 'erc20.approve', escrow, amount)
    : call(depositor, asset.type === ERC721 ? 'erc721.setApprovalForAll' : 'erc1155.setApprovalForAll', escrow, true);
  yield call(module, 'escrow.createEscrow', amount, depositor, asset.token, asset.id);
  yield call(module, 'escrow.escrows', id);
  yield call(module, 'escrow.supportsInterface', '0x01ffc9a7');
  yield call(module, 'escrow.withdraw', id, amount);
}

export const escrowHandlers: Record<string, Move> = {
  fuzz_createEscrow: createAs(module),
  fuzz_createEscrowUnauthorized: createAs(outsider),
  fuzz_withdraw: drawOnFundedEscrow(function* (_stage, id, amount) {
    yield call(module, 'escrow.withdraw', id, amount);
  }),
  fuzz_claim: drawOnFundedEscrow(function* ({ dice }, id, amount) {
    yield call(module, 'escrow.claim', id, amount, dice.pick(users));
  }),
  fuzz_directTransferToEscrow: whenNotPaused(function* (stage) {
    const sender = holderWithFreeBonds(stage, false);
    if (sender)
      yield call(sender, 'bond.transfer', escrow, BOND_ID, stage.upTo(freeBalanceOf(stage.world, BOND, sender)));
  }),
  fuzz_multiStandardEscrowSurface: multiStandardEscrowSurface,
  fuzz_sweep: whenNotPaused(function* (stage) {
    const surplus = surplusOf(stage.world, BOND);
    if (surplus > 0n)
      yield call(admin, 'escrow.sweep', ERC6909, bond, BOND_ID, stage.upTo(surplus), stage.dice.pick(users));
  }),
  *fuzz_registerModule({ dice, world }) {
    const candidate = dice.pick(users);
    if (typeOf(world, candidate) === ZERO_BYTES32)
      yield call(admin, 'escrow.registerModule', TEST_MODULE_TYPE, candidate);
  },
  *fuzz_deactivateModule({ dice, world }) {
    const first = dice.below(users.length);
    const user = [...users.slice(first), ...users.slice(0, first)].find(
      (candidate) => typeOf(world, candidate) === TEST_MODULE_TYPE,
    );
    if (user) yield call(admin, 'escrow.deactivateModule', TEST_MODULE_TYPE, user);
  },
};

/** An operation that succeeds: it sends nothing to the timelock, which accepts it. */
function harmlessOperation(stage: Stage): Operation {
  const { dice } = stage;
  const predecessor = (dice.chance(0.25) ? dice.maybe(stage.operations)?.id : undefined) ?? ZERO_BYTES32;
  return remember(stage, [timelock, 0n, '0x', predecessor, toBytes32(dice.between(0n, 31n))]);
}

function trackedOrRandom(stage: Stage): Operation {
  return (stage.dice.chance(0.85) ? stage.dice.maybe(stage.operations) : undefined) ?? harmlessOperation(stage);
}

const DAY = 86_400n;

export const timelockHandlers: Record<string, Move> = {
  *fuzz_scheduleTL(stage) {
    const { dice, world } = stage;
    const { minDelay } = world.timelock;
    const delay =
      minDelay > 0n && dice.chance(0.25)
        ? dice.between(0n, minDelay - 1n)
        : BigInt.asUintN(256, minDelay + dice.between(0n, 2n * DAY));
    yield scheduleCall(admin, harmlessOperation(stage), delay);
  },
  *fuzz_executeTL(stage) {
    yield executeCall(admin, trackedOrRandom(stage));
  },
  *fuzz_cancelTL(stage) {
    yield cancelCall(admin, trackedOrRandom(stage));
  },
  *fuzz_updateDelayTL({ dice }) {
    yield call(timelock, 'timelock.updateDelay', dice.between(0n, 4n * DAY));
  },
};
