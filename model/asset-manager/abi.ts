import { initializableAbi } from '../shared/initializable.ts';
import { ownershipAbi } from '../shared/ownership.ts';

/** The functions that a build need not have. */
export const optionalAbi = [
  'function setAssetValidator(address token, address validator)',
  'function ADMIN() view returns (uint256)',
  'function getAssetConfig(address token) view returns (uint8 assetType, bool enabled, bool enforceTokenId)',
  'function getAssetType(address token) view returns (uint8)',
  'function getAssetValidator(address token) view returns (address)',
  'function isAssetSupported(address token, uint256 tokenId) view returns (bool)',
  'function isTokenIdAllowed(address token, uint256 tokenId) view returns (bool)',
] as const;

export const abi = [
  'function initialize(address owner)',
  'function setAsset(address token, uint8 assetType, bool enabled, bool enforceTokenId)',
  'function setAssetTokenId(address token, uint256 tokenId, bool enabled)',
  'function validateAsset(address token, uint256 tokenId, uint256 amount) view returns (uint8)',
  ...optionalAbi,
  'event AssetValidatorConfigured(address indexed token, address indexed validator)',
  'event AssetConfigured(address indexed token, uint8 indexed assetType, bool indexed enabled, bool enforceTokenId)',
  'event AssetTokenIdConfigured(address indexed token, uint256 indexed tokenId, bool indexed enabled)',
  ...ownershipAbi,
  ...initializableAbi,
  'error AssetManager__InvalidAssetType()',
  'error AssetManager__AssetNotSupported(address token, uint256 tokenId)',
  'error AssetManager__TokenIdAllowlistDisabled(address token)',
  'error AssetManager__TokenIdNotSupported(address token, uint256 tokenId)',
  'error AssetManager__InvalidTokenId(uint256 tokenId)',
  'error AssetManager__InvalidAmountForERC721(uint256 amount)',
] as const;
