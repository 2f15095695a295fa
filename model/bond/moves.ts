/** How bonds move: with their holder's consent, or by a privileged move, which ignores allowances and a paused id. */
import { checked } from '../core/revert.ts';
import { type Address, MAX_UINT, ZERO_ADDRESS } from '../core/values.ts';
import { onlyRole } from '../shared/ownership.ts';
import {
  addToBalance,
  canApprove,
  canTransfer,
  isEnabled,
  onlyIssuer,
  release,
  requireEqualLengths,
  setSupply,
  whenNotPaused,
} from './ledger.ts';
import { FORCER } from './roles.ts';
import type { Tx } from './rules.ts';
import {
  allowance,
  balanceOf,
  frozenBalanceOf,
  isAddressProtected,
  isOperator,
  isTokenPaused,
  totalSupply,
} from './views.ts';

const SUPPLY_BITS = 208n;

/** Moves the caller's own tokens. */
export function transfer(tx: Tx, to: Address, id: bigint, amount: bigint): boolean {
  return transferFrom(tx, tx.sender, to, id, amount);
}

/** Moves tokens that are not frozen. A caller who is neither the holder nor its operator spends allowance. */
export function transferFrom(tx: Tx, from: Address, to: Address, id: bigint, amount: bigint): boolean {
  if (amount === 0n) tx.revert('Token__ZeroAmount');
  if (isTokenPaused(tx, id)) tx.revert('Token__TokenIdIsPaused', id);
  if (!canTransfer(tx, from, to, id, amount)) tx.revert('Token__TransferNotAllowed', from, to, id);
  if (amount > balanceOf(tx, from, id) - frozenBalanceOf(tx, from, id)) tx.revert('Token__InsufficientBalance');
  if (tx.sender !== from && !isOperator(tx, from, tx.sender)) spendAllowance(tx, from, id, amount);
  if (isAddressProtected(tx, to) && to !== tx.sender) {
    tx.revert('Token__ProtectedReceiverTransferNotAllowed', from, to, tx.sender, id);
  }
  move(tx, from, to, id, amount);
  return true;
}

/** `transferFrom` for each amount, in order. One form takes a list of ids, and the other a list of receivers. */
export function batchTransferFrom(
  tx: Tx,
  from: Address,
  to: Address | readonly Address[],
  id: bigint | readonly bigint[],
  amounts: readonly bigint[],
): void {
  const receivers = typeof to === 'object' ? to : amounts.map(() => to);
  const ids = typeof id === 'object' ? id : amounts.map(() => id);
  requireEqualLengths(tx, receivers, ids);
  for (const [i, amount] of amounts.entries())
    transferFrom(tx, from, receivers[i] as Address, ids[i] as bigint, amount);
}

function spendAllowance(tx: Tx, holder: Address, id: bigint, amount: bigint): void {
  const allowed = allowance(tx, holder, tx.sender, id);
  if (allowed < amount) tx.revert('ERC6909InsufficientAllowance', tx.sender, allowed, amount, id);
  if (allowed !== MAX_UINT) tx.state.allowances.set(holder, tx.sender, id, allowed - amount);
}

function move(tx: Tx, from: Address, to: Address, id: bigint, amount: bigint): void {
  if (to === ZERO_ADDRESS) tx.revert('ERC6909InvalidReceiver', to);
  whenNotPaused(tx);
  addToBalance(tx, from, id, -amount);
  addToBalance(tx, to, id, amount);
  tx.emit('Transfer', tx.sender, from, to, id, amount);
}

/** Sets an allowance. The maximum is never spent. */
export function approve(tx: Tx, spender: Address, id: bigint, amount: bigint): boolean {
  whenNotPaused(tx);
  if (amount !== 0n && !canApprove(tx, spender, id, amount)) {
    tx.revert('Token__ApprovalNotAllowed', tx.sender, spender, id, amount);
  }
  if (spender === ZERO_ADDRESS) tx.revert('ERC6909InvalidSpender', spender);
  tx.state.allowances.set(tx.sender, spender, id, amount);
  tx.emit('Approval', tx.sender, spender, id, amount);
  return true;
}

/** An operator moves any of the holder's tokens, without allowance. */
export function setOperator(tx: Tx, operator: Address, approved: boolean): boolean {
  whenNotPaused(tx);
  if (approved && !canApprove(tx, operator, 0n, 0n)) tx.revert('Token__OperatorNotEnabled', operator);
  if (operator === ZERO_ADDRESS) tx.revert('ERC6909InvalidSpender', operator);
  tx.state.operators.set(tx.sender, operator, approved);
  tx.emit('OperatorSet', tx.sender, operator, approved);
  return true;
}

