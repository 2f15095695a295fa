/** Bugs that depend on gas, the chain, the block, the origin, transaction boundaries or time. */
import { addMember, insertAfter, insertBefore, replace } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';

export const environmentBugs: Bug[] = [
  {
    name: 'third-nft-payout-gas-stipend',
    contract: 'escrow',
    description:
      'ERC-721 moves get a fixed 200,000 gas, so a payout to a receiver with a costly hook fails however much gas is sent.',
    edits: [
      replace(
        'IERC721(token).safeTransferFrom(from, to, tokenId);',
        'IERC721(token).safeTransferFrom{gas: 200_000}(from, to, tokenId);',
      ),
    ],
  },
  {
    name: 'third-origin-may-withdraw',
    contract: 'escrow',
    description:
      "Payouts also accept a transaction's origin as the module, so any contract that a module's account calls can claim its escrows.",
    edits: [
      replace(
        'if (!isAuthorizedModule(escrow.moduleType, msg.sender)) {',
        'if (!isAuthorizedModule(escrow.moduleType, msg.sender) && !isAuthorizedModule(escrow.moduleType, tx.origin)) {',
      ),
    ],
  },
  {
    name: 'third-validation-cached-per-transaction',
    contract: 'escrow',
    description:
      "The asset manager's answer is cached per token in transient storage, so a second deposit in one transaction passes with an id or amount that it would refuse.",
    edits: [
      replace(
        'IAssetManager($.assetManager).validateAsset(tokenAddress, tokenId, amount);',
        '_validated(tokenAddress, tokenId, amount);',
      ),
      addMember(`
    function _validated(address token, uint256 tokenId, uint256 amount) private returns (AssetType assetType) {
        bytes32 slot = keccak256(abi.encode(STORAGE_LOCATION, token));
        assembly ("memory-safe") {
            assetType := tload(slot)
        }
        if (assetType != AssetType.NONE) return assetType;
        assetType = IAssetManager(_storage().assetManager).validateAsset(token, tokenId, amount);
        assembly ("memory-safe") {
            tstore(slot, assetType)
        }
    }`),
    ],
  },
  {
    name: 'third-out-of-gas-counts-as-done',
    contract: 'timelock',
    description:
      'A call that fails by using up its gas is passed over, so an executor who sends too little gas makes a costly operation done without its effect.',
    edits: [
      insertBefore(
        '(bool success, bytes memory returndata) = target.call{value: value}(data);',
        'uint256 gasBefore = gasleft();',
      ),
      insertBefore(
        'Address.verifyCallResult(success, returndata);',
        'if (!success && returndata.length == 0 && gasleft() < gasBefore / 16) return;',
      ),
    ],
  },
  {
    name: 'third-operations-keyed-by-chain',
    contract: 'timelock',
    description:
      'Operations are stored under the current chain id, so after it changes the pending ones vanish and the done ones can be scheduled again.',
    edits: [replace(/_timestamps\[id\]/g, '_timestamps[keccak256(abi.encode(block.chainid, id))]')],
  },
  {
    name: 'third-not-in-the-same-block',
    contract: 'timelock',
    description:
      'An operation cannot run in the block that scheduled it, so with a delay of 0 execute reverts although isOperationReady is true.',
    edits: [
      insertAfter('uint256 _minDelay;', 'mapping(bytes32 id => uint256) _scheduledIn;'),
      insertAfter('$._timestamps[id] = block.timestamp + delay;', '$._scheduledIn[id] = block.number;'),
      replace(
        /(function _beforeCall\([^)]*\) private view \{\s+if \(!isOperationReady\(id\))/,
        '$1 || _getTimelockControllerStorage()._scheduledIn[id] == block.number',
      ),
    ],
  },
  {
    name: 'third-stale-operation-is-unset',
    contract: 'timelock',
    description:
      'An operation that has been ready for 180 days counts as unset, so it can be neither executed nor cancelled.',
    edits: [
      replace(
        'return OperationState.Ready;',
        'return block.timestamp - timestamp > 180 days ? OperationState.Unset : OperationState.Ready;',
      ),
    ],
  },
];
