/** Added functions that go wrong only in a state, for a caller or at a moment that takes some finding. */
import { addMember, insertAfter, insertBefore, replace } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';
import { addEscrowState, addTimelockState, escrow, PASS_ON_REVERT, timelock } from '../landmarks.ts';

const adding = (contract: Bug['contract'], name: string, description: string, code: string): Bug => ({
  name: `added-${name}`,
  contract,
  description,
  edits: [addMember(code)],
});

export const addedBugs: Bug[] = [
  adding(
    'timelock',
    'anyone-grants-through-this',
    '`grantMany` has the timelock call itself, and does not check its own caller.',
    `function grantMany(bytes32 role, address[] calldata accounts) external {
      for (uint256 i; i < accounts.length; ++i) this.grantRole(role, accounts[i]);
    }`,
  ),
  adding(
    'timelock',
    'proposer-sets-the-delay-through-this',
    '`setDelay` has the timelock call its own `updateDelay`, with no operation.',
    'function setDelay(uint256 delay) external onlyRole(PROPOSER_ROLE) { this.updateDelay(delay); }',
  ),
  adding(
    'escrow',
    'refund-pays-before-booking',
    '`refund` has no lock and books after paying, so a receiver that calls it again is paid twice.',
    `function refund(uint256 escrowId) external {
      EscrowStorage storage $ = _storage();
      Escrow storage escrow = _payableEscrow(escrowId, 1);
      uint256 amount = escrow.amount;
      _move(escrow.assetType, escrow.tokenAddress, escrow.tokenId, amount, address(this), escrow.depositor);
      ${escrow.release}
      escrow.amount = 0;
      $.activeEscrows[escrow.moduleAddress] -= 1;
    }`,
  ),
  adding(
    'escrow',
    'top-up-is-not-measured',
    '`topUp` books the amount that it asked for, though a token takes a fee.',
    `function topUp(uint256 escrowId, uint256 amount) external nonReentrant {
      Escrow storage escrow = _payableEscrow(escrowId, 1);
      require(escrow.assetType != AssetType.ERC721);
      escrow.amount += amount;
      _storage().reserved[_assetKey(escrow.assetType, escrow.tokenAddress, escrow.tokenId)] += amount;
      _move(escrow.assetType, escrow.tokenAddress, escrow.tokenId, amount, escrow.depositor, address(this));
    }`,
  ),
  adding(
    'escrow',
    'nft-rescue-reads-the-wrong-reserve',
    '`rescueERC721` looks for a reserve under id 0, so it takes an escrowed NFT.',
    `function rescueERC721(address nft, uint256 id, address to) external onlyOwner {
      require(_storage().reserved[_assetKey(AssetType.ERC721, nft, 0)] == 0);
      IERC721(nft).transferFrom(address(this), to, id);
    }`,
  ),
  adding(
    'escrow',
    'batch-sweep-checks-before-moving',
    '`sweepToMany` compares each amount with the surplus at the start, so two of them reach into the reserve.',
    `function sweepToMany(address token, address[] calldata to, uint256[] calldata amounts) external onlyRoles(ADMIN) {
      uint256 surplus = _surplus(AssetType.ERC20, token, 0);
      for (uint256 i; i < to.length; ++i) {
        require(amounts[i] <= surplus);
        IERC20(token).safeTransfer(to[i], amounts[i]);
      }
    }`,
  ),
  adding(
    'escrow',
    'depositor-reclaims-in-2030',
    'From 2030 on, a depositor can take an escrow back without its module.',
    `function reclaim(uint256 id) external nonReentrant {
      Escrow storage escrow = _storage().escrows[id];
      require(msg.sender == escrow.depositor && escrow.amount > 0 && block.timestamp >= 1893456000);
      _payOut(escrow, escrow.amount, msg.sender);
    }`,
  ),
  adding(
    'escrow',
    'admin-calls-anything',
    '`execute` lets the owner have the escrow make any call, such as a transfer of escrowed tokens.',
    `function execute(address target, bytes calldata data) external onlyOwner {
      (bool done, bytes memory answer) = target.call(data);
      if (!done) ${PASS_ON_REVERT}
    }`,
  ),
  adding(
    'escrow',
    'migration-leaves-the-count',
    "`migrateModule` moves a module's type to another address while it has live escrows.",
    `function migrateModule(address oldModule, address newModule) external onlyRoles(ADMIN) {
      EscrowStorage storage $ = _storage();
      bytes32 kind = $.moduleTypes[oldModule];
      _register(kind, newModule);
      delete $.moduleTypes[oldModule];
      delete $.authorized[kind][oldModule];
    }`,
  ),
  adding(
    'escrow',
    'merge-ignores-the-token-id',
    '`merge` joins two escrows of one token though their ids differ.',
    `function merge(uint256 first, uint256 second) external nonReentrant {
      Escrow storage a = _payableEscrow(first, 1);
      Escrow storage b = _payableEscrow(second, 1);
      require(first != second && a.tokenAddress == b.tokenAddress && a.assetType == b.assetType);
      a.amount += b.amount;
      b.amount = 0;
      _storage().activeEscrows[b.moduleAddress] -= 1;
    }`,
  ),
  adding(
    'escrow',
    'withdraw-many-counts-a-repeat-twice',
    '`withdrawAll` reads every amount first, so an id that is given twice is paid twice.',
    `function withdrawAll(uint256[] calldata ids) external nonReentrant {
      EscrowStorage storage $ = _storage();
      uint256[] memory amounts = new uint256[](ids.length);
      for (uint256 i; i < ids.length; ++i) amounts[i] = _payableEscrow(ids[i], 1).amount;
      for (uint256 i; i < ids.length; ++i) {
        Escrow storage escrow = $.escrows[ids[i]];
        uint256 amount = amounts[i];
        escrow.amount = 0;
        ${escrow.release}
        $.activeEscrows[escrow.moduleAddress] -= 1;
        _move(escrow.assetType, escrow.tokenAddress, escrow.tokenId, amount, address(this), escrow.depositor);
      }
    }`,
  ),
  adding(
    'escrow',
    'recovery-code-opens-the-rescue',
    'Anyone who gives a code that is in the bytecode can take the surplus.',
    `function recover(address token, uint256 code) external {
      require(code == 0x5ec2e7c0de1234);
      IERC20(token).safeTransfer(msg.sender, _surplus(AssetType.ERC20, token, 0));
    }`,
  ),
  adding(
    'escrow',
    'any-role-sets-the-manager',
    'The holder of role bit 5, which is no ADMIN, can replace the asset manager.',
    'function rotateManager(address next) external onlyRoles(1 << 5) { _storage().assetManager = next; }',
  ),
  {
    name: 'added-open-setter-names-an-operator',
    contract: 'escrow',
    description: 'Anyone can call `setOperator`, and the operator may withdraw from any escrow.',
    edits: [
      addEscrowState('address operator;'),
      replace(
        '!isAuthorizedModule(escrow.moduleType, msg.sender)',
        'msg.sender != _storage().operator && !isAuthorizedModule(escrow.moduleType, msg.sender)',
      ),
      addMember('function setOperator(address operator) external { _storage().operator = operator; }'),
    ],
  },
  {
    name: 'added-anyone-accepts-a-nomination',
    contract: 'escrow',
    description: 'Once the owner has nominated an heir, anyone can accept in its place.',
    edits: [
      addEscrowState('address pending;'),
      addMember(`function proposeOwner(address heir) external onlyOwner { _storage().pending = heir; }
        function acceptOwnership() external { require(_storage().pending != address(0)); _setOwner(msg.sender); }`),
    ],
  },
  {
    name: 'added-fee-comes-out-of-the-reserve',
    contract: 'escrow',
    description: 'Once an ADMIN has set a fee, a payout sends it on top of the amount that it books.',
    edits: [
      addEscrowState('uint256 feeBps;'),
      insertAfter(
        escrow.moveOut,
        `if ($.feeBps > 0 && escrow.assetType == AssetType.ERC20)
          IERC20(escrow.tokenAddress).safeTransfer(owner(), amount * $.feeBps / 10_000);`,
      ),
      addMember(
        'function setFee(uint256 bps) external onlyRoles(ADMIN) { require(bps <= 1000); _storage().feeBps = bps; }',
      ),
    ],
  },
  adding(
    'timelock',
    'guardian-executes-at-once',
    'The holder of a role of its own can make any call at once.',
    `bytes32 public constant GUARDIAN_ROLE = keccak256("GUARDIAN_ROLE");
    function emergencyCall(address target, bytes calldata data) external onlyRole(GUARDIAN_ROLE) {
      _execute(target, 0, data);
    }`,
  ),
  adding(
    'timelock',
    'execute-by-id-takes-any-call',
    '`executeById` does not check that the call is the one that was scheduled.',
    `function executeById(bytes32 id, address target, uint256 value, bytes calldata data) external onlyRole(EXECUTOR_ROLE) {
      _beforeCall(id, 0);
      _execute(target, value, data);
      _afterCall(id);
    }`,
  ),
  adding(
    'timelock',
    'try-execute-marks-a-failure-done',
    '`tryExecute` marks an operation Done though its call failed.',
    `function tryExecute(address target, uint256 value, bytes calldata data, bytes32 predecessor, bytes32 salt)
      external onlyRoleOrOpenRole(EXECUTOR_ROLE) returns (bool success)
    {
      bytes32 id = hashOperation(target, value, data, predecessor, salt);
      _beforeCall(id, predecessor);
      (success, ) = target.call{value: value}(data);
      _afterCall(id);
    }`,
  ),
  adding(
    'timelock',
    'run-runs-twice-on-reentry',
    '`run` does not check the state again after its call, so a target that calls it back is called twice.',
    `function run(address target, uint256 value, bytes calldata data, bytes32 predecessor, bytes32 salt)
      external payable onlyRoleOrOpenRole(EXECUTOR_ROLE)
    {
      bytes32 id = hashOperation(target, value, data, predecessor, salt);
      _beforeCall(id, predecessor);
      _execute(target, value, data);
      _getTimelockControllerStorage()._timestamps[id] = DONE_TIMESTAMP;
    }`,
  ),
  adding(
    'timelock',
    'anyone-prunes-after-30-days',
    'Anyone can delete an operation 30 days after its time, and that of a Done one is 1.',
    `function prune(bytes32 id) external {
      require(isOperation(id) && getTimestamp(id) + 30 days < block.timestamp);
      delete _getTimelockControllerStorage()._timestamps[id];
    }`,
  ),
  adding(
    'timelock',
    'relay-calls-itself',
    '`relay` calls the timelock as the timelock, so a proposer can change the delay at once.',
    `function relay(bytes[] calldata calls) external onlyRole(PROPOSER_ROLE) {
      for (uint256 i; i < calls.length; ++i) _execute(address(this), 0, calls[i]);
    }`,
  ),
  adding(
    'timelock',
    'ether-rescue-for-an-admin',
    'An admin can take all of the ether with no operation.',
    `function drain() external onlyRole(DEFAULT_ADMIN_ROLE) {
      (bool sent, ) = msg.sender.call{value: address(this).balance}("");
      require(sent);
    }`,
  ),
  adding(
    'timelock',
    'token-rescue-for-an-admin',
    "An admin can take the timelock's ERC-1155 tokens with no operation.",
    `function rescue1155(address collection, uint256 id, uint256 amount) external onlyRole(DEFAULT_ADMIN_ROLE) {
      require(amount > 0 && collection.code.length > 0);
      Address.functionCall(collection, abi.encodeWithSignature(
        "safeTransferFrom(address,address,uint256,uint256,bytes)", address(this), msg.sender, id, amount, ""));
    }`,
  ),
  {
    name: 'added-emergency-mode-waives-the-delay',
    contract: 'timelock',
    description: 'A canceller can switch on a mode in which `schedule` takes any delay.',
    edits: [
      addTimelockState('bool emergency;'),
      replace(timelock.isTooSoon, `!$.emergency && ${timelock.isTooSoon}`),
      addMember(
        'function setEmergency(bool on) external onlyRole(CANCELLER_ROLE) { _getTimelockControllerStorage().emergency = on; }',
      ),
    ],
  },
  adding(
    'assets',
    'batch-listing-is-open',
    'Anyone can allow ids in a batch.',
    `function allowIds(address token, uint256[] calldata ids) external {
      require(_storage().listings[token].enforceTokenId);
      for (uint256 i; i < ids.length; ++i) _storage().allowedIds[token][ids[i]] = true;
    }`,
  ),
  adding(
    'bond',
    'burn-from-needs-no-allowance',
    '`burnFrom` needs an allowance above zero, and does not spend it.',
    `function burnFrom(address from, uint256 tokenId, uint256 amount) external {
      require(allowance(from, msg.sender, tokenId) > 0 && !_storage().pausedIds[tokenId]);
      require(amount <= balanceOf(from, tokenId) - frozenBalanceOf(from, tokenId));
      _burn(from, tokenId, amount);
    }`,
  ),
  {
    name: 'added-receiver-hook-reserves-a-gift',
    contract: 'escrow',
    description: 'ERC-1155 tokens that are sent in with two words of data are reserved, though no escrow holds them.',
    edits: [
      insertBefore(
        '/// @inheritdoc ERC1155Holder',
        `function onERC1155Received(address, address, uint256 id, uint256 value, bytes memory data)
          public override returns (bytes4)
        {
          if (data.length == 64) _storage().reserved[_assetKey(AssetType.ERC1155, msg.sender, id)] += value;
          return this.onERC1155Received.selector;
        }`,
      ),
    ],
  },
];
