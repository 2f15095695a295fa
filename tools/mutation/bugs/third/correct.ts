/** Builds that differ from the bundled ones and still meet the specification. */
import { addMember, insertAfter, insertBefore, remove, replace } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';

export const correctVariants: Bug[] = [
  {
    name: 'third-correct-escrow-multicall',
    contract: 'escrow',
    description:
      "The escrow inherits OpenZeppelin's Multicall, which is not payable and keeps the caller, and shows its two counters.",
    edits: [
      insertBefore(
        'import {Administered} from "./access/Administered.sol";',
        'import {Multicall} from "@openzeppelin/contracts/utils/Multicall.sol";',
      ),
      replace('ERC721Holder, ERC1155Holder {', 'ERC721Holder, ERC1155Holder, Multicall {'),
      addMember(`
    function reservedOf(AssetType assetType, address token, uint256 tokenId) external view returns (uint256) {
        return _storage().reserved[_assetKey(assetType, token, tokenId)];
    }

    function activeEscrowsOf(address moduleAddress) external view returns (uint256) {
        return _storage().activeEscrows[moduleAddress];
    }`),
    ],
  },
  {
    name: 'third-correct-escrow-conveniences',
    contract: 'escrow',
    description:
      'The escrow gains a split claim, a full refund, a sweep of the whole surplus and a module swap, each with the checks of the single calls.',
    edits: [
      addMember(`
    struct Share {
        address beneficiary;
        uint256 amount;
    }

    function claimSplit(uint256 escrowId, Share[] calldata shares) external nonReentrant {
        for (uint256 i = 0; i < shares.length; ++i) {
            (address beneficiary, uint256 amount) = (shares[i].beneficiary, shares[i].amount);
            Escrow storage escrow = _payableEscrow(escrowId, amount);
            if (beneficiary == address(0)) revert EscrowManager__InvalidBeneficiary();
            _payOut(escrow, amount, beneficiary);
            emit Claimed(escrowId, beneficiary, amount, escrow.tokenAddress, escrow.tokenId, escrow.assetType);
        }
    }

    function refund(uint256 escrowId) external nonReentrant returns (uint256 amount) {
        amount = _storage().escrows[escrowId].amount;
        Escrow storage escrow = _payableEscrow(escrowId, amount);
        _payOut(escrow, amount, escrow.depositor);
        emit Withdrawn(escrowId, escrow.depositor, amount, escrow.tokenAddress, escrow.tokenId, escrow.assetType);
    }

    function rescue(AssetType assetType, address token, uint256 tokenId) external onlyRoles(ADMIN) nonReentrant {
        _checkAsset(assetType, tokenId);
        uint256 amount = _surplus(assetType, token, tokenId);
        if (amount == 0) revert EscrowManager__InvalidSweepAmount();
        _move(assetType, token, tokenId, amount, address(this), msg.sender);
        emit Swept(assetType, token, tokenId, msg.sender, amount);
    }

    function replaceModule(address previous, address next) external onlyRoles(ADMIN) {
        bytes32 moduleType = _storage().moduleTypes[previous];
        deactivateModule(moduleType, previous);
        _register(moduleType, next);
    }`),
      replace(
        'function deactivateModule(bytes32 moduleType, address moduleAddress) external',
        'function deactivateModule(bytes32 moduleType, address moduleAddress) public',
      ),
    ],
  },
  {
    name: 'third-correct-escrow-plain-storage',
    contract: 'escrow',
    description:
      'The escrow keeps its state from slot 0, with nested reserves, one record per module and authorization derived from the type.',
    edits: [
      insertBefore(
        '/// @custom:storage-location erc7201:lockstep.storage.EscrowManager',
        'struct Module { uint256 active; bytes32 moduleType; }',
      ),
      replace('mapping(address module => bytes32) moduleTypes;', 'mapping(address module => Module) modules;'),
      remove('mapping(bytes32 moduleType => mapping(address module => bool)) authorized;'),
      remove('mapping(address module => uint256) activeEscrows;'),
      replace(
        'mapping(bytes32 assetKey => uint256) reserved;',
        'mapping(AssetType => mapping(address => mapping(uint256 => uint256))) reserved;',
      ),
      replace(/\.moduleTypes\[([\w.]+)\]/g, '.modules[$1].moduleType'),
      replace(/\.activeEscrows\[([\w.]+)\]/g, '.modules[$1].active'),
      replace(/\.reserved\[_assetKey\(([\w.]+), ([\w.]+), ([\w.]+)\)\]/g, '.reserved[$1][$2][$3]'),
      remove('delete $.authorized[moduleType][moduleAddress];'),
      remove('$.authorized[moduleType][moduleAddress] = true;'),
      replace(
        'return _storage().authorized[moduleType][moduleAddress];',
        'return moduleType != bytes32(0) && _storage().modules[moduleAddress].moduleType == moduleType;',
      ),
      replace('$.slot := STORAGE_LOCATION', '$.slot := 0'),
    ],
  },
  {
    name: 'third-correct-escrow-gas-tricks',
    contract: 'escrow',
    description:
      'The escrow has a transient lock, unchecked arithmetic where it cannot overflow, and a reserve key hashed in assembly.',
    edits: [
      remove('import {ReentrancyGuard} from "solady/src/utils/ReentrancyGuard.sol";'),
      replace('Administered, ReentrancyGuard, ', 'Administered, '),
      replace('escrowId = ++$.lastEscrowId;', 'unchecked { escrowId = ++$.lastEscrowId; }'),
      replace('$.activeEscrows[msg.sender] += 1;', 'unchecked { ++$.activeEscrows[msg.sender]; }'),
      replace(/escrow\.amount -= amount;[^]*?-= 1;/, 'unchecked {\n$&\n}'),
      replace(
        'return keccak256(abi.encode(assetType, token, tokenId));',
        `uint256 head = uint256(uint8(assetType)) << 160 | uint160(token);
        bytes32 key;
        assembly ("memory-safe") {
            mstore(0, head)
            mstore(32, tokenId)
            key := keccak256(0, 64)
        }
        return key;`,
      ),
      addMember(`
    error Reentrancy();

    bool private transient entered;

    modifier nonReentrant() {
        if (entered) revert Reentrancy();
        entered = true;
        _;
        entered = false;
    }`),
    ],
  },
  {
    name: 'third-correct-timelock-batches',
    contract: 'timelock',
    description:
      'The timelock gains list forms of cancel and grantRole, scheduling at the minimum delay and an execute that skips what is not ready.',
    edits: [
      addMember(`
    function cancelMany(bytes32[] calldata ids) external {
        for (uint256 i = 0; i < ids.length; ++i) cancel(ids[i]);
    }

    function grantRoleToMany(bytes32 role, address[] calldata accounts) external {
        for (uint256 i = 0; i < accounts.length; ++i) grantRole(role, accounts[i]);
    }

    function scheduleSoonest(address target, uint256 value, bytes calldata data, bytes32 predecessor, bytes32 salt) external {
        schedule(target, value, data, predecessor, salt, getMinDelay());
    }

    function executeWhenReady(address target, uint256 value, bytes calldata data, bytes32 predecessor, bytes32 salt)
        external
        returns (bool ready)
    {
        ready = isOperationReady(hashOperation(target, value, data, predecessor, salt));
        if (ready) execute(target, value, data, predecessor, salt);
    }`),
    ],
  },
  {
    name: 'third-correct-timelock-records',
    contract: 'timelock',
    description:
      'The timelock keeps a record per operation and a list of ids in another namespace, and copies return data only on failure.',
    edits: [
      insertBefore(
        '/// @custom:storage-location erc7201:openzeppelin.storage.TimelockController',
        'struct Operation { bool done; uint256 readyAt; }',
      ),
      remove('mapping(bytes32 id => uint256) _timestamps;'),
      insertAfter('uint256 _minDelay;', 'bytes32[] _history;\nmapping(bytes32 id => Operation) _operations;'),
      replace('StorageLocation = 0x9a37', 'StorageLocation = 0x51c4'),
      replace(
        'return $._timestamps[id];',
        'return $._operations[id].done ? DONE_TIMESTAMP : $._operations[id].readyAt;',
      ),
      replace(
        '$._timestamps[id] = block.timestamp + delay;',
        '$._operations[id].readyAt = block.timestamp + delay;\n$._history.push(id);',
      ),
      replace('delete $._timestamps[id];', 'delete $._operations[id];'),
      replace('$._timestamps[id] = DONE_TIMESTAMP;', '$._operations[id].done = true;'),
      replace(
        /\(bool success, bytes memory returndata\) = target\.call[^]*?returndata\);/,
        `bool success;
        assembly ("memory-safe") {
            let buffer := mload(0x40)
            calldatacopy(buffer, data.offset, data.length)
            success := call(gas(), target, value, buffer, data.length, 0, 0)
            if and(iszero(success), gt(returndatasize(), 0)) {
                returndatacopy(buffer, 0, returndatasize())
                revert(buffer, returndatasize())
            }
        }
        if (!success) Address.verifyCallResult(false, "");`,
      ),
      addMember(`
    function scheduledCount() external view returns (uint256) {
        return _getTimelockControllerStorage()._history.length;
    }`),
    ],
  },
  {
    name: 'third-correct-assets-bitmap',
    contract: 'assets',
    description:
      'The asset manager keeps its allowed ids in a bitmap, and gains a list form of setAssetTokenId with the same checks.',
    edits: [
      insertBefore(
        'import {Administered} from "./access/Administered.sol";',
        'import {BitMaps} from "@openzeppelin/contracts/utils/structs/BitMaps.sol";',
      ),
      insertAfter('contract AssetManager is IAssetManager, Administered {', 'using BitMaps for BitMaps.BitMap;'),
      replace('mapping(uint256 tokenId => bool)) allowedIds;', 'BitMaps.BitMap) allowedIds;'),
      replace('$.allowedIds[token][tokenId] = enabled;', '$.allowedIds[token].setTo(tokenId, enabled);'),
      replace(/allowedIds\[token\]\[tokenId\]/g, 'allowedIds[token].get(tokenId)'),
      replace('uint256 tokenId, bool enabled) external', 'uint256 tokenId, bool enabled) public'),
      addMember(`
    function allowTokenIds(address token, uint256[] calldata tokenIds) external {
        for (uint256 i = 0; i < tokenIds.length; ++i) setAssetTokenId(token, tokenIds[i], true);
    }`),
    ],
  },
  {
    name: 'third-correct-bond-conveniences',
    contract: 'bond',
    description:
      'The bond gains a batch mint, a transfer of the free balance and a relative approval, all through the specified functions.',
    edits: [
      replace(
        'function mint(address to, uint256 tokenId, uint256 amount) external',
        'function mint(address to, uint256 tokenId, uint256 amount) public',
      ),
      addMember(`
    function mintBatch(address[] calldata tos, uint256 tokenId, uint256[] calldata amounts) external {
        _checkLengths(tos.length, amounts.length);
        for (uint256 i = 0; i < tos.length; ++i) mint(tos[i], tokenId, amounts[i]);
    }

    function transferAll(address to, uint256 tokenId) external returns (bool) {
        return transfer(to, tokenId, balanceOf(msg.sender, tokenId) - frozenBalanceOf(msg.sender, tokenId));
    }

    function increaseAllowance(address spender, uint256 tokenId, uint256 added) external returns (bool) {
        return approve(spender, tokenId, allowance(msg.sender, spender, tokenId) + added);
    }`),
    ],
  },
];
