/**
 * An owner and a bit mask of roles per account, as in Solady's OwnableRoles. The escrow, the asset manager and the
 * bond token each have their own. The owner hands out roles, but holds none by being the owner.
 */
import type { ShapeOf } from '../core/abi-types.ts';
import { Mapping } from '../core/mapping.ts';
import type { Transaction } from '../core/transaction.ts';
import { type Address, ZERO_ADDRESS } from '../core/values.ts';

export const ADMIN = 1n;
export const FREEZER = 2n;

export const ownershipAbi = [
  'event RolesUpdated(address indexed user, uint256 indexed roles)',
  'error Unauthorized()',
  'error ZeroAddress()',
  'error NewOwnerIsZeroAddress()',
] as const;

export interface Ownership {
  /** The account that grants and revokes roles. */
  owner: Address;
  /** Each account's bit mask of roles. */
  roles: Mapping<[account: Address], bigint>;
}

/** For a contract whose getters of these are not modelled. */
export const unseenOwnership = {
  owner: { initial: ZERO_ADDRESS, shownBy: [] },
  roles: { initial: new Mapping<[Address], bigint>(0n), shownBy: [] },
};

type Tx = Pick<Transaction<ShapeOf<typeof ownershipAbi, Ownership>>, 'state' | 'sender' | 'emit' | 'revert'>;

export function onlyOwner(tx: Tx): void {
  if (tx.sender !== tx.state.owner) tx.revert('Unauthorized');
}

export function onlyRole(tx: Tx, role: bigint): void {
  if ((tx.state.roles.get(tx.sender) & role) === 0n) tx.revert('Unauthorized');
}

export function setOwner(tx: Tx, owner: Address): void {
  if (owner === ZERO_ADDRESS) tx.revert('NewOwnerIsZeroAddress');
  tx.state.owner = owner;
}

export function addRoles(tx: Tx, account: Address, roles: bigint): void {
  setRoles(tx, account, tx.state.roles.get(account) | roles);
}

export function removeRoles(tx: Tx, account: Address, roles: bigint): void {
  setRoles(tx, account, tx.state.roles.get(account) & ~roles);
}

function setRoles(tx: Tx, account: Address, roles: bigint): void {
  if (account === ZERO_ADDRESS) tx.revert('ZeroAddress');
  tx.state.roles.set(account, roles);
  tx.emit('RolesUpdated', account, roles);
}
