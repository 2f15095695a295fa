/** Longer stories about the escrow, which single calls would seldom add up to. */
import { someAddresses, USUAL_WIDTHS } from '../../core/generate/boundaries.ts';
import { type CallBuilder, made, type Scenario, type Script, waitUntil } from '../../core/generate/scenario.ts';
import { call } from '../../core/steps.ts';
import { type Address, MAX_UINT, ZERO_BYTES32 } from '../../core/values.ts';
import { type Asset, ERC1155, ERC721 } from '../../fixtures/assets.ts';
import { accounts, contracts, users } from '../../names.ts';
import { allEscrows, deposit, depositOf, helpingAdmin, payoutFrom, sweepOf, typeOf } from './calls.ts';
import { pushOf, pushWithDataTo } from './token-calls.ts';
import { assetOf, mint, someAmount, someAsset, someReceiver } from './tokens.ts';

const { bond, erc20, erc721, erc1155 } = contracts;

function* drain(scenario: Scenario, id: bigint): Script {
  const left = scenario.world.escrow.escrows.get(id)?.amount ?? 0n;
  if (left > 0n)
    yield* made(payoutFrom(scenario, id, scenario.random.chance(0.5) ? scenario.random.pick(users) : undefined, left));
}

/** One escrow is paid out bit by bit, by its creator and by a peer, and asked for more when it is empty. */
export function* escrowLifetime(scenario: Scenario): Script {
  const { random } = scenario;
  const instalments = random.pick([0, 1, 1, 2, 2, 3, 5, 10, 18]);
  const asset = assetOf(scenario, random.pick([bond, erc20, erc1155, instalments > 1 ? bond : erc721]));
  yield* made(depositOf(scenario, asset, someAmount(scenario) + BigInt(instalments)));
  const id = scenario.world.escrow.lastId;
  const payee = (): Address | undefined =>
    random.pick([undefined, undefined, someReceiver(scenario), someReceiver(scenario), contracts.escrow]);
  // An escrow does not age.
  if (random.chance(0.25)) yield* waitUntil(scenario, scenario.world.timestamp + 2n ** random.pick([17n, 25n, 28n]));
  const left = (): bigint => scenario.world.escrow.escrows.get(id)?.amount ?? 0n;
  for (let i = instalments; i > 0 && left() > 1n; i--)
    yield* made(payoutFrom(scenario, id, payee(), scenario.upTo(left() / BigInt(i + 1))));
  yield* made(payoutFrom(scenario, id, payee(), left()));
  if (random.chance(0.6)) yield* made(payoutFrom(scenario, id, payee(), random.pick([0n, 1n, 1n])));
}

/** The reserve climbs over the edge of one integer width after another, in deposits that each fit it, and comes back down. */
export function* staircase(scenario: Scenario): Script {
  const { random } = scenario;
  const asset = { type: ERC1155, token: erc1155, id: 1000n + BigInt(scenario.history.length) };
  const first = scenario.world.escrow.lastId + 1n;
  yield mint(asset, accounts.user1, MAX_UINT);
  let reserve = 0n;
  for (const width of USUAL_WIDTHS.filter(() => random.chance(0.6))) {
    for (const total of [2n ** width - 1n, 2n ** width + random.pick([0n, 1n])]) {
      yield* made(depositOf(scenario, asset, total - reserve, accounts.user1));
      reserve = total;
    }
  }
  for (let id = scenario.world.escrow.lastId; id >= first; id--) yield* drain(scenario, id);
}

/** Tokens are pushed in beside a live escrow of the same token, and swept out again. */
export function* surplusBesideEscrow(
  scenario: Scenario,
  token = scenario.random.pick([bond, erc20, erc721, erc1155]),
): Script {
  const { random } = scenario;
  const asset = assetOf(scenario, token);
  const pushed = asset.type === ERC721 ? { ...asset, id: 100n + BigInt(scenario.history.length) } : asset;
  yield* made(depositOf(scenario, asset));
  const id = scenario.world.escrow.lastId;
  yield* made(pushOf(scenario, pushed, contracts.escrow));
  const uses: CallBuilder[] = [
    () => sweepOf(scenario, pushed),
    () => sweepOf(scenario, asset),
    () => payoutFrom(scenario, id, undefined),
    () => depositOf(scenario, pushed),
  ];
  for (const use of random.shuffled(uses).slice(0, 3))
    yield* made(scenario.prepare(use, { unclamped: random.chance(0.3) }));
}

