/**
 * OpenZeppelin 5's TimelockController. A proposer schedules an operation of one or more calls. After its delay an
 * executor runs it, once; until then a canceller may drop it. The timelock's own settings change only by way of such
 * an operation, or through the admin role.
 */
import { constants } from '../names.ts';
import {
  type BatchOperation,
  DONE,
  DONE_TIMESTAMP,
  isPending,
  operationId,
  READY,
  type SingleOperation,
  stateFrom,
  UNSET,
  WAITING,
} from '../operations.ts';
import { checked, namingEmptyRevert, NotModelled, revert } from '../revert.ts';
import type { Transaction } from '../transaction.ts';
import type { Mapping } from '../mapping.ts';
import { type Address, type Bytes32, type Hex, toBytes32, ZERO_ADDRESS, ZERO_BYTES32 } from '../values.ts';
import { type Initializable, initializeOnce } from './shared/ownership.ts';

export * from './shared/receiver.ts';

export interface TimelockState extends Initializable {
  /** Per operation id: 0 if Unset, 1 if Done, and otherwise the time from which it is Ready. */
  timestamps: Mapping<[id: Bytes32], bigint>;
  /** The least delay that a new operation may have. Changing it does not affect scheduled ones. */
  minDelay: bigint;
  /** Whether an account holds a role, per role and account. */
  roles: Mapping<[role: Bytes32, account: Address], boolean>;
}

const ADMIN = ZERO_BYTES32;
const { PROPOSER_ROLE: PROPOSER, EXECUTOR_ROLE: EXECUTOR, CANCELLER_ROLE: CANCELLER } = constants;

// Scheduling

/** Starts the delay of a single call. The predecessor need not exist yet. */
export function schedule(tx: Transaction, ...args: [...SingleOperation, delay: bigint]): void {
  const [target, value, data, predecessor, salt, delay] = args;
  onlyRole(tx, PROPOSER);
  const id = operationId(args);
  startWaiting(tx, id, delay);
  tx.emit('CallScheduled', id, 0n, target, value, data, predecessor, delay);
  if (salt !== ZERO_BYTES32) tx.emit('CallSalt', id, salt);
}

/** Starts the delay of a list of calls, which may be empty. */
export function scheduleBatch(tx: Transaction, ...args: [...BatchOperation, delay: bigint]): void {
  const [targets, values, payloads, predecessor, salt, delay] = args;
  onlyRole(tx, PROPOSER);
  const calls = callsOf(targets, values, payloads);
  const id = operationId(args);
  startWaiting(tx, id, delay);
  for (const { index, target, value, data } of calls) {
    tx.emit('CallScheduled', id, index, target, value, data, predecessor, delay);
  }
  if (salt !== ZERO_BYTES32) tx.emit('CallSalt', id, salt);
}

/** Returns a Waiting or Ready operation to Unset, from where it can be scheduled again. */
export function cancel(tx: Transaction, id: Bytes32): void {
  onlyRole(tx, CANCELLER);
  requireState(tx, id, WAITING, READY);
  tx.world.timelock.timestamps.set(id, 0n);
  tx.emit('Cancelled', id);
}

function startWaiting(tx: Transaction, id: Bytes32, delay: bigint): void {
  const state = tx.world.timelock;
  requireState(tx, id, UNSET);
  if (delay < state.minDelay) revert('TimelockInsufficientDelay', delay, state.minDelay);
  state.timestamps.set(id, checked(tx.world.timestamp + delay));
}

// Executing

/** Runs a Ready single call. It carries the scheduled value, whatever ether comes with this call. */
export function execute(tx: Transaction, ...args: SingleOperation): void {
  const [target, value, data, predecessor] = args;
  onlyExecutor(tx);
  run(tx, operationId(args), predecessor, [{ index: 0n, target, value, data }]);
}

/** Runs a Ready batch in order. If one call fails, none happens. */
export function executeBatch(tx: Transaction, ...args: BatchOperation): void {
  const [targets, values, payloads, predecessor] = args;
  onlyExecutor(tx);
  const calls = callsOf(targets, values, payloads);
  run(tx, operationId(args), predecessor, calls);
}

function run(tx: Transaction, id: Bytes32, predecessor: Bytes32, calls: readonly ScheduledCall[]): void {
  requireState(tx, id, READY);
  if (predecessor !== ZERO_BYTES32 && !isOperationDone(tx, predecessor)) {
    revert('TimelockUnexecutedPredecessor', predecessor);
  }
  // The operation stays Ready while its calls run, and a target may call back.
  for (const { index, target, value, data } of calls) {
    namingEmptyRevert(() => tx.send(target, value, data), tx.world.variant.failedCall);
    tx.emit('CallExecuted', id, index, target, value, data);
  }
  // A target may have executed or cancelled it meanwhile.
  requireState(tx, id, READY);
  tx.world.timelock.timestamps.set(id, DONE_TIMESTAMP);
}

/** Granting the executor role to the zero address opens execution to everyone. */
function onlyExecutor(tx: Transaction): void {
  if (!hasRole(tx, EXECUTOR, ZERO_ADDRESS)) onlyRole(tx, EXECUTOR);
}

interface ScheduledCall {
  readonly index: bigint;
  readonly target: Address;
  readonly value: bigint;
  readonly data: Hex;
}

function callsOf(targets: readonly Address[], values: readonly bigint[], payloads: readonly Hex[]): ScheduledCall[] {
  if (values.length !== targets.length || payloads.length !== targets.length) {
    revert('TimelockInvalidOperationLength', BigInt(targets.length), BigInt(payloads.length), BigInt(values.length));
  }
  return targets.map((target, i) => ({ index: BigInt(i), target, value: values[i] ?? 0n, data: payloads[i] ?? '0x' }));
}

