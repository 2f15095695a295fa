/** The functions of Solady's OwnableRoles, with DEUSS's list forms. None of them minds a pause or a lock. */
import { type Address, DAYS, ZERO_ADDRESS } from '../core/values.ts';
import { onlyOwner, setOwner, type Tx } from './ownership.ts';

const HANDOVER_PERIOD = 2n * DAYS;

/** Adds bits to the role mask of one account, or of each in a list. */
export function grantRoles(tx: Tx, accounts: Address | readonly Address[], roles: bigint): void {
  onlyOwner(tx);
  for (const account of [accounts].flat()) setRoles(tx, account, rolesOf(tx, account) | roles);
}

/** Clears bits of the role mask of one account, or of each in a list. */
export function revokeRoles(tx: Tx, accounts: Address | readonly Address[], roles: bigint): void {
  onlyOwner(tx);
  for (const account of [accounts].flat()) setRoles(tx, account, rolesOf(tx, account) & ~roles);
}

/** Clears bits of the caller's own role mask. */
export function renounceRoles(tx: Tx, roles: bigint): void {
  storeRoles(tx, tx.sender, rolesOf(tx, tx.sender) & ~roles);
}

function setRoles(tx: Tx, account: Address, roles: bigint): void {
  if (account === ZERO_ADDRESS) tx.revert('ZeroAddress');
  storeRoles(tx, account, roles);
}

function storeRoles(tx: Tx, account: Address, roles: bigint): void {
  tx.state.roles.set(account, roles);
  tx.emit('RolesUpdated', account, roles);
}

/** Hands the contract to a new owner at once. Roles and requests stay where they are. */
export function transferOwnership(tx: Tx, newOwner: Address): void {
  onlyOwner(tx);
  setOwner(tx, newOwner);
  tx.emit('OwnershipTransferred', tx.sender, newOwner);
}

/** Leaves the contract without an owner. Role holders go on working, and nobody can revoke their roles. */
export function renounceOwnership(tx: Tx): void {
  onlyOwner(tx);
  tx.state.owner = ZERO_ADDRESS;
  tx.emit('OwnershipTransferred', tx.sender, ZERO_ADDRESS);
}

/** Asks to become the owner. The request lasts two days. */
export function requestOwnershipHandover(tx: Tx): void {
  tx.state.handovers.set(tx.sender, tx.now + HANDOVER_PERIOD);
  tx.emit('OwnershipHandoverRequested', tx.sender);
}

/** Takes back the caller's request, if it has one. */
export function cancelOwnershipHandover(tx: Tx): void {
  tx.state.handovers.set(tx.sender, 0n);
  tx.emit('OwnershipHandoverCanceled', tx.sender);
}

/** Grants a request. Its last second is in time. */
export function completeOwnershipHandover(tx: Tx, heir: Address): void {
  onlyOwner(tx);
  if (tx.now > ownershipHandoverExpiresAt(tx, heir)) tx.revert('NoHandoverRequest');
  tx.state.handovers.set(heir, 0n);
  tx.state.owner = heir;
  tx.emit('OwnershipTransferred', tx.sender, heir);
}

/** The account that grants and revokes roles. */
export function owner(tx: Tx): Address {
  return tx.state.owner;
}

/** The account's role mask. */
export function rolesOf(tx: Tx, account: Address): bigint {
  return tx.state.roles.get(account);
}

/** Whether the account has one of the roles. */
export function hasAnyRole(tx: Tx, account: Address, roles: bigint): boolean {
  return (rolesOf(tx, account) & roles) !== 0n;
}

/** Whether the account has each of the roles, so true for none. */
export function hasAllRoles(tx: Tx, account: Address, roles: bigint): boolean {
  return (rolesOf(tx, account) & roles) === roles;
}

/** The last second of the account's request, even once it is past. Zero if it has none. */
export function ownershipHandoverExpiresAt(tx: Tx, heir: Address): bigint {
  return tx.state.handovers.get(heir);
}
