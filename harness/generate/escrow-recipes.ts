/** A right call to each of the escrow's functions, in whatever state the sequence has reached. */
import { type Asset, ERC721, trueTypes } from '../../model/assets.ts';
import type { Escrow } from '../../model/contracts/escrow.ts';
import { ADMIN } from '../../model/contracts/shared/ownership.ts';
import { users } from '../../model/genesis.ts';
import { accounts, contracts } from '../../model/names.ts';
import { call } from '../../model/predict.ts';
import type { Call } from '../../model/steps.ts';
import { type Address, type Bytes32, MAX_UINT, min, ZERO_ADDRESS, ZERO_BYTES32 } from '../../model/values.ts';
import type { World } from '../../model/world.ts';
import { INTERFACE_IDS } from '../observe/questions.ts';
import { FIRST_ADDRESS, twinAddress, wide } from './boundaries.ts';
import { ACTORS, EVERYONE, PEOPLE, type Recipe, type Script, simply, type Stage } from './stage.ts';
import {
  approve,
  balanceOf,
  freeBalanceOf,
  mint,
  provide,
  roomFor,
  someAmount,
  someAsset,
  someReceiver,
  surplusOf,
  unblock,
} from './tokens.ts';

const { assets, erc721, escrow } = contracts;

export const typeOf = (world: World, module: Address): Bytes32 => world.escrow.moduleTypes.get(module);
export const isAdmin = (world: World, account: Address): boolean => (world.escrow.roles.get(account) & ADMIN) !== 0n;

/** Every escrow with its id, the oldest first. */
export function allEscrows({ escrow }: World): [id: bigint, escrow: Escrow][] {
  return Array.from({ length: Number(escrow.lastId) }, (_, i) => [
    BigInt(i + 1),
    escrow.escrows.get(BigInt(i + 1)) as Escrow,
  ]);
}

function* anAdmin(stage: Stage, actor = stage.actor): Script<Address> {
  const admins = (actor ? [actor] : ACTORS).filter((account) => isAdmin(stage.world, account));
  if (admins.length > 0) return stage.dice.pick(admins);
  const admin = actor ?? accounts.admin;
  yield call(stage.world.escrow.owner, 'escrow.grantRoles', admin, ADMIN);
  return admin;
}

/** Any ADMIN, for a preparatory step. */
export function* helpingAdmin(stage: Stage): Script<Address> {
  const direct = ACTORS.find((account) => isAdmin(stage.world, account));
  return direct ?? (yield* anAdmin(stage, accounts.admin));
}

/** A module of the type, or of any type. One is registered if need be. */
function* aModule(stage: Stage, type?: Bytes32): Script<Address> {
  const fits = (actor: Address): boolean =>
    type ? typeOf(stage.world, actor) === type : typeOf(stage.world, actor) !== ZERO_BYTES32;
  const module = stage.someone(fits);
  if (module) return module;
  const recruit = stage.someone((actor) => typeOf(stage.world, actor) === ZERO_BYTES32);
  if (recruit)
    yield call(
      yield* helpingAdmin(stage),
      'escrow.registerModule',
      type ?? stage.dice.pick(stage.moduleTypes),
      recruit,
    );
  return recruit ?? stage.actor ?? accounts.module;
}

function* ensureListed(stage: Stage, { token, id }: Asset): Script {
  const isUnset = stage.world.escrow.assetManager === ZERO_ADDRESS;
  if (stage.dice.chance(isUnset ? 0.7 : 0.3)) return;
  if (stage.world.escrow.assetManager !== assets)
    yield call(yield* helpingAdmin(stage), 'escrow.setAssetManager', assets);
  const listing = stage.world.assets.listings.get(token);
  const type = trueTypes.get(token);
  if (type === undefined) return;
  if (!listing?.enabled || listing.type !== type)
    yield call(accounts.admin, 'assets.setAsset', token, type, true, false);
  else if (listing.enforcesIds && !stage.world.assets.allowedIds.get(token, id)) {
    yield call(accounts.admin, 'assets.setAssetTokenId', token, id, true);
  }
}

function someDeposit(stage: Stage, asset: Asset, depositor: Address): bigint {
  return (stage.dice.chance(0.12) && freeBalanceOf(stage.world, asset, depositor)) || someAmount(stage);
}

