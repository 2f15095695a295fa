/**
 * The reverts that each function of the escrow and the timelock can end in, in the order of its checks. A run reports
 * those that it never reached. What a token or a timelock target reverts with passes up too, and is not listed.
 */
import type { ErrorName } from './abi/catalog.ts';
import type { FunctionLabel } from './contracts/index.ts';

/** The empty name is a revert without data. */
type Reverts = readonly (ErrorName | '')[];

const drawing: Reverts = [
  'Reentrancy',
  'EscrowManager__EscrowNotFound',
  'EscrowManager__ModuleNotAuthorized',
  'EscrowManager__ZeroAmount',
  'EscrowManager__InsufficientBalance',
];
const moving: Reverts = ['SafeERC20FailedOperation', '', 'EscrowManager__TokensTransferFailed'];
const naming: Reverts = ['EscrowManager__InvalidAssetType', 'AssetManager__InvalidTokenId'];
const wellFormed: Reverts = ['Unauthorized', 'EscrowManager__InvalidModuleType', 'EscrowManager__InvalidModuleAddress'];
const registering: Reverts = ['EscrowManager__ModuleTypeMismatch', 'EscrowManager__ModuleAlreadyRegistered'];
const scheduling: Reverts = ['TimelockUnexpectedOperationState', 'TimelockInsufficientDelay', 'Panic'];
const running: Reverts = ['TimelockUnexpectedOperationState', 'TimelockUnexecutedPredecessor', 'FailedCall'];
const NO_ROLE = 'AccessControlUnauthorizedAccount';

export const reverts: Partial<Record<FunctionLabel, Reverts>> = {
  'escrow.initialize': ['InvalidInitialization', 'EscrowManager__ModuleTypeMismatch', 'NewOwnerIsZeroAddress'],
  'escrow.createEscrow': [
    'Reentrancy',
    'EscrowManager__ModuleNotRegistered',
    'EscrowManager__ZeroAmount',
    'EscrowManager__InvalidDepositor',
    'EscrowManager__InvalidTokenAddress',
    'EscrowManager__AssetManagerNotSet',
    'AssetManager__AssetNotSupported',
    'AssetManager__TokenIdNotSupported',
    'AssetManager__InvalidTokenId',
    'AssetManager__InvalidAmountForERC721',
    'Panic',
    ...moving,
    'EscrowManager__DepositAmountMismatch',
  ],
  'escrow.withdraw': [...drawing, ...moving],
  'escrow.claim': [...drawing, 'EscrowManager__InvalidBeneficiary', ...moving],
  'escrow.sweep': [
    'Unauthorized',
    'Reentrancy',
    ...naming,
    'EscrowManager__InvalidSweepAmount',
    'EscrowManager__InvalidBeneficiary',
    'EscrowManager__InvalidERC721Amount',
    'EscrowManager__SweepExceedsSurplus',
    ...moving,
  ],
  'escrow.getSweepableAmount': ['', ...naming],
  'escrow.registerModule': [...wellFormed, ...registering],
  'escrow.deactivateModule': [
    ...wellFormed,
    'EscrowManager__ModuleNotRegistered',
    'EscrowManager__ModuleTypeMismatch',
    'EscrowManager__ModuleHasActiveEscrows',
  ],
  'escrow.setAssetManager': ['Unauthorized', 'ZeroAddress'],
  'escrow.grantRoles': ['Unauthorized', 'ZeroAddress'],
  'escrow.revokeRoles': ['Unauthorized', 'ZeroAddress'],
  'escrow.transferOwnership': ['Unauthorized', 'NewOwnerIsZeroAddress'],

  'timelock.initialize': ['InvalidInitialization'],
  'timelock.schedule': [NO_ROLE, ...scheduling],
  'timelock.scheduleBatch': [NO_ROLE, 'TimelockInvalidOperationLength', ...scheduling],
  'timelock.execute': [NO_ROLE, ...running],
  'timelock.executeBatch': [NO_ROLE, 'TimelockInvalidOperationLength', ...running],
  'timelock.cancel': [NO_ROLE, 'TimelockUnexpectedOperationState'],
  'timelock.updateDelay': ['TimelockUnauthorizedCaller'],
  'timelock.grantRole': [NO_ROLE],
  'timelock.revokeRole': [NO_ROLE],
  'timelock.renounceRole': ['AccessControlBadConfirmation'],
};
