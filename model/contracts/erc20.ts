/** OpenZeppelin 5's ERC-20, with a `mint` that anyone may call. */
import { checked, revert } from '../revert.ts';
import type { Transaction } from '../transaction.ts';
import type { Mapping } from '../mapping.ts';
import { type Address, MAX_UINT, ZERO_ADDRESS } from '../values.ts';

export interface Erc20State {
  supply: bigint;
  /** Per holder. */
  balances: Mapping<[holder: Address], bigint>;
  /** Per holder and spender. */
  allowances: Mapping<[holder: Address, spender: Address], bigint>;
}

export function mint(tx: Transaction, to: Address, amount: bigint): void {
  if (to === ZERO_ADDRESS) revert('ERC20InvalidReceiver', to);
  tx.world.erc20.supply = checked(tx.world.erc20.supply + amount);
  credit(tx, ZERO_ADDRESS, to, amount);
}

export function transfer(tx: Transaction, to: Address, amount: bigint): boolean {
  return move(tx, tx.sender, to, amount);
}

/** Even the holder needs an allowance here. The maximum is never spent. */
export function transferFrom(tx: Transaction, from: Address, to: Address, amount: bigint): boolean {
  const allowed = allowance(tx, from, tx.sender);
  if (allowed < amount) revert('ERC20InsufficientAllowance', tx.sender, allowed, amount);
  if (from === ZERO_ADDRESS) revert('ERC20InvalidApprover', from);
  if (allowed !== MAX_UINT) tx.world.erc20.allowances.set(from, tx.sender, allowed - amount);
  return move(tx, from, to, amount);
}

export function approve(tx: Transaction, spender: Address, amount: bigint): boolean {
  if (spender === ZERO_ADDRESS) revert('ERC20InvalidSpender', spender);
  tx.world.erc20.allowances.set(tx.sender, spender, amount);
  tx.emit('Approval', tx.sender, spender, amount);
  return true;
}

export function balanceOf(tx: Transaction, holder: Address): bigint {
  return tx.world.erc20.balances.get(holder);
}

export function allowance(tx: Transaction, holder: Address, spender: Address): bigint {
  return tx.world.erc20.allowances.get(holder, spender);
}

function move(tx: Transaction, from: Address, to: Address, amount: bigint): boolean {
  if (to === ZERO_ADDRESS) revert('ERC20InvalidReceiver', to);
  const balance = balanceOf(tx, from);
  if (balance < amount) revert('ERC20InsufficientBalance', from, balance, amount);
  tx.world.erc20.balances.set(from, balance - amount);
  credit(tx, from, to, amount);
  return true;
}

function credit(tx: Transaction, from: Address, to: Address, amount: bigint): void {
  tx.world.erc20.balances.set(to, balanceOf(tx, to) + amount);
  tx.emit('Transfer', from, to, amount);
}