export function* depositOf(stage: Stage, asset: Asset, wanted?: bigint, from?: Address): Script<Call> {
  const { dice } = stage;
  yield* unblock(stage, asset);
  yield* ensureListed(stage, asset);
  const holders = users.filter((user) => balanceOf(stage.world, asset, user) > 0n);
  const owner = asset.token === erc721 ? stage.world.erc721.owners.get(asset.id) : undefined;
  const depositor =
    owner ?? from ?? (dice.chance(0.85) ? (dice.maybe(holders) ?? dice.pick(users)) : dice.pick(ACTORS));
  const amount = yield* provide(
    stage,
    asset,
    depositor,
    asset.type === ERC721 ? 1n : (wanted ?? someDeposit(stage, asset, depositor)),
  );
  yield* approve(stage, asset, depositor, amount);
  return call(yield* aModule(stage), 'escrow.createEscrow', amount || 1n, depositor, asset.token, asset.id);
}

export const deposit: Recipe = (stage) => depositOf(stage, someAsset(stage));

/** Mostly an escrow with something left, and often the newest. Bold moves come back to the empty ones. */
export function someEscrow(stage: Stage): [id: bigint, escrow: Escrow] | undefined {
  const { dice, world } = stage;
  const { lastId, escrows } = world.escrow;
  const mayBeEmpty = stage.bold && dice.chance(0.25);
  for (let tries = 0; tries < 8 && lastId > 0n; tries++) {
    const id = tries === 0 && dice.chance(0.3) ? lastId : dice.between(1n, lastId);
    const found = escrows.get(id);
    if (found && (found.amount > 0n || mayBeEmpty)) return [id, found];
  }
  return undefined;
}

export function* payoutFrom(
  stage: Stage,
  id: bigint,
  to: Address | undefined,
  amount?: bigint,
): Script<Call | undefined> {
  const record = stage.world.escrow.escrows.get(id);
  if (record === undefined) return undefined;
  const module = yield* aModule(stage, record.moduleType);
  const paid = amount ?? stage.upTo(record.amount);
  return to ? call(module, 'escrow.claim', id, paid, to) : call(module, 'escrow.withdraw', id, paid);
}

function* payout(stage: Stage, to: Address | undefined): Script<Call | undefined> {
  if (someEscrow(stage) === undefined) yield* made(stage.prepare(deposit, {}));
  const [id, record] = someEscrow(stage) ?? [];
  if (id === undefined || record === undefined) return undefined;
  yield* unblock(stage, record.asset);
  return yield* payoutFrom(stage, id, to);
}

/** Makes the call that a recipe returns. */
export function* made(recipe: Script<Call | undefined>): Script {
  const step = yield* recipe;
  if (step) yield step;
}

export const withdraw: Recipe = (stage) => payout(stage, undefined);
export const claim: Recipe = (stage) => payout(stage, someReceiver(stage));

export function* sweepOf(stage: Stage, asset: Asset, to = someReceiver(stage)): Script<Call> {
  const shortfall = -surplusOf(stage.world, asset);
  if (shortfall >= 0n && !(stage.bold && stage.dice.chance(0.4))) {
    const extra = min(shortfall + someAmount(stage), roomFor(stage.world, asset, escrow));
    if (extra > 0n) yield mint(asset, escrow, extra);
  }
  const surplus = surplusOf(stage.world, asset);
  const amount = stage.upTo(surplus > 0n ? surplus : 0n);
  return call(yield* anAdmin(stage), 'escrow.sweep', asset.type, asset.token, asset.id, amount, to);
}

export const sweep: Recipe = function* (stage) {
  const asset = someAsset(stage);
  yield* unblock(stage, asset);
  return yield* sweepOf(stage, asset);
};

export const register: Recipe = function* (stage) {
  const { dice, world } = stage;
  const vacant = ACTORS.filter((actor) => typeOf(world, actor) === ZERO_BYTES32 || (stage.bold && dice.chance(0.8)));
  const module = dice.chance(0.1)
    ? twinAddress(dice, dice.pick(ACTORS))
    : dice.pick(dice.chance(0.1) || vacant.length === 0 ? EVERYONE : vacant);
  return call(yield* anAdmin(stage), 'escrow.registerModule', dice.pick(stage.moduleTypes), module);
};

