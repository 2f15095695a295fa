/** OpenZeppelin 4, from the last release back to the first. Each extends the one after it by what differs. */
import { query } from '../../core/observation.ts';
import { catching, Revert } from '../../core/revert.ts';
import { type Address, type Bytes32, ZERO_ADDRESS } from '../../core/values.ts';
import { constants } from '../../names.ts';
import type { Timelock } from '../index.ts';
import { timelockGuarantees } from '../guarantees.ts';
import { allowedRevert } from '../invariants.ts';
import { READY, states, UNSET } from '../operations.ts';
import { ROLE_RULES, type RoleRules, TIMELOCK_ADMIN_ROLE } from '../roles.ts';
import type { Tx } from '../rules.ts';
import {
  meaningIn,
  MESSAGE_OF_ERROR,
  MESSAGES,
  MESSAGES_OF_4_0,
  missingRole,
  revertsIn,
  wording,
  wordingOf40,
  wrongState,
} from './messages.ts';

const { PROPOSER_ROLE, EXECUTOR_ROLE } = constants;

const ROLES_OF_4_1: RoleRules = { ...ROLE_RULES, canceller: PROPOSER_ROLE };
const ROLES_OF_4_0: RoleRules = { ...ROLES_OF_4_1, openRoles: [PROPOSER_ROLE, EXECUTOR_ROLE] };

type Reverting = Pick<Tx, 'revert'>;

/** Messages in place of errors, and an admin role of the timelock's own. */
export function v49(timelock: Timelock): Timelock {
  const plainErrors = Object.entries(MESSAGE_OF_ERROR).map(
    ([error, message]) => [error, (tx: Reverting) => tx.revert('Error', message)] as const,
  );
  return timelock.extend({
    abi: ['function TIMELOCK_ADMIN_ROLE() view returns (bytes32)'],
    optional: ['TIMELOCK_ADMIN_ROLE'],
    without: ['getOperationState'],
    rules: {
      TIMELOCK_ADMIN_ROLE: () => TIMELOCK_ADMIN_ROLE,
      _adminRole: () => TIMELOCK_ADMIN_ROLE,
      initialize(tx, ...args) {
        tx.super.initialize(...args);
        for (const role of [TIMELOCK_ADMIN_ROLE, PROPOSER_ROLE, EXECUTOR_ROLE, tx.this._cancellerRole()])
          tx.this._setRoleAdmin(role, TIMELOCK_ADMIN_ROLE);
      },
      // The target's own error is dropped.
      _execute(tx, target, value, data) {
        if (catching(() => tx.send(target, value, data)) instanceof Revert) tx.revert('Error', MESSAGES.failedCall);
      },
    },
    errors: {
      ...Object.fromEntries(plainErrors),
      AccessControlUnauthorizedAccount: (tx, account, role) => tx.revert('Error', missingRole(account, role)),
      TimelockUnexpectedOperationState: (tx, _id, allowed) => tx.revert('Error', wrongState(functionFor(allowed))),
    },
    reverts: revertsIn(wording),
    invariants: [allowedRevert({ meaningOf: meaningIn(wording) })],
    observation: { watch: () => [query('timelock.TIMELOCK_ADMIN_ROLE' as 'timelock.DEFAULT_ADMIN_ROLE')] },
  }) as unknown as Timelock;
}

/** The function that allows just these states, which a user's own function may reach too. */
function functionFor(allowed: Bytes32): string {
  if (allowed === states(UNSET)) return 'schedule';
  return allowed === states(READY) ? 'execute' : 'cancel';
}

/** A salt is not logged. */
export function v48(timelock: Timelock): Timelock {
  return v49(timelock).extend({ events: { CallSalt() {} } }) as unknown as Timelock;
}

/** There is no `admin` argument: whoever deploys the timelock is its admin. */
export function v46(timelock: Timelock): Timelock {
  return v48(timelock).extend({
    abi: ['function initialize(uint256 minDelay, address[] proposers, address[] executors)'],
    without: ['initialize(uint256,address[],address[],address)'],
    rules: {
      initialize: (tx: Tx & { super: Tx['this'] }, delay: bigint, proposers: Address[], executors: Address[]) =>
        tx.super.initialize(delay, proposers, executors, tx.sender),
    } as never,
  }) as unknown as Timelock;
}

/**
 * Proposers cancel, and tokens are not received unless a subclass adds the hooks. Up to 4.3.0 an operation's calls run
 * before it is seen to be Ready, which is CVE-2021-39167. The model has the fix, and each sequence opens with the attack.
 */
export function v41(timelock: Timelock, receivesErc1155: boolean): Timelock {
  return v46(timelock).extend({
    without: ['CANCELLER_ROLE'],
    rules: {
      _cancellerRole: () => PROPOSER_ROLE,
      supportsInterface: (tx, id) => tx.super.supportsInterface(id) && (receivesErc1155 || id !== '0x4e2312e0'),
    },
    invariants: [
      allowedRevert({ meaningOf: meaningIn(wording), ...ROLES_OF_4_1 }),
      ...timelockGuarantees(ROLES_OF_4_1),
    ],
  }) as unknown as Timelock;
}

/** The zero address opens the proposer role too, and a refusal names neither account nor role. */
export function v40(timelock: Timelock, receivesErc1155: boolean): Timelock {
  function onlyAdminOf(tx: Pick<Tx, 'this' | 'sender' | 'revert'>, role: Bytes32, message: string): void {
    if (!tx.this.hasRole(tx.this.getRoleAdmin(role), tx.sender)) tx.revert('Error', message);
  }

  return v41(timelock, receivesErc1155).extend({
    rules: {
      _checkRole(tx, role, account) {
        if (!tx.this.hasRole(role, account) && !tx.this.hasRole(role, ZERO_ADDRESS))
          tx.revert('Error', MESSAGES_OF_4_0.noRole);
      },
      grantRole(tx, role, account) {
        onlyAdminOf(tx, role, MESSAGES_OF_4_0.cannotGrant);
        tx.this._grantRole(role, account);
      },
      revokeRole(tx, role, account) {
        onlyAdminOf(tx, role, MESSAGES_OF_4_0.cannotRevoke);
        tx.this._revokeRole(role, account);
      },
    },
    reverts: revertsIn(wordingOf40),
    invariants: [
      allowedRevert({ meaningOf: meaningIn(wordingOf40), ...ROLES_OF_4_0 }),
      ...timelockGuarantees(ROLES_OF_4_0),
    ],
  }) as unknown as Timelock;
}
