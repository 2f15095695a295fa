/** OpenZeppelin 5's ERC-1155, with a `mint` that anyone may call. */
import { checked, NotModelled, revert } from '../revert.ts';
import type { Transaction } from '../transaction.ts';
import type { Mapping } from '../mapping.ts';
import { type Address, type Hex, ZERO_ADDRESS } from '../values.ts';
import { onERC1155BatchReceived, onERC1155Received } from './shared/receiver.ts';
import { approveOperator, requireAcceptance } from './shared/safe-transfer.ts';

export interface Erc1155State {
  /** Per holder and id. */
  balances: Mapping<[holder: Address, id: bigint], bigint>;
  /** Per holder and operator. */
  operators: Mapping<[holder: Address, operator: Address], boolean>;
}

/** The receiver is called, as in a transfer. */
export function mint(tx: Transaction, to: Address, id: bigint, amount: bigint): void {
  if (to === ZERO_ADDRESS) revert('ERC1155InvalidReceiver', to);
  credit(tx, to, id, amount);
  announce(tx, ZERO_ADDRESS, to, id, amount, '0x');
}

export function safeTransferFrom(
  tx: Transaction,
  from: Address,
  to: Address,
  id: bigint,
  amount: bigint,
  data: Hex,
): void {
  requireTransferAllowed(tx, from, to);
  move(tx, from, to, id, amount);
  announce(tx, from, to, id, amount, data);
}

export function safeBatchTransferFrom(
  tx: Transaction,
  from: Address,
  to: Address,
  ids: readonly bigint[],
  amounts: readonly bigint[],
  data: Hex,
): void {
  requireTransferAllowed(tx, from, to);
  if (ids.length !== amounts.length) revert('ERC1155InvalidArrayLength', BigInt(ids.length), BigInt(amounts.length));
  if (ids.length === 1) throw new NotModelled('a batch of one id is treated differently by OpenZeppelin releases');
  ids.forEach((id, i) => move(tx, from, to, id, amounts[i] ?? 0n));
  tx.emit('TransferBatch', tx.sender, from, to, ids, amounts);
  requireAcceptance(to, onERC1155BatchReceived(), 'ERC1155InvalidReceiver', () =>
    tx.call(
      to,
      'onERC1155BatchReceived(address,address,uint256[],uint256[],bytes)',
      tx.sender,
      from,
      ids,
      amounts,
      data,
    ),
  );
}

export function setApprovalForAll(tx: Transaction, operator: Address, approved: boolean): void {
  approveOperator(tx, tx.world.erc1155.operators, operator, approved, 'ERC1155InvalidOperator');
}

export function balanceOf(tx: Transaction, holder: Address, id: bigint): bigint {
  return tx.world.erc1155.balances.get(holder, id);
}

export function isApprovedForAll(tx: Transaction, holder: Address, operator: Address): boolean {
  return tx.world.erc1155.operators.get(holder, operator);
}

function requireTransferAllowed(tx: Transaction, from: Address, to: Address): void {
  if (tx.sender !== from && !isApprovedForAll(tx, from, tx.sender))
    revert('ERC1155MissingApprovalForAll', tx.sender, from);
  if (to === ZERO_ADDRESS) revert('ERC1155InvalidReceiver', to);
}

function move(tx: Transaction, from: Address, to: Address, id: bigint, amount: bigint): void {
  const balance = balanceOf(tx, from, id);
  if (balance < amount) revert('ERC1155InsufficientBalance', from, balance, amount, id);
  tx.world.erc1155.balances.set(from, id, balance - amount);
  credit(tx, to, id, amount);
}

function credit(tx: Transaction, to: Address, id: bigint, amount: bigint): void {
  tx.world.erc1155.balances.set(to, id, checked(balanceOf(tx, to, id) + amount));
}

function announce(tx: Transaction, from: Address, to: Address, id: bigint, amount: bigint, data: Hex): void {
  tx.emit('TransferSingle', tx.sender, from, to, id, amount);
  requireAcceptance(to, onERC1155Received(), 'ERC1155InvalidReceiver', () =>
    tx.call(to, 'onERC1155Received(address,address,uint256,uint256,bytes)', tx.sender, from, id, amount, data),
  );
}