/** The data that comes with tokens may name a live escrow of theirs. */
export function* dataBesideEscrow(scenario: Scenario): Script {
  yield* made(depositOf(scenario, { type: ERC1155, token: erc1155, id: 1n }, 5n));
  yield* pushWithDataTo('escrow')(scenario);
}

/** A module works, is retired, tries to go on working, and comes back under the same type or another. */
export function* moduleLifetime(scenario: Scenario): Script {
  const { random } = scenario;
  const module = random.pick(scenario.actors);
  for (let round = 2 + random.below(2); round > 0; round--) {
    if (typeOf(scenario.world, module) === ZERO_BYTES32) {
      yield call(yield* helpingAdmin(scenario), 'escrow.registerModule', random.pick(scenario.moduleTypes), module);
      yield* meddle(scenario, module);
      // It has one type at a time.
      yield call(yield* helpingAdmin(scenario), 'escrow.registerModule', random.pick(scenario.moduleTypes), module);
    }
    if (random.chance(0.7)) yield* made(scenario.prepare(deposit, { actor: module }));
    const retire = call(
      yield* helpingAdmin(scenario),
      'escrow.deactivateModule',
      typeOf(scenario.world, module),
      module,
    );
    if (random.chance(0.3)) yield retire;
    const created = allEscrows(scenario.world).filter(([, record]) => record.creator === module && record.amount > 0n);
    for (const [id] of created.slice(0, 5)) yield* drain(scenario, id);
    yield retire;
    yield* meddle(scenario, module);
  }
}

/** The account draws on its own last escrow and on another, or creates one, whether or not it may. */
function* meddle(scenario: Scenario, from: Address): Script {
  const { random, world } = scenario;
  const [own = 1n] = allEscrows(world).findLast(([, { creator }]) => creator === from) ?? [];
  for (const id of [own, random.between(1n, world.escrow.lastId + 1n)]) {
    yield random.chance(0.5)
      ? call(from, 'escrow.withdraw', id, 1n)
      : call(from, 'escrow.claim', id, 1n, accounts.user2);
  }
  if (random.chance(0.3)) yield call(from, 'escrow.createEscrow', 1n, accounts.user1, erc20, 0n);
}

/** Many escrows are live at once, past the sizes at which a narrow counter or a bounded loop gives out. */
export function* crowdOfEscrows(scenario: Scenario, count: number): Script {
  const { random } = scenario;
  const first = scenario.world.escrow.lastId + 1n;
  const shared: Asset | undefined =
    count > 100 || random.chance(0.5)
      ? assetOf(scenario, random.pick(count > 100 ? [erc20] : [erc20, bond, erc1155]))
      : undefined;
  const actor = count > 100 || random.chance(0.6) ? accounts.module : undefined;
  for (let i = 0; i < count; i++) {
    const own = random.chance(0.5) ? { type: ERC1155, token: erc1155, id: BigInt(i) } : someAsset(scenario);
    yield* made(
      scenario.prepare((inner) => depositOf(inner, shared ?? own, random.between(1n, 3n), accounts.user1), { actor }),
    );
  }
  const last = scenario.world.escrow.lastId;
  if (last < first) return;
  for (const id of [last, first, ...random.times(Math.min(count, 12), () => random.between(first, last))]) {
    yield* drain(scenario, id);
  }
  // Whatever works for the first escrows must work for those with high ids too.
  yield* moduleLifetime(scenario);
  yield* escrowLifetime(scenario);
}

/** One account has every role but ADMIN, and often another owns the contract without holding any role. */
export function* separateEscrowPowers({ random }: Scenario): Script {
  yield call(accounts.admin, 'escrow.grantRoles', accounts.issuer, MAX_UINT - 1n);
  if (random.chance(0.7)) yield call(accounts.admin, 'escrow.transferOwnership', accounts.user3);
}

/** Many modules are registered at once, and retired in any order. */
export function* crowdOfModules(scenario: Scenario): Script {
  const admin = yield* helpingAdmin(scenario);
  const type = scenario.random.pick(scenario.moduleTypes);
  const crowd = someAddresses(scenario);
  for (const module of crowd) yield call(admin, 'escrow.registerModule', type, module);
  for (let i = 0; i < crowd.length; i++)
    yield call(admin, 'escrow.deactivateModule', type, scenario.random.pick(crowd));
}
