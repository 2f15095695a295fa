import type { ErrorName } from '../../abi/catalog.ts';
import { contractAt } from '../../names.ts';
import { namingEmptyRevert, revert } from '../../revert.ts';
import type { Transaction } from '../../transaction.ts';
import type { Mapping } from '../../mapping.ts';
import { type Address, type Answer, type Hex, ZERO_ADDRESS } from '../../values.ts';

/** The end of a safe transfer: a receiver that has code must give the accepting answer when its hook is called. */
export function requireAcceptance(to: Address, acceptance: Hex, refusal: ErrorName, hook: () => Answer): void {
  if (contractAt(to) === undefined) return;
  if (namingEmptyRevert(hook, refusal, to) !== acceptance) revert(refusal, to);
}

/** `setApprovalForAll`, which ERC-721 and ERC-1155 share but for the name of the error. */
export function approveOperator(
  tx: Transaction,
  operators: Mapping<[holder: Address, operator: Address], boolean>,
  operator: Address,
  approved: boolean,
  invalidOperator: ErrorName,
): void {
  if (operator === ZERO_ADDRESS) revert(invalidOperator, operator);
  operators.set(tx.sender, operator, approved);
  tx.emit('ApprovalForAll', tx.sender, operator, approved);
}
