/** Choosing assets, and getting tokens to where a move needs them. */
import {
  type Asset,
  assetKey,
  ERC1155,
  ERC20,
  ERC6909,
  ERC721,
  isQuirky,
  type QuirkyName,
  trueTypes,
} from '../../model/assets.ts';
import { users } from '../../model/genesis.ts';
import { Hook, Quirk } from '../../model/misbehaviour.ts';
import { accounts, contractAt, contracts } from '../../model/names.ts';
import { call } from '../../model/predict.ts';
import type { Call } from '../../model/steps.ts';
import { type Address, MAX_UINT, min } from '../../model/values.ts';
import type { World } from '../../model/world.ts';
import { wide } from './boundaries.ts';
import { EVERYONE, PEOPLE, type Script, type Stage } from './stage.ts';

const { bond, erc20, erc721, erc1155, escrow, puppet, quirky20, quirky721, quirky1155, quirky6909, timelock } =
  contracts;
const { admin, issuer, user1 } = accounts;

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

export function assetOf(stage: Stage, token: Address): Asset {
  const type = trueTypes.get(token) ?? ERC20;
  const ids =
    token === bond
      ? stage.bondIds
      : type === ERC721
        ? [...stage.tokenIds, 2n, 3n, stage.dice.between(4n, 40n)]
        : stage.tokenIds;
  return { type, token, id: type === ERC20 ? 0n : stage.dice.pick(ids) };
}

/** Often one that is escrowed already, so that escrows and surplus share an asset. */
export function someAsset(stage: Stage): Asset {
  const { dice, world } = stage;
  const escrowed = dice.chance(0.35) ? world.escrow.escrows.get(dice.between(0n, world.escrow.lastId)) : undefined;
  return escrowed?.asset ?? assetOf(stage, dice.pick(dice.chance(0.8) ? HONEST_TOKENS : QUIRKY_TOKENS));
}

export function someAmount({ dice, wideness }: Stage): bigint {
  return dice.chance(wideness) ? wide(dice) : dice.between(1n, dice.pick([3n, 100n, 5000n]));
}

export function someReceiver({ dice }: Stage): Address {
  if (dice.chance(0.7)) return dice.pick(dice.chance(0.6) ? users : PEOPLE);
  return dice.pick(dice.chance(0.7) ? [escrow, puppet, timelock] : EVERYONE);
}

export function balanceOf(world: World, { token, id }: Asset, holder: Address): bigint {
  if (token === bond) return world.bond.balances.get(holder, id);
  if (token === erc20) return world.erc20.balances.get(holder);
  if (token === erc721) return world.erc721.owners.get(id) === holder ? 1n : 0n;
  return (token === erc1155 ? world.erc1155 : world.quirky[token])?.balances.get(holder, id) ?? 0n;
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

export const quirkyName = (token: Address): QuirkyName => contractAt(token) as QuirkyName;

export function mint({ token, id }: Asset, to: Address, amount: bigint): Call {
  if (token === bond) return call(issuer, 'bond.mint', to, id, amount);
  if (token === erc20) return call(user1, 'erc20.mint', to, amount);
  if (token === erc721) return call(user1, 'erc721.mint', to, id);
  return token === erc1155
    ? call(user1, 'erc1155.mint', to, id, amount)
    : call(user1, `${quirkyName(token)}.mint`, to, id, amount);
}

/** The holder's own transfer, by the token's true standard. */
export function transfer({ token, id }: Asset, from: Address, to: Address, amount: bigint): Call {
  const [name, type] = [contractAt(token), trueTypes.get(token)];
  if (token === bond) return call(from, 'bond.transfer', to, id, amount);
  if (type === ERC20) return { from, call: `${name}.transfer`, args: [to, amount], value: 0n };
  if (type === ERC721) return { from, call: `${name}.safeTransferFrom`, args: [from, to, id], value: 0n };
  if (type === ERC6909) return call(from, 'quirky6909.transferFrom', from, to, id, amount);
  return { from, call: `${name}.safeTransferFrom`, args: [from, to, id, amount, '0x'], value: 0n };
}

/** Lets the escrow take the holder's tokens, unless it may already. */
export function* approve({ world }: Stage, { type, token }: Asset, holder: Address, amount: bigint): Script {
  if (token === bond && !world.bond.operators.get(holder, escrow)) yield call(holder, 'bond.setOperator', escrow, true);
  if (token === erc20 && world.erc20.allowances.get(holder, escrow) < amount)
    yield call(holder, 'erc20.approve', escrow, MAX_UINT);
  if (isQuirky(token)) return;
  if (type === ERC721 && !world.erc721.operators.get(holder, escrow))
    yield call(holder, 'erc721.setApprovalForAll', escrow, true);
  if (type === ERC1155 && !world.erc1155.operators.get(holder, escrow))
    yield call(holder, 'erc1155.setApprovalForAll', escrow, true);
}

/** Mints what the holder lacks of the amount, as far as there is room. Returns how much it can then spend, up to that. */
export function* provide(stage: Stage, asset: Asset, holder: Address, amount: bigint): Script<bigint> {
  const lacking = amount - freeBalanceOf(stage.world, asset, holder);
  const room = roomFor(stage.world, asset, holder);
  // Using up all the room would leave none for the rest of the sequence.
  const minted = lacking <= room ? lacking : room / 2n;
  if (minted > 0n) yield mint(asset, holder, minted);
  return min(amount, freeBalanceOf(stage.world, asset, holder));
}

/** Most of the time, undoes whatever stops the token from moving. Otherwise one pause would waste the whole sequence. */
export function* unblock({ dice, world }: Stage, { token, id }: Asset): Script {
  if (dice.chance(0.3)) return;
  if (token === bond && world.bond.paused) yield call(admin, 'bond.unpause');
  if (token === bond && world.bond.pausedIds.get(id)) yield call(issuer, 'bond.unpauseTokenId', id);
  const quirk = world.quirky[token]?.quirk ?? Quirk.HONEST;
  if (quirk !== Quirk.HONEST && dice.chance(0.6))
    yield call(user1, `${quirkyName(token)}.behave`, Quirk.HONEST, 0n, Hook.NEVER);
}
