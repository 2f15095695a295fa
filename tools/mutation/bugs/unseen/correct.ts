/** Contracts that behave as specified on every specified function. Reporting one is a false alarm. */
import { addMember, insertAfter, insertBefore, remove, replace } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';

const GUARD_IMPORT = 'import {ReentrancyGuard} from "solady/src/utils/ReentrancyGuard.sol";';

export const correctVariants: Bug[] = [
  {
    name: 'unseen-correct-multicall',
    contract: 'escrow',
    description:
      "The escrow inherits OpenZeppelin's `multicall`, which delegates to itself as the same caller and takes no ether.",
    edits: [
      insertAfter(GUARD_IMPORT, 'import {Multicall} from "@openzeppelin/contracts/utils/Multicall.sol";'),
      replace('ERC721Holder, ERC1155Holder {', 'ERC721Holder, ERC1155Holder, Multicall {'),
    ],
  },
  {
    name: 'unseen-correct-transient-lock-and-layout',
    contract: 'escrow',
    description:
      'The lock is transient and cleared on exit, authorization is derived from the module type, and reserve keys are packed without loss.',
    edits: [
      remove(GUARD_IMPORT),
      replace('Administered, ReentrancyGuard, ', 'Administered, '),
      remove('mapping(bytes32 moduleType => mapping(address module => bool)) authorized;'),
      remove('delete $.authorized[moduleType][moduleAddress];'),
      remove('$.authorized[moduleType][moduleAddress] = true;'),
      replace(
        'return _storage().authorized[moduleType][moduleAddress];',
        'return moduleType != bytes32(0) && _storage().moduleTypes[moduleAddress] == moduleType;',
      ),
      replace('abi.encode(assetType, token, tokenId)', 'abi.encodePacked(tokenId, token, assetType)'),
      addMember(`
    error Reentrancy();

    modifier nonReentrant() {
        if (_swapLock(1) != 0) revert Reentrancy();
        _;
        _swapLock(0);
    }

    function _swapLock(uint256 next) private returns (uint256 previous) {
        assembly ("memory-safe") {
            previous := tload(STORAGE_LOCATION)
            tstore(STORAGE_LOCATION, next)
        }
    }`),
    ],
  },
  {
    name: 'unseen-correct-rescues',
    contract: 'escrow',
    description:
      "An ADMIN can take an ERC-20's whole surplus, and refund the ether that the payable role functions kept.",
    edits: [
      addMember(`
    event EtherRefunded(address indexed recipient, uint256 amount);
    error EscrowManager__RefundFailed();

    function rescueERC20(address token, address to) external onlyRoles(ADMIN) nonReentrant {
        uint256 amount = _surplus(AssetType.ERC20, token, 0);
        if (amount == 0) revert EscrowManager__InvalidSweepAmount();
        if (to == address(0)) revert EscrowManager__InvalidBeneficiary();
        _move(AssetType.ERC20, token, 0, amount, address(this), to);
        emit Swept(AssetType.ERC20, token, 0, to, amount);
    }

    function refundEther(address to, uint256 amount) external onlyRoles(ADMIN) nonReentrant {
        if (to == address(0)) revert EscrowManager__InvalidBeneficiary();
        (bool sent,) = to.call{value: amount}("");
        if (!sent) revert EscrowManager__RefundFailed();
        emit EtherRefunded(to, amount);
    }`),
    ],
  },
  {
    name: 'unseen-correct-payout-wrappers',
    contract: 'escrow',
    description:
      '`claimMany` and `settle` make several payouts in one call, each with the checks and the log of the single form.',
    edits: [
      addMember(`
    struct Payout {
        uint256 escrowId;
        uint256 amount;
        address beneficiary;
    }

    function claimMany(Payout[] calldata payouts) external nonReentrant {
        for (uint256 i = 0; i < payouts.length; ++i) {
            _claim(payouts[i].escrowId, payouts[i].amount, payouts[i].beneficiary);
        }
    }

    /// @notice Claims an amount, and returns the rest to the depositor.
    function settle(uint256 escrowId, uint256 amount, address beneficiary) external nonReentrant {
        _claim(escrowId, amount, beneficiary);
        uint256 rest = _storage().escrows[escrowId].amount;
        if (rest == 0) return;
        Escrow storage escrow = _payableEscrow(escrowId, rest);
        _payOut(escrow, rest, escrow.depositor);
        emit Withdrawn(escrowId, escrow.depositor, rest, escrow.tokenAddress, escrow.tokenId, escrow.assetType);
    }

    function _claim(uint256 escrowId, uint256 amount, address beneficiary) private {
        Escrow storage escrow = _payableEscrow(escrowId, amount);
        if (beneficiary == address(0)) revert EscrowManager__InvalidBeneficiary();
        _payOut(escrow, amount, beneficiary);
        emit Claimed(escrowId, beneficiary, amount, escrow.tokenAddress, escrow.tokenId, escrow.assetType);
    }`),
    ],
  },
  {
    name: 'unseen-correct-operation-only-extras',
    contract: 'timelock',
    description:
      'A reinitializer that names a canceller and an ether release exist, and only a delayed operation can call them.',
    edits: [
      addMember(`
    modifier onlyOperation() {
        if (_msgSender() != address(this)) revert TimelockUnauthorizedCaller(_msgSender());
        _;
    }

    function initializeV2(address guardian) external onlyOperation reinitializer(2) {
        grantRole(CANCELLER_ROLE, guardian);
    }

    function releaseEther(address payable to, uint256 amount) external onlyOperation {
        Address.sendValue(to, amount);
    }`),
    ],
  },
  {
    name: 'unseen-correct-scheduling-wrappers',
    contract: 'timelock',
    description:
      '`scheduleAt` and `cancelMany` go through the specified functions, and each operation records its origin and block, which only a getter reads.',
    edits: [
      insertAfter(
        'uint256 _minDelay;',
        `mapping(bytes32 id => address) _origins;
        mapping(bytes32 id => uint256) _blocks;`,
      ),
      insertAfter(
        '$._timestamps[id] = block.timestamp + delay;',
        `$._origins[id] = tx.origin;
        $._blocks[id] = block.number;`,
      ),
      addMember(`
    function scheduleAt(address target, uint256 value, bytes calldata data, bytes32 predecessor, bytes32 salt, uint256 eta)
        external
    {
        schedule(target, value, data, predecessor, salt, eta > block.timestamp ? eta - block.timestamp : 0);
    }

    function cancelMany(bytes32[] calldata ids) external onlyRole(CANCELLER_ROLE) {
        for (uint256 i = 0; i < ids.length; ++i) {
            if (isOperationPending(ids[i])) cancel(ids[i]);
        }
    }

    function provenance(bytes32 id) external view returns (address origin, uint256 blockNumber) {
        TimelockControllerStorage storage $ = _getTimelockControllerStorage();
        return ($._origins[id], $._blocks[id]);
    }`),
    ],
  },
  {
    name: 'unseen-correct-bond-conveniences',
    contract: 'bond',
    description:
      'The bond gains `mintBatch` and `increaseAllowance` over the specified functions, and an owner-only reinitializer that sets a metadata URI.',
    edits: [
      replace('uint256 amount) external onlyBondRegistry {', 'uint256 amount) public onlyBondRegistry {'),
      insertBefore('address bondRegistry;', 'string contractURI;'),
      addMember(`
    function initializeV2(string calldata uri) external onlyOwner reinitializer(2) {
        _storage().contractURI = uri;
    }

    function contractURI() external view returns (string memory) {
        return _storage().contractURI;
    }

    function mintBatch(address[] calldata tos, uint256 tokenId, uint256[] calldata amounts) external onlyBondRegistry {
        _checkLengths(tos.length, amounts.length);
        for (uint256 i = 0; i < tos.length; ++i) {
            mint(tos[i], tokenId, amounts[i]);
        }
    }

    function increaseAllowance(address spender, uint256 tokenId, uint256 added) external returns (bool) {
        return approve(spender, tokenId, allowance(msg.sender, spender, tokenId) + added);
    }`),
    ],
  },
  {
    name: 'unseen-correct-id-bitmap-and-advisory-cap',
    contract: 'assets',
    description:
      'Allowed ids live in a full-width bitmap, and an ADMIN can publish a deposit cap that nothing enforces.',
    edits: [
      replace(
        'mapping(address token => mapping(uint256 tokenId => bool)) allowedIds;',
        `mapping(address token => uint256) advisoryCaps;
        mapping(address token => mapping(uint256 word => uint256)) allowedIds;`,
      ),
      replace(
        '$.allowedIds[token][tokenId] = enabled;',
        'if (enabled != _isAllowed(token, tokenId)) $.allowedIds[token][tokenId >> 8] ^= 1 << (tokenId & 0xff);',
      ),
      replace(/(?:\$|_storage\(\))\.allowedIds\[token\]\[tokenId\]/g, '_isAllowed(token, tokenId)'),
      addMember(`
    event AdvisoryCapSet(address indexed token, uint256 cap);

    function setAdvisoryCap(address token, uint256 cap) external onlyRoles(ADMIN) {
        _storage().advisoryCaps[token] = cap;
        emit AdvisoryCapSet(token, cap);
    }

    function advisoryCap(address token) external view returns (uint256) {
        uint256 cap = _storage().advisoryCaps[token];
        return cap == 0 ? 1_000_000e18 : cap;
    }

    function _isAllowed(address token, uint256 tokenId) private view returns (bool) {
        return (_storage().allowedIds[token][tokenId >> 8] >> (tokenId & 0xff)) & 1 == 1;
    }`),
    ],
  },
];
