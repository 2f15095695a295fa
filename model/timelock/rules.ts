/**
 * OpenZeppelin 5's TimelockController. A proposer schedules an operation of one or more calls. After its delay an
 * executor runs it, once; until then a canceller may drop it. The timelock's own settings change only by way of such
 * an operation, or through the admin role. The rules with a leading underscore are OpenZeppelin's internal functions.
 */
import type { RulesIn, ShapeOf } from '../core/abi-types.ts';
import type { Mapping } from '../core/mapping.ts';
import { checked, NotModelled, onEmptyRevert } from '../core/revert.ts';
import type { Transaction } from '../core/transaction.ts';
import { type Address, type Bytes32, type Hex, ZERO_ADDRESS, ZERO_BYTES32 } from '../core/values.ts';
import { constants } from '../names.ts';
import { type Initializable, initializeOnce } from '../shared/initializable.ts';
import type { abi } from './abi.ts';
import {
  type BatchOperation,
  DONE,
  DONE_TIMESTAMP,
  isPending,
  operationId,
  READY,
  type SingleOperation,
  stateFrom,
  states,
  UNSET,
  WAITING,
} from './operations.ts';

export * from '../shared/receiver.ts';

export interface TimelockState extends Initializable {
  /** Per operation id: 0 if Unset, 1 if Done, and otherwise the time from which it is Ready. */
  timestamps: Mapping<[id: Bytes32], bigint>;
  /** The least delay that a new operation may have. Changing it does not affect scheduled ones. */
  minDelay: bigint;
  /** Whether an account holds a role, per role and account. */
  roles: Mapping<[role: Bytes32, account: Address], boolean>;
  /** The role that grants and revokes each role. Only a subclass changes it from the admin role, zero. */
  roleAdmins: Mapping<[role: Bytes32], Bytes32>;
}

export type Rules = RulesIn<typeof import('./rules.ts')>;
export type Tx = Transaction<ShapeOf<typeof abi, TimelockState, Rules>>;

const ADMIN = ZERO_BYTES32;
const { PROPOSER_ROLE: PROPOSER, EXECUTOR_ROLE: EXECUTOR, CANCELLER_ROLE: CANCELLER } = constants;

// Scheduling

/** Starts the delay of a single call. The predecessor need not exist yet. */
export function schedule(tx: Tx, ...args: [...SingleOperation, delay: bigint]): void {
  const [target, value, data, predecessor, salt, delay] = args;
  onlyRole(tx, PROPOSER);
  const id = tx.this.hashOperation(target, value, data, predecessor, salt);
  tx.this._schedule(id, delay);
  tx.emit('CallScheduled', id, 0n, target, value, data, predecessor, delay);
  if (salt !== ZERO_BYTES32) tx.emit('CallSalt', id, salt);
}

/** Starts the delay of a list of calls, which may be empty. */
export function scheduleBatch(tx: Tx, ...args: [...BatchOperation, delay: bigint]): void {
  const [targets, values, payloads, predecessor, salt, delay] = args;
  onlyRole(tx, PROPOSER);
  const calls = callsOf(tx, targets, values, payloads);
  const id = tx.this.hashOperationBatch(targets, values, payloads, predecessor, salt);
  tx.this._schedule(id, delay);
  for (const { index, target, value, data } of calls) {
    tx.emit('CallScheduled', id, index, target, value, data, predecessor, delay);
  }
  if (salt !== ZERO_BYTES32) tx.emit('CallSalt', id, salt);
}

/** Returns a Waiting or Ready operation to Unset, from where it can be scheduled again. */
export function cancel(tx: Tx, id: Bytes32): void {
  onlyRole(tx, tx.this._cancellerRole());
  tx.this._cancel(id);
}

/** Cancels an operation, whoever asks. */
export function _cancel(tx: Tx, id: Bytes32): void {
  if (!tx.this.isOperationPending(id)) tx.revert('TimelockUnexpectedOperationState', id, states(WAITING, READY));
  tx.state.timestamps.set(id, 0n);
  tx.emit('Cancelled', id);
}

/** Starts an operation's delay. */
export function _schedule(tx: Tx, id: Bytes32, delay: bigint): void {
  if (tx.this.isOperation(id)) tx.revert('TimelockUnexpectedOperationState', id, states(UNSET));
  const minDelay = tx.this.getMinDelay();
  if (delay < minDelay) tx.revert('TimelockInsufficientDelay', delay, minDelay);
  tx.state.timestamps.set(id, checked(tx.now + delay));
}

// Executing

