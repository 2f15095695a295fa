/** Source text that several bugs edit, so that a change to a contract is followed in one place. */
import { type Edit, insertAfter } from '../../solidity/edits.ts';

export const escrow = {
  issueId: 'escrowId = ++$.lastEscrowId;',
  countUp: '$.activeEscrows[msg.sender] += 1;',
  reserve: '$.reserved[_assetKey(assetType, tokenAddress, tokenId)] += amount;',
  collect: '_collect(assetType, tokenAddress, tokenId, amount, depositor);',
  checkReceived: 'if (received < amount) revert EscrowManager__DepositAmountMismatch();',
  payDepositor: '_payOut(escrow, amount, escrow.depositor);',
  payBeneficiary: '_payOut(escrow, amount, beneficiary);',
  debit: 'escrow.amount -= amount;',
  release: '$.reserved[_assetKey(escrow.assetType, escrow.tokenAddress, escrow.tokenId)] -= amount;',
  countDown: 'if (escrow.amount == 0) $.activeEscrows[escrow.moduleAddress] -= 1;',
  moveOut: '_move(escrow.assetType, escrow.tokenAddress, escrow.tokenId, amount, address(this), recipient);',
  exceedsSurplus: 'amount > surplus',
  sendErc20: 'IERC20(token).safeTransfer(to, amount);',
  authorize: '$.authorized[moduleType][moduleAddress] = true;',
  deauthorize: 'delete $.authorized[moduleType][moduleAddress];',
  assetKey: 'abi.encode(assetType, token, tokenId)',
} as const;

export const timelock = {
  setReadyTime: '$._timestamps[id] = block.timestamp + delay;',
  isTooSoon: 'delay < minDelay',
  isWaiting: 'timestamp > block.timestamp',
  isBlocked: 'predecessor != bytes32(0) && !isOperationDone(predecessor)',
  checkBefore: 'private view {\n        if (!isOperationReady(id))',
  checkAfter: 'Storage();\n        if (!isOperationReady(id))',
  markDone: '$._timestamps[id] = DONE_TIMESTAMP;',
  forget: 'delete $._timestamps[id];',
  setDelay: '$._minDelay = newDelay;',
  batchLoop: 'for (uint256 i = 0; i < targets.length; ++i) {\n            address target',
  batchCall: 'bytes calldata payload = payloads[i];',
} as const;

export const bond = {
  push: 'return transferFrom(msg.sender, to, tokenId, amount);',
} as const;

/** Solidity that reverts with the bytes in `answer`. */
export const PASS_ON_REVERT = 'assembly ("memory-safe") { revert(add(answer, 0x20), mload(answer)) }';

export const addEscrowState = (fields: string): Edit =>
  insertAfter('mapping(bytes32 assetKey => uint256) reserved;', fields);
export const addTimelockState = (fields: string): Edit => insertAfter('uint256 _minDelay;', fields);
