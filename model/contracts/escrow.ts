/**
 * EscrowManager holds tokens on behalf of modules, such as marketplaces. A module deposits someone's tokens into an
 * escrow, and later returns them or pays them out. What escrows are owed is *reserved*. Whatever the contract holds
 * beyond that is *surplus*, which an ADMIN may sweep.
 */
import { type Asset, type AssetKey, assetKey, decodeAssetType, ERC20, ERC721, NONE } from '../assets.ts';
import { constants } from '../names.ts';
import { checked, revert, revertWithoutData } from '../revert.ts';
import type { Transaction } from '../transaction.ts';
import type { Mapping } from '../mapping.ts';
import { type Address, type Bytes32, type Hex, ZERO_ADDRESS, ZERO_BYTES32 } from '../values.ts';
import { held, move } from './escrow-custody.ts';
import {
  addRoles,
  ADMIN,
  type Initializable,
  initializeOnce,
  onlyOwner,
  onlyRole,
  type Ownership,
  removeRoles,
  rolesHeld,
  setOwner,
} from './shared/ownership.ts';

export * from './shared/receiver.ts';

export interface Escrow {
  /** Whose tokens were taken, and who `withdraw` pays. */
  readonly depositor: Address;
  /** What is held. The type is the one that the asset manager gave at the time. */
  readonly asset: Asset;
  /** What is left. An escrow with nothing left still exists. */
  readonly amount: bigint;
  /** Any module of this type controls the escrow. */
  readonly moduleType: Bytes32;
  /** The module that created it. */
  readonly creator: Address;
}

export interface EscrowState extends Ownership, Initializable {
  /** The escrows by id. Ids start at 1. */
  escrows: Mapping<[id: bigint], Escrow | undefined>;
  /** The last id issued. Its getter is, confusingly, `nextEscrowId`. */
  lastId: bigint;
  /** Each registered module's type. */
  moduleTypes: Mapping<[module: Address], Bytes32>;
  /** Who says which tokens may be escrowed, and by which standard. */
  assetManager: Address;
  /** The amount owed to escrows, per asset type, token and token id. It has no getter. */
  reserved: Mapping<AssetKey, bigint>;
  /** The number of escrows with something left, per module that created them. It has no getter. */
  active: Mapping<[module: Address], bigint>;
  /** A call that moves tokens is under way. */
  locked: boolean;
}

// Escrows

/** Takes tokens from the depositor into a new escrow, which any module of the caller's type then controls. */
export function createEscrow(
  tx: Transaction,
  amount: bigint,
  depositor: Address,
  token: Address,
  tokenId: bigint,
): bigint {
  return nonReentrant(tx, (state) => {
    const moduleType = moduleTypeOf(tx, tx.sender);
    if (moduleType === ZERO_BYTES32) revert('EscrowManager__ModuleNotRegistered', tx.sender);
    if (amount === 0n) revert('EscrowManager__ZeroAmount');
    if (depositor === ZERO_ADDRESS) revert('EscrowManager__InvalidDepositor');
    if (token === ZERO_ADDRESS) revert('EscrowManager__InvalidTokenAddress');
    if (state.assetManager === ZERO_ADDRESS) revert('EscrowManager__AssetManagerNotSet');
    const type = tx.call(state.assetManager, 'validateAsset(address,uint256,uint256)', token, tokenId, amount);
    if (typeof type !== 'bigint') revertWithoutData();
    const asset = { type, token, id: tokenId };

    // The books are written first, so a token hook sees the new escrow.
    const id = ++state.lastId;
    state.escrows.set(id, { depositor, asset, amount, moduleType, creator: tx.sender });
    state.active.set(tx.sender, activeCount(state, tx.sender) + 1n);
    state.reserved.set(...assetKey(asset), checked(reserve(state, asset) + amount));

    const heldBefore = held(tx, asset);
    move(tx, asset, depositor, tx.self, amount);
    const received = checked(held(tx, asset) - heldBefore);
    if (received < amount) revert('EscrowManager__DepositAmountMismatch');

    tx.emit('EscrowCreated', id, moduleType, depositor, token, tokenId, amount, type);
    return id;
  });
}

/** Returns part of an escrow to its depositor. */
export function withdraw(tx: Transaction, id: bigint, amount: bigint): void {
  nonReentrant(tx, () => {
    const escrow = escrowToDrawOn(tx, id, amount);
    const { depositor, asset } = escrow;
    payOut(tx, id, escrow, amount, depositor);
    tx.emit('Withdrawn', id, depositor, amount, asset.token, asset.id, asset.type);
  });
}

