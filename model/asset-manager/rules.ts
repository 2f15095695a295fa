/** AssetManager lists the tokens that may be escrowed, and the standard by which each is moved. */
import type { RulesIn, ShapeOf } from '../core/abi-types.ts';
import type { Mapping } from '../core/mapping.ts';
import type { Transaction } from '../core/transaction.ts';
import { type Address, ZERO_ADDRESS } from '../core/values.ts';
import { decodeAssetType, ERC20, ERC721, NONE } from '../fixtures/assets.ts';
import { type Initializable, initializeOnce } from '../shared/initializable.ts';
import { addRoles, ADMIN, onlyOwner, onlyRole, type Ownership, setOwner } from '../shared/ownership.ts';
import type { abi } from './abi.ts';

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

export type Rules = RulesIn<typeof import('./rules.ts')>;
export type Tx = Transaction<ShapeOf<typeof abi, AssetManagerState, Rules>>;

/** Sets the owner. */
export function initialize(tx: Tx, owner: Address): void {
  initializeOnce(tx);
  setOwner(tx, owner);
}

/** Adds bits to an account's role mask. ADMIN is mask 1. */
export function grantRoles(tx: Tx, account: Address, roles: bigint): void {
  onlyOwner(tx);
  addRoles(tx, account, roles);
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

/** The token's listed type, if this deposit is acceptable. */
export function validateAsset(tx: Tx, token: Address, id: bigint, amount: bigint): bigint {
  const { type, enforcesIds } = enabledListing(tx, token, id);
  if (enforcesIds && !tx.state.allowedIds.get(token, id)) tx.revert('AssetManager__TokenIdNotSupported', token, id);
  if (type === ERC20 && id !== 0n) tx.revert('AssetManager__InvalidTokenId', id);
  if (type === ERC721 && amount !== 1n) tx.revert('AssetManager__InvalidAmountForERC721', amount);
  return type;
}

function enabledListing(tx: Tx, token: Address, id: bigint): Listing {
  const listing = tx.state.listings.get(token);
  if (!listing?.enabled) tx.revert('AssetManager__AssetNotSupported', token, id);
  return listing;
}
