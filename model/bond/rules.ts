/**
 * The bond token is an ERC-6909 that can be paused, as a whole or per id, and whose balances can be frozen in part.
 * One address is *protected*: it may pull tokens in, but nobody may push tokens to it. The entity registry, which
 * the real token consults, approves everything in this world.
 */
import type { RulesIn, ShapeOf } from '../core/abi-types.ts';
import type { Mapping } from '../core/mapping.ts';
import { checked } from '../core/revert.ts';
import type { Transaction } from '../core/transaction.ts';
import { type Address, MAX_UINT, ZERO_ADDRESS } from '../core/values.ts';
import { type Initializable, initializeOnce } from '../shared/initializable.ts';
import { addRoles, FREEZER, onlyOwner, onlyRole, type Ownership, setOwner } from '../shared/ownership.ts';
import type { abi } from './abi.ts';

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

export type Rules = RulesIn<typeof import('./rules.ts')>;
export type Tx = Transaction<ShapeOf<typeof abi, BondState, Rules>>;

const ALL_ROLES = 7n;
const SUPPLY_BITS = 208n;

/** The token starts paused. */
export function initialize(tx: Tx, owner: Address, issuer: Address, _registry: Address, custody: Address): void {
  const { state } = tx;
  initializeOnce(tx);
  setOwner(tx, owner);
  state.issuer = issuer;
  state.protectedCustody = custody;
  state.paused = true;
}

/** Adds bits to an account's role mask. The freezer is mask 2. */
export function grantRoles(tx: Tx, account: Address, roles: bigint): void {
  onlyOwner(tx);
  if (roles > ALL_ROLES) tx.revert('InvalidRoles');
  addRoles(tx, account, roles);
}

/** Ignores a paused id and protection, so minting to the escrow makes surplus. */
export function mint(tx: Tx, to: Address, id: bigint, amount: bigint): void {
  const { state } = tx;
  onlyIssuer(tx);
  if (amount === 0n) tx.revert('Token__ZeroAmount');
  if (to === ZERO_ADDRESS) tx.revert('ERC6909InvalidReceiver', to);
  whenNotPaused(tx);
  const supply = checked(state.supply.get(id) + amount);
  if (supply >= 2n ** SUPPLY_BITS) tx.revert('SafeCastOverflowedUintDowncast', SUPPLY_BITS, supply);

  state.supply.set(id, supply);
  state.balances.set(to, id, balanceOf(tx, to, id) + amount);
  tx.emit('Transfer', tx.sender, ZERO_ADDRESS, to, id, amount);
}

/** Moves the caller's own tokens. */
export function transfer(tx: Tx, to: Address, id: bigint, amount: bigint): boolean {
  return transferFrom(tx, tx.sender, to, id, amount);
}

/** Moves tokens that are not frozen. A caller who is neither the holder nor its operator spends allowance. */
export function transferFrom(tx: Tx, from: Address, to: Address, id: bigint, amount: bigint): boolean {
  const { state } = tx;
  if (amount === 0n) tx.revert('Token__ZeroAmount');
  if (isTokenPaused(tx, id)) tx.revert('Token__TokenIdIsPaused', id);
  if (amount > balanceOf(tx, from, id) - frozenBalanceOf(tx, from, id)) tx.revert('Token__InsufficientBalance');
  if (tx.sender !== from && !isOperator(tx, from, tx.sender)) spendAllowance(tx, from, id, amount);
  if (to === state.protectedCustody && to !== tx.sender) {
    tx.revert('Token__ProtectedReceiverTransferNotAllowed', from, to, tx.sender, id);
  }
  if (to === ZERO_ADDRESS) tx.revert('ERC6909InvalidReceiver', to);
  whenNotPaused(tx);

  state.balances.set(from, id, balanceOf(tx, from, id) - amount);
  state.balances.set(to, id, balanceOf(tx, to, id) + amount);
  tx.emit('Transfer', tx.sender, from, to, id, amount);
  return true;
}

function spendAllowance(tx: Tx, holder: Address, id: bigint, amount: bigint): void {
  const allowed = allowance(tx, holder, tx.sender, id);
  if (allowed < amount) tx.revert('ERC6909InsufficientAllowance', tx.sender, allowed, amount, id);
  if (allowed !== MAX_UINT) tx.state.allowances.set(holder, tx.sender, id, allowed - amount);
}

