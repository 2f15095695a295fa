// Generated from rules.ts by `npm run docs`. Do not edit.
/** The errors that each function can end in. Empty is a revert without data. */
export const reverts = {
  schedule: [
    'AccessControlUnauthorizedAccount',
    'TimelockUnexpectedOperationState',
    'TimelockInsufficientDelay',
    'Panic',
  ],
  scheduleBatch: [
    'AccessControlUnauthorizedAccount',
    'TimelockInvalidOperationLength',
    'TimelockUnexpectedOperationState',
    'TimelockInsufficientDelay',
    'Panic',
  ],
  cancel: ['AccessControlUnauthorizedAccount', 'TimelockUnexpectedOperationState'],
  execute: [
    'AccessControlUnauthorizedAccount',
    'TimelockUnexpectedOperationState',
    'TimelockUnexecutedPredecessor',
    'FailedCall',
  ],
  executeBatch: [
    'AccessControlUnauthorizedAccount',
    'TimelockInvalidOperationLength',
    'TimelockUnexpectedOperationState',
    'TimelockUnexecutedPredecessor',
    'FailedCall',
  ],
  initialize: ['InvalidInitialization'],
  updateDelay: ['TimelockUnauthorizedCaller'],
  grantRole: ['AccessControlUnauthorizedAccount'],
  revokeRole: ['AccessControlUnauthorizedAccount'],
  renounceRole: ['AccessControlBadConfirmation'],
};
