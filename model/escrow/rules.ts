/**
 * EscrowManager holds tokens on behalf of modules, such as marketplaces. A module deposits someone's tokens into an
 * escrow, and later returns them or pays them out. What escrows are owed is *reserved*. Whatever the contract holds
 * beyond that is *surplus*, which an ADMIN may sweep.
 */
import type { RulesIn, ShapeOf } from '../core/abi-types.ts';
import type { Mapping } from '../core/mapping.ts';
import { checked, revertWithoutData } from '../core/revert.ts';
import type { Transaction } from '../core/transaction.ts';
import { type Address, type Bytes32, type Hex, ZERO_ADDRESS, ZERO_BYTES32 } from '../core/values.ts';
import { type Asset, type AssetKey, assetKey, decodeAssetType, ERC20, ERC721, NONE } from '../fixtures/assets.ts';
import { constants } from '../names.ts';
import { type Initializable, initializeOnce } from '../shared/initializable.ts';
import { ADMIN, onlyRole, type Ownership, setOwner } from '../shared/ownership.ts';
import type { abi } from './abi.ts';

export * from '../shared/admin.ts';
export * from '../shared/ownership-rules.ts';
export * from '../shared/receiver.ts';
export * from './custody.ts';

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

export type Rules = RulesIn<typeof import('./rules.ts')>;
export type Tx = Transaction<ShapeOf<typeof abi, EscrowState, Rules>>;

// Escrows

/** Takes tokens from the depositor into a new escrow, which any module of the caller's type then controls. */
export function createEscrow(tx: Tx, amount: bigint, depositor: Address, token: Address, tokenId: bigint): bigint {
  const { state } = tx;
  tx.this.nonReentrant(() => {
    const moduleType = tx.this.moduleTypeOf(tx.sender);
    if (moduleType === ZERO_BYTES32) tx.revert('EscrowManager__ModuleNotRegistered', tx.sender);
    if (amount === 0n) tx.revert('EscrowManager__ZeroAmount');
    if (depositor === ZERO_ADDRESS) tx.revert('EscrowManager__InvalidDepositor');
    if (token === ZERO_ADDRESS) tx.revert('EscrowManager__InvalidTokenAddress');
    if (state.assetManager === ZERO_ADDRESS) tx.revert('EscrowManager__AssetManagerNotSet');
    const type = tx.call(state.assetManager, 'validateAsset(address,uint256,uint256)', token, tokenId, amount);
    if (typeof type !== 'bigint') revertWithoutData();
    const asset = { type, token, id: tokenId };

    // The books are written first, so a token hook sees the new escrow.
    const id = ++state.lastId;
    state.escrows.set(id, { depositor, asset, amount, moduleType, creator: tx.sender });
    state.active.set(tx.sender, activeCount(state, tx.sender) + 1n);
    state.reserved.set(...assetKey(asset), checked(reserve(state, asset) + amount));

    const heldBefore = tx.this.held(asset);
    tx.this.move(asset, depositor, tx.self, amount);
    const received = checked(tx.this.held(asset) - heldBefore);
    if (received < amount) tx.revert('EscrowManager__DepositAmountMismatch');

    tx.emit('EscrowCreated', id, moduleType, depositor, token, tokenId, amount, type);
  });
  return state.lastId;
}

/** Returns part of an escrow to its depositor. */
export function withdraw(tx: Tx, id: bigint, amount: bigint): void {
  tx.this.nonReentrant(() => {
    const escrow = tx.this.escrowToDrawOn(id, amount);
    const { depositor, asset } = escrow;
    tx.this.payOut(id, escrow, amount, depositor);
    tx.emit('Withdrawn', id, depositor, amount, asset.token, asset.id, asset.type);
  });
}

/** Pays part of an escrow to anyone. A claim to the contract itself turns the amount into surplus. */
export function claim(tx: Tx, id: bigint, amount: bigint, beneficiary: Address): void {
  tx.this.nonReentrant(() => {
    const escrow = tx.this.escrowToDrawOn(id, amount);
    if (beneficiary === ZERO_ADDRESS) tx.revert('EscrowManager__InvalidBeneficiary');
    const { asset } = escrow;
    tx.this.payOut(id, escrow, amount, beneficiary);
    tx.emit('Claimed', id, beneficiary, amount, asset.token, asset.id, asset.type);
  });
}

