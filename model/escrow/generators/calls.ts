/** A valid call to each of the escrow's functions, in whatever state the sequence has reached. */
import { FIRST_ADDRESS, twinAddress } from '../../core/generate/boundaries.ts';
import { type CallBuilder, made, type Scenario, type Script, withoutSetup } from '../../core/generate/scenario.ts';
import { view } from '../../core/predict.ts';
import { call, type Call } from '../../core/steps.ts';
import { type Address, type Bytes32, min, ZERO_ADDRESS, ZERO_BYTES32 } from '../../core/values.ts';
import type { World } from '../../core/world.ts';
import { type Asset, ERC721, isWeird, trueTypes } from '../../fixtures/assets.ts';
import { accounts, contracts, PEOPLE, users } from '../../names.ts';
import { anyMask, ownershipGenerators } from '../../shared/ownership-generators.ts';
import { ADMIN } from '../../shared/ownership.ts';
import { INTERFACE_IDS } from '../../shared/receiver-abi.ts';
import type { Escrow } from '../rules.ts';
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

export const typeOf = (world: World, module: Address): Bytes32 => view(world, 'escrow.moduleTypeOf', module);
export const isAdmin = (world: World, account: Address): boolean =>
  (view(world, 'escrow.rolesOf', account) & ADMIN) !== 0n;

/** Every escrow with its id, the oldest first. */
export function allEscrows({ escrow }: World): [id: bigint, escrow: Escrow][] {
  return Array.from({ length: Number(escrow.lastId) }, (_, i) => [
    BigInt(i + 1),
    escrow.escrows.get(BigInt(i + 1)) as Escrow,
  ]);
}

function* anAdmin(scenario: Scenario, actor = scenario.actor): Script<Address> {
  const admins = (actor ? [actor] : scenario.actors).filter((account) => isAdmin(scenario.world, account));
  if (admins.length > 0) return scenario.random.pick(admins);
  const admin = actor ?? accounts.admin;
  yield call(scenario.world.escrow.owner, 'escrow.grantRoles', admin, ADMIN);
  return admin;
}

/** Any ADMIN, for a preparatory step. */
export function* helpingAdmin(scenario: Scenario): Script<Address> {
  const direct = scenario.actors.find((account) => isAdmin(scenario.world, account));
  return direct ?? (yield* anAdmin(scenario, accounts.admin));
}

/** A module of the type, or of any type. One is registered if need be. */
export function* aModule(scenario: Scenario, type?: Bytes32): Script<Address> {
  const fits = (actor: Address): boolean =>
    type ? typeOf(scenario.world, actor) === type : typeOf(scenario.world, actor) !== ZERO_BYTES32;
  const module = scenario.someone(fits);
  if (module) return module;
  const recruit = scenario.someone((actor) => typeOf(scenario.world, actor) === ZERO_BYTES32);
  if (recruit)
    yield call(
      yield* helpingAdmin(scenario),
      'escrow.registerModule',
      type ?? scenario.random.pick(scenario.moduleTypes),
      recruit,
    );
  return recruit ?? scenario.actor ?? accounts.module;
}

/** Has the asset manager accept the asset, under its token's true standard if it has one. */
export function* listed(scenario: Scenario, asset: Asset): Script {
  const { token, id } = asset;
  if (scenario.world.escrow.assetManager !== assets)
    yield call(yield* helpingAdmin(scenario), 'escrow.setAssetManager', assets);
  const listing = scenario.world.assets.listings.get(token);
  const type = isWeird(token) ? asset.type : trueTypes.get(token);
  if (type === undefined) return;
  if (!listing?.enabled || listing.type !== type)
    yield call(accounts.admin, 'assets.setAsset', token, type, true, false);
  else if (listing.enforcesIds && !scenario.world.assets.allowedIds.get(token, id)) {
    yield call(accounts.admin, 'assets.setAssetTokenId', token, id, true);
  }
}

function someDeposit(scenario: Scenario, asset: Asset, depositor: Address): bigint {
  return (scenario.random.chance(0.12) && freeBalanceOf(scenario.world, asset, depositor)) || someAmount(scenario);
}

