/** The checks and the writes that the bond's functions share. */
import type { Address } from '../core/values.ts';
import type { Tx } from './rules.ts';

export function onlyIssuer(tx: Tx): void {
  if (tx.sender !== tx.state.issuer) tx.revert('Token__CallerNotBondRegistry', tx.sender);
}

export function whenNotPaused(tx: Tx): void {
  if (tx.state.paused) tx.revert('EnforcedPause');
}

export function requireEqualLengths(tx: Tx, one: readonly unknown[], other: readonly unknown[]): void {
  if (one.length !== other.length) tx.revert('Token__InvalidArrayLength');
}

export function isEnabled(tx: Tx, account: Address): boolean {
  return tx.call(tx.state.registry, 'isAccountEnabled(address)', account) === true;
}

export function canTransfer(tx: Tx, from: Address, to: Address, id: bigint, amount: bigint): boolean {
  return (
    tx.call(
      tx.state.registry,
      'canTransfer(address,address,address,uint256,uint256)',
      from,
      to,
      tx.sender,
      id,
      amount,
    ) === true
  );
}

export function canApprove(tx: Tx, spender: Address, id: bigint, amount: bigint): boolean {
  return (
    tx.call(tx.state.registry, 'canApprove(address,address,uint256,uint256)', tx.sender, spender, id, amount) === true
  );
}

export function addToBalance({ state, world }: Tx, holder: Address, id: bigint, change: bigint): void {
  const balance = state.balances.get(holder, id) + change;
  state.balances.set(holder, id, balance);
  state.pastBalances.set(holder, id, state.pastBalances.get(holder, id).with(world.blockNumber, balance));
}

export function setFrozen({ state, world }: Tx, holder: Address, id: bigint, frozen: bigint): void {
  state.frozen.set(holder, id, frozen);
  state.pastFrozen.set(holder, id, state.pastFrozen.get(holder, id).with(world.blockNumber, frozen));
}

export function setSupply({ state, world }: Tx, id: bigint, supply: bigint): void {
  state.supply.set(id, supply);
  state.pastSupply.set(id, state.pastSupply.get(id).with(world.blockNumber, supply));
}

export function release(tx: Tx, holder: Address, id: bigint, amount: bigint): void {
  setFrozen(tx, holder, id, tx.state.frozen.get(holder, id) - amount);
  tx.emit('TokensUnfrozen', holder, id, amount);
}
