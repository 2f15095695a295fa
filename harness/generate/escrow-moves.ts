/** Longer stories about the escrow, which single calls would seldom add up to. */
import { type Asset, ERC1155, ERC721 } from '../../model/assets.ts';
import { users } from '../../model/genesis.ts';
import { accounts, contracts } from '../../model/names.ts';
import { call } from '../../model/predict.ts';
import { type Address, MAX_UINT, ZERO_BYTES32 } from '../../model/values.ts';
import { toAddress } from '../chain/bytes.ts';
import { USUAL_WIDTHS } from './boundaries.ts';
import { allEscrows, deposit, depositOf, helpingAdmin, made, payoutFrom, sweepOf, typeOf } from './escrow-recipes.ts';
import { waitUntil } from './operations.ts';
import { ACTORS, type Recipe, type Script, type Stage } from './stage.ts';
import { pushOf } from './token-recipes.ts';
import { assetOf, mint, someAmount, someAsset, someReceiver } from './tokens.ts';

const { bond, erc20, erc721, erc1155 } = contracts;

function* drain(stage: Stage, id: bigint): Script {
  const left = stage.world.escrow.escrows.get(id)?.amount ?? 0n;
  if (left > 0n) yield* made(payoutFrom(stage, id, stage.dice.chance(0.5) ? stage.dice.pick(users) : undefined, left));
}

/** One escrow is paid out bit by bit, by its creator and by a peer, and asked for more when it is empty. */
export function* escrowLifetime(stage: Stage): Script {
  const { dice } = stage;
  const instalments = dice.pick([0, 1, 1, 2, 2, 3, 5, 10, 18]);
  const asset = assetOf(stage, dice.pick([bond, erc20, erc1155, instalments > 1 ? bond : erc721]));
  yield* made(depositOf(stage, asset, someAmount(stage) + BigInt(instalments)));
  const id = stage.world.escrow.lastId;
  const payee = (): Address | undefined =>
    dice.pick([undefined, undefined, someReceiver(stage), someReceiver(stage), contracts.escrow]);
  // An escrow does not age.
  if (dice.chance(0.25)) yield* waitUntil(stage, stage.world.timestamp + 2n ** dice.pick([17n, 25n, 28n]));
  const left = (): bigint => stage.world.escrow.escrows.get(id)?.amount ?? 0n;
  for (let i = instalments; i > 0 && left() > 1n; i--)
    yield* made(payoutFrom(stage, id, payee(), stage.upTo(left() / BigInt(i + 1))));
  yield* made(payoutFrom(stage, id, payee(), left()));
  if (dice.chance(0.6)) yield* made(payoutFrom(stage, id, payee(), dice.pick([0n, 1n, 1n])));
}

/** The reserve climbs over the edge of one integer width after another, in deposits that each fit it, and comes back down. */
export function* staircase(stage: Stage): Script {
  const { dice } = stage;
  const asset = { type: ERC1155, token: erc1155, id: 1000n + BigInt(stage.history.length) };
  const first = stage.world.escrow.lastId + 1n;
  yield mint(asset, accounts.user1, MAX_UINT);
  let reserve = 0n;
  for (const width of USUAL_WIDTHS.filter(() => dice.chance(0.6))) {
    for (const total of [2n ** width - 1n, 2n ** width + dice.pick([0n, 1n])]) {
      yield* made(depositOf(stage, asset, total - reserve, accounts.user1));
      reserve = total;
    }
  }
  for (let id = stage.world.escrow.lastId; id >= first; id--) yield* drain(stage, id);
}

/** Tokens are pushed in beside a live escrow of the same token, and swept out again. */
export function* surplusBesideEscrow(stage: Stage, token = stage.dice.pick([bond, erc20, erc721, erc1155])): Script {
  const { dice } = stage;
  const asset = assetOf(stage, token);
  const pushed = asset.type === ERC721 ? { ...asset, id: 100n + BigInt(stage.history.length) } : asset;
  yield* made(depositOf(stage, asset));
  const id = stage.world.escrow.lastId;
  yield* made(pushOf(stage, pushed, contracts.escrow));
  const uses: Recipe[] = [
    () => sweepOf(stage, pushed),
    () => sweepOf(stage, asset),
    () => payoutFrom(stage, id, undefined),
    () => depositOf(stage, pushed),
  ];
  for (const use of dice.shuffled(uses).slice(0, 3)) yield* made(stage.prepare(use, { bold: dice.chance(0.3) }));
}

