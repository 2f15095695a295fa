/** Flows in which a token or a counterparty turns against the escrow, at the moment when it matters. */
import { derivedBuilders } from '../../core/generate/derived.ts';
import { mutate } from '../../core/generate/mutate.ts';
import { type CallBuilder, made, type Scenario, type Script } from '../../core/generate/scenario.ts';
import { call, type Call } from '../../core/steps.ts';
import { type Address, MAX_UINT } from '../../core/values.ts';
import { type Asset, ERC721, isQuirky, quirkyName } from '../../fixtures/assets.ts';
import { Hook, Quirk } from '../../fixtures/misbehaviour.ts';
import { arm, refusing } from '../../fixtures/puppet-calls.ts';
import { accounts, contracts } from '../../names.ts';
import {
  claim,
  deactivate,
  deposit,
  depositOf,
  payoutFrom,
  register,
  setAssetManager,
  sweep,
  sweepOf,
  typeOf,
  withdraw,
} from './calls.ts';
import { assetOf, balanceOf, mint, QUIRKY_TOKENS, someReceiver, unblock } from './tokens.ts';

const { user1 } = accounts;
const { erc721, erc1155, escrow, puppet } = contracts;

export function behave({ token }: Asset, quirk: bigint, margin: bigint, hook: bigint): Call {
  return call(user1, `${quirkyName(token)}.behave`, quirk, margin, hook);
}

export const WAYS = ['deposit', 'withdraw', 'claim', 'sweep'] as const;
type Way = (typeof WAYS)[number];

/** A call that moves the asset: into the escrow, or out of it by any of the three ways. */
export function* movement(scenario: Scenario, asset: Asset, way: Way, receiver?: Address): Script<Call | undefined> {
  yield* unblock(scenario, asset);
  if (way === 'sweep') return yield* sweepOf(scenario, asset, receiver);
  if (way !== 'deposit' || scenario.random.chance(0.3))
    yield* made(depositOf(scenario, asset, undefined, way === 'withdraw' ? receiver : undefined));
  if (way === 'deposit') return yield* depositOf(scenario, asset);
  return yield* payoutFrom(
    scenario,
    scenario.world.escrow.lastId,
    way === 'claim' ? (receiver ?? someReceiver(scenario)) : undefined,
  );
}

const BAD_ANSWERS = [Quirk.ANSWERS_FALSE, Quirk.MOVES_BUT_ANSWERS_FALSE, Quirk.ANSWERS_TWO, Quirk.ANSWERS_NOTHING];

/** The token changes its ways just before it is moved. While the call is refused, it is tried again with the next quirk. */
function* misbehave(scenario: Scenario, token: Address, way: Way, order: (quirks: bigint[][]) => bigint[][]): Script {
  const asset = assetOf(scenario, token);
  const step = yield* movement(scenario, asset, way);
  if (step === undefined) return;
  const amount = step.args[way === 'deposit' ? 0 : way === 'sweep' ? 3 : 1] as bigint;
  const fees = [BigInt.asUintN(256, amount + 1n), amount, 1n].map((margin) => [Quirk.TAKES_FEE, margin]);
  for (const [quirk = 0n, margin = 0n] of order([
    ...BAD_ANSWERS.map((answer) => [answer]),
    ...fees,
    [Quirk.DELIVERS_EXTRA, 1n],
  ])) {
    yield behave(asset, quirk, margin, Hook.NEVER);
    const before = scenario.world;
    yield step;
    if (scenario.world !== before) return;
  }
}

export function misbehavingToken(scenario: Scenario): Script {
  const { random } = scenario;
  return misbehave(scenario, random.pick(QUIRKY_TOKENS), random.pick(['deposit', ...WAYS]), (quirks) =>
    random.shuffled(quirks),
  );
}

/** The two tokens that answer give each bad answer in turn. */
export function* everyBadAnswer(scenario: Scenario, way: Way): Script {
  for (const token of [contracts.quirky20, contracts.quirky6909])
    yield* misbehave(scenario, token, way, (quirks) => quirks);
}

/** The escrow's balance falls below its reserve, and it is then used as usual. */
export function* vanishingBalance(scenario: Scenario): Script {
  const { random } = scenario;
  const asset = assetOf(scenario, random.pick(QUIRKY_TOKENS));
  yield* made(depositOf(scenario, asset));
  const id = scenario.world.escrow.lastId;
  yield call(
    user1,
    `${quirkyName(asset.token)}.burn`,
    escrow,
    asset.id,
    scenario.upTo(balanceOf(scenario.world, asset, escrow)),
  );
  const uses: CallBuilder[] = [
    () => payoutFrom(scenario, id, undefined),
    () => payoutFrom(scenario, id, user1),
    () => sweepOf(scenario, asset),
    () => depositOf(scenario, asset),
  ];
  for (const use of random.shuffled(uses)) yield* made(scenario.prepare(use, { unclamped: random.chance(0.3) }));
}

