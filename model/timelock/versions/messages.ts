/** The messages that OpenZeppelin 4 reverts with, and the error of 5.x that each stands for. */
import { BUILT_IN_ERRORS, parseEntry } from '../../core/abi.ts';
import { errorName } from '../../core/revert.ts';
import { type Address, type Bytes32, ZERO_ADDRESS, ZERO_BYTES32 } from '../../core/values.ts';
import { reverts } from '../reverts.ts';

export const MESSAGES = {
  scheduled: 'TimelockController: operation already scheduled',
  notPending: 'TimelockController: operation cannot be cancelled',
  notReady: 'TimelockController: operation is not ready',
  lengths: 'TimelockController: length mismatch',
  delay: 'TimelockController: insufficient delay',
  predecessor: 'TimelockController: missing dependency',
  failedCall: 'TimelockController: underlying transaction reverted',
  notSelf: 'TimelockController: caller must be timelock',
  renounce: 'AccessControl: can only renounce roles for self',
  initialized: 'Initializable: contract is already initialized',
} as const;

export const MESSAGES_OF_4_0 = {
  noRole: 'TimelockController: sender requires permission',
  cannotGrant: 'AccessControl: sender must be an admin to grant',
  cannotRevoke: 'AccessControl: sender must be an admin to revoke',
} as const;

/** The errors that have one message, wherever they arise. */
export const MESSAGE_OF_ERROR: Readonly<Record<string, string>> = {
  TimelockInvalidOperationLength: MESSAGES.lengths,
  TimelockInsufficientDelay: MESSAGES.delay,
  TimelockUnexecutedPredecessor: MESSAGES.predecessor,
  TimelockUnauthorizedCaller: MESSAGES.notSelf,
  FailedCall: MESSAGES.failedCall,
  AccessControlBadConfirmation: MESSAGES.renounce,
  InvalidInitialization: MESSAGES.initialized,
};

export const missingRole = (account: Address, role: Bytes32): string =>
  `AccessControl: account ${account} is missing role ${role}`;

export function wrongState(fn: string): string {
  if (fn.startsWith('schedule')) return MESSAGES.scheduled;
  return fn === 'cancel' ? MESSAGES.notPending : MESSAGES.notReady;
}

/** The message that a function has in place of an error of 5.x, if it has one. */
export type Wording = (error: string, fn: string) => string | undefined;

export const wording: Wording = (error, fn) => {
  if (error === 'AccessControlUnauthorizedAccount') return missingRole(ZERO_ADDRESS, ZERO_BYTES32);
  return error === 'TimelockUnexpectedOperationState' ? wrongState(fn) : MESSAGE_OF_ERROR[error];
};

export const wordingOf40: Wording = (error, fn) => {
  if (error !== 'AccessControlUnauthorizedAccount') return wording(error, fn);
  if (fn === 'grantRole') return MESSAGES_OF_4_0.cannotGrant;
  return fn === 'revokeRole' ? MESSAGES_OF_4_0.cannotRevoke : MESSAGES_OF_4_0.noRole;
};

const ERROR = parseEntry(BUILT_IN_ERRORS[0]);

function nameIn(words: Wording, error: string, fn: string): string {
  const message = words(error, fn);
  return message === undefined ? error : errorName(ERROR, [message]);
}

/** Per function, the names of the errors that it can end in. */
export function revertsIn(words: Wording): Record<string, string[]> {
  return Object.fromEntries(
    Object.entries(reverts).map(([fn, errors]) => [fn, errors.map((error) => nameIn(words, error, fn))]),
  );
}

/** The error of 5.x that a function's error stands for. */
export function meaningIn(words: Wording): (error: string | undefined, fn: string) => string | undefined {
  const errorsOf: Readonly<Record<string, readonly string[]>> = reverts;
  return (error, fn) => errorsOf[fn]?.find((modern) => nameIn(words, modern, fn) === error);
}
