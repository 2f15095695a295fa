/** The vocabulary of the escrow invariants: readings of observed state, and the preconditions that they share. */
import { type Action, anyInner, type Observed } from '../../core/invariant.ts';
import { type Address, MAX_UINT, ZERO_ADDRESS } from '../../core/values.ts';
import {
  type Asset,
  ERC1155,
  ERC20,
  ERC6909,
  ERC721,
  isQuirky,
  isTrueAsset,
  NONE,
  quirkyName,
  tokenName,
} from '../../fixtures/assets.ts';
import { contracts } from '../../names.ts';
import { ADMIN } from '../../shared/ownership.ts';
import type { Escrow } from '../rules.ts';

const { escrow, puppet, registry, timelock } = contracts;

export function recordOf(state: Observed, id: bigint): Escrow {
  const [depositor, type, token, tokenId, amount, moduleType, creator] = state.view('escrow.getEscrow', id);
  return { depositor, asset: { type, token, id: tokenId }, amount, moduleType, creator };
}

export function bondAsset(id: bigint): Asset {
  return { type: ERC6909, token: contracts.bond, id };
}

/** A holder's balance of an asset that names its token's true standard. */
export function balance(state: Pick<Observed, 'view' | 'tryView'>, { token, id }: Asset, holder: Address): bigint {
  const name = tokenName(token);
  switch (name) {
    case 'erc20':
    case 'quirky20':
      return state.view(`${name}.balanceOf`, holder);
    case 'erc721':
    case 'quirky721':
      return state.tryView(`${name}.ownerOf`, id) === holder ? 1n : 0n;
    case 'bond':
    case 'erc1155':
    case 'quirky1155':
    case 'quirky6909':
      return state.view(`${name}.balanceOf`, holder, id);
    default:
      throw new Error(`${token} is not a token`);
  }
}

export function sweepable(state: Observed, { type, token, id }: Asset): bigint {
  return state.view('escrow.getSweepableAmount', type, token, id);
}

export function isAdmin(state: Observed, account: Address): boolean {
  return (state.view('escrow.rolesOf', account) & ADMIN) !== 0n;
}

/** The token never misbehaves, and the asset names its true standard. Solvency is promised for no other. */
export function isWellBehaved(asset: Asset): boolean {
  return isTrueAsset(asset) && !isQuirky(asset.token);
}

/** A transfer in this action moves just what it is asked to: the token is honest for now, and nobody calls back. */
export function movesExactly(action: Action<unknown>, asset: Asset): boolean {
  // The quirky ERC-721 can have several holders of one id, so its `ownerOf` is no measure of what moved.
  if (!isTrueAsset(asset) || asset.token === contracts.quirky721 || anyInner(action, (call) => call.from === puppet))
    return false;
  return !isQuirky(asset.token) || action.before.view(`${quirkyName(asset.token)}.isHonest`);
}

function isBondMoving(state: Observed, id: bigint): boolean {
  return !state.view('bond.paused') && !state.view('bond.isTokenPaused', id);
}

/** The entity registry lets bonds move between the account and the escrow. */
function mayTradeBonds(state: Observed, account: Address): boolean {
  return [account, escrow].every((party) => state.view('registry.isAccountEnabled', party));
}

/** Whether the bond token protected the account before the action. */
export function isProtected(action: Action<unknown>, account: Address): boolean {
  const custody = action.setup.protectEscrow ? escrow : registry;
  return (
    action.before.tryView('bond.isAddressProtected', account) ?? (account === custody || action.wasProtected(account))
  );
}

/** The bond token would let the holder part with the amount, to the escrow. */
export function canSpendBond(state: Observed, holder: Address, id: bigint, amount: bigint): boolean {
  const free = state.view('bond.balanceOf', holder, id) - state.view('bond.frozenBalanceOf', holder, id);
  return isBondMoving(state, id) && amount > 0n && amount <= free && mayTradeBonds(state, holder);
}

/** The token would let the escrow take the amount from the holder. */
export function canPull(state: Observed, asset: Asset, holder: Address, amount: bigint): boolean {
  if (!isWellBehaved(asset) || holder === escrow || balance(state, asset, holder) < amount) return false;
  switch (asset.type) {
    case ERC20:
      return state.view('erc20.allowance', holder, escrow) >= amount;
    case ERC721:
      return state.view('erc721.isApprovedForAll', holder, escrow);
    case ERC1155:
      return (
        state.view('erc1155.isApprovedForAll', holder, escrow) && balance(state, asset, escrow) + amount <= MAX_UINT
      );
    default:
      return canSpendBond(state, holder, asset.id, amount) && state.view('bond.isOperator', holder, escrow);
  }
}

/** Neither the token nor the receiver would stop the escrow from paying. */
export function canPay(action: Action<unknown>, asset: Asset, to: Address, amount: bigint): boolean {
  const { before, setup } = action;
  if (!isWellBehaved(asset) || to === ZERO_ADDRESS) return false;
  const acceptsTokens = !before.hasCode(to) || to === escrow || to === timelock;
  switch (asset.type) {
    case ERC20:
      return true;
    case ERC721:
      return acceptsTokens;
    case ERC1155:
      return acceptsTokens && balance(before, asset, to) + amount <= MAX_UINT;
    default: {
      // Only bonds that were left unprotected can have been seized. Of any other asset, the escrow must have enough.
      const isSafe = setup.protectEscrow && isProtected(action, escrow);
      return (
        isBondMoving(before, asset.id) &&
        mayTradeBonds(before, to) &&
        (to === escrow || !isProtected(action, to)) &&
        before.view('bond.frozenBalanceOf', escrow, asset.id) === 0n &&
        (isSafe || amount <= balance(before, asset, escrow))
      );
    }
  }
}

/** A module of the right type asks for no more than the escrow has, and nothing stands in the way of paying it. */
export function isValidPayout(action: Action<unknown>, id: bigint, amount: bigint, beneficiary?: Address): boolean {
  const record = recordOf(action.before, id);
  return (
    action.value === 0n &&
    record.asset.type !== NONE &&
    action.before.view('escrow.moduleTypeOf', action.from) === record.moduleType &&
    amount > 0n &&
    amount <= record.amount &&
    canPay(action, record.asset, beneficiary ?? record.depositor, amount)
  );
}
