/** More builds that have no bug. Their added functions change what the specified ones do, or can be called back. */
import { addMember, insertAfter, insertBefore, replace } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';
import { addEscrowState, addTimelockState, escrow, timelock } from '../landmarks.ts';

export const correctVariants: Bug[] = [
  {
    name: 'correct-wrappers-that-call-this',
    contract: 'timelock',
    description: "Batches that check their caller's role, and then call the timelock as itself.",
    edits: [
      addMember(`
        function grantMany(bytes32 role, address[] calldata accounts) external onlyRole(getRoleAdmin(role)) {
          for (uint256 i; i < accounts.length; ++i) this.grantRole(role, accounts[i]);
        }
        function cancelAll(bytes32[] calldata ids) external onlyRole(CANCELLER_ROLE) {
          bool isLent = _grantRole(CANCELLER_ROLE, address(this));
          for (uint256 i; i < ids.length; ++i) this.cancel(ids[i]);
          if (isLent) _revokeRole(CANCELLER_ROLE, address(this));
        }
        function run(address target, bytes calldata data, bytes32 salt) external onlyRoleOrOpenRole(EXECUTOR_ROLE) {
          bool isLent = _grantRole(EXECUTOR_ROLE, address(this));
          this.execute(target, 0, data, 0, salt);
          if (isLent) _revokeRole(EXECUTOR_ROLE, address(this));
        }`),
    ],
  },
  {
    name: 'correct-pause-fee-and-split',
    contract: 'escrow',
    description: 'A pause, a fee that comes out of the payout, and functions that split, merge and hand over escrows.',
    edits: [
      addEscrowState('bool paused; uint256 feeBps;'),
      insertBefore(escrow.issueId, 'require(!$.paused);'),
      insertBefore(
        escrow.moveOut,
        `require(!$.paused);
        if ($.feeBps > 0 && escrow.assetType == AssetType.ERC20) {
          uint256 fee = amount / 10_000 * $.feeBps;
          amount -= fee;
          IERC20(escrow.tokenAddress).safeTransfer(owner(), fee);
        }`,
      ),
      addMember(`
        function setPaused(bool paused) external onlyRoles(ADMIN) { _storage().paused = paused; }
        function setFee(uint256 bps) external onlyRoles(ADMIN) { require(bps <= 1000); _storage().feeBps = bps; }
        function split(uint256 escrowId, uint256 amount) external nonReentrant returns (uint256 id) {
          EscrowStorage storage $ = _storage();
          Escrow storage escrow = _payableEscrow(escrowId, amount);
          require(amount < escrow.amount);
          escrow.amount -= amount;
          id = ++$.lastEscrowId;
          $.escrows[id] = escrow;
          $.escrows[id].amount = amount;
          $.activeEscrows[escrow.moduleAddress] += 1;
        }
        function merge(uint256 first, uint256 second) external nonReentrant {
          Escrow storage a = _payableEscrow(first, 1);
          Escrow storage b = _payableEscrow(second, 1);
          require(first != second && a.tokenAddress == b.tokenAddress && a.assetType == b.assetType && a.tokenId == b.tokenId);
          a.amount += b.amount;
          b.amount = 0;
          _storage().activeEscrows[b.moduleAddress] -= 1;
        }
        function refund(uint256 escrowId) external nonReentrant {
          Escrow storage escrow = _payableEscrow(escrowId, 1);
          _payOut(escrow, escrow.amount, escrow.depositor);
        }
        function sweepAll(AssetType assetType, address token, uint256 tokenId, address to) external onlyRoles(ADMIN) nonReentrant {
          _checkAsset(assetType, tokenId);
          uint256 surplus = _surplus(assetType, token, tokenId);
          require(surplus > 0);
          _move(assetType, token, tokenId, surplus, address(this), to);
        }`),
    ],
  },
  {
    name: 'correct-guardian-and-pause',
    contract: 'timelock',
    description: "A guardian's pause, a postponement, and batches of executions.",
    edits: [
      addTimelockState('bool paused;'),
      insertAfter(timelock.setReadyTime, 'require(!$.paused);'),
      replace('(bool success, bytes', 'require(!_getTimelockControllerStorage().paused);\n(bool success, bytes'),
      addMember(`
        bytes32 public constant GUARDIAN_ROLE = keccak256("GUARDIAN_ROLE");
        struct Single { address target; uint256 value; bytes data; bytes32 predecessor; bytes32 salt; }
        function setPaused(bool paused) external onlyRole(GUARDIAN_ROLE) { _getTimelockControllerStorage().paused = paused; }
        function postpone(bytes32 id, uint256 extra) external onlyRole(CANCELLER_ROLE) {
          require(isOperationPending(id));
          _getTimelockControllerStorage()._timestamps[id] += extra;
        }
        function executeMany(Single[] calldata all) external payable {
          for (uint256 i; i < all.length; ++i) execute(all[i].target, all[i].value, all[i].data, all[i].predecessor, all[i].salt);
        }
        function reschedule(address target, uint256 value, bytes calldata data, bytes32 predecessor, bytes32 salt, uint256 delay) external {
          cancel(hashOperation(target, value, data, predecessor, salt));
          schedule(target, value, data, predecessor, salt, delay);
        }
        function setRoleAdmin(bytes32 role, bytes32 admin) external onlyRole(getRoleAdmin(role)) { _setRoleAdmin(role, admin); }
        function transferRole(bytes32 role, address from, address to) external { revokeRole(role, from); grantRole(role, to); }`),
    ],
  },
  {
    name: 'correct-batches-on-the-asset-manager-and-the-bond',
    contract: 'bond',
    description: "Shorthands for the bond functions, and an ADMIN's delisting in batches.",
    edits: [
      addMember(`
        function increaseAllowance(address spender, uint256 tokenId, uint256 amount) external {
          approve(spender, tokenId, allowance(msg.sender, spender, tokenId) + amount);
        }
        function transferAll(address to, uint256 tokenId) external {
          transfer(to, tokenId, balanceOf(msg.sender, tokenId) - frozenBalanceOf(msg.sender, tokenId));
        }
        function mintBatch(address[] calldata tos, uint256 tokenId, uint256 amount) external onlyBondRegistry {
          for (uint256 i; i < tos.length; ++i) _mint(tos[i], tokenId, amount);
        }
        function freezeAll(address account, uint256 tokenId) external {
          freezePartialTokens(account, tokenId, balanceOf(account, tokenId) - frozenBalanceOf(account, tokenId));
        }`),
    ],
    alongside: {
      assets: [
        addMember(`
          function delist(address[] calldata tokens) external onlyRoles(ADMIN) {
            for (uint256 i; i < tokens.length; ++i) delete _storage().listings[tokens[i]];
          }`),
      ],
    },
  },
];
