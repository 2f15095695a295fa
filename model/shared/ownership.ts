/**
 * An owner and a bit mask of roles per account, as in Solady's OwnableRoles. The escrow, the asset manager and the
 * bond token each have their own. The owner hands out roles, but holds none by being the owner.
 */
import type { ShapeOf } from '../core/abi-types.ts';
import { functionSignatures } from '../core/abi.ts';
import type { Fields } from '../core/description.ts';
import { Mapping } from '../core/mapping.ts';
import type { Log } from '../core/messages.ts';
import type { Query } from '../core/observation.ts';
import type { Transaction } from '../core/transaction.ts';
import { type Address, ZERO_ADDRESS } from '../core/values.ts';

export const ADMIN = 1n;

/** The contracts that have an owner and roles. */
export type Owned = 'escrow' | 'assets' | 'bond';

export const ownershipAbi = [
  'function grantRoles(address user, uint256 roles) payable',
  'function grantRoles(address[] users, uint256 roles) payable',
  'function revokeRoles(address user, uint256 roles) payable',
  'function revokeRoles(address[] users, uint256 roles) payable',
  'function renounceRoles(uint256 roles) payable',
  'function transferOwnership(address newOwner) payable',
  'function renounceOwnership() payable',
  'function requestOwnershipHandover() payable',
  'function cancelOwnershipHandover() payable',
  'function completeOwnershipHandover(address pendingOwner) payable',
  'function owner() view returns (address)',
  'function rolesOf(address user) view returns (uint256)',
  'function hasAnyRole(address user, uint256 roles) view returns (bool)',
  'function hasAllRoles(address user, uint256 roles) view returns (bool)',
  'function ownershipHandoverExpiresAt(address pendingOwner) view returns (uint256)',
  'event RolesUpdated(address indexed user, uint256 indexed roles)',
  'event OwnershipTransferred(address indexed oldOwner, address indexed newOwner)',
  'event Initialized(uint64 version)',
  'event OwnershipHandoverCanceled(address indexed pendingOwner)',
  'event OwnershipHandoverRequested(address indexed pendingOwner)',
  'error Unauthorized()',
  'error ZeroAddress()',
  'error NewOwnerIsZeroAddress()',
  'error NoHandoverRequest()',
  'error AlreadyInitialized()',
  'error NotInitializing()',
] as const;

/** A build needs `grantRoles` for one account, which genesis calls, and the functions that are named here. */
export function optionalOwnership(...needed: string[]): string[] {
  const kept = ['grantRoles(address,uint256)', ...needed];
  return functionSignatures(ownershipAbi).filter((signature) => !kept.includes(signature));
}

export interface Ownership {
  /** The account that grants and revokes roles. Zero once it has renounced. */
  owner: Address;
  /** Each account's bit mask of roles. */
  roles: Mapping<[account: Address], bigint>;
  /** The last second at which each account's request to become the owner can be granted. */
  handovers: Mapping<[heir: Address], bigint>;
}

export const ownership: Fields<Ownership> = {
  owner: { initial: ZERO_ADDRESS, shownBy: 'owner' },
  roles: { initial: new Mapping(0n), shownBy: 'rolesOf' },
  handovers: { initial: new Mapping(0n), shownBy: 'ownershipHandoverExpiresAt' },
};

export function watchedPowers(contract: Owned, everyone: readonly Address[]): Query[] {
  const roles = everyone.map((account) => ({ kind: `${contract}.rolesOf`, args: [account] }));
  return [{ kind: `${contract}.owner`, args: [] }, ...roles];
}

export function powersOf(contract: Owned, accounts: readonly Address[]): Query[] {
  return accounts.flatMap((account) =>
    ['rolesOf', 'ownershipHandoverExpiresAt'].map((getter) => ({ kind: `${contract}.${getter}`, args: [account] })),
  );
}

/** An initializer may give roles to someone whom nothing else would ask about. */
export function rolesNamedIn({ event, args }: Log): Query[] {
  return event.name === 'RolesUpdated' ? [{ kind: `${event.contract}.rolesOf`, args: args.slice(0, 1) }] : [];
}

export type Tx = Pick<
  Transaction<ShapeOf<typeof ownershipAbi, Ownership>>,
  'state' | 'sender' | 'now' | 'emit' | 'revert'
>;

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