/** Sets an allowance. The maximum is never spent. */
export function approve(tx: Tx, spender: Address, id: bigint, amount: bigint): boolean {
  whenNotPaused(tx);
  if (spender === ZERO_ADDRESS) tx.revert('ERC6909InvalidSpender', spender);
  tx.state.allowances.set(tx.sender, spender, id, amount);
  tx.emit('Approval', tx.sender, spender, id, amount);
  return true;
}

/** An operator moves any of the holder's tokens, without allowance. */
export function setOperator(tx: Tx, operator: Address, approved: boolean): boolean {
  whenNotPaused(tx);
  if (operator === ZERO_ADDRESS) tx.revert('ERC6909InvalidSpender', operator);
  tx.state.operators.set(tx.sender, operator, approved);
  tx.emit('OperatorSet', tx.sender, operator, approved);
  return true;
}

/** Stops part of a balance from moving. */
export function freezePartialTokens(tx: Tx, holder: Address, id: bigint, amount: bigint): void {
  requireFreezerAction(tx, amount);
  if (holder === tx.state.protectedCustody) tx.revert('Token__AddressProtected', holder);
  const frozen = checked(frozenBalanceOf(tx, holder, id) + amount);
  if (frozen > balanceOf(tx, holder, id)) tx.revert('Token__InsufficientBalance');
  tx.state.frozen.set(holder, id, frozen);
  tx.emit('TokensFrozen', holder, id, amount);
}

/** Releases part of what is frozen. */
export function unfreezePartialTokens(tx: Tx, holder: Address, id: bigint, amount: bigint): void {
  requireFreezerAction(tx, amount);
  const frozen = frozenBalanceOf(tx, holder, id);
  if (amount > frozen) tx.revert('Token__InsufficientBalance');
  tx.state.frozen.set(holder, id, frozen - amount);
  tx.emit('TokensUnfrozen', holder, id, amount);
}

function requireFreezerAction(tx: Tx, amount: bigint): void {
  onlyRole(tx, FREEZER);
  whenNotPaused(tx);
  if (amount === 0n) tx.revert('Token__ZeroAmount');
}

/** Stops the whole token. */
export function pause(tx: Tx): void {
  onlyOwner(tx);
  whenNotPaused(tx);
  tx.state.paused = true;
  tx.emit('Paused', tx.sender);
}

/** Starts the whole token again. */
export function unpause(tx: Tx): void {
  onlyOwner(tx);
  if (!paused(tx)) tx.revert('ExpectedPause');
  tx.state.paused = false;
  tx.emit('Unpaused', tx.sender);
}

/** Stops transfers of one id. It works while the token is paused. */
export function pauseTokenId(tx: Tx, id: bigint): void {
  onlyIssuer(tx);
  if (isTokenPaused(tx, id)) tx.revert('Token__TokenIdAlreadyPaused', id);
  tx.state.pausedIds.set(id, true);
  tx.emit('TokenPaused', id, tx.sender);
}

/** Allows transfers of one id again. */
export function unpauseTokenId(tx: Tx, id: bigint): void {
  onlyIssuer(tx);
  whenNotPaused(tx);
  if (!isTokenPaused(tx, id)) tx.revert('Token__TokenIdNotPaused', id);
  tx.state.pausedIds.set(id, false);
  tx.emit('TokenUnpaused', id, tx.sender);
}

function onlyIssuer(tx: Tx): void {
  if (tx.sender !== tx.state.issuer) tx.revert('Token__CallerNotBondRegistry', tx.sender);
}

function whenNotPaused(tx: Tx): void {
  if (paused(tx)) tx.revert('EnforcedPause');
}

export function balanceOf(tx: Tx, holder: Address, id: bigint): bigint {
  return tx.state.balances.get(holder, id);
}

export function frozenBalanceOf(tx: Tx, holder: Address, id: bigint): bigint {
  return tx.state.frozen.get(holder, id);
}

export function allowance(tx: Tx, holder: Address, spender: Address, id: bigint): bigint {
  return tx.state.allowances.get(holder, spender, id);
}

export function isOperator(tx: Tx, holder: Address, operator: Address): boolean {
  return tx.state.operators.get(holder, operator);
}

export function paused(tx: Tx): boolean {
  return tx.state.paused;
}

export function isTokenPaused(tx: Tx, id: bigint): boolean {
  return tx.state.pausedIds.get(id);
}
