/**
 * An owner and a bit mask of roles per account, as in Solady's OwnableRoles. The escrow, the asset manager and the
 * bond token each have their own. The owner hands out roles, but holds none by being the owner.
 */
import { revert } from '../../revert.ts';
import type { Transaction } from '../../transaction.ts';
import type { Mapping } from '../../mapping.ts';
import { type Address, ZERO_ADDRESS } from '../../values.ts';

export const ADMIN = 1n;
export const FREEZER = 2n;

export interface Initializable {
  /** `initialize` has run, and cannot run again. */
  initialized: boolean;
}

export interface Ownership {
  /** The account that grants and revokes roles. */
  owner: Address;
  /** Each account's bit mask of roles. */
  roles: Mapping<[account: Address], bigint>;
}

export function initializeOnce(state: Initializable): void {
  if (state.initialized) revert('InvalidInitialization');
  state.initialized = true;
}

export function rolesHeld(state: Ownership, account: Address): bigint {
  return state.roles.get(account);
}

export function onlyOwner(tx: Transaction, state: Ownership): void {
  if (tx.sender !== state.owner) revert('Unauthorized');
}

export function onlyRole(tx: Transaction, state: Ownership, role: bigint): void {
  if ((rolesHeld(state, tx.sender) & role) === 0n) revert('Unauthorized');
}

export function setOwner(state: Ownership, owner: Address): void {
  if (owner === ZERO_ADDRESS) revert('NewOwnerIsZeroAddress');
  state.owner = owner;
}

export function addRoles(tx: Transaction, state: Ownership, account: Address, roles: bigint): void {
  setRoles(tx, state, account, rolesHeld(state, account) | roles);
}

export function removeRoles(tx: Transaction, state: Ownership, account: Address, roles: bigint): void {
  setRoles(tx, state, account, rolesHeld(state, account) & ~roles);
}

function setRoles(tx: Transaction, state: Ownership, account: Address, roles: bigint): void {
  if (account === ZERO_ADDRESS) revert('ZeroAddress');
  state.roles.set(account, roles);
  tx.emit('RolesUpdated', account, roles);
}