export function* depositOf(scenario: Scenario, asset: Asset, wanted?: bigint, from?: Address): Script<Call> {
  const { random } = scenario;
  yield* unblock(scenario, asset);
  const isUnset = scenario.world.escrow.assetManager === ZERO_ADDRESS;
  if (!random.chance(isUnset ? 0.7 : 0.3)) yield* listed(scenario, asset);
  const holders = users.filter((user) => balanceOf(scenario.world, asset, user) > 0n);
  const owner = asset.token === erc721 ? scenario.world.erc721.owners.get(asset.id) : undefined;
  const depositor =
    owner ??
    from ??
    (random.chance(0.85) ? (random.maybe(holders) ?? random.pick(users)) : random.pick(scenario.actors));
  const amount = yield* provide(
    scenario,
    asset,
    depositor,
    asset.type === ERC721 ? 1n : (wanted ?? someDeposit(scenario, asset, depositor)),
  );
  yield* approve(scenario, asset, depositor, amount);
  return call(yield* aModule(scenario), 'escrow.createEscrow', amount || 1n, depositor, asset.token, asset.id);
}

export const deposit: CallBuilder = (scenario) => depositOf(scenario, someAsset(scenario));

/** Mostly an escrow with something left, and often the newest. Unclamped flows come back to the empty ones. */
export function someEscrow(scenario: Scenario): [id: bigint, escrow: Escrow] | undefined {
  const { random, world } = scenario;
  const { lastId, escrows } = world.escrow;
  const mayBeEmpty = scenario.unclamped && random.chance(0.25);
  for (let tries = 0; tries < 8 && lastId > 0n; tries++) {
    const id = tries === 0 && random.chance(0.3) ? lastId : random.between(1n, lastId);
    const found = escrows.get(id);
    if (found && (found.amount > 0n || mayBeEmpty)) return [id, found];
  }
  return undefined;
}

export function* payoutFrom(
  scenario: Scenario,
  id: bigint,
  to: Address | undefined,
  amount?: bigint,
): Script<Call | undefined> {
  const record = scenario.world.escrow.escrows.get(id);
  if (record === undefined) return undefined;
  const module = yield* aModule(scenario, record.moduleType);
  const paid = amount ?? scenario.upTo(record.amount);
  return to ? call(module, 'escrow.claim', id, paid, to) : call(module, 'escrow.withdraw', id, paid);
}

function* payout(scenario: Scenario, to: Address | undefined): Script<Call | undefined> {
  if (someEscrow(scenario) === undefined) yield* made(scenario.prepare(deposit, {}));
  const [id, record] = someEscrow(scenario) ?? [];
  if (id === undefined || record === undefined) return undefined;
  yield* unblock(scenario, record.asset);
  return yield* payoutFrom(scenario, id, to);
}

export const withdraw: CallBuilder = (scenario) => payout(scenario, undefined);
export const claim: CallBuilder = (scenario) => payout(scenario, someReceiver(scenario));

export function* sweepOf(scenario: Scenario, asset: Asset, to = someReceiver(scenario)): Script<Call> {
  const shortfall = -surplusOf(scenario.world, asset);
  if (shortfall >= 0n && !(scenario.unclamped && scenario.random.chance(0.4))) {
    const extra = min(shortfall + someAmount(scenario), roomFor(scenario.world, asset, escrow));
    if (extra > 0n) yield mint(asset, escrow, extra);
  }
  const surplus = surplusOf(scenario.world, asset);
  const amount = scenario.upTo(surplus > 0n ? surplus : 0n);
  return call(yield* anAdmin(scenario), 'escrow.sweep', asset.type, asset.token, asset.id, amount, to);
}

export const sweep: CallBuilder = function* (scenario) {
  const asset = someAsset(scenario);
  yield* unblock(scenario, asset);
  return yield* sweepOf(scenario, asset);
};

