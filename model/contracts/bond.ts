/**
 * The bond token is an ERC-6909 that can be paused, as a whole or per id, and whose balances can be frozen in part.
 * One address is *protected*: it may pull tokens in, but nobody may push tokens to it. The entity registry, which
 * the real token consults, approves everything in this world.
 */
import { checked, revert } from '../revert.ts';
import type { Transaction } from '../transaction.ts';
import type { Mapping } from '../mapping.ts';
import { type Address, MAX_UINT, ZERO_ADDRESS } from '../values.ts';
import {
  addRoles,
  FREEZER,
  type Initializable,
  initializeOnce,
  onlyOwner,
  onlyRole,
  type Ownership,
  setOwner,
} from './shared/ownership.ts';

export interface BondState extends Ownership, Initializable {
  /** The bond registry, which mints and pauses ids. */
  issuer: Address;
  /** The address that refuses pushed transfers, and cannot be frozen. */
  protectedCustody: Address;
  /** Nothing moves, and approvals and frozen amounts cannot change. */
  paused: boolean;
  /** Ids that cannot be transferred. */
  pausedIds: Mapping<[id: bigint], boolean>;
  /** Per holder and id. */
  balances: Mapping<[holder: Address, id: bigint], bigint>;
  /** The part of a balance that cannot move, per holder and id. */
  frozen: Mapping<[holder: Address, id: bigint], bigint>;
  /** Per id. */
  supply: Mapping<[id: bigint], bigint>;
  /** Per holder, spender and id. */
  allowances: Mapping<[holder: Address, spender: Address, id: bigint], bigint>;
  /** Per holder and operator. */
  operators: Mapping<[holder: Address, operator: Address], boolean>;
}

const ALL_ROLES = 7n;
const SUPPLY_BITS = 208n;

/** The token starts paused. */
export function initialize(
  tx: Transaction,
  owner: Address,
  issuer: Address,
  _registry: Address,
  custody: Address,
): void {
  const state = tx.world.bond;
  initializeOnce(state);
  setOwner(state, owner);
  state.issuer = issuer;
  state.protectedCustody = custody;
  state.paused = true;
}

/** Adds bits to an account's role mask. The freezer is mask 2. */
export function grantRoles(tx: Transaction, account: Address, roles: bigint): void {
  onlyOwner(tx, tx.world.bond);
  if (roles > ALL_ROLES) revert('InvalidRoles');
  addRoles(tx, tx.world.bond, account, roles);
}

/** Ignores a paused id and protection, so minting to the escrow makes surplus. */
export function mint(tx: Transaction, to: Address, id: bigint, amount: bigint): void {
  const state = tx.world.bond;
  onlyIssuer(tx);
  if (amount === 0n) revert('Token__ZeroAmount');
  if (to === ZERO_ADDRESS) revert('ERC6909InvalidReceiver', to);
  whenNotPaused(tx);
  const supply = checked(state.supply.get(id) + amount);
  if (supply >= 2n ** SUPPLY_BITS) revert('SafeCastOverflowedUintDowncast', SUPPLY_BITS, supply);

  state.supply.set(id, supply);
  state.balances.set(to, id, balanceOf(tx, to, id) + amount);
  tx.emit('Transfer', tx.sender, ZERO_ADDRESS, to, id, amount);
}

/** Moves the caller's own tokens. */
export function transfer(tx: Transaction, to: Address, id: bigint, amount: bigint): boolean {
  return transferFrom(tx, tx.sender, to, id, amount);
}

/** Moves tokens that are not frozen. A caller who is neither the holder nor its operator spends allowance. */
export function transferFrom(tx: Transaction, from: Address, to: Address, id: bigint, amount: bigint): boolean {
  const state = tx.world.bond;
  if (amount === 0n) revert('Token__ZeroAmount');
  if (isTokenPaused(tx, id)) revert('Token__TokenIdIsPaused', id);
  if (amount > balanceOf(tx, from, id) - frozenBalanceOf(tx, from, id)) revert('Token__InsufficientBalance');
  if (tx.sender !== from && !isOperator(tx, from, tx.sender)) spendAllowance(tx, from, id, amount);
  if (to === state.protectedCustody && to !== tx.sender) {
    revert('Token__ProtectedReceiverTransferNotAllowed', from, to, tx.sender, id);
  }
  if (to === ZERO_ADDRESS) revert('ERC6909InvalidReceiver', to);
  whenNotPaused(tx);

  state.balances.set(from, id, balanceOf(tx, from, id) - amount);
  state.balances.set(to, id, balanceOf(tx, to, id) + amount);
  tx.emit('Transfer', tx.sender, from, to, id, amount);
  return true;
}

