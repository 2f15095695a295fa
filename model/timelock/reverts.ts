const scheduling = ['TimelockUnexpectedOperationState', 'TimelockInsufficientDelay', 'Panic'];
const running = ['TimelockUnexpectedOperationState', 'TimelockUnexecutedPredecessor', 'FailedCall'];
const NO_ROLE = 'AccessControlUnauthorizedAccount';

export const reverts = {
  initialize: ['InvalidInitialization'],
  schedule: [NO_ROLE, ...scheduling],
  scheduleBatch: [NO_ROLE, 'TimelockInvalidOperationLength', ...scheduling],
  execute: [NO_ROLE, ...running],
  executeBatch: [NO_ROLE, 'TimelockInvalidOperationLength', ...running],
  cancel: [NO_ROLE, 'TimelockUnexpectedOperationState'],
  updateDelay: ['TimelockUnauthorizedCaller'],
  grantRole: [NO_ROLE],
  revokeRole: [NO_ROLE],
  renounceRole: ['AccessControlBadConfirmation'],
};
