/** Choosing assets, and getting tokens to where a flow needs them. */
import { wide } from '../../core/generate/boundaries.ts';
import type { Scenario, Script } from '../../core/generate/scenario.ts';
import { viewsOf } from '../../core/predict.ts';
import { call, type Call } from '../../core/steps.ts';
import { type Address, MAX_UINT, min } from '../../core/values.ts';
import type { World } from '../../core/world.ts';
import {
  type Asset,
  assetKey,
  ERC1155,
  ERC20,
  ERC6909,
  ERC721,
  isQuirky,
  isWeird,
  quirkyName,
  quirkyState,
  tokenName,
  trueTypes,
} from '../../fixtures/assets.ts';
import { Hook, Quirk } from '../../fixtures/misbehaviour.ts';
import { accounts, contracts, PEOPLE, users } from '../../names.ts';
import { balance } from '../invariants/readings.ts';

const { bond, erc20, erc721, erc1155, escrow, puppet, quirky20, quirky721, quirky1155, quirky6909, timelock } =
  contracts;
const { issuer, user1 } = accounts;

const HONEST_TOKENS: readonly Address[] = [bond, bond, erc20, erc20, erc721, erc1155, erc1155];
export const QUIRKY_TOKENS: readonly Address[] = [
  quirky20,
  quirky20,
  quirky20,
  quirky6909,
  quirky6909,
  quirky721,
  quirky1155,
];
const BOND_SUPPLY_CAP = 2n ** 208n - 1n;

export function assetOf(scenario: Scenario, token: Address): Asset {
  const type = trueTypes.get(token) ?? ERC20;
  const ids =
    token === bond
      ? scenario.bondIds
      : type === ERC721
        ? [...scenario.tokenIds, 2n, 3n, scenario.random.between(4n, 40n)]
        : scenario.tokenIds;
  return { type, token, id: type === ERC20 ? 0n : scenario.random.pick(ids) };
}

/** Often one that is escrowed already, so that escrows and surplus share an asset. */
export function someAsset(scenario: Scenario): Asset {
  const { random, world } = scenario;
  const escrowed = random.chance(0.35) ? world.escrow.escrows.get(random.between(0n, world.escrow.lastId)) : undefined;
  // Nothing here can mint a token that a wait has put at some address.
  if (escrowed && world.system.at(escrowed.asset.token)) return escrowed.asset;
  return assetOf(scenario, random.pick(random.chance(0.8) ? HONEST_TOKENS : QUIRKY_TOKENS));
}

export function someAmount({ random, wideness }: Scenario): bigint {
  return random.chance(wideness) ? wide(random) : random.between(1n, random.pick([3n, 100n, 5000n]));
}

export function someReceiver({ random, everyone }: Scenario): Address {
  if (random.chance(0.7)) return random.pick(random.chance(0.6) ? users : PEOPLE);
  return random.pick(random.chance(0.7) ? [escrow, puppet, timelock] : everyone);
}

export function balanceOf(world: World, asset: Asset, holder: Address): bigint {
  if (isWeird(asset.token)) return world.weird.balances.get(holder, asset.id);
  return trueTypes.has(asset.token) ? balance(viewsOf(world), asset, holder) : 0n;
}

export function freeBalanceOf(world: World, asset: Asset, holder: Address): bigint {
  return balanceOf(world, asset, holder) - (asset.token === bond ? world.bond.frozen.get(holder, asset.id) : 0n);
}

export function surplusOf(world: World, asset: Asset): bigint {
  return balanceOf(world, asset, escrow) - world.escrow.reserved.get(...assetKey(asset));
}

/** The most that can still be minted to the holder. */
export function roomFor(world: World, asset: Asset, holder: Address): bigint {
  if (asset.type === ERC721) return 1n;
  if (asset.token === bond) return BOND_SUPPLY_CAP - world.bond.supply.get(asset.id);
  return MAX_UINT - (asset.token === erc20 ? world.erc20.supply : balanceOf(world, asset, holder));
}

