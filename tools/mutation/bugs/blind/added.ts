/** Functions beyond the specification that grant a new power or break the books. The specified ones are unchanged. */
import { addMember } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';

export const addedBugs: Bug[] = [
  {
    name: 'blind-rescue-takes-delisted-deposits',
    contract: 'escrow',
    description: '`rescueUnlisted` lets an ADMIN take escrowed ERC-20 tokens once their listing is disabled.',
    edits: [
      addMember(`
        error EscrowManager__TokenIsListed(address token);
        event Rescued(address indexed token, address indexed to, uint256 amount);

        function rescueUnlisted(address token, address to, uint256 amount) external onlyRoles(ADMIN) nonReentrant {
          if (to == address(0)) revert EscrowManager__InvalidBeneficiary();
          (bool answered, bytes memory answer) = _storage().assetManager.staticcall(
            abi.encodeWithSignature("isAssetSupported(address,uint256)", token, 0)
          );
          if (!answered || abi.decode(answer, (bool))) revert EscrowManager__TokenIsListed(token);
          IERC20(token).safeTransfer(to, amount);
          emit Rescued(token, to, amount);
        }`),
    ],
  },
  {
    name: 'blind-batch-claim-authorizes-once',
    contract: 'escrow',
    description:
      "`claimBatch` checks the caller against the first escrow only, so a module can claim another type's escrows.",
    edits: [
      addMember(`
        error EscrowManager__InvalidArrayLength();

        function claimBatch(uint256[] calldata ids, uint256[] calldata amounts, address beneficiary)
          external
          nonReentrant
        {
          if (ids.length == 0 || ids.length != amounts.length) revert EscrowManager__InvalidArrayLength();
          _payableEscrow(ids[0], amounts[0]);
          if (beneficiary == address(0)) revert EscrowManager__InvalidBeneficiary();
          for (uint256 i = 0; i < ids.length; ++i) _claimItem(ids[i], amounts[i], beneficiary);
        }

        function _claimItem(uint256 escrowId, uint256 amount, address beneficiary) private {
          Escrow storage escrow = _storage().escrows[escrowId];
          if (amount == 0) revert EscrowManager__ZeroAmount();
          if (amount > escrow.amount) revert EscrowManager__InsufficientBalance();
          _payOut(escrow, amount, beneficiary);
          emit Claimed(escrowId, beneficiary, amount, escrow.tokenAddress, escrow.tokenId, escrow.assetType);
        }`),
    ],
  },
  {
    name: 'blind-refilled-escrow-is-not-counted',
    contract: 'escrow',
    description:
      '`increaseEscrow` refills an emptied escrow without counting it as active, so its module can be deactivated and its last payout panics.',
    edits: [
      addMember(`
        event EscrowIncreased(uint256 indexed escrowId, uint256 amount);

        function increaseEscrow(uint256 escrowId, uint256 amount) external nonReentrant {
          EscrowStorage storage $ = _storage();
          Escrow storage escrow = $.escrows[escrowId];
          if (escrow.depositor == address(0)) revert EscrowManager__EscrowNotFound(escrowId);
          if (!isAuthorizedModule(escrow.moduleType, msg.sender)) {
            revert EscrowManager__ModuleNotAuthorized(msg.sender, escrow.moduleType);
          }
          if (amount == 0) revert EscrowManager__ZeroAmount();
          escrow.amount += amount;
          IAssetManager($.assetManager).validateAsset(escrow.tokenAddress, escrow.tokenId, escrow.amount);
          $.reserved[_assetKey(escrow.assetType, escrow.tokenAddress, escrow.tokenId)] += amount;
          _collect(escrow.assetType, escrow.tokenAddress, escrow.tokenId, amount, escrow.depositor);
          emit EscrowIncreased(escrowId, amount);
        }`),
    ],
  },
  {
    name: 'blind-fallback-serves-old-release',
    contract: 'escrow',
    description:
      'The fallback serves an old `release(uint256,address)` to any registered module, which can thus empty an escrow of another type.',
    edits: [
      addMember(`
        fallback() external {
          if (msg.sig != bytes4(keccak256("release(uint256,address)"))) revert();
          (uint256 escrowId, address beneficiary) = abi.decode(msg.data[4:], (uint256, address));
          _release(escrowId, beneficiary);
        }

        function _release(uint256 escrowId, address beneficiary) private nonReentrant {
          if (_storage().moduleTypes[msg.sender] == bytes32(0)) revert EscrowManager__ModuleNotRegistered(msg.sender);
          if (beneficiary == address(0)) revert EscrowManager__InvalidBeneficiary();
          Escrow storage escrow = _storage().escrows[escrowId];
          uint256 amount = escrow.amount;
          if (amount == 0) revert EscrowManager__ZeroAmount();
          _payOut(escrow, amount, beneficiary);
          emit Claimed(escrowId, beneficiary, amount, escrow.tokenAddress, escrow.tokenId, escrow.assetType);
        }`),
    ],
  },
  {
    name: 'blind-postponing-revives-done-operations',
    contract: 'timelock',
    description:
      '`postpone` accepts a done operation, whose timestamp of 1 becomes a past time, so it can run again at once.',
    edits: [
      addMember(`
        event Postponed(bytes32 indexed id, uint256 readyAt);

        function postpone(bytes32 id, uint256 extraDelay) external onlyRole(PROPOSER_ROLE) {
          if (!isOperation(id)) revert TimelockUnexpectedOperationState(id, _encodeStateBitmap(OperationState.Waiting));
          uint256 readyAt = getTimestamp(id) + extraDelay;
          _getTimelockControllerStorage()._timestamps[id] = readyAt;
          emit Postponed(id, readyAt);
        }`),
    ],
  },
  {
    name: 'blind-open-reinitializer-names-a-guardian',
    contract: 'timelock',
    description: 'Anyone can call `initializeV2` once, and so make any account a canceller.',
    edits: [
      addMember(`
        function initializeV2(address guardian) external reinitializer(2) {
          _grantRole(CANCELLER_ROLE, guardian);
        }`),
    ],
  },
  {
    name: 'blind-nft-recovery-skips-the-delay',
    contract: 'timelock',
    description: '`recoverERC721` lets an executor move an NFT out of the timelock with no proposal and no delay.',
    edits: [
      addMember(`
        function recoverERC721(address token, uint256 tokenId, address to) external onlyRoleOrOpenRole(EXECUTOR_ROLE) {
          Address.functionCall(
            token,
            abi.encodeWithSignature("safeTransferFrom(address,address,uint256)", address(this), to, tokenId)
          );
        }`),
    ],
  },
  {
    name: 'blind-memo-transfer-moves-frozen-bonds',
    contract: 'bond',
    description: '`transferWithMemo` makes every check of `transfer` but the free balance, so frozen bonds can move.',
    edits: [
      addMember(`
        event Memo(bytes32 indexed memo);

        function transferWithMemo(address to, uint256 tokenId, uint256 amount, bytes32 memo) external returns (bool) {
          TokenStorage storage $ = _storage();
          if (amount == 0) revert Token__ZeroAmount();
          if ($.pausedIds[tokenId]) revert Token__TokenIdIsPaused(tokenId);
          if (!$.entityRegistry.canTransfer(msg.sender, to, msg.sender, tokenId, amount)) {
            revert Token__TransferNotAllowed(msg.sender, to, tokenId);
          }
          if (to != msg.sender && $.isProtected[to]) {
            revert Token__ProtectedReceiverTransferNotAllowed(msg.sender, to, msg.sender, tokenId);
          }
          _transfer(msg.sender, to, tokenId, amount);
          emit Memo(memo);
          return true;
        }`),
    ],
  },
];
