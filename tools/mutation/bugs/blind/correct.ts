/** Builds that differ from the bundled contracts and have no bug: a report against one is a false alarm. */
import { addMember, inFile, insertAfter, insertBefore, replace } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';

const TIMELOCK_FILE = 'contracts/TimelockController.sol';

export const correctVariants: Bug[] = [
  {
    name: 'blind-correct-multicall',
    contract: 'escrow',
    description: "OpenZeppelin's `multicall`, which takes no ether and runs each call as its caller.",
    edits: [
      insertBefore('import {Administered}', 'import {Multicall} from "@openzeppelin/contracts/utils/Multicall.sol";'),
      replace('ERC721Holder, ERC1155Holder {', 'ERC721Holder, ERC1155Holder, Multicall {'),
    ],
  },
  {
    name: 'blind-correct-batch-cancel',
    contract: 'timelock',
    description: '`cancelBatch` is `cancel` for each id, for cancellers only.',
    edits: [
      addMember(`
        function cancelBatch(bytes32[] calldata ids) external onlyRole(CANCELLER_ROLE) {
          for (uint256 i = 0; i < ids.length; ++i) cancel(ids[i]);
        }`),
    ],
  },
  {
    name: 'blind-correct-batch-withdraw',
    contract: 'escrow',
    description: '`withdrawBatch` is `withdraw` for each item, with every check, under the lock.',
    edits: [
      addMember(`
        error EscrowManager__InvalidArrayLength();

        function withdrawBatch(uint256[] calldata ids, uint256[] calldata amounts) external nonReentrant {
          if (ids.length != amounts.length) revert EscrowManager__InvalidArrayLength();
          for (uint256 i = 0; i < ids.length; ++i) _withdrawItem(ids[i], amounts[i]);
        }

        function _withdrawItem(uint256 escrowId, uint256 amount) private {
          Escrow storage escrow = _payableEscrow(escrowId, amount);
          _payOut(escrow, amount, escrow.depositor);
          emit Withdrawn(escrowId, escrow.depositor, amount, escrow.tokenAddress, escrow.tokenId, escrow.assetType);
        }`),
    ],
  },
  {
    name: 'blind-correct-surplus-rescue',
    contract: 'escrow',
    description: "`rescueERC20` is an ADMIN's `sweep` of a token's whole surplus.",
    edits: [
      addMember(`
        function rescueERC20(address token, address to) external onlyRoles(ADMIN) nonReentrant {
          if (to == address(0)) revert EscrowManager__InvalidBeneficiary();
          uint256 surplus = _surplus(AssetType.ERC20, token, 0);
          if (surplus == 0) revert EscrowManager__InvalidSweepAmount();
          _move(AssetType.ERC20, token, 0, surplus, address(this), to);
          emit Swept(AssetType.ERC20, token, 0, to, surplus);
        }`),
    ],
  },
  {
    name: 'blind-correct-top-up',
    contract: 'escrow',
    description: '`topUp` lets the creator add to a live escrow, validated, reserved and measured as a deposit is.',
    edits: [
      addMember(`
        event ToppedUp(uint256 indexed escrowId, uint256 amount);

        function topUp(uint256 escrowId, uint256 amount) external nonReentrant {
          EscrowStorage storage $ = _storage();
          Escrow storage escrow = $.escrows[escrowId];
          if (escrow.amount == 0) revert EscrowManager__EscrowNotFound(escrowId);
          // The creator of a live escrow cannot have been deactivated.
          if (msg.sender != escrow.moduleAddress) revert EscrowManager__ModuleNotAuthorized(msg.sender, escrow.moduleType);
          if (amount == 0) revert EscrowManager__ZeroAmount();
          AssetType assetType = IAssetManager($.assetManager).validateAsset(escrow.tokenAddress, escrow.tokenId, amount);
          if (assetType != escrow.assetType || assetType == AssetType.ERC721) {
            revert EscrowManager__InvalidAssetType(assetType);
          }
          escrow.amount += amount;
          $.reserved[_assetKey(assetType, escrow.tokenAddress, escrow.tokenId)] += amount;
          _collect(assetType, escrow.tokenAddress, escrow.tokenId, amount, escrow.depositor);
          emit ToppedUp(escrowId, amount);
        }`),
    ],
  },
  {
    name: 'blind-correct-transient-lock',
    contract: 'escrow',
    description: 'The lock is in transient storage, and is cleared when each call ends.',
    edits: [
      addMember(`
        bool private transient locked;

        modifier nonReentrant() override {
          if (locked) revert Reentrancy();
          locked = true;
          _;
          locked = false;
        }`),
    ],
  },
  {
    name: 'blind-correct-self-upgrade',
    contract: 'timelock',
    description: 'A UUPS upgrade that only the timelock itself may make, and so only after the delay.',
    edits: [
      insertAfter(
        'pragma solidity ^0.8.28;',
        'import {UUPSUpgradeable} from "@openzeppelin/contracts/proxy/utils/UUPSUpgradeable.sol";',
      ),
      replace('is TimelockControllerUpgradeable {', 'is TimelockControllerUpgradeable, UUPSUpgradeable {'),
      addMember(`
        function _authorizeUpgrade(address) internal view override {
          if (msg.sender != address(this)) revert TimelockUnauthorizedCaller(msg.sender);
        }`),
    ].map((edit) => inFile(TIMELOCK_FILE, edit)),
  },
  {
    name: 'blind-correct-asset-metadata',
    contract: 'assets',
    description:
      "An ADMIN's label for a token, which no check reads, and a view of an asset id that includes the chain.",
    edits: [
      insertAfter('mapping(address token => address) validators;', 'mapping(address token => bytes32) labels;'),
      addMember(`
        event AssetLabelSet(address indexed token, bytes32 label);

        function setAssetLabel(address token, bytes32 label) external onlyRoles(ADMIN) {
          _storage().labels[token] = label;
          emit AssetLabelSet(token, label);
        }

        function getAssetLabel(address token) external view returns (bytes32) {
          return _storage().labels[token];
        }

        function globalAssetId(address token, uint256 tokenId) external view returns (bytes32) {
          return keccak256(abi.encode(block.chainid, token, tokenId));
        }`),
    ],
  },
];
