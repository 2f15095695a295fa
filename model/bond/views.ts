import type { Address, Hex } from '../core/values.ts';
import { OWN_INTERFACES, STANDARD_INTERFACES } from './abi.ts';
import type { Checkpoints } from './checkpoints.ts';
import { BURNER, EVERY_ROLE, FORCER, FREEZER } from './roles.ts';
import type { Tx } from './rules.ts';

/** The holder's bonds, frozen ones included. */
export function balanceOf(tx: Tx, holder: Address, id: bigint): bigint {
  return tx.state.balances.get(holder, id);
}

/** The part of the balance that its holder cannot move. */
export function frozenBalanceOf(tx: Tx, holder: Address, id: bigint): bigint {
  return tx.state.frozen.get(holder, id);
}

/** What was minted, less what was burned. */
export function totalSupply(tx: Tx, id: bigint): bigint {
  return tx.state.supply.get(id);
}

/** The balance at the end of a block. */
export function balanceOfAt(tx: Tx, holder: Address, id: bigint, block: bigint): bigint {
  return valueAt(tx, tx.state.pastBalances.get(holder, id), block);
}

/** The frozen balance at the end of a block. */
export function frozenBalanceOfAt(tx: Tx, holder: Address, id: bigint, block: bigint): bigint {
  return valueAt(tx, tx.state.pastFrozen.get(holder, id), block);
}

/** The balance that was not frozen at the end of a block. */
export function availableBalanceOfAt(tx: Tx, holder: Address, id: bigint, block: bigint): bigint {
  return balanceOfAt(tx, holder, id, block) - frozenBalanceOfAt(tx, holder, id, block);
}

/** The supply at the end of a block. */
export function totalSupplyAt(tx: Tx, id: bigint, block: bigint): bigint {
  return valueAt(tx, tx.state.pastSupply.get(id), block);
}

/** How much of the holder's bonds the spender may still move. */
export function allowance(tx: Tx, holder: Address, spender: Address, id: bigint): bigint {
  return tx.state.allowances.get(holder, spender, id);
}

/** Whether the operator may move all the holder's bonds. */
export function isOperator(tx: Tx, holder: Address, operator: Address): boolean {
  return tx.state.operators.get(holder, operator);
}

/** Whether the whole token is paused. */
export function paused(tx: Tx): boolean {
  return tx.state.paused;
}

/** Whether the id is paused on its own. */
export function isTokenPaused(tx: Tx, id: bigint): boolean {
  return tx.state.pausedIds.get(id);
}

/** Whether the account is protected. */
export function isAddressProtected(tx: Tx, account: Address): boolean {
  return tx.state.protected.get(account);
}

/** The issuer. */
export function bondRegistry(tx: Tx): Address {
  return tx.state.issuer;
}

/** The contract that says which accounts are enabled. */
export function entityRegistry(tx: Tx): Address {
  return tx.state.registry;
}

/** Mask 1, which nothing reads. */
export function BURNER_ROLE(): bigint {
  return BURNER;
}

/** Mask 2. */
export function TOKEN_FREEZER_ROLE(): bigint {
  return FREEZER;
}

/** Mask 4. */
export function FORCE_TRANSFER_ROLE(): bigint {
  return FORCER;
}

/** Mask 7. */
export function ALL_ROLES(): bigint {
  return EVERY_ROLE;
}

/** The text `1.0.0`. */
export function TOKEN_VERSION(): string {
  return '1.0.0';
}

/** The same as `TOKEN_VERSION`. */
export function version(): string {
  return TOKEN_VERSION();
}

/** True for ERC-165, ERC-6909 and the token's own two interfaces. */
export function supportsInterface(_tx: Tx, interfaceId: Hex): boolean {
  return [...STANDARD_INTERFACES, ...OWN_INTERFACES].includes(interfaceId);
}

function valueAt(tx: Tx, past: Checkpoints, block: bigint): bigint {
  const { blockNumber } = tx.world;
  if (block > blockNumber) tx.revert('Token__BlockInFuture', blockNumber, block);
  return past.at(block);
}