function spendAllowance(tx: Transaction, holder: Address, id: bigint, amount: bigint): void {
  const allowed = allowance(tx, holder, tx.sender, id);
  if (allowed < amount) revert('ERC6909InsufficientAllowance', tx.sender, allowed, amount, id);
  if (allowed !== MAX_UINT) tx.world.bond.allowances.set(holder, tx.sender, id, allowed - amount);
}

/** Sets an allowance. The maximum is never spent. */
export function approve(tx: Transaction, spender: Address, id: bigint, amount: bigint): boolean {
  whenNotPaused(tx);
  if (spender === ZERO_ADDRESS) revert('ERC6909InvalidSpender', spender);
  tx.world.bond.allowances.set(tx.sender, spender, id, amount);
  tx.emit('Approval', tx.sender, spender, id, amount);
  return true;
}

/** An operator moves any of the holder's tokens, without allowance. */
export function setOperator(tx: Transaction, operator: Address, approved: boolean): boolean {
  whenNotPaused(tx);
  if (operator === ZERO_ADDRESS) revert('ERC6909InvalidSpender', operator);
  tx.world.bond.operators.set(tx.sender, operator, approved);
  tx.emit('OperatorSet', tx.sender, operator, approved);
  return true;
}

/** Stops part of a balance from moving. */
export function freezePartialTokens(tx: Transaction, holder: Address, id: bigint, amount: bigint): void {
  requireFreezerAction(tx, amount);
  if (holder === tx.world.bond.protectedCustody) revert('Token__AddressProtected', holder);
  const frozen = checked(frozenBalanceOf(tx, holder, id) + amount);
  if (frozen > balanceOf(tx, holder, id)) revert('Token__InsufficientBalance');
  tx.world.bond.frozen.set(holder, id, frozen);
  tx.emit('TokensFrozen', holder, id, amount);
}

/** Releases part of what is frozen. */
export function unfreezePartialTokens(tx: Transaction, holder: Address, id: bigint, amount: bigint): void {
  requireFreezerAction(tx, amount);
  const frozen = frozenBalanceOf(tx, holder, id);
  if (amount > frozen) revert('Token__InsufficientBalance');
  tx.world.bond.frozen.set(holder, id, frozen - amount);
  tx.emit('TokensUnfrozen', holder, id, amount);
}

function requireFreezerAction(tx: Transaction, amount: bigint): void {
  onlyRole(tx, tx.world.bond, FREEZER);
  whenNotPaused(tx);
  if (amount === 0n) revert('Token__ZeroAmount');
}

/** Stops the whole token. */
export function pause(tx: Transaction): void {
  onlyOwner(tx, tx.world.bond);
  whenNotPaused(tx);
  tx.world.bond.paused = true;
  tx.emit('Paused', tx.sender);
}

/** Starts the whole token again. */
export function unpause(tx: Transaction): void {
  onlyOwner(tx, tx.world.bond);
  if (!paused(tx)) revert('ExpectedPause');
  tx.world.bond.paused = false;
  tx.emit('Unpaused', tx.sender);
}

/** Stops transfers of one id. It works while the token is paused. */
export function pauseTokenId(tx: Transaction, id: bigint): void {
  onlyIssuer(tx);
  if (isTokenPaused(tx, id)) revert('Token__TokenIdAlreadyPaused', id);
  tx.world.bond.pausedIds.set(id, true);
  tx.emit('TokenPaused', id, tx.sender);
}

/** Allows transfers of one id again. */
export function unpauseTokenId(tx: Transaction, id: bigint): void {
  onlyIssuer(tx);
  whenNotPaused(tx);
  if (!isTokenPaused(tx, id)) revert('Token__TokenIdNotPaused', id);
  tx.world.bond.pausedIds.set(id, false);
  tx.emit('TokenUnpaused', id, tx.sender);
}

function onlyIssuer(tx: Transaction): void {
  if (tx.sender !== tx.world.bond.issuer) revert('Token__CallerNotBondRegistry', tx.sender);
}

function whenNotPaused(tx: Transaction): void {
  if (paused(tx)) revert('EnforcedPause');
}

export function balanceOf(tx: Transaction, holder: Address, id: bigint): bigint {
  return tx.world.bond.balances.get(holder, id);
}

export function frozenBalanceOf(tx: Transaction, holder: Address, id: bigint): bigint {
  return tx.world.bond.frozen.get(holder, id);
}

export function allowance(tx: Transaction, holder: Address, spender: Address, id: bigint): bigint {
  return tx.world.bond.allowances.get(holder, spender, id);
}

export function isOperator(tx: Transaction, holder: Address, operator: Address): boolean {
  return tx.world.bond.operators.get(holder, operator);
}

export function paused(tx: Transaction): boolean {
  return tx.world.bond.paused;
}

export function isTokenPaused(tx: Transaction, id: bigint): boolean {
  return tx.world.bond.pausedIds.get(id);
}
