/** AssetManager lists the tokens that may be escrowed, and the standard by which each is moved. */
import { decodeAssetType, ERC20, ERC721, NONE } from '../assets.ts';
import { revert } from '../revert.ts';
import type { Transaction } from '../transaction.ts';
import type { Mapping } from '../mapping.ts';
import { type Address, ZERO_ADDRESS } from '../values.ts';
import {
  addRoles,
  ADMIN,
  type Initializable,
  initializeOnce,
  onlyOwner,
  onlyRole,
  type Ownership,
  setOwner,
} from './shared/ownership.ts';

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
}

/** Sets the owner. */
export function initialize(tx: Transaction, owner: Address): void {
  initializeOnce(tx.world.assets);
  setOwner(tx.world.assets, owner);
}

/** Adds bits to an account's role mask. ADMIN is mask 1. */
export function grantRoles(tx: Transaction, account: Address, roles: bigint): void {
  onlyOwner(tx, tx.world.assets);
  addRoles(tx, tx.world.assets, account, roles);
}

/** Replaces a token's listing. Nothing checks that the type fits the token. */
export function setAsset(tx: Transaction, token: Address, type: bigint, enabled: boolean, enforcesIds: boolean): void {
  decodeAssetType(type);
  onlyRole(tx, tx.world.assets, ADMIN);
  if (token === ZERO_ADDRESS) revert('ZeroAddress');
  if (enabled && type === NONE) revert('AssetManager__InvalidAssetType');
  tx.world.assets.listings.set(token, { type, enabled, enforcesIds });
  tx.emit('AssetConfigured', token, type, enabled, enforcesIds);
}

/** Allows or bars one id of a token that enforces ids. */
export function setAssetTokenId(tx: Transaction, token: Address, id: bigint, allowed: boolean): void {
  onlyRole(tx, tx.world.assets, ADMIN);
  if (!enabledListing(tx, token, id).enforcesIds) revert('AssetManager__TokenIdAllowlistDisabled', token);
  tx.world.assets.allowedIds.set(token, id, allowed);
  tx.emit('AssetTokenIdConfigured', token, id, allowed);
}

/** The token's listed type, if this deposit is acceptable. */
export function validateAsset(tx: Transaction, token: Address, id: bigint, amount: bigint): bigint {
  const { type, enforcesIds } = enabledListing(tx, token, id);
  if (enforcesIds && !tx.world.assets.allowedIds.get(token, id)) revert('AssetManager__TokenIdNotSupported', token, id);
  if (type === ERC20 && id !== 0n) revert('AssetManager__InvalidTokenId', id);
  if (type === ERC721 && amount !== 1n) revert('AssetManager__InvalidAmountForERC721', amount);
  return type;
}

function enabledListing(tx: Transaction, token: Address, id: bigint): Listing {
  const listing = tx.world.assets.listings.get(token);
  if (!listing?.enabled) revert('AssetManager__AssetNotSupported', token, id);
  return listing;
}