/** A module works, is retired, tries to go on working, and comes back under the same type or another. */
export function* moduleLifetime(stage: Stage): Script {
  const { dice } = stage;
  const module = dice.pick(ACTORS);
  for (let round = 2 + dice.below(2); round > 0; round--) {
    if (typeOf(stage.world, module) === ZERO_BYTES32) {
      yield call(yield* helpingAdmin(stage), 'escrow.registerModule', dice.pick(stage.moduleTypes), module);
      yield* meddle(stage, module);
      // It has one type at a time.
      yield call(yield* helpingAdmin(stage), 'escrow.registerModule', dice.pick(stage.moduleTypes), module);
    }
    if (dice.chance(0.7)) yield* made(stage.prepare(deposit, { actor: module }));
    const retire = call(yield* helpingAdmin(stage), 'escrow.deactivateModule', typeOf(stage.world, module), module);
    if (dice.chance(0.3)) yield retire;
    const created = allEscrows(stage.world).filter(([, record]) => record.creator === module && record.amount > 0n);
    for (const [id] of created.slice(0, 5)) yield* drain(stage, id);
    yield retire;
    yield* meddle(stage, module);
  }
}

/** The account draws on its own last escrow and on another, or creates one, whether or not it may. */
function* meddle(stage: Stage, from: Address): Script {
  const { dice, world } = stage;
  const [own = 1n] = allEscrows(world).findLast(([, { creator }]) => creator === from) ?? [];
  for (const id of [own, dice.between(1n, world.escrow.lastId + 1n)]) {
    yield dice.chance(0.5) ? call(from, 'escrow.withdraw', id, 1n) : call(from, 'escrow.claim', id, 1n, accounts.user2);
  }
  if (dice.chance(0.3)) yield call(from, 'escrow.createEscrow', 1n, accounts.user1, erc20, 0n);
}

/** Many escrows are live at once, past the sizes at which a narrow counter or a bounded loop gives out. */
export function* crowdOfEscrows(stage: Stage, count: number): Script {
  const { dice } = stage;
  const first = stage.world.escrow.lastId + 1n;
  const shared: Asset | undefined =
    count > 100 || dice.chance(0.5)
      ? assetOf(stage, dice.pick(count > 100 ? [erc20] : [erc20, bond, erc1155]))
      : undefined;
  const actor = count > 100 || dice.chance(0.6) ? accounts.module : undefined;
  for (let i = 0; i < count; i++) {
    const own = dice.chance(0.5) ? { type: ERC1155, token: erc1155, id: BigInt(i) } : someAsset(stage);
    yield* made(
      stage.prepare((inner) => depositOf(inner, shared ?? own, dice.between(1n, 3n), accounts.user1), { actor }),
    );
  }
  const last = stage.world.escrow.lastId;
  if (last < first) return;
  for (const id of [last, first, ...dice.times(Math.min(count, 12), () => dice.between(first, last))]) {
    yield* drain(stage, id);
  }
  // Whatever works for the first escrows must work for those with high ids too.
  yield* moduleLifetime(stage);
  yield* escrowLifetime(stage);
}

/** One account has every role but ADMIN, and often another owns the contract without holding any role. */
export function* separateEscrowPowers({ dice }: Stage): Script {
  yield call(accounts.admin, 'escrow.grantRoles', accounts.issuer, MAX_UINT - 1n);
  if (dice.chance(0.7)) yield call(accounts.admin, 'escrow.transferOwnership', accounts.user3);
}

export function someAddresses({ dice }: Stage): Address[] {
  return [...ACTORS, ...dice.times(dice.pick([0, 6, 24]), () => toAddress(dice.between(2n ** 32n, 2n ** 160n - 1n)))];
}

/** Many modules are registered at once, and retired in any order. */
export function* crowdOfModules(stage: Stage): Script {
  const admin = yield* helpingAdmin(stage);
  const type = stage.dice.pick(stage.moduleTypes);
  const crowd = someAddresses(stage);
  for (const module of crowd) yield call(admin, 'escrow.registerModule', type, module);
  for (let i = 0; i < crowd.length; i++) yield call(admin, 'escrow.deactivateModule', type, stage.dice.pick(crowd));
}