/** Ignores a paused id and protection, so minting to the escrow makes surplus. */
export function mint(tx: Tx, to: Address, id: bigint, amount: bigint): void {
  onlyIssuer(tx);
  if (amount === 0n) tx.revert('Token__ZeroAmount');
  if (to !== ZERO_ADDRESS && !isEnabled(tx, to)) tx.revert('Token__TransferNotAllowed', ZERO_ADDRESS, to, id);
  if (to === ZERO_ADDRESS) tx.revert('ERC6909InvalidReceiver', to);
  whenNotPaused(tx);
  const supply = checked(totalSupply(tx, id) + amount);
  if (supply >= 2n ** SUPPLY_BITS) tx.revert('SafeCastOverflowedUintDowncast', SUPPLY_BITS, supply);

  setSupply(tx, id, supply);
  addToBalance(tx, to, id, amount);
  tx.emit('Transfer', tx.sender, ZERO_ADDRESS, to, id, amount);
}

/** Destroys bonds, frozen ones too. */
export function burn(tx: Tx, from: Address, id: bigint, amount: bigint): void {
  onlyIssuer(tx);
  destroy(tx, from, id, amount);
}

/** `burn` for each holder, in order. */
export function burnBatch(tx: Tx, holders: readonly Address[], id: bigint, amounts: readonly bigint[]): void {
  onlyIssuer(tx);
  requireEqualLengths(tx, holders, amounts);
  for (const [i, from] of holders.entries()) destroy(tx, from, id, amounts[i] as bigint);
}

function destroy(tx: Tx, from: Address, id: bigint, amount: bigint): void {
  if (amount === 0n) tx.revert('Token__ZeroAmount');
  requireSeizable(tx, from);
  makeFree(tx, from, id, amount);
  whenNotPaused(tx);
  setSupply(tx, id, totalSupply(tx, id) - amount);
  addToBalance(tx, from, id, -amount);
  tx.emit('Transfer', tx.sender, from, ZERO_ADDRESS, id, amount);
}

/** Moves bonds without their holder's consent, frozen ones too. The holder need not be enabled. */
export function forcedTransfer(tx: Tx, from: Address, to: Address, id: bigint, amount: bigint): boolean {
  onlyRole(tx, FORCER);
  requireEnabledCaller(tx);
  force(tx, from, to, id, amount);
  return true;
}

/** `forcedTransfer` for each pair of accounts, in order. */
export function batchForcedTransfer(
  tx: Tx,
  holders: readonly Address[],
  receivers: readonly Address[],
  id: bigint,
  amounts: readonly bigint[],
): void {
  onlyRole(tx, FORCER);
  requireEqualLengths(tx, holders, receivers);
  requireEqualLengths(tx, holders, amounts);
  requireEnabledCaller(tx);
  for (const [i, from] of holders.entries()) force(tx, from, receivers[i] as Address, id, amounts[i] as bigint);
}

function requireEnabledCaller(tx: Tx): void {
  if (!isEnabled(tx, tx.sender)) tx.revert('Token__CallerNotEnabled', tx.sender);
}

function force(tx: Tx, from: Address, to: Address, id: bigint, amount: bigint): void {
  if (amount === 0n) tx.revert('Token__ZeroAmount');
  if (to !== ZERO_ADDRESS && !isEnabled(tx, to)) tx.revert('Token__TransferNotAllowed', from, to, id);
  requireSeizable(tx, from);
  if (isAddressProtected(tx, to)) tx.revert('Token__ProtectedReceiverTransferNotAllowed', from, to, tx.sender, id);
  makeFree(tx, from, id, amount);
  move(tx, from, to, id, amount);
}

function requireSeizable(tx: Tx, from: Address): void {
  if (from === ZERO_ADDRESS) tx.revert('ERC6909InvalidSender', from);
  if (isAddressProtected(tx, from)) tx.revert('Token__AddressProtected', from);
}

/** Unfreezes as much as a privileged move needs. */
function makeFree(tx: Tx, from: Address, id: bigint, amount: bigint): void {
  if (amount > balanceOf(tx, from, id)) tx.revert('Token__InsufficientBalance');
  const shortfall = amount - (balanceOf(tx, from, id) - frozenBalanceOf(tx, from, id));
  if (shortfall > 0n) {
    whenNotPaused(tx);
    release(tx, from, id, shortfall);
  }
}