export const register: CallBuilder = function* (scenario) {
  const { random, world } = scenario;
  const vacant = scenario.actors.filter(
    (actor) => typeOf(world, actor) === ZERO_BYTES32 || (scenario.unclamped && random.chance(0.8)),
  );
  const module = random.chance(0.1)
    ? twinAddress(random, random.pick(scenario.actors))
    : random.pick(random.chance(0.1) || vacant.length === 0 ? scenario.everyone : vacant);
  return call(yield* anAdmin(scenario), 'escrow.registerModule', random.pick(scenario.moduleTypes), module);
};

export const deactivate: CallBuilder = function* (scenario) {
  const { random, world } = scenario;
  const modules = world.escrow.moduleTypes
    .entries()
    .map(([[module]]) => module)
    .filter((module) => scenario.unclamped || typeOf(world, module) !== ZERO_BYTES32);
  const module = random.maybe(modules) ?? accounts.module;
  const type = typeOf(world, module) === ZERO_BYTES32 ? random.pick(scenario.moduleTypes) : typeOf(world, module);
  return call(yield* anAdmin(scenario), 'escrow.deactivateModule', type, module);
};

export const setAssetManager: CallBuilder = function* (scenario) {
  const manager = scenario.random.chance(0.6)
    ? assets
    : scenario.random.pick([
        scenario.random.pick(PEOPLE),
        FIRST_ADDRESS,
        contracts.registry,
        twinAddress(scenario.random, assets),
      ]);
  return call(yield* anAdmin(scenario), 'escrow.setAssetManager', manager);
};

export const ownership = ownershipGenerators('escrow', anyMask, (scenario) => made(withdraw(scenario)));
export const { grantRoles, revokeRoles, transferOwnership } = ownership;

export const readConstants = ({ random }: Scenario): Call[] =>
  ['ADMIN', 'MARKETPLACE_MODULE', 'ORDERBOOK_MARKETPLACE_MODULE'].map((name) =>
    call(random.pick(PEOPLE), `escrow.${name}`),
  );

/** Never with a zero owner and one address for both modules at once: which check comes first is not specified. */
export const initializeEscrow = withoutSetup((scenario) => {
  const { random } = scenario;
  const someone = (): Address =>
    random.chance(0.3) ? ZERO_ADDRESS : random.chance(0.3) ? FIRST_ADDRESS : random.pick(scenario.actors);
  const [owner, marketplace, other] = [someone(), someone(), someone()];
  const orderbook = owner !== ZERO_ADDRESS && random.chance(0.3) ? marketplace : other;
  const isAmbiguous = owner === ZERO_ADDRESS && marketplace === orderbook;
  return call(random.pick(PEOPLE), 'escrow.initialize', owner, marketplace, isAmbiguous ? ZERO_ADDRESS : orderbook);
});

function surplusQuery(scenario: Scenario): Call {
  const { type, token, id } = someAsset(scenario);
  return call(scenario.random.pick(PEOPLE), 'escrow.getSweepableAmount', type, token, id);
}

export const readSurplus = withoutSetup(surplusQuery);

/** One call to each view, and one with no calldata. */
export function escrowViews(scenario: Scenario): Call[] {
  const { random, world } = scenario;
  const from = random.pick(PEOPLE);
  const id = random.between(0n, world.escrow.lastId + 1n);
  const account = random.pick(scenario.actors);
  const type = random.chance(0.7) ? typeOf(world, account) : random.pick(scenario.moduleTypes);
  const plain = ['escrow.nextEscrowId', 'escrow.previewNextEscrowId', 'escrow.assetManager', 'escrow.owner'] as const;
  return [
    call(from, 'escrow.getEscrow', id),
    call(from, 'escrow.escrows', id),
    surplusQuery(scenario),
    call(from, 'escrow.isAuthorizedModule', type, account),
    call(from, 'escrow.moduleTypeOf', account),
    call(from, 'escrow.rolesOf', account),
    call(from, 'escrow.supportsInterface', random.pick(INTERFACE_IDS)),
    ...plain.map((getter) => call(from, getter)),
    { from, call: 'escrow', args: [], value: random.pick([0n, 1n]) },
  ];
}