/** Runs a Ready single call. It carries the scheduled value, whatever ether comes with this call. */
export function execute(tx: Tx, ...args: SingleOperation): void {
  const [target, value, data, predecessor] = args;
  onlyExecutor(tx);
  run(tx, tx.this.hashOperation(...args), predecessor, [{ index: 0n, target, value, data }]);
}

/** Runs a Ready batch in order. If one call fails, none happens. */
export function executeBatch(tx: Tx, ...args: BatchOperation): void {
  const [targets, values, payloads, predecessor] = args;
  onlyExecutor(tx);
  const calls = callsOf(tx, targets, values, payloads);
  run(tx, tx.this.hashOperationBatch(...args), predecessor, calls);
}

function run(tx: Tx, id: Bytes32, predecessor: Bytes32, calls: readonly ScheduledCall[]): void {
  tx.this._beforeCall(id, predecessor);
  // The operation stays Ready while its calls run, and a target may call back.
  for (const { index, target, value, data } of calls) {
    tx.this._execute(target, value, data);
    tx.emit('CallExecuted', id, index, target, value, data);
  }
  tx.this._afterCall(id);
}

/** What must hold before an operation's calls are made. */
export function _beforeCall(tx: Tx, id: Bytes32, predecessor: Bytes32): void {
  if (!tx.this.isOperationReady(id)) tx.revert('TimelockUnexpectedOperationState', id, states(READY));
  if (predecessor !== ZERO_BYTES32 && !tx.this.isOperationDone(predecessor)) {
    tx.revert('TimelockUnexecutedPredecessor', predecessor);
  }
}

/** Makes one call of an operation. */
export function _execute(tx: Tx, target: Address, value: bigint, data: Hex): void {
  onEmptyRevert(
    () => tx.send(target, value, data),
    () => tx.revert('FailedCall'),
  );
}

/** Marks an operation as Done. */
export function _afterCall(tx: Tx, id: Bytes32): void {
  // A target may have executed or cancelled it meanwhile.
  if (!tx.this.isOperationReady(id)) tx.revert('TimelockUnexpectedOperationState', id, states(READY));
  tx.state.timestamps.set(id, DONE_TIMESTAMP);
}

/** Granting the executor role to the zero address opens execution to everyone. */
function onlyExecutor(tx: Tx): void {
  if (!tx.this.hasRole(EXECUTOR, ZERO_ADDRESS)) onlyRole(tx, EXECUTOR);
}

interface ScheduledCall {
  readonly index: bigint;
  readonly target: Address;
  readonly value: bigint;
  readonly data: Hex;
}

function callsOf(
  tx: Tx,
  targets: readonly Address[],
  values: readonly bigint[],
  payloads: readonly Hex[],
): ScheduledCall[] {
  if (values.length !== targets.length || payloads.length !== targets.length) {
    tx.revert('TimelockInvalidOperationLength', BigInt(targets.length), BigInt(payloads.length), BigInt(values.length));
  }
  return targets.map((target, i) => ({ index: BigInt(i), target, value: values[i] ?? 0n, data: payloads[i] ?? '0x' }));
}

// Administration

/** The timelock administers itself, beside an optional admin. Every proposer is a canceller too. */
export function initialize(
  tx: Tx,
  minDelay: bigint,
  proposers: readonly Address[],
  executors: readonly Address[],
  admin: Address,
): void {
  initializeOnce(tx);
  tx.this._grantRole(tx.this._adminRole(), tx.self);
  if (admin !== ZERO_ADDRESS) tx.this._grantRole(tx.this._adminRole(), admin);
  for (const proposer of proposers) {
    tx.this._grantRole(PROPOSER, proposer);
    tx.this._grantRole(tx.this._cancellerRole(), proposer);
  }
  for (const executor of executors) tx.this._grantRole(EXECUTOR, executor);
  tx.state.minDelay = minDelay;
}

/** Sets the minimum delay. Only the timelock itself may, so the change must wait out the old delay. */
export function updateDelay(tx: Tx, newDelay: bigint): void {
  if (tx.sender !== tx.self) tx.revert('TimelockUnauthorizedCaller', tx.sender);
  tx.emit('MinDelayChange', tx.state.minDelay, newDelay);
  tx.state.minDelay = newDelay;
}

/** Gives an account a role. If it has the role already, nothing happens and nothing is logged. */
export function grantRole(tx: Tx, role: Bytes32, account: Address): void {
  onlyRole(tx, tx.this.getRoleAdmin(role));
  tx.this._grantRole(role, account);
}

/** Takes a role away. If the account lacks it, nothing happens and nothing is logged. */
export function revokeRole(tx: Tx, role: Bytes32, account: Address): void {
  onlyRole(tx, tx.this.getRoleAdmin(role));
  tx.this._revokeRole(role, account);
}

