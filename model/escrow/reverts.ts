const drawing = [
  'Reentrancy',
  'EscrowManager__EscrowNotFound',
  'EscrowManager__ModuleNotAuthorized',
  'EscrowManager__ZeroAmount',
  'EscrowManager__InsufficientBalance',
];
const moving = ['SafeERC20FailedOperation', '', 'EscrowManager__TokensTransferFailed'];
const naming = ['EscrowManager__InvalidAssetType', 'AssetManager__InvalidTokenId'];
const wellFormed = ['Unauthorized', 'EscrowManager__InvalidModuleType', 'EscrowManager__InvalidModuleAddress'];
const registering = ['EscrowManager__ModuleTypeMismatch', 'EscrowManager__ModuleAlreadyRegistered'];

export const reverts = {
  initialize: ['InvalidInitialization', 'EscrowManager__ModuleTypeMismatch', 'NewOwnerIsZeroAddress'],
  createEscrow: [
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
  withdraw: [...drawing, ...moving],
  claim: [...drawing, 'EscrowManager__InvalidBeneficiary', ...moving],
  sweep: [
    'Unauthorized',
    'Reentrancy',
    ...naming,
    'EscrowManager__InvalidSweepAmount',
    'EscrowManager__InvalidBeneficiary',
    'EscrowManager__InvalidERC721Amount',
    'EscrowManager__SweepExceedsSurplus',
    ...moving,
  ],
  getSweepableAmount: ['', ...naming],
  registerModule: [...wellFormed, ...registering],
  deactivateModule: [
    ...wellFormed,
    'EscrowManager__ModuleNotRegistered',
    'EscrowManager__ModuleTypeMismatch',
    'EscrowManager__ModuleHasActiveEscrows',
  ],
  setAssetManager: ['Unauthorized', 'ZeroAddress'],
  grantRoles: ['Unauthorized', 'ZeroAddress'],
  revokeRoles: ['Unauthorized', 'ZeroAddress'],
  transferOwnership: ['Unauthorized', 'NewOwnerIsZeroAddress'],
};