/** Pays part of an escrow to anyone. A claim to the contract itself turns the amount into surplus. */
export function claim(tx: Transaction, id: bigint, amount: bigint, beneficiary: Address): void {
  nonReentrant(tx, () => {
    const escrow = escrowToDrawOn(tx, id, amount);
    if (beneficiary === ZERO_ADDRESS) revert('EscrowManager__InvalidBeneficiary');
    const { asset } = escrow;
    payOut(tx, id, escrow, amount, beneficiary);
    tx.emit('Claimed', id, beneficiary, amount, asset.token, asset.id, asset.type);
  });
}

/** Any module of the escrow's type may draw on it, not only its creator. */
function escrowToDrawOn(tx: Transaction, id: bigint, amount: bigint): Escrow {
  const escrow = tx.world.escrow.escrows.get(id);
  if (escrow === undefined) revert('EscrowManager__EscrowNotFound', id);
  if (!isAuthorizedModule(tx, escrow.moduleType, tx.sender)) {
    revert('EscrowManager__ModuleNotAuthorized', tx.sender, escrow.moduleType);
  }
  if (amount === 0n) revert('EscrowManager__ZeroAmount');
  if (amount > escrow.amount) revert('EscrowManager__InsufficientBalance');
  return escrow;
}

/** The asset manager is not asked, so a token that has been disabled since can still leave. */
function payOut(tx: Transaction, id: bigint, escrow: Escrow, amount: bigint, to: Address): void {
  const state = tx.world.escrow;
  const left = escrow.amount - amount;
  state.escrows.set(id, { ...escrow, amount: left });
  state.reserved.set(...assetKey(escrow.asset), reserve(state, escrow.asset) - amount);
  if (left === 0n) state.active.set(escrow.creator, activeCount(state, escrow.creator) - 1n);
  move(tx, escrow.asset, tx.self, to, amount);
}

// Surplus

/** Sends away tokens that no escrow is owed. */
export function sweep(
  tx: Transaction,
  type: bigint,
  token: Address,
  id: bigint,
  amount: bigint,
  beneficiary: Address,
): void {
  decodeAssetType(type);
  onlyRole(tx, tx.world.escrow, ADMIN);
  nonReentrant(tx, () => {
    const asset = sweepableAsset(type, token, id);
    if (amount === 0n) revert('EscrowManager__InvalidSweepAmount');
    if (beneficiary === ZERO_ADDRESS) revert('EscrowManager__InvalidBeneficiary');
    if (type === ERC721 && amount !== 1n) revert('EscrowManager__InvalidERC721Amount', amount);
    const available = surplus(tx, asset);
    if (amount > available) revert('EscrowManager__SweepExceedsSurplus', amount, available);

    move(tx, asset, tx.self, beneficiary, amount);
    tx.emit('Swept', type, token, id, beneficiary, amount);
  });
}

/** The surplus: what is held beyond the reserve, or zero if the contract holds too little. */
export function getSweepableAmount(tx: Transaction, type: bigint, token: Address, id: bigint): bigint {
  decodeAssetType(type);
  return surplus(tx, sweepableAsset(type, token, id));
}

function sweepableAsset(type: bigint, token: Address, id: bigint): Asset {
  if (type === NONE) revert('EscrowManager__InvalidAssetType', type);
  if (type === ERC20 && id !== 0n) revert('AssetManager__InvalidTokenId', id);
  return { type, token, id };
}

function surplus(tx: Transaction, asset: Asset): bigint {
  const excess = held(tx, asset) - reserve(tx.world.escrow, asset);
  return excess > 0n ? excess : 0n;
}

// Modules

/** Lets an address create escrows, and draw on all escrows of the given type. An address has one type at most. */
export function registerModule(tx: Transaction, type: Bytes32, module: Address): void {
  onlyRole(tx, tx.world.escrow, ADMIN);
  register(tx, type, module);
}

/** Retires a module once every escrow that it created is empty. The address may register again, under any type. */
export function deactivateModule(tx: Transaction, type: Bytes32, module: Address): void {
  const state = tx.world.escrow;
  onlyRole(tx, state, ADMIN);
  requireNonZero(type, module);
  const current = moduleTypeOf(tx, module);
  if (current === ZERO_BYTES32) revert('EscrowManager__ModuleNotRegistered', module);
  if (current !== type) revert('EscrowManager__ModuleTypeMismatch', current, type);
  const active = activeCount(state, module);
  if (active > 0n) revert('EscrowManager__ModuleHasActiveEscrows', module, active);

  state.moduleTypes.set(module, ZERO_BYTES32);
  tx.emit('ModuleDeactivated', type, module);
}

function register(tx: Transaction, type: Bytes32, module: Address): void {
  requireNonZero(type, module);
  const current = moduleTypeOf(tx, module);
  if (current !== ZERO_BYTES32 && current !== type) revert('EscrowManager__ModuleTypeMismatch', current, type);
  if (current === type) revert('EscrowManager__ModuleAlreadyRegistered', module, type);

  tx.world.escrow.moduleTypes.set(module, type);
  tx.emit('ModuleRegistered', type, module);
}