/** Gives up one of the caller's own roles. */
export function renounceRole(tx: Tx, role: Bytes32, confirmation: Address): void {
  if (confirmation !== tx.sender) tx.revert('AccessControlBadConfirmation');
  tx.this._revokeRole(role, tx.sender);
}

/** Plain ether is welcome: it pays for operations that carry value. */
export function receive(): void {}

function onlyRole(tx: Tx, role: Bytes32): void {
  tx.this._checkRole(role, tx.sender);
}

/** Reverts unless the account holds the role. */
export function _checkRole(tx: Tx, role: Bytes32, account: Address): void {
  if (!tx.this.hasRole(role, account)) tx.revert('AccessControlUnauthorizedAccount', account, role);
}

/** Gives a role, whoever asks. */
export function _grantRole(tx: Tx, role: Bytes32, account: Address): void {
  if (tx.this.hasRole(role, account)) return;
  tx.state.roles.set(role, account, true);
  tx.emit('RoleGranted', role, account, tx.sender);
}

/** Takes a role away, whoever asks. */
export function _revokeRole(tx: Tx, role: Bytes32, account: Address): void {
  if (!tx.this.hasRole(role, account)) return;
  tx.state.roles.set(role, account, false);
  tx.emit('RoleRevoked', role, account, tx.sender);
}

/** Chooses the role that grants and revokes another. */
export function _setRoleAdmin(tx: Tx, role: Bytes32, admin: Bytes32): void {
  tx.emit('RoleAdminChanged', role, tx.this.getRoleAdmin(role), admin);
  tx.state.roleAdmins.set(role, admin);
}

/** The role that the first admins are given: ADMIN, unless the release is 4.x. */
export function _adminRole(): Bytes32 {
  return ADMIN;
}

/** The role that may cancel: CANCELLER, unless the release is older than 4.6. */
export function _cancellerRole(): Bytes32 {
  return CANCELLER;
}

// Views

/** 0 if Unset, 1 if Done, and otherwise the time from which the operation is Ready. */
export function getTimestamp(tx: Tx, id: Bytes32): bigint {
  return tx.state.timestamps.get(id);
}

/** Unset 0, Waiting 1, Ready 2 or Done 3. An operation is Ready from the very second of its timestamp. */
export function getOperationState(tx: Tx, id: Bytes32): bigint {
  return stateFrom(tx.this.getTimestamp(id), (time) => tx.hasReached(time));
}

/** Anything but Unset. */
export function isOperation(tx: Tx, id: Bytes32): boolean {
  return tx.this.getOperationState(id) !== UNSET;
}

/** Waiting or Ready. */
export function isOperationPending(tx: Tx, id: Bytes32): boolean {
  return isPending(tx.this.getOperationState(id));
}

/** Ready, whatever the state of its predecessor. */
export function isOperationReady(tx: Tx, id: Bytes32): boolean {
  return tx.this.getOperationState(id) === READY;
}

/** Done, which is final. */
export function isOperationDone(tx: Tx, id: Bytes32): boolean {
  return tx.this.getOperationState(id) === DONE;
}

/** The least delay that a new operation may have. */
export function getMinDelay(tx: Tx): bigint {
  return tx.state.minDelay;
}

/** The id of a single call: the hash of all five arguments. */
export function hashOperation(_tx: Tx, ...operation: SingleOperation): Bytes32 {
  return operationId(operation);
}

/** The id of a batch. The three lists need not be of one length. */
export function hashOperationBatch(_tx: Tx, ...operation: BatchOperation): Bytes32 {
  return operationId(operation);
}

/** Whether the account itself holds the role. An open executor role does not count. */
export function hasRole(tx: Tx, role: Bytes32, account: Address): boolean {
  return tx.state.roles.get(role, account);
}

/** The admin role, zero, administers every role, including itself. */
export function getRoleAdmin(tx: Tx, role: Bytes32): Bytes32 {
  return tx.state.roleAdmins.get(role);
}

/** True for ERC-165 and the ERC-1155 receiver. */
export function supportsInterface(_tx: Tx, interfaceId: Hex): boolean {
  if (interfaceId === '0x7965db0b')
    throw new NotModelled("OpenZeppelin's releases differ on whether they claim IAccessControl");
  return ['0x01ffc9a7', '0x4e2312e0'].includes(interfaceId);
}

export const DEFAULT_ADMIN_ROLE = (): Bytes32 => ADMIN;
export const PROPOSER_ROLE = (): Bytes32 => PROPOSER;
export const EXECUTOR_ROLE = (): Bytes32 => EXECUTOR;
export const CANCELLER_ROLE = (): Bytes32 => CANCELLER;