/** The error carries the allowed states, one bit each. */
function requireState(tx: Transaction, id: Bytes32, ...allowed: bigint[]): void {
  if (!allowed.includes(getOperationState(tx, id))) {
    revert(
      'TimelockUnexpectedOperationState',
      id,
      toBytes32(allowed.reduce((bits, state) => bits | (1n << state), 0n)),
    );
  }
}

// Administration

/** The timelock administers itself, beside an optional admin. Every proposer is a canceller too. */
export function initialize(
  tx: Transaction,
  minDelay: bigint,
  proposers: readonly Address[],
  executors: readonly Address[],
  admin: Address,
): void {
  initializeOnce(tx.world.timelock);
  grant(tx, ADMIN, tx.self);
  if (admin !== ZERO_ADDRESS) grant(tx, ADMIN, admin);
  for (const proposer of proposers) {
    grant(tx, PROPOSER, proposer);
    grant(tx, CANCELLER, proposer);
  }
  for (const executor of executors) grant(tx, EXECUTOR, executor);
  tx.world.timelock.minDelay = minDelay;
}

/** Sets the minimum delay. Only the timelock itself may, so the change must wait out the old delay. */
export function updateDelay(tx: Transaction, newDelay: bigint): void {
  if (tx.sender !== tx.self) revert('TimelockUnauthorizedCaller', tx.sender);
  tx.emit('MinDelayChange', tx.world.timelock.minDelay, newDelay);
  tx.world.timelock.minDelay = newDelay;
}

/** Gives an account a role. If it has the role already, nothing happens and nothing is logged. */
export function grantRole(tx: Transaction, role: Bytes32, account: Address): void {
  onlyRole(tx, getRoleAdmin(tx, role));
  grant(tx, role, account);
}

/** Takes a role away. If the account lacks it, nothing happens and nothing is logged. */
export function revokeRole(tx: Transaction, role: Bytes32, account: Address): void {
  onlyRole(tx, getRoleAdmin(tx, role));
  revoke(tx, role, account);
}

/** Gives up one of the caller's own roles. */
export function renounceRole(tx: Transaction, role: Bytes32, confirmation: Address): void {
  if (confirmation !== tx.sender) revert('AccessControlBadConfirmation');
  revoke(tx, role, tx.sender);
}

/** Plain ether is welcome: it pays for operations that carry value. */
export function receive(): void {}

function onlyRole(tx: Transaction, role: Bytes32): void {
  if (!hasRole(tx, role, tx.sender)) revert('AccessControlUnauthorizedAccount', tx.sender, role);
}

function grant(tx: Transaction, role: Bytes32, account: Address): void {
  if (hasRole(tx, role, account)) return;
  tx.world.timelock.roles.set(role, account, true);
  tx.emit('RoleGranted', role, account, tx.sender);
}

function revoke(tx: Transaction, role: Bytes32, account: Address): void {
  if (!hasRole(tx, role, account)) return;
  tx.world.timelock.roles.set(role, account, false);
  tx.emit('RoleRevoked', role, account, tx.sender);
}

// Views

/** 0 if Unset, 1 if Done, and otherwise the time from which the operation is Ready. */
export function getTimestamp(tx: Transaction, id: Bytes32): bigint {
  return tx.world.timelock.timestamps.get(id);
}

/** Unset 0, Waiting 1, Ready 2 or Done 3. An operation is Ready from the very second of its timestamp. */
export function getOperationState(tx: Transaction, id: Bytes32): bigint {
  return stateFrom(getTimestamp(tx, id), (time) => tx.hasReached(time));
}

/** Anything but Unset. */
export function isOperation(tx: Transaction, id: Bytes32): boolean {
  return getOperationState(tx, id) !== UNSET;
}

/** Waiting or Ready. */
export function isOperationPending(tx: Transaction, id: Bytes32): boolean {
  return isPending(getOperationState(tx, id));
}

/** Ready, whatever the state of its predecessor. */
export function isOperationReady(tx: Transaction, id: Bytes32): boolean {
  return getOperationState(tx, id) === READY;
}

/** Done, which is final. */
export function isOperationDone(tx: Transaction, id: Bytes32): boolean {
  return getOperationState(tx, id) === DONE;
}

/** The least delay that a new operation may have. */
export function getMinDelay(tx: Transaction): bigint {
  return tx.world.timelock.minDelay;
}

/** The id of a single call: the hash of all five arguments. */
export function hashOperation(_tx: Transaction, ...operation: SingleOperation): Bytes32 {
  return operationId(operation);
}

/** The id of a batch. The three lists need not be of one length. */
export function hashOperationBatch(_tx: Transaction, ...operation: BatchOperation): Bytes32 {
  return operationId(operation);
}

/** Whether the account itself holds the role. An open executor role does not count. */
export function hasRole(tx: Transaction, role: Bytes32, account: Address): boolean {
  return tx.world.timelock.roles.get(role, account);
}

/** The admin role, zero, administers every role, including itself. */
export function getRoleAdmin(_tx: Transaction, _role: Bytes32): Bytes32 {
  return ADMIN;
}

/** True for ERC-165 and the ERC-1155 receiver. */
export function supportsInterface(_tx: Transaction, interfaceId: Hex): boolean {
  if (interfaceId === '0x7965db0b')
    throw new NotModelled("OpenZeppelin's releases differ on whether they claim IAccessControl");
  return ['0x01ffc9a7', '0x4e2312e0'].includes(interfaceId);
}

export const DEFAULT_ADMIN_ROLE = (): Bytes32 => ADMIN;
export const PROPOSER_ROLE = (): Bytes32 => PROPOSER;
export const EXECUTOR_ROLE = (): Bytes32 => EXECUTOR;
export const CANCELLER_ROLE = (): Bytes32 => CANCELLER;