export const deactivate: Recipe = function* (stage) {
  const { dice, world } = stage;
  const modules = world.escrow.moduleTypes
    .entries()
    .map(([[module]]) => module)
    .filter((module) => stage.bold || typeOf(world, module) !== ZERO_BYTES32);
  const module = dice.maybe(modules) ?? accounts.module;
  const type = typeOf(world, module) === ZERO_BYTES32 ? dice.pick(stage.moduleTypes) : typeOf(world, module);
  return call(yield* anAdmin(stage), 'escrow.deactivateModule', type, module);
};

export const setAssetManager: Recipe = function* (stage) {
  const manager = stage.dice.chance(0.6)
    ? assets
    : stage.dice.pick([stage.dice.pick(PEOPLE), FIRST_ADDRESS, contracts.registry, twinAddress(stage.dice, assets)]);
  return call(yield* anAdmin(stage), 'escrow.setAssetManager', manager);
};

const someMask = ({ dice }: Stage): bigint =>
  dice.pick([ADMIN, ADMIN, ADMIN, 2n, 3n, wide(dice), MAX_UINT, MAX_UINT - 1n]);

export const grantRoles = simply((stage) =>
  call(stage.world.escrow.owner, 'escrow.grantRoles', stage.dice.pick(ACTORS), someMask(stage)),
);

/** Taking bits away shows most on an account that has them all. */
export const revokeRoles: Recipe = function* (stage) {
  const { dice, world } = stage;
  const holder = dice.maybe(world.escrow.roles.entries())?.[0][0] ?? accounts.admin;
  if (dice.chance(0.3)) yield call(world.escrow.owner, 'escrow.grantRoles', holder, MAX_UINT);
  return call(world.escrow.owner, 'escrow.revokeRoles', holder, someMask(stage));
};

export const transferOwnership = simply(({ dice, world }) =>
  call(world.escrow.owner, 'escrow.transferOwnership', dice.pick(ACTORS)),
);

/** Never with a zero owner and one address for both modules at once: which check comes first is not specified. */
export const initializeEscrow = simply(({ dice }) => {
  const someone = (): Address =>
    dice.chance(0.3) ? ZERO_ADDRESS : dice.chance(0.3) ? FIRST_ADDRESS : dice.pick(ACTORS);
  const [owner, marketplace, other] = [someone(), someone(), someone()];
  const orderbook = owner !== ZERO_ADDRESS && dice.chance(0.3) ? marketplace : other;
  const isAmbiguous = owner === ZERO_ADDRESS && marketplace === orderbook;
  return call(dice.pick(PEOPLE), 'escrow.initialize', owner, marketplace, isAmbiguous ? ZERO_ADDRESS : orderbook);
});

function surplusQuery(stage: Stage): Call {
  const { type, token, id } = someAsset(stage);
  return call(stage.dice.pick(PEOPLE), 'escrow.getSweepableAmount', type, token, id);
}

export const readSurplus = simply(surplusQuery);

/** One call to each view, and one with no calldata. */
export function escrowViews(stage: Stage): Call[] {
  const { dice, world } = stage;
  const from = dice.pick(PEOPLE);
  const id = dice.between(0n, world.escrow.lastId + 1n);
  const account = dice.pick(ACTORS);
  const type = dice.chance(0.7) ? typeOf(world, account) : dice.pick(stage.moduleTypes);
  const plain = ['escrow.nextEscrowId', 'escrow.previewNextEscrowId', 'escrow.assetManager', 'escrow.owner'] as const;
  return [
    call(from, 'escrow.getEscrow', id),
    call(from, 'escrow.escrows', id),
    surplusQuery(stage),
    call(from, 'escrow.isAuthorizedModule', type, account),
    call(from, 'escrow.moduleTypeOf', account),
    call(from, 'escrow.rolesOf', account),
    call(from, 'escrow.supportsInterface', dice.pick(INTERFACE_IDS)),
    ...plain.map((getter) => call(from, getter)),
    { from, call: 'escrow', args: [], value: dice.pick([0n, 1n]) },
  ];
}
