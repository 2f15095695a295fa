// Generated from rules.ts by `npm run docs`. Do not edit.
/** The errors that each function can end in. Empty is a revert without data. */
export const reverts = {
  grantRoles: ['Unauthorized', 'ZeroAddress'],
  revokeRoles: ['Unauthorized', 'ZeroAddress'],
  transferOwnership: ['Unauthorized', 'NewOwnerIsZeroAddress'],
  renounceOwnership: ['Unauthorized'],
  completeOwnershipHandover: ['Unauthorized', 'NoHandoverRequest'],
  initialize: ['InvalidInitialization'],
  setAsset: ['', 'Unauthorized', 'ZeroAddress', 'AssetManager__InvalidAssetType'],
  setAssetTokenId: ['Unauthorized', 'AssetManager__AssetNotSupported', 'AssetManager__TokenIdAllowlistDisabled'],
  setAssetValidator: ['Unauthorized', 'AssetManager__AssetNotSupported'],
  validateAsset: [
    'AssetManager__AssetNotSupported',
    'AssetManager__TokenIdNotSupported',
    'AssetManager__InvalidTokenId',
    'AssetManager__InvalidAmountForERC721',
  ],
  getAssetType: ['AssetManager__AssetNotSupported'],
};