export function mint({ token, id }: Asset, to: Address, amount: bigint): Call {
  if (token === bond) return call(issuer, 'bond.mint', to, id, amount);
  if (token === erc20) return call(user1, 'erc20.mint', to, amount);
  if (token === erc721) return call(user1, 'erc721.mint', to, id);
  if (isWeird(token)) return call(user1, 'weird.mint', to, id, amount);
  return token === erc1155
    ? call(user1, 'erc1155.mint', to, id, amount)
    : call(user1, `${quirkyName(token)}.mint`, to, id, amount);
}

/** The holder's own transfer, by the token's true standard. */
export function transfer({ token, id }: Asset, from: Address, to: Address, amount: bigint): Call {
  const [name, type] = [tokenName(token), trueTypes.get(token)];
  if (token === bond) return call(from, 'bond.transfer', to, id, amount);
  if (isWeird(token))
    return {
      from,
      call: 'weird.transferFrom(address,address,uint256,uint256)',
      args: [from, to, id, amount],
      value: 0n,
    };
  if (type === ERC20) return { from, call: `${name}.transfer`, args: [to, amount], value: 0n };
  if (type === ERC721) return { from, call: `${name}.safeTransferFrom`, args: [from, to, id], value: 0n };
  if (type === ERC6909) return call(from, 'quirky6909.transferFrom', from, to, id, amount);
  return { from, call: `${name}.safeTransferFrom`, args: [from, to, id, amount, '0x'], value: 0n };
}

/** Lets the escrow take the holder's tokens, unless it may already. */
export function* approve({ world }: Scenario, { type, token }: Asset, holder: Address, amount: bigint): Script {
  if (token === bond && !world.bond.operators.get(holder, escrow)) yield call(holder, 'bond.setOperator', escrow, true);
  if (token === erc20 && world.erc20.allowances.get(holder, escrow) < amount)
    yield call(holder, 'erc20.approve', escrow, MAX_UINT);
  if (isWeird(token) && type === ERC20 && world.weird.allowances.get(holder, escrow) < amount)
    yield call(holder, 'weird.approve', escrow, MAX_UINT);
  if (isQuirky(token) || isWeird(token)) return;
  if (type === ERC721 && !world.erc721.operators.get(holder, escrow))
    yield call(holder, 'erc721.setApprovalForAll', escrow, true);
  if (type === ERC1155 && !world.erc1155.operators.get(holder, escrow))
    yield call(holder, 'erc1155.setApprovalForAll', escrow, true);
}

/** Mints what the holder lacks of the amount, as far as there is room. Returns how much it can then spend, up to that. */
export function* provide(scenario: Scenario, asset: Asset, holder: Address, amount: bigint): Script<bigint> {
  const lacking = amount - freeBalanceOf(scenario.world, asset, holder);
  const room = roomFor(scenario.world, asset, holder);
  // Using up all the room would leave none for the rest of the sequence.
  const minted = lacking <= room ? lacking : room / 2n;
  if (minted > 0n) yield mint(asset, holder, minted);
  return min(amount, freeBalanceOf(scenario.world, asset, holder));
}

/** Most of the time, undoes whatever stops the token from moving. Otherwise one pause would waste the whole sequence. */
export function* unblock({ random, world }: Scenario, { token, id }: Asset): Script {
  if (random.chance(0.3)) return;
  if (token === bond && world.bond.paused) yield call(world.bond.owner, 'bond.unpause');
  if (token === bond && world.bond.pausedIds.get(id)) yield call(issuer, 'bond.unpauseTokenId', id);
  const quirk = quirkyState(world, token)?.quirk ?? Quirk.HONEST;
  if (quirk !== Quirk.HONEST && random.chance(0.6))
    yield call(user1, `${quirkyName(token)}.behave`, Quirk.HONEST, 0n, Hook.NEVER);
}
