/** The roles that a timelock has. A subclass, or another version, may add some and put them under another admin. */
import { type Bytes32, ZERO_BYTES32 } from '../core/values.ts';
import type { World } from '../core/world.ts';
import { constants } from '../names.ts';

export const ROLE_GETTERS = [
  'timelock.DEFAULT_ADMIN_ROLE',
  'timelock.PROPOSER_ROLE',
  'timelock.EXECUTOR_ROLE',
  'timelock.CANCELLER_ROLE',
] as const;

/** The admin role of OpenZeppelin 4: the hash of its name. */
export const { TIMELOCK_ADMIN_ROLE } = constants;

export const STANDARD_ROLES = [
  ZERO_BYTES32,
  constants.PROPOSER_ROLE,
  constants.EXECUTOR_ROLE,
  constants.CANCELLER_ROLE,
];

/** The standard four, and then any other that the state mentions. */
export function rolesIn({ timelock }: World): Bytes32[] {
  const held = timelock.roles.entries().map(([[role]]) => role);
  const administered = timelock.roleAdmins.entries().flatMap(([[role], admin]) => [role, admin]);
  return [...new Set([...STANDARD_ROLES, ...[...held, ...administered].sort()])];
}

/** How releases differ in who may act. */
export interface RoleRules {
  readonly canceller: Bytes32;
  /** The roles that everyone has once the zero address does. */
  readonly openRoles: readonly Bytes32[];
}

export const ROLE_RULES: RoleRules = { canceller: constants.CANCELLER_ROLE, openRoles: [constants.EXECUTOR_ROLE] };
