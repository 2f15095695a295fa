/** Moves in which a token or a counterparty turns against the escrow, at the moment when it matters. */
import { type Asset, ERC721, isQuirky } from '../../model/assets.ts';
import { Hook, Quirk, Refusal } from '../../model/misbehaviour.ts';
import { accounts, contracts } from '../../model/names.ts';
import { call } from '../../model/predict.ts';
import { type Call, calldataOf, targetOf } from '../../model/steps.ts';
import { type Address, MAX_UINT } from '../../model/values.ts';
import {
  claim,
  deactivate,
  deposit,
  depositOf,
  made,
  payoutFrom,
  register,
  setAssetManager,
  sweep,
  sweepOf,
  typeOf,
  withdraw,
} from './escrow-recipes.ts';
import { perturb } from './faults.ts';
import type { Recipe, Script, Stage } from './stage.ts';
import { assetOf, balanceOf, mint, QUIRKY_TOKENS, quirkyName, someReceiver, unblock } from './tokens.ts';

const { user1 } = accounts;
const { erc721, erc1155, escrow, puppet } = contracts;

export function arm(calls: readonly Call[], passOn: boolean): Call {
  return call(user1, 'puppet.arm', calls.map(targetOf), calls.map(calldataOf), passOn);
}

function behave({ token }: Asset, quirk: bigint, margin: bigint, hook: bigint): Call {
  return call(user1, `${quirkyName(token)}.behave`, quirk, margin, hook);
}

export const WAYS = ['deposit', 'withdraw', 'claim', 'sweep'] as const;
type Way = (typeof WAYS)[number];

/** A call that moves the asset: into the escrow, or out of it by any of the three ways. */
function* movement(stage: Stage, asset: Asset, way: Way, receiver?: Address): Script<Call | undefined> {
  yield* unblock(stage, asset);
  if (way === 'sweep') return yield* sweepOf(stage, asset, receiver);
  if (way !== 'deposit' || stage.dice.chance(0.3))
    yield* made(depositOf(stage, asset, undefined, way === 'withdraw' ? receiver : undefined));
  if (way === 'deposit') return yield* depositOf(stage, asset);
  return yield* payoutFrom(
    stage,
    stage.world.escrow.lastId,
    way === 'claim' ? (receiver ?? someReceiver(stage)) : undefined,
  );
}

const BAD_ANSWERS = [Quirk.ANSWERS_FALSE, Quirk.MOVES_BUT_ANSWERS_FALSE, Quirk.ANSWERS_TWO, Quirk.ANSWERS_NOTHING];

/** The token changes its ways just before it is moved. While the call is refused, it is tried again with the next quirk. */
function* misbehave(stage: Stage, token: Address, way: Way, order: (quirks: bigint[][]) => bigint[][]): Script {
  const asset = assetOf(stage, token);
  const step = yield* movement(stage, asset, way);
  if (step === undefined) return;
  const amount = step.args[way === 'deposit' ? 0 : way === 'sweep' ? 3 : 1] as bigint;
  const fees = [BigInt.asUintN(256, amount + 1n), amount, 1n].map((margin) => [Quirk.TAKES_FEE, margin]);
  for (const [quirk = 0n, margin = 0n] of order([
    ...BAD_ANSWERS.map((answer) => [answer]),
    ...fees,
    [Quirk.DELIVERS_EXTRA, 1n],
  ])) {
    yield behave(asset, quirk, margin, Hook.NEVER);
    const before = stage.world;
    yield step;
    if (stage.world !== before) return;
  }
}

export function misbehavingToken(stage: Stage): Script {
  const { dice } = stage;
  return misbehave(stage, dice.pick(QUIRKY_TOKENS), dice.pick(['deposit', ...WAYS]), (quirks) => dice.shuffled(quirks));
}

/** The two tokens that answer give each bad answer in turn. */
export function* everyBadAnswer(stage: Stage, way: Way): Script {
  for (const token of [contracts.quirky20, contracts.quirky6909])
    yield* misbehave(stage, token, way, (quirks) => quirks);
}

/** The escrow's balance falls below its reserve, and it is then used as usual. */
export function* vanishingBalance(stage: Stage): Script {
  const { dice } = stage;
  const asset = assetOf(stage, dice.pick(QUIRKY_TOKENS));
  yield* made(depositOf(stage, asset));
  const id = stage.world.escrow.lastId;
  yield call(
    user1,
    `${quirkyName(asset.token)}.burn`,
    escrow,
    asset.id,
    stage.upTo(balanceOf(stage.world, asset, escrow)),
  );
  const uses: Recipe[] = [
    () => payoutFrom(stage, id, undefined),
    () => payoutFrom(stage, id, user1),
    () => sweepOf(stage, asset),
    () => depositOf(stage, asset),
  ];
  for (const use of dice.shuffled(uses)) yield* made(stage.prepare(use, { bold: dice.chance(0.3) }));
}

/** A reserve so large that adding to it overflows. Only a token that loses balance lets it come to that. */
export function* overflowingReserve(stage: Stage): Script {
  const asset = assetOf(stage, stage.dice.pick(QUIRKY_TOKENS.filter((token) => token !== contracts.quirky721)));
  for (let i = 0; i < 2; i++) {
    yield* made(depositOf(stage, asset, 2n ** 255n));
    yield call(user1, `${quirkyName(asset.token)}.burn`, escrow, asset.id, MAX_UINT);
  }
}