/** Any module of the escrow's type may draw on it, not only its creator. */
export function escrowToDrawOn(tx: Tx, id: bigint, amount: bigint): Escrow {
  const escrow = tx.state.escrows.get(id);
  if (escrow === undefined) tx.revert('EscrowManager__EscrowNotFound', id);
  if (!tx.this.isAuthorizedModule(escrow.moduleType, tx.sender)) {
    tx.revert('EscrowManager__ModuleNotAuthorized', tx.sender, escrow.moduleType);
  }
  if (amount === 0n) tx.revert('EscrowManager__ZeroAmount');
  if (amount > escrow.amount) tx.revert('EscrowManager__InsufficientBalance');
  return escrow;
}

/** The asset manager is not asked, so a token that has been disabled since can still leave. */
export function payOut(tx: Tx, id: bigint, escrow: Escrow, amount: bigint, to: Address): void {
  const { state } = tx;
  const left = escrow.amount - amount;
  state.escrows.set(id, { ...escrow, amount: left });
  state.reserved.set(...assetKey(escrow.asset), reserve(state, escrow.asset) - amount);
  if (left === 0n) state.active.set(escrow.creator, activeCount(state, escrow.creator) - 1n);
  tx.this.move(escrow.asset, tx.self, to, amount);
}

// Surplus

/** Sends away tokens that no escrow is owed. */
export function sweep(tx: Tx, type: bigint, token: Address, id: bigint, amount: bigint, beneficiary: Address): void {
  decodeAssetType(type);
  onlyRole(tx, ADMIN);
  tx.this.nonReentrant(() => {
    const asset = sweepableAsset(tx, type, token, id);
    if (amount === 0n) tx.revert('EscrowManager__InvalidSweepAmount');
    if (beneficiary === ZERO_ADDRESS) tx.revert('EscrowManager__InvalidBeneficiary');
    if (type === ERC721 && amount !== 1n) tx.revert('EscrowManager__InvalidERC721Amount', amount);
    const available = tx.this.surplus(asset);
    if (amount > available) tx.revert('EscrowManager__SweepExceedsSurplus', amount, available);

    tx.this.move(asset, tx.self, beneficiary, amount);
    tx.emit('Swept', type, token, id, beneficiary, amount);
  });
}

/** The surplus: what is held beyond the reserve, or zero if the contract holds too little. */
export function getSweepableAmount(tx: Tx, type: bigint, token: Address, id: bigint): bigint {
  decodeAssetType(type);
  return tx.this.surplus(sweepableAsset(tx, type, token, id));
}

function sweepableAsset(tx: Tx, type: bigint, token: Address, id: bigint): Asset {
  if (type === NONE) tx.revert('EscrowManager__InvalidAssetType', type);
  if (type === ERC20 && id !== 0n) tx.revert('AssetManager__InvalidTokenId', id);
  return { type, token, id };
}

/** What is held of an asset beyond its reserve, or zero. */
export function surplus(tx: Tx, asset: Asset): bigint {
  const excess = tx.this.held(asset) - reserve(tx.state, asset);
  return excess > 0n ? excess : 0n;
}

// Modules

/** Lets an address create escrows, and draw on all escrows of the given type. An address has one type at most. */
export function registerModule(tx: Tx, type: Bytes32, module: Address): void {
  onlyRole(tx, ADMIN);
  register(tx, type, module);
}

/** Retires a module once every escrow that it created is empty. The address may register again, under any type. */
export function deactivateModule(tx: Tx, type: Bytes32, module: Address): void {
  const { state } = tx;
  onlyRole(tx, ADMIN);
  requireNonZero(tx, type, module);
  const current = tx.this.moduleTypeOf(module);
  if (current === ZERO_BYTES32) tx.revert('EscrowManager__ModuleNotRegistered', module);
  if (current !== type) tx.revert('EscrowManager__ModuleTypeMismatch', current, type);
  const active = activeCount(state, module);
  if (active > 0n) tx.revert('EscrowManager__ModuleHasActiveEscrows', module, active);

  state.moduleTypes.set(module, ZERO_BYTES32);
  tx.emit('ModuleDeactivated', type, module);
}

