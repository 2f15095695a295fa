/** Flows with two live things whose parts give one key, if a build joins them by XOR, sum or OR. Both are then used. */
import { ADDRESS_SHIFTS, crossed, someShift } from '../../core/generate/collisions.ts';
import { made, type Scenario, type Script } from '../../core/generate/scenario.ts';
import { call, type Call } from '../../core/steps.ts';
import { type Address, type Bytes32, toBytes32, ZERO_BYTES32 } from '../../core/values.ts';
import { type Asset, ERC1155, ERC6909, ERC721 } from '../../fixtures/assets.ts';
import { accounts, contracts, PEOPLE, users } from '../../names.ts';
import { depositOf, helpingAdmin, listed, payoutFrom, sweepOf, typeOf } from './calls.ts';
import { assetOf, mint } from './tokens.ts';

const { admin, outsider, user1 } = accounts;
const { bond, erc20, erc721, erc1155, quirky721, quirky1155, quirky6909, weird } = contracts;

/** Two tokens of each standard that has ids. */
const PEERS: readonly (readonly Address[])[] = [
  [erc1155, quirky1155],
  [bond, quirky6909],
  [erc721, quirky721],
];

function crossedAssets(scenario: Scenario, shift: bigint): Asset[] {
  const { random } = scenario;
  const [first, second] = random.shuffled(random.pick(PEERS)) as [Address, Address];
  return crossed(first, second, shift, random.pick([0n, 1n])).map(([token, id]) => ({
    ...assetOf(scenario, token),
    id,
  }));
}

/** One token under two standards, each with the other's number as its id. */
function crossedTypes({ random }: Scenario): Asset[] {
  const [first, second] = random.shuffled([ERC721, ERC1155, ERC6909]) as [bigint, bigint];
  const shift = random.pick([0n, 0n, 160n, 248n]);
  return [
    { type: first, token: weird, id: second << shift },
    { type: second, token: weird, id: first << shift },
  ];
}

function* reserves(scenario: Scenario, assets: readonly Asset[]): Script {
  const first = scenario.world.escrow.lastId + 1n;
  for (const asset of assets) {
    yield* listed(scenario, asset);
    yield* made(depositOf(scenario, asset, scenario.random.between(2n, 99n)));
  }
  yield* made(sweepOf(scenario, scenario.random.pick(assets)));
  for (let id = scenario.world.escrow.lastId; id >= first; id--) yield* made(payoutFrom(scenario, id, undefined));
}

/** An id is allowed for one token, and its counterpart is tried on the other. */
function* allowedIds(scenario: Scenario, shift: bigint): Script {
  const assets = crossedAssets(scenario, shift);
  const [one, other] = assets as [Asset, Asset];
  for (const { type, token } of assets) yield call(admin, 'assets.setAsset', token, type, true, true);
  const allow = ({ token, id }: Asset, isAllowed: boolean): Call =>
    call(admin, 'assets.setAssetTokenId', token, id, isAllowed);
  yield allow(one, true);
  yield call(outsider, 'assets.validateAsset', other.token, other.id, 1n);
  yield allow(other, true);
  yield allow(one, false);
  yield call(outsider, 'assets.validateAsset', other.token, other.id, 1n);
  for (const { type, token } of assets) yield call(admin, 'assets.setAsset', token, type, true, false);
}

function* bondBalances(scenario: Scenario, shift: bigint): Script {
  const [first, second] = scenario.random.shuffled(users) as [Address, Address];
  const pairs = crossed(first, second, shift);
  for (const [holder, id] of pairs) yield mint({ type: ERC6909, token: bond, id }, holder, 9n);
  for (const [holder, id] of pairs) yield call(admin, 'bond.freezePartialTokens', holder, id, 2n);
}

/** A module draws on an escrow of the type that would be its own under such a key: before it is registered, and after. */
function* modules(scenario: Scenario, shift: bigint): Script {
  const vacant = PEOPLE.filter((account) => typeOf(scenario.world, account) === ZERO_BYTES32);
  const [first, second] = scenario.random.shuffled(vacant);
  if (!first || !second) return;
  const [type, otherType] = crossed(first, second, shift).map(([, word]) => toBytes32(word)) as [Bytes32, Bytes32];
  const manager = yield* helpingAdmin(scenario);
  yield call(manager, 'escrow.registerModule', type, first);
  yield call(outsider, 'escrow.isAuthorizedModule', otherType, second);
  yield call(manager, 'escrow.registerModule', otherType, second);
  yield* made(scenario.prepare(() => depositOf(scenario, assetOf(scenario, erc20), 2n, user1), { actor: first }));
  const { lastId } = scenario.world.escrow;
  yield call(second, 'escrow.withdraw', lastId, 1n);
  yield call(manager, 'escrow.deactivateModule', otherType, second);
  yield call(first, 'escrow.withdraw', lastId, 2n);
  yield call(manager, 'escrow.deactivateModule', type, first);
}

const STORIES: readonly ((scenario: Scenario, shift: bigint) => Script)[] = [
  (scenario, shift) => reserves(scenario, crossedAssets(scenario, shift)),
  (scenario) => reserves(scenario, crossedTypes(scenario)),
  modules,
  allowedIds,
  bondBalances,
];

export const collidingKeys = (scenario: Scenario): Script =>
  scenario.random.pick(STORIES)(scenario, someShift(scenario.random));

/** Two turns try every kind of key with an address at either end of the word. */
export function* everyCollision(scenario: Scenario, turn: number): Script {
  for (const story of STORIES) yield* story(scenario, ADDRESS_SHIFTS[turn % ADDRESS_SHIFTS.length] ?? 0n);
}