/** What the puppet can see of the books while the step is under way. */
function readings(stage: Stage, asset: Asset, step: Call): Call[] {
  const { world } = stage;
  const id = step.call === 'escrow.createEscrow' ? world.escrow.lastId + 1n : world.escrow.lastId;
  const creator = world.escrow.escrows.get(id)?.creator ?? step.from;
  return [
    call(puppet, 'escrow.getEscrow', id),
    call(puppet, 'escrow.nextEscrowId'),
    call(puppet, 'escrow.getSweepableAmount', asset.type, asset.token, asset.id),
    call(puppet, 'escrow.deactivateModule', typeOf(world, creator), creator),
  ];
}

/** Everything at once: the books are read, the escrow is sent tokens, and each locked function is tried. */
function* everyCallback(stage: Stage, asset: Asset, step: Call): Script<Call[]> {
  const { dice } = stage;
  // With some surplus in it, the sweepable amount shows whether the reserve has changed yet.
  if (asset.type !== ERC721 && dice.chance(0.5)) yield mint(asset, escrow, dice.pick([1n, 20_000n]));
  const { lastId } = stage.world.escrow;
  const gifts = [
    call(puppet, 'erc1155.mint', escrow, 7n, 1n),
    call(puppet, 'erc721.mint', puppet, 5000n + lastId),
    call(puppet, 'erc721.safeTransferFrom', puppet, escrow, 5000n + lastId),
  ];
  // The lock is checked first, so these need not be valid otherwise.
  const locked = [
    call(puppet, 'escrow.createEscrow', 1n, user1, asset.token, asset.id),
    call(puppet, 'escrow.withdraw', lastId, 1n),
    call(puppet, 'escrow.claim', lastId, 1n, user1),
    call(puppet, 'escrow.sweep', asset.type, asset.token, asset.id, 1n, user1),
  ];
  return [
    ...readings(stage, asset, step),
    ...(dice.chance(0.3) ? gifts : []),
    ...locked.map((inner) => (dice.chance(0.2) ? perturb(stage, inner) : inner)),
  ];
}

/** A few calls that would succeed, were the escrow not at work. */
function* someCallbacks(stage: Stage, asset: Asset, step: Call): Script<Call[]> {
  const { dice } = stage;
  const calls: Call[] = [];
  for (let count = 1 + dice.below(3); count > 0; count--) {
    const recipe = dice.pick([deposit, withdraw, claim, sweep, register, deactivate, setAssetManager]);
    const inner = dice.chance(0.2) ? step : yield* stage.prepare(recipe, { actor: puppet });
    if (inner) calls.push(dice.chance(0.25) ? perturb(stage, inner) : inner);
  }
  if (dice.chance(0.1)) calls.push(mint(asset, escrow, 1n));
  if (dice.chance(0.1)) calls.push(call(puppet, 'escrow.grantRoles', puppet, 1n));
  return calls;
}

/** The puppet gets control in mid-transfer, from a token's hook or as the receiver, and reads or calls back. */
export function* reenter(stage: Stage): Script {
  const { dice } = stage;
  const asset = assetOf(stage, dice.pick([...new Set(QUIRKY_TOKENS), erc721, erc1155]));
  const hasHook = isQuirky(asset.token);
  for (const way of dice.shuffled(hasHook ? WAYS : WAYS.slice(1)).slice(0, 2)) {
    const step = yield* movement(stage, asset, way, hasHook ? undefined : puppet);
    if (step === undefined) continue;
    const isThorough = dice.chance(0.75);
    const script = yield* (isThorough ? everyCallback : someCallbacks)(stage, asset, step);
    // Sweeping checks for ADMIN before it checks the lock.
    const isDemoted = dice.chance(0.15);
    if (isDemoted) yield call(stage.world.escrow.owner, 'escrow.revokeRoles', puppet, 1n);
    if (hasHook) yield behave(asset, Quirk.HONEST, 0n, dice.pick([Hook.BEFORE_MOVING, Hook.AFTER_MOVING]));
    yield arm(script, !isThorough && dice.chance(0.4));
    yield step;
    if (stage.world.puppet.script.length > 0) yield arm([], false);
    if (isDemoted) yield call(stage.world.escrow.owner, 'escrow.grantRoles', puppet, 1n);
  }
}

/** Has the puppet refuse what the step sends it, and then accept again. */
export function* refusing(stage: Stage, step: Call): Script {
  yield call(user1, 'puppet.setRefusal', stage.dice.pick([Refusal.WITH_ERROR, Refusal.SILENTLY, Refusal.WRONG_ANSWER]));
  yield step;
  yield call(user1, 'puppet.setRefusal', Refusal.ACCEPTS);
}

export function* refusedPayout(stage: Stage): Script {
  const step = yield* movement(
    stage,
    assetOf(stage, stage.dice.pick([erc721, erc1155])),
    stage.dice.pick(WAYS.slice(1)),
    puppet,
  );
  if (step) yield* refusing(stage, step);
}
