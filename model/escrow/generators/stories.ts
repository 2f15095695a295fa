/** How the escrow is given a value that its bytecode singles out: as an amount, an id, an account or a module type. */
import { made, type Scenario, type Script } from '../../core/generate/scenario.ts';
import type { Story } from '../../core/generate/stories.ts';
import { call } from '../../core/steps.ts';
import { type Address, type Bytes32, MAX_UINT, toAddress, toBytes32 } from '../../core/values.ts';
import { type Asset, ERC1155, ERC20, trueTypes } from '../../fixtures/assets.ts';
import { behave, calm } from '../../fixtures/weird-calls.ts';
import { accounts, contracts, TEST_MODULE_TYPE } from '../../names.ts';
import { depositOf, helpingAdmin, payoutFrom, sweepOf } from './calls.ts';
import { assetOf, mint, provide, transfer } from './tokens.ts';

const { admin, issuer, outsider, user1, user2 } = accounts;
const { bond, erc20, erc721, erc1155, escrow } = contracts;

function* drawOnNewest(scenario: Scenario, to: Address | undefined, amount?: bigint): Script {
  const { lastId, escrows } = scenario.world.escrow;
  yield* made(payoutFrom(scenario, lastId, to, amount ?? escrows.get(lastId)?.amount));
}

/** The amount is deposited, paid out, left over, reserved in all, and swept. */
function* withAmount(scenario: Scenario, amount: bigint): Script {
  const { random } = scenario;
  // A new id has no reserve yet, and room for any amount.
  const fresh = { type: ERC1155, token: erc1155, id: 2000n + BigInt(scenario.history.length) };
  const asset =
    amount > 2n ** 200n || random.chance(0.3) ? fresh : assetOf(scenario, random.pick([erc20, erc20, bond]));
  yield* made(depositOf(scenario, asset, amount, user1));
  yield* drawOnNewest(scenario, random.pick([undefined, user2]));
  if (amount < MAX_UINT / 4n) {
    yield* made(depositOf(scenario, asset, 3n * amount + 1n, user1));
    for (const [to, part] of [
      [undefined, amount],
      [user2, amount],
      [undefined, 1n],
    ] as const)
      yield* drawOnNewest(scenario, to, part);
  }
  yield mint(asset, escrow, amount);
  const sweep = yield* sweepOf(scenario, asset, user2);
  yield { ...sweep, args: sweep.args.with(3, amount) };
}

function* roundTrip(scenario: Scenario, asset: Asset, account?: Address, part = 1n): Script {
  yield* made(depositOf(scenario, asset, 3n * part, account));
  yield* made(scenario.prepare(() => sweepOf(scenario, asset, account), { unclamped: true }));
  for (const to of scenario.random.shuffled([undefined, account ?? user2])) yield* drawOnNewest(scenario, to, part);
}

function* withTokenId(scenario: Scenario, id: bigint): Script {
  for (const token of scenario.random.shuffled([bond, erc721, erc1155]).slice(0, 2)) {
    const asset = { type: trueTypes.get(token) as bigint, token, id };
    yield call(admin, 'assets.setAsset', token, asset.type, true, true);
    yield call(outsider, 'assets.validateAsset', token, id, 1n);
    yield call(admin, 'assets.setAssetTokenId', token, id, true);
    yield call(admin, 'assets.setAsset', token, asset.type, true, false);
    yield* roundTrip(scenario, asset);
  }
}

/** So many escrows can be made in one story. */
const MAX_NEW_ESCROWS = 130n;

/** Escrows are made until one has the id. Strangers and its module then draw on it. */
function* withEscrowId(scenario: Scenario, id: bigint): Script {
  const lacking = id - scenario.world.escrow.lastId;
  if (lacking > MAX_NEW_ESCROWS) return;
  for (let i = 0n; i < lacking; i++) yield* made(depositOf(scenario, assetOf(scenario, erc20), 3n, user1));
  for (const from of [outsider, accounts.marketplace]) yield call(from, 'escrow.withdraw', id, 1n);
  for (const to of [user2, undefined, user2]) yield* made(payoutFrom(scenario, id, to, 1n));
}

/** The holder of just these roles tries what an ADMIN may do. */
function* withRoles(scenario: Scenario, roles: bigint): Script {
  const holder = toAddress(0x6000n + BigInt(scenario.history.length));
  yield call(scenario.world.escrow.owner, 'escrow.grantRoles', holder, roles);
  yield call(holder, 'escrow.setAssetManager', contracts.assets);
  yield call(holder, 'escrow.registerModule', TEST_MODULE_TYPE, holder);
  yield { ...(yield* sweepOf(scenario, assetOf(scenario, erc20), user2)), from: holder };
}

