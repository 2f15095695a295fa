/**
 * The bond token is an ERC-6909 that can be paused, as a whole or per id, and whose balances can be frozen in part.
 * A *protected* address may pull tokens in. Nobody may push tokens to it, freeze them there or take them from it.
 */
import type { RulesIn, ShapeOf } from '../core/abi-types.ts';
import type { Mapping } from '../core/mapping.ts';
import { checked } from '../core/revert.ts';
import type { Transaction } from '../core/transaction.ts';
import { type Address, ZERO_ADDRESS } from '../core/values.ts';
import { type Initializable, initializeOnce } from '../shared/initializable.ts';
import { grantRoles as grantAnyRoles } from '../shared/ownership-rules.ts';
import { onlyOwner, onlyRole, type Ownership, setOwner } from '../shared/ownership.ts';
import type { abi } from './abi.ts';
import type { Checkpoints } from './checkpoints.ts';
import { onlyIssuer, release, requireEqualLengths, setFrozen, whenNotPaused } from './ledger.ts';
import { EVERY_ROLE, FREEZER } from './roles.ts';
import { balanceOf, frozenBalanceOf, isAddressProtected, isTokenPaused, paused } from './views.ts';

export * from '../shared/ownership-rules.ts';
export * from './moves.ts';
export * from './views.ts';

export interface BondState extends Ownership, Initializable {
  /** The bond registry, which mints, burns and pauses ids. */
  issuer: Address;
  /** The entity registry, which says who is enabled. */
  registry: Address;
  /** The protected addresses. None ever stops being one. */
  protected: Mapping<[account: Address], boolean>;
  /** Nothing moves, and approvals and frozen amounts cannot change. */
  paused: boolean;
  /** Ids that cannot be transferred. */
  pausedIds: Mapping<[id: bigint], boolean>;
  /** Per holder and id. */
  balances: Mapping<[holder: Address, id: bigint], bigint>;
  /** The part of a balance that cannot move, per holder and id. */
  frozen: Mapping<[holder: Address, id: bigint], bigint>;
  /** Per id. */
  supply: Mapping<[id: bigint], bigint>;
  /** Per holder, spender and id. */
  allowances: Mapping<[holder: Address, spender: Address, id: bigint], bigint>;
  /** Per holder and operator. */
  operators: Mapping<[holder: Address, operator: Address], boolean>;
  /** Each balance, by block. */
  pastBalances: Mapping<[holder: Address, id: bigint], Checkpoints>;
  /** Each frozen amount, by block. */
  pastFrozen: Mapping<[holder: Address, id: bigint], Checkpoints>;
  /** Each supply, by block. */
  pastSupply: Mapping<[id: bigint], Checkpoints>;
}

export type Rules = RulesIn<typeof import('./rules.ts')>;
export type Tx = Transaction<ShapeOf<typeof abi, BondState, Rules>>;

/** The token starts paused, with one protected address. */
export function initialize(tx: Tx, owner: Address, issuer: Address, registry: Address, custody: Address): void {
  const { state } = tx;
  initializeOnce(tx);
  setOwner(tx, owner);
  state.issuer = issuer;
  state.registry = registry;
  state.protected.set(custody, custody !== ZERO_ADDRESS);
  state.paused = true;
}

/** Adds bits to the role mask of one account, or of each in a list. Only the three roles can be granted. */
export function grantRoles(tx: Tx, accounts: Address | readonly Address[], roles: bigint): void {
  onlyOwner(tx);
  if (roles > EVERY_ROLE) tx.revert('InvalidRoles');
  grantAnyRoles(tx, accounts, roles);
}

/** Protects an address for good. It works while the token is paused, and leaves a frozen amount frozen. */
export function protectAddress(tx: Tx, account: Address): void {
  onlyOwner(tx);
  if (account === ZERO_ADDRESS) tx.revert('ZeroAddress');
  if (isAddressProtected(tx, account)) tx.revert('Token__AddressAlreadyProtected', account);
  tx.state.protected.set(account, true);
  tx.emit('ProtectedAddressSet', account, true);
}

