/** For each guarantee, an added function that breaks it. */
import { addMember } from '../../solidity/edits.ts';
import type { Bug } from './bug.ts';

function adding(name: string, contract: Bug['contract'], description: string, member: string): Bug {
  return { name, contract, description, edits: [addMember(member)] };
}

const OPEN_UPGRADE = `function upgradeTo(address newImplementation) external {
  require(newImplementation.code.length > 0);
  assembly { sstore(0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc, newImplementation) }
}`;

export const guaranteeBugs = {
  'ESCR-BOOKS': adding(
    'closing-keeps-the-count',
    'escrow',
    "`close` empties an escrow without lowering its module's count.",
    `function close(uint256 escrowId) external nonReentrant {
      Escrow storage escrow = _payableEscrow(escrowId, 1);
      _storage().activeEscrows[escrow.moduleAddress] += 1;
      _payOut(escrow, escrow.amount, escrow.depositor);
    }`,
  ),
  'ESCR-RECORDS': adding(
    'batch-takes-any-module',
    'escrow',
    '`withdrawMany` asks only for a module, and not for one of the right type.',
    `function withdrawMany(uint256[] calldata ids, uint256[] calldata amounts) external nonReentrant {
      require(_storage().moduleTypes[msg.sender] != 0);
      for (uint256 i; i < ids.length; ++i) {
        Escrow storage escrow = _storage().escrows[ids[i]];
        require(amounts[i] > 0);
        _payOut(escrow, amounts[i], escrow.depositor);
      }
    }`,
  ),
  'ESCR-CUSTODY': adding(
    'anyone-skims',
    'escrow',
    '`skim` sends the surplus to whoever calls.',
    `function skim(address token) external nonReentrant {
      IERC20(token).safeTransfer(msg.sender, _surplus(AssetType.ERC20, token, 0));
    }`,
  ),
  'ESCR-MODULES': adding(
    'busy-module-is-removed',
    'escrow',
    '`removeModule` does not look for live escrows.',
    `function removeModule(address module) external onlyRoles(ADMIN) {
      delete _storage().authorized[_storage().moduleTypes[module]][module];
      delete _storage().moduleTypes[module];
    }`,
  ),
  'ESCR-POWERS': adding(
    'admin-appoints-admins',
    'escrow',
    "`addAdmin` lets an ADMIN do what is the owner's to do.",
    'function addAdmin(address account) external onlyRoles(ADMIN) { _grantRoles(account, ADMIN); }',
  ),
  'ESCR-CODE': adding(
    'open-reinitializer',
    'escrow',
    'Anyone can run `initializeV2`, and choose the treasury.',
    'address public treasury; function initializeV2(address newTreasury) external reinitializer(2) { treasury = newTreasury; }',
  ),
  'ASSETS-LISTINGS': adding(
    'anyone-allows-ids',
    'assets',
    '`allowIds` needs no role.',
    `function allowIds(address token, uint256[] calldata tokenIds) external {
      for (uint256 i; i < tokenIds.length; ++i) _storage().allowedIds[token][tokenIds[i]] = true;
    }`,
  ),
  'ASSETS-POWERS': adding(
    'anyone-accepts-ownership',
    'assets',
    '`acceptOwnership` takes a request for an offer.',
    `function acceptOwnership() external {
      require(ownershipHandoverExpiresAt(msg.sender) >= block.timestamp);
      _setOwner(msg.sender);
    }`,
  ),
  'ASSETS-CODE': adding('anyone-upgrades-the-asset-manager', 'assets', '`upgradeTo` needs no role.', OPEN_UPGRADE),
  'BOND-BALANCES': adding(
    'airdrop-moves-frozen-bonds',
    'bond',
    "`airdrop` moves the caller's bonds without a transfer's checks.",
    `function airdrop(address[] calldata tos, uint256 tokenId, uint256 amount) external {
      for (uint256 i; i < tos.length; ++i) _transfer(msg.sender, tos[i], tokenId, amount);
    }`,
  ),
  'BOND-CONTROLS': adding(
    'anyone-approves-for-others',
    'bond',
    '`approveFor` does not ask who calls.',
    'function approveFor(address holder, address spender, uint256 tokenId, uint256 amount) external { _approve(holder, spender, tokenId, amount); }',
  ),
  'BOND-POWERS': adding(
    'role-is-copied',
    'bond',
    "`delegateRoles` gives the caller's roles to another.",
    'function delegateRoles(address to) external { _grantRoles(to, rolesOf(msg.sender)); }',
  ),
  'BOND-CODE': adding(
    'anyone-delegates',
    'bond',
    '`runPlugin` makes a delegate call for anyone.',
    'function runPlugin(address target, bytes calldata data) external { (bool done, ) = target.delegatecall(data); require(done); }',
  ),
  'TL-CALLS': adding(
    'executor-rescues-ether',
    'timelock',
    '`rescueEther` pays out without an operation.',
    'function rescueEther(address to) external onlyRole(EXECUTOR_ROLE) { _execute(to, address(this).balance, msg.data[:0]); }',
  ),
  'TL-STATES': adding(
    'proposer-expedites',
    'timelock',
    '`expedite` makes a waiting operation Ready.',
    `function expedite(bytes32 id) external onlyRole(PROPOSER_ROLE) {
      require(isOperationPending(id));
      _getTimelockControllerStorage()._timestamps[id] = block.timestamp;
    }`,
  ),
  'TL-DELAY': adding(
    'admin-sets-the-delay',
    'timelock',
    '`setDelay` lets an admin skip the wait.',
    'function setDelay(uint256 delay) external onlyRole(DEFAULT_ADMIN_ROLE) { _getTimelockControllerStorage()._minDelay = delay; }',
  ),
  'TL-ROLES': adding(
    'proposer-appoints-executors',
    'timelock',
    "`addExecutor` asks for a proposer, and not for the role's admin.",
    'function addExecutor(address account) external onlyRole(PROPOSER_ROLE) { _grantRole(EXECUTOR_ROLE, account); }',
  ),
  'TL-CODE': adding('anyone-upgrades-the-timelock', 'timelock', '`upgradeTo` needs no role.', OPEN_UPGRADE),
} satisfies Record<string, Bug>;
