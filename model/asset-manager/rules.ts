/** AssetManager lists the tokens that may be escrowed, and the standard by which each is moved. */
import type { RulesIn, ShapeOf } from '../core/abi-types.ts';
import type { Mapping } from '../core/mapping.ts';
import type { Transaction } from '../core/transaction.ts';
import { type Address, ZERO_ADDRESS } from '../core/values.ts';
import { decodeAssetType, ERC20, ERC721, NONE } from '../fixtures/assets.ts';
import { type Initializable, initializeOnce } from '../shared/initializable.ts';
import { ADMIN, onlyRole, type Ownership, setOwner } from '../shared/ownership.ts';
import type { abi } from './abi.ts';

export * from '../shared/admin.ts';
export * from '../shared/ownership-rules.ts';

export interface Listing {
  readonly type: bigint;
  readonly enabled: boolean;
  /** Only allowed token ids may be escrowed. */
  readonly enforcesIds: boolean;
}

export interface AssetManagerState extends Ownership, Initializable {
  /** Each token's configuration. */
  listings: Mapping<[token: Address], Listing | undefined>;
  /** Per token and token id. It outlives changes to the listing. */
  allowedIds: Mapping<[token: Address, id: bigint], boolean>;
  /** The contract that has the last word on each token's deposits, or zero. It outlives changes to the listing. */
  validators: Mapping<[token: Address], Address>;
}

export type Rules = RulesIn<typeof import('./rules.ts')>;
export type Tx = Transaction<ShapeOf<typeof abi, AssetManagerState, Rules>>;

/** Sets the owner. */
export function initialize(tx: Tx, owner: Address): void {
  initializeOnce(tx);
  if (owner === ZERO_ADDRESS) tx.revert('ZeroAddress');
  setOwner(tx, owner);
}

/** Replaces a token's listing. Nothing checks that the type fits the token. */
export function setAsset(tx: Tx, token: Address, type: bigint, enabled: boolean, enforcesIds: boolean): void {
  decodeAssetType(type);
  onlyRole(tx, ADMIN);
  if (token === ZERO_ADDRESS) tx.revert('ZeroAddress');
  if (enabled && type === NONE) tx.revert('AssetManager__InvalidAssetType');
  tx.state.listings.set(token, { type, enabled, enforcesIds });
  tx.emit('AssetConfigured', token, type, enabled, enforcesIds);
}

/** Allows or bars one id of a token that enforces ids. */
export function setAssetTokenId(tx: Tx, token: Address, id: bigint, allowed: boolean): void {
  onlyRole(tx, ADMIN);
  if (!enabledListing(tx, token, id).enforcesIds) tx.revert('AssetManager__TokenIdAllowlistDisabled', token);
  tx.state.allowedIds.set(token, id, allowed);
  tx.emit('AssetTokenIdConfigured', token, id, allowed);
}

/** Gives a token a validator, or none if that is zero. Nothing checks that it is a contract. */
export function setAssetValidator(tx: Tx, token: Address, validator: Address): void {
  onlyRole(tx, ADMIN);
  enabledListing(tx, token, 0n);
  tx.state.validators.set(token, validator);
  tx.emit('AssetValidatorConfigured', token, validator);
}

/** The token's listed type, if this deposit is acceptable. */
export function validateAsset(tx: Tx, token: Address, id: bigint, amount: bigint): bigint {
  const { type, enforcesIds } = enabledListing(tx, token, id);
  if (enforcesIds && !tx.state.allowedIds.get(token, id)) tx.revert('AssetManager__TokenIdNotSupported', token, id);
  if (type === ERC20 && id !== 0n) tx.revert('AssetManager__InvalidTokenId', id);
  if (type === ERC721 && amount !== 1n) tx.revert('AssetManager__InvalidAmountForERC721', amount);
  const validator = getAssetValidator(tx, token);
  if (validator !== ZERO_ADDRESS) tx.call(validator, 'validate(address,uint256,uint256)', token, id, amount);
  return type;
}

/** The listed type of an enabled token. */
export function getAssetType(tx: Tx, token: Address): bigint {
  return enabledListing(tx, token, 0n).type;
}

/** Whether the token is enabled, and the id allowed if it must be. The validator is not asked. */
export function isAssetSupported(tx: Tx, token: Address, id: bigint): boolean {
  const [, enabled, enforcesIds] = getAssetConfig(tx, token);
  return enabled && (!enforcesIds || isTokenIdAllowed(tx, token, id));
}

/** What `setAsset` last stored. */
export function getAssetConfig(
  tx: Tx,
  token: Address,
): readonly [type: bigint, enabled: boolean, enforcesIds: boolean] {
  const { type = NONE, enabled = false, enforcesIds = false } = tx.state.listings.get(token) ?? {};
  return [type, enabled, enforcesIds];
}

/** What `setAssetValidator` last stored. */
export function getAssetValidator(tx: Tx, token: Address): Address {
  return tx.state.validators.get(token);
}

/** What `setAssetTokenId` last stored. */
export function isTokenIdAllowed(tx: Tx, token: Address, id: bigint): boolean {
  return tx.state.allowedIds.get(token, id);
}

function enabledListing(tx: Tx, token: Address, id: bigint): Listing {
  const listing = tx.state.listings.get(token);
  if (!listing?.enabled) tx.revert('AssetManager__AssetNotSupported', token, id);
  return listing;
}
