/** OpenZeppelin 5's ERC-721, with a `mint` that anyone may call. Approvals of single tokens are not modelled. */
import { revert } from '../revert.ts';
import type { Transaction } from '../transaction.ts';
import type { Mapping } from '../mapping.ts';
import { type Address, ZERO_ADDRESS } from '../values.ts';
import { onERC721Received } from './shared/receiver.ts';
import { approveOperator, requireAcceptance } from './shared/safe-transfer.ts';

export interface Erc721State {
  /** Per token id. */
  owners: Mapping<[id: bigint], Address | undefined>;
  /** Per holder. */
  balances: Mapping<[holder: Address], bigint>;
  /** Per holder and operator. */
  operators: Mapping<[holder: Address, operator: Address], boolean>;
}

/** The receiver is not called. */
export function mint(tx: Transaction, to: Address, id: bigint): void {
  if (to === ZERO_ADDRESS) revert('ERC721InvalidReceiver', to);
  if (tx.world.erc721.owners.get(id) !== undefined) revert('ERC721InvalidSender', ZERO_ADDRESS);
  give(tx, ZERO_ADDRESS, to, id);
}

export function transferFrom(tx: Transaction, from: Address, to: Address, id: bigint): void {
  if (to === ZERO_ADDRESS) revert('ERC721InvalidReceiver', to);
  const owner = ownerOf(tx, id);
  if (tx.sender !== owner && !isApprovedForAll(tx, owner, tx.sender))
    revert('ERC721InsufficientApproval', tx.sender, id);
  if (from !== owner) revert('ERC721IncorrectOwner', from, id, owner);
  tx.world.erc721.balances.set(from, balanceOf(tx, from) - 1n);
  give(tx, from, to, id);
}

export function safeTransferFrom(tx: Transaction, from: Address, to: Address, id: bigint): void {
  transferFrom(tx, from, to, id);
  requireAcceptance(to, onERC721Received(), 'ERC721InvalidReceiver', () =>
    tx.call(to, 'onERC721Received(address,address,uint256,bytes)', tx.sender, from, id, '0x'),
  );
}

export function setApprovalForAll(tx: Transaction, operator: Address, approved: boolean): void {
  approveOperator(tx, tx.world.erc721.operators, operator, approved, 'ERC721InvalidOperator');
}

export function ownerOf(tx: Transaction, id: bigint): Address {
  return tx.world.erc721.owners.get(id) ?? revert('ERC721NonexistentToken', id);
}

export function balanceOf(tx: Transaction, holder: Address): bigint {
  if (holder === ZERO_ADDRESS) revert('ERC721InvalidOwner', holder);
  return tx.world.erc721.balances.get(holder);
}

export function isApprovedForAll(tx: Transaction, holder: Address, operator: Address): boolean {
  return tx.world.erc721.operators.get(holder, operator);
}

function give(tx: Transaction, from: Address, to: Address, id: bigint): void {
  tx.world.erc721.owners.set(id, to);
  tx.world.erc721.balances.set(to, balanceOf(tx, to) + 1n);
  tx.emit('Transfer', from, to, id);
}