function register(tx: Tx, type: Bytes32, module: Address): void {
  requireNonZero(tx, type, module);
  const current = tx.this.moduleTypeOf(module);
  if (current !== ZERO_BYTES32 && current !== type) tx.revert('EscrowManager__ModuleTypeMismatch', current, type);
  if (current === type) tx.revert('EscrowManager__ModuleAlreadyRegistered', module, type);

  tx.state.moduleTypes.set(module, type);
  tx.emit('ModuleRegistered', type, module);
}

function requireNonZero(tx: Tx, type: Bytes32, module: Address): void {
  if (type === ZERO_BYTES32) tx.revert('EscrowManager__InvalidModuleType');
  if (module === ZERO_ADDRESS) tx.revert('EscrowManager__InvalidModuleAddress');
}

// Administration

/** Registers the two marketplaces, where given, and sets the owner. */
export function initialize(tx: Tx, owner: Address, marketplace: Address, orderbook: Address): void {
  initializeOnce(tx);
  if (marketplace !== ZERO_ADDRESS) register(tx, constants.MARKETPLACE, marketplace);
  if (orderbook !== ZERO_ADDRESS) register(tx, constants.ORDERBOOK_MARKETPLACE, orderbook);
  setOwner(tx, owner);
}

/** Chooses the contract that validates deposits. Nothing checks that it is one. */
export function setAssetManager(tx: Tx, manager: Address): void {
  const { state } = tx;
  onlyRole(tx, ADMIN);
  if (manager === ZERO_ADDRESS) tx.revert('ZeroAddress');
  tx.emit('AssetManagerSet', state.assetManager, manager);
  state.assetManager = manager;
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
export function getEscrow(tx: Tx, id: bigint): EscrowFields {
  const escrow = tx.state.escrows.get(id);
  if (escrow === undefined) return [ZERO_ADDRESS, NONE, ZERO_ADDRESS, 0n, 0n, ZERO_BYTES32, ZERO_ADDRESS];
  const { depositor, asset, amount, moduleType, creator } = escrow;
  return [depositor, asset.type, asset.token, asset.id, amount, moduleType, creator];
}

/** The same as `getEscrow`. */
export function escrows(tx: Tx, id: bigint): EscrowFields {
  return tx.this.getEscrow(id);
}

/** The last id issued, or zero. */
export function nextEscrowId(tx: Tx): bigint {
  return tx.state.lastId;
}

/** The id that the next escrow will get. */
export function previewNextEscrowId(tx: Tx): bigint {
  return tx.state.lastId + 1n;
}

/** The module's type, or zero if it is not registered. */
export function moduleTypeOf(tx: Tx, module: Address): Bytes32 {
  return tx.state.moduleTypes.get(module);
}

/** Whether the type is non-zero and is the module's. */
export function isAuthorizedModule(tx: Tx, type: Bytes32, module: Address): boolean {
  return type !== ZERO_BYTES32 && tx.this.moduleTypeOf(module) === type;
}

/** The asset manager, or zero until one is set. */
export function assetManager(tx: Tx): Address {
  return tx.state.assetManager;
}

/** The type under which `initialize` registers the marketplace. */
export function MARKETPLACE_MODULE(): Bytes32 {
  return constants.MARKETPLACE;
}

/** The type under which `initialize` registers the order book. */
export function ORDERBOOK_MARKETPLACE_MODULE(): Bytes32 {
  return constants.ORDERBOOK_MARKETPLACE;
}

/** True for ERC-165, the ERC-1155 receiver and the escrow's own interface. */
export function supportsInterface(_tx: Tx, interfaceId: Hex): boolean {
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
export function nonReentrant(tx: Tx, body: () => void): void {
  const { state } = tx;
  if (state.locked) tx.revert('Reentrancy');
  state.locked = true;
  body();
  state.locked = false;
}
