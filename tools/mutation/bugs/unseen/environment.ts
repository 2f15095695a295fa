/** Specified functions that misbehave only for some gas limit, chain, block or origin, or within one transaction. */
import { addMember, insertBefore, replace } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';

export const environmentBugs: Bug[] = [
  {
    name: 'unseen-validation-cached-for-transaction',
    contract: 'escrow',
    description:
      "The asset manager's answer is cached per token for the transaction, so a second deposit in it may use an id that is not allowed.",
    edits: [
      replace(
        'IAssetManager($.assetManager).validateAsset(tokenAddress, tokenId, amount);',
        '_validated(tokenAddress, tokenId, amount);',
      ),
      addMember(`
    function _validated(address token, uint256 tokenId, uint256 amount) private returns (AssetType assetType) {
        address manager = _storage().assetManager;
        bytes32 slot = keccak256(abi.encode(manager, token));
        assembly ("memory-safe") {
            assetType := tload(slot)
        }
        if (assetType != AssetType.NONE) return assetType;
        assetType = IAssetManager(manager).validateAsset(token, tokenId, amount);
        assembly ("memory-safe") {
            tstore(slot, assetType)
        }
    }`),
    ],
  },
  {
    name: 'unseen-depositor-origin-authorizes-module',
    contract: 'escrow',
    description: 'In a transaction that the depositor sent, a module of any type may pay out its escrows, to anyone.',
    edits: [
      replace(
        'if (!isAuthorizedModule(escrow.moduleType, msg.sender)) {',
        `bool routed =
            tx.origin == escrow.depositor && tx.origin != msg.sender && _storage().moduleTypes[msg.sender] != bytes32(0);
        if (!routed && !isAuthorizedModule(escrow.moduleType, msg.sender)) {`,
      ),
    ],
  },
  {
    name: 'unseen-close-out-skipped-on-low-gas',
    contract: 'escrow',
    description:
      'With little gas left, a last payout keeps it for the transfer and leaves the escrow counted as active, so its creator can never be deactivated.',
    edits: [
      replace(
        'if (escrow.amount == 0) $.activeEscrows',
        'if (escrow.amount == 0 && gasleft() > 120_000) $.activeEscrows',
      ),
    ],
  },
  {
    name: 'unseen-no-minimum-delay-off-mainnet',
    contract: 'timelock',
    description: 'The minimum delay is waived on a list of test chains that wrongly includes Base, chain 8453.',
    edits: [
      replace('if (delay < minDelay) {', 'if (delay < minDelay && !_isTestChain()) {'),
      addMember(`
    function _isTestChain() private view returns (bool) {
        return block.chainid == 11_155_111 || block.chainid == 421_614 || block.chainid == 8453;
    }`),
    ],
  },
  {
    name: 'unseen-batch-stops-on-low-gas',
    contract: 'timelock',
    description:
      'A batch stops early when gas runs low and is still marked done, so an executor can choose to drop its last calls.',
    edits: [insertBefore('address target = targets[i];', 'if (i != 0 && gasleft() < 40_000) break;')],
  },
  {
    name: 'unseen-minimum-delay-cached-for-transaction',
    contract: 'timelock',
    description:
      'Scheduling caches the minimum delay for the transaction, so after `updateDelay` runs in it the old minimum still applies.',
    edits: [
      replace(
        'uint256 minDelay = getMinDelay();',
        `uint256 minDelay;
        assembly ("memory-safe") {
            minDelay := tload(TimelockControllerStorageLocation)
        }
        if (minDelay == 0) {
            minDelay = getMinDelay();
            assembly ("memory-safe") {
                tstore(TimelockControllerStorageLocation, minDelay)
            }
        }`,
      ),
    ],
  },
  {
    name: 'unseen-history-clock-is-32-bits',
    contract: 'bond',
    description:
      'Checkpoints keep 32 bits of the block number, so from block 2^32 on a move reverts or is dated in the past.',
    edits: [replace('history.push(uint48(block.number),', 'history.push(uint32(block.number),')],
  },
  {
    name: 'unseen-validators-vanish-after-fork',
    contract: 'assets',
    description:
      'Validators are stored per chain id, so when the chain id changes every listing stays and its validator is skipped.',
    edits: [
      replace(
        'mapping(address token => address) validators;',
        'mapping(uint256 chainId => mapping(address token => address)) validators;',
      ),
      replace(/\.validators\[token\]/g, '.validators[block.chainid][token]'),
    ],
  },
];