/** A reserve so large that adding to it overflows. Only a token that loses balance lets it come to that. */
export function* overflowingReserve(scenario: Scenario): Script {
  const asset = assetOf(scenario, scenario.random.pick(QUIRKY_TOKENS.filter((token) => token !== contracts.quirky721)));
  for (let i = 0; i < 2; i++) {
    yield* made(depositOf(scenario, asset, 2n ** 255n));
    yield call(user1, `${quirkyName(asset.token)}.burn`, escrow, asset.id, MAX_UINT);
  }
}

/** What the puppet can see of the books while the step is under way. */
function readings(scenario: Scenario, asset: Asset, step: Call): Call[] {
  const { world } = scenario;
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
function* everyCallback(scenario: Scenario, asset: Asset, step: Call): Script<Call[]> {
  const { random } = scenario;
  // With some surplus in it, the sweepable amount shows whether the reserve has changed yet.
  if (asset.type !== ERC721 && random.chance(0.5)) yield mint(asset, escrow, random.pick([1n, 20_000n]));
  const { lastId } = scenario.world.escrow;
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
  for (const builder of derivedBuilders(scenario.system.member('escrow'))) {
    const added = yield* scenario.prepare(builder, { actor: puppet });
    if (added) locked.push(added);
  }
  return [
    ...readings(scenario, asset, step),
    ...(random.chance(0.3) ? gifts : []),
    ...locked.map((inner) => (random.chance(0.2) ? mutate(scenario, inner) : inner)),
  ];
}

/** A few calls that would succeed, were the escrow not at work. */
function* someCallbacks(scenario: Scenario, asset: Asset, step: Call): Script<Call[]> {
  const { random } = scenario;
  const added = derivedBuilders(scenario.system.member('escrow'));
  const calls: Call[] = [];
  for (let count = 1 + random.below(3); count > 0; count--) {
    const builder = random.pick([deposit, withdraw, claim, sweep, register, deactivate, setAssetManager, ...added]);
    const inner = random.chance(0.2) ? step : yield* scenario.prepare(builder, { actor: puppet });
    if (inner) calls.push(random.chance(0.25) ? mutate(scenario, inner) : inner);
  }
  if (random.chance(0.1)) calls.push(mint(asset, escrow, 1n));
  if (random.chance(0.1)) calls.push(call(puppet, 'escrow.grantRoles', puppet, 1n));
  return calls;
}

/** The puppet gets control in mid-transfer, from a token's hook or as the receiver, and reads or calls back. */
export function* reenter(scenario: Scenario): Script {
  const { random } = scenario;
  const asset = assetOf(scenario, random.pick([...new Set(QUIRKY_TOKENS), erc721, erc1155]));
  const hasHook = isQuirky(asset.token);
  for (const way of random.shuffled(hasHook ? WAYS : WAYS.slice(1)).slice(0, 2)) {
    const step = yield* movement(scenario, asset, way, hasHook ? undefined : puppet);
    if (step === undefined) continue;
    const isThorough = random.chance(0.75);
    const script = yield* (isThorough ? everyCallback : someCallbacks)(scenario, asset, step);
    // Sweeping checks for ADMIN before it checks the lock.
    const isDemoted = random.chance(0.15);
    if (isDemoted) yield call(scenario.world.escrow.owner, 'escrow.revokeRoles', puppet, 1n);
    if (hasHook) yield behave(asset, Quirk.HONEST, 0n, random.pick([Hook.BEFORE_MOVING, Hook.AFTER_MOVING]));
    yield arm(scenario, script, !isThorough && random.chance(0.4));
    yield step;
    if (scenario.world.puppet.script.length > 0) yield arm(scenario, [], false);
    if (isDemoted) yield call(scenario.world.escrow.owner, 'escrow.grantRoles', puppet, 1n);
  }
}

export function* refusedPayout(scenario: Scenario): Script {
  const step = yield* movement(
    scenario,
    assetOf(scenario, scenario.random.pick([erc721, erc1155])),
    scenario.random.pick(WAYS.slice(1)),
    puppet,
  );
  if (step) yield* refusing(scenario, step);
}