/** Never succeeds, since `initialize` has set the bond registry. */
export function setBondRegistry(tx: Tx, issuer: Address): void {
  onlyOwner(tx);
  if (issuer === ZERO_ADDRESS) tx.revert('ZeroAddress');
  tx.revert('BaseToken__BondRegistryAlreadySet');
}

/** Never succeeds, since `initialize` has set the entity registry. */
export function setEntityRegistry(tx: Tx, registry: Address): void {
  onlyOwner(tx);
  if (registry === ZERO_ADDRESS) tx.revert('ZeroAddress');
  tx.revert('BaseToken__EntityRegistryAlreadySet');
}

/** Stops part of a balance from moving. */
export function freezePartialTokens(tx: Tx, holder: Address, id: bigint, amount: bigint): void {
  onlyRole(tx, FREEZER);
  freeze(tx, holder, id, amount);
}

/** `freezePartialTokens` for each holder, in order. */
export function batchFreezePartialTokens(
  tx: Tx,
  holders: readonly Address[],
  id: bigint,
  amounts: readonly bigint[],
): void {
  onlyRole(tx, FREEZER);
  requireEqualLengths(tx, holders, amounts);
  for (const [i, holder] of holders.entries()) freeze(tx, holder, id, amounts[i] as bigint);
}

function freeze(tx: Tx, holder: Address, id: bigint, amount: bigint): void {
  whenNotPaused(tx);
  if (amount === 0n) tx.revert('Token__ZeroAmount');
  if (isAddressProtected(tx, holder)) tx.revert('Token__AddressProtected', holder);
  const frozen = checked(frozenBalanceOf(tx, holder, id) + amount);
  if (frozen > balanceOf(tx, holder, id)) tx.revert('Token__InsufficientBalance');
  setFrozen(tx, holder, id, frozen);
  tx.emit('TokensFrozen', holder, id, amount);
}

/** Releases part of what is frozen, even of a protected address. */
export function unfreezePartialTokens(tx: Tx, holder: Address, id: bigint, amount: bigint): void {
  onlyRole(tx, FREEZER);
  unfreeze(tx, holder, id, amount);
}

/** `unfreezePartialTokens` for each holder, in order. */
export function batchUnfreezePartialTokens(
  tx: Tx,
  holders: readonly Address[],
  id: bigint,
  amounts: readonly bigint[],
): void {
  onlyRole(tx, FREEZER);
  requireEqualLengths(tx, holders, amounts);
  for (const [i, holder] of holders.entries()) unfreeze(tx, holder, id, amounts[i] as bigint);
}

function unfreeze(tx: Tx, holder: Address, id: bigint, amount: bigint): void {
  whenNotPaused(tx);
  if (amount === 0n) tx.revert('Token__ZeroAmount');
  if (amount > frozenBalanceOf(tx, holder, id)) tx.revert('Token__InsufficientBalance');
  release(tx, holder, id, amount);
}

/** Stops the whole token. */
export function pause(tx: Tx): void {
  onlyOwner(tx);
  whenNotPaused(tx);
  tx.state.paused = true;
  tx.emit('Paused', tx.sender);
}

/** Starts the whole token again. */
export function unpause(tx: Tx): void {
  onlyOwner(tx);
  if (!paused(tx)) tx.revert('ExpectedPause');
  tx.state.paused = false;
  tx.emit('Unpaused', tx.sender);
}

/** Stops transfers of one id. It works while the token is paused. */
export function pauseTokenId(tx: Tx, id: bigint): void {
  onlyIssuer(tx);
  if (isTokenPaused(tx, id)) tx.revert('Token__TokenIdAlreadyPaused', id);
  tx.state.pausedIds.set(id, true);
  tx.emit('TokenPaused', id, tx.sender);
}

/** Allows transfers of one id again. */
export function unpauseTokenId(tx: Tx, id: bigint): void {
  onlyIssuer(tx);
  whenNotPaused(tx);
  if (!isTokenPaused(tx, id)) tx.revert('Token__TokenIdNotPaused', id);
  tx.state.pausedIds.set(id, false);
  tx.emit('TokenUnpaused', id, tx.sender);
}