/** The account may matter only with a small amount, or only with a large one. */
function* withParty(scenario: Scenario, value: bigint): Script {
  for (const part of [1n, 10n ** 30n])
    yield* roundTrip(
      scenario,
      assetOf(scenario, scenario.random.pick([erc20, erc20, bond, erc1155])),
      toAddress(value),
      part,
    );
}

/** The module works, is retired too early, and is retired. */
function* moduleAtWork(scenario: Scenario, type: Bytes32, module: Address): Script {
  const asset = assetOf(scenario, erc20);
  yield* made(depositOf(scenario, asset, 2n));
  yield call(yield* helpingAdmin(scenario), 'escrow.registerModule', type, module);
  yield* made(scenario.prepare(() => depositOf(scenario, asset, 2n), { actor: module }));
  const { lastId } = scenario.world.escrow;
  const retire = call(yield* helpingAdmin(scenario), 'escrow.deactivateModule', type, module);
  yield retire;
  for (const from of [outsider, accounts.module]) yield call(from, 'escrow.withdraw', lastId, 1n);
  if (lastId > 1n) yield call(module, 'escrow.claim', lastId - 1n, 1n, user2);
  yield call(module, 'escrow.claim', lastId, 2n, user2);
  yield retire;
}

/** First there is nothing at the address, as with a placeholder for ether. Then there is a token, which takes a fee too. */
function* withToken(scenario: Scenario, value: bigint): Script {
  const token = toAddress(value);
  const deposit = call(accounts.module, 'escrow.createEscrow', 50n, user1, token, 0n);
  const sweep = call(yield* helpingAdmin(scenario), 'escrow.sweep', ERC20, token, 0n, 3n, user2);
  yield* [deposit, call(admin, 'assets.setAsset', token, ERC20, true, false), deposit, sweep];
  yield { wait: 0n, tokenAt: token };
  yield* calm(scenario.world);
  yield* [call(user1, 'weird.mint', user1, 0n, 200n), call(user1, 'weird.approve', escrow, MAX_UINT)];
  yield* [behave('moves less', 1n), deposit, behave('answers false', 32n), deposit, behave(''), deposit, sweep];
  yield* drawOnNewest(scenario, undefined, 1n);
  yield* [call(user1, 'weird.mint', escrow, 0n, 5n), sweep, sweep, behave('paused')];
  yield* drawOnNewest(scenario, user2, 1n);
  yield behave('');
  yield* drawOnNewest(scenario, user2);
}

/** Bonds move by each way that there is. */
function* withBonds(scenario: Scenario, asset: Asset, holder: Address, amount: bigint): Script {
  const { id } = asset;
  const held = yield* provide(scenario, asset, holder, amount);
  yield call(admin, 'bond.freezePartialTokens', holder, id, held);
  yield transfer(asset, holder, user2, held);
  yield call(admin, 'bond.unfreezePartialTokens', holder, id, held);
  yield call(holder, 'bond.approve', user2, id, held);
  yield call(user2, 'bond.transferFrom', holder, user2, id, held);
  yield call(issuer, 'bond.pauseTokenId', id);
  yield transfer(asset, user2, holder, held);
  yield call(issuer, 'bond.unpauseTokenId', id);
  yield transfer(asset, user2, holder, held);
  yield call(issuer, 'bond.burn', holder, id, held);
}

export const stories: readonly Story[] = [
  { kind: 'number', about: /amount/i, tell: withAmount },
  {
    kind: 'number',
    about: /amount/i,
    tell: (scenario, amount) => withBonds(scenario, assetOf(scenario, bond), user1, amount),
  },
  { kind: 'number', about: /escrowId/i, tell: withEscrowId },
  { kind: 'number', about: /roles/i, tell: withRoles },
  { kind: 'number', about: /tokenId|^id/i, tell: withTokenId },
  {
    kind: 'number',
    about: /tokenId|^id/i,
    tell: (scenario, id) => withBonds(scenario, { ...assetOf(scenario, bond), id }, user1, 2n),
  },
  { kind: 'account', about: /depositor|beneficiary|^to$|^from/i, tell: withParty },
  {
    kind: 'account',
    about: /^to$|^from|account|sender|spender/i,
    tell: (scenario, holder) => withBonds(scenario, assetOf(scenario, bond), toAddress(holder), 2n),
  },
  {
    kind: 'account',
    about: /module|sender/i,
    tell: (scenario, module) => moduleAtWork(scenario, TEST_MODULE_TYPE, toAddress(module)),
  },
  { kind: 'account', about: /token/i, tell: withToken },
  {
    kind: 'word',
    about: /type/i,
    tell: (scenario, type) =>
      moduleAtWork(scenario, toBytes32(type), toAddress(0x5000n + BigInt(scenario.history.length))),
  },
];