function requireNonZero(type: Bytes32, module: Address): void {
  if (type === ZERO_BYTES32) revert('EscrowManager__InvalidModuleType');
  if (module === ZERO_ADDRESS) revert('EscrowManager__InvalidModuleAddress');
}

// Administration

/** Registers the two marketplaces, where given, and sets the owner. */
export function initialize(tx: Transaction, owner: Address, marketplace: Address, orderbook: Address): void {
  initializeOnce(tx.world.escrow);
  if (marketplace !== ZERO_ADDRESS) register(tx, constants.MARKETPLACE, marketplace);
  if (orderbook !== ZERO_ADDRESS) register(tx, constants.ORDERBOOK_MARKETPLACE, orderbook);
  setOwner(tx.world.escrow, owner);
}

/** Chooses the contract that validates deposits. Nothing checks that it is one. */
export function setAssetManager(tx: Transaction, manager: Address): void {
  const state = tx.world.escrow;
  onlyRole(tx, state, ADMIN);
  if (manager === ZERO_ADDRESS) revert('ZeroAddress');
  tx.emit('AssetManagerSet', state.assetManager, manager);
  state.assetManager = manager;
}

/** Adds bits to an account's role mask. ADMIN is mask 1. */
export function grantRoles(tx: Transaction, account: Address, roles: bigint): void {
  onlyOwner(tx, tx.world.escrow);
  addRoles(tx, tx.world.escrow, account, roles);
}

/** Clears bits of an account's role mask. */
export function revokeRoles(tx: Transaction, account: Address, roles: bigint): void {
  onlyOwner(tx, tx.world.escrow);
  removeRoles(tx, tx.world.escrow, account, roles);
}

/** Hands the contract to a new owner at once. Roles stay where they are. */
export function transferOwnership(tx: Transaction, newOwner: Address): void {
  onlyOwner(tx, tx.world.escrow);
  setOwner(tx.world.escrow, newOwner);
  tx.emit('OwnershipTransferred', tx.sender, newOwner);
}

// Views

type EscrowFields = readonly [
  depositor: Address,
  assetType: bigint,
  token: Address,
  tokenId: bigint,
  amount: bigint,
  moduleType: Bytes32,
  creator: Address,
];

/** The record, or all zeros for an unknown id. */
export function getEscrow(tx: Transaction, id: bigint): EscrowFields {
  const escrow = tx.world.escrow.escrows.get(id);
  if (escrow === undefined) return [ZERO_ADDRESS, NONE, ZERO_ADDRESS, 0n, 0n, ZERO_BYTES32, ZERO_ADDRESS];
  const { depositor, asset, amount, moduleType, creator } = escrow;
  return [depositor, asset.type, asset.token, asset.id, amount, moduleType, creator];
}

/** The same as `getEscrow`. */
export function escrows(tx: Transaction, id: bigint): EscrowFields {
  return getEscrow(tx, id);
}

/** The last id issued, or zero. */
export function nextEscrowId(tx: Transaction): bigint {
  return tx.world.escrow.lastId;
}

/** The id that the next escrow will get. */
export function previewNextEscrowId(tx: Transaction): bigint {
  return tx.world.escrow.lastId + 1n;
}

/** The module's type, or zero if it is not registered. */
export function moduleTypeOf(tx: Transaction, module: Address): Bytes32 {
  return tx.world.escrow.moduleTypes.get(module);
}

/** Whether the type is non-zero and is the module's. */
export function isAuthorizedModule(tx: Transaction, type: Bytes32, module: Address): boolean {
  return type !== ZERO_BYTES32 && moduleTypeOf(tx, module) === type;
}

/** The asset manager, or zero until one is set. */
export function assetManager(tx: Transaction): Address {
  return tx.world.escrow.assetManager;
}

/** The account that grants and revokes roles. */
export function owner(tx: Transaction): Address {
  return tx.world.escrow.owner;
}

/** The account's role mask. */
export function rolesOf(tx: Transaction, account: Address): bigint {
  return rolesHeld(tx.world.escrow, account);
}

/** True for ERC-165, the ERC-1155 receiver and the escrow's own interface. */
export function supportsInterface(_tx: Transaction, interfaceId: Hex): boolean {
  return ['0x01ffc9a7', '0x4e2312e0', '0x7bc02fa3'].includes(interfaceId);
}

// The hidden counters and the lock

function reserve(state: EscrowState, asset: Asset): bigint {
  return state.reserved.get(...assetKey(asset));
}

function activeCount(state: EscrowState, module: Address): bigint {
  return state.active.get(module);
}

/** The four functions that move tokens share one lock. Nothing else is locked. */
function nonReentrant<T>(tx: Transaction, body: (state: EscrowState) => T): T {
  const state = tx.world.escrow;
  if (state.locked) revert('Reentrancy');
  state.locked = true;
  const result = body(state);
  state.locked = false;
  return result;
}
