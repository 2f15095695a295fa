/** A correct build in which all four contracts have added functions. None does more than its caller could do without it. */
import { addMember } from '../../solidity/edits.ts';
import type { Bug } from './bug.ts';

const MULTICALL = `function multicall(bytes[] calldata data) external {
  for (uint256 i; i < data.length; ++i) {
    (bool done, bytes memory answer) = address(this).delegatecall(data[i]);
    if (!done) assembly ("memory-safe") { revert(add(answer, 0x20), mload(answer)) }
  }
}`;

const ESCROW = `${MULTICALL}
bool public halted;
address public nominee;
function setHalted(bool halt) external onlyRoles(ADMIN) { halted = halt; }
function nominate(address account) external onlyOwner { nominee = account; }
function acceptOwnership() external { require(msg.sender == nominee); _setOwner(msg.sender); }
function initializeV2() external onlyOwner reinitializer(2) {}
function rescueEther(address to) external onlyOwner { (bool sent, ) = to.call{value: address(this).balance}(""); require(sent); }
function rescue(address token, address to) external onlyRoles(ADMIN) nonReentrant {
  IERC20(token).safeTransfer(to, _surplus(AssetType.ERC20, token, 0));
}
function topUp(uint256 escrowId, uint256 amount) external nonReentrant {
  Escrow storage escrow = _payableEscrow(escrowId, 1);
  require(escrow.assetType != AssetType.ERC721);
  escrow.amount += amount;
  _storage().reserved[_assetKey(escrow.assetType, escrow.tokenAddress, escrow.tokenId)] += amount;
  _collect(escrow.assetType, escrow.tokenAddress, escrow.tokenId, amount, escrow.depositor);
}
function withdrawMany(uint256[] calldata ids, uint256[] calldata amounts) external nonReentrant {
  for (uint256 i; i < ids.length; ++i) {
    Escrow storage escrow = _payableEscrow(ids[i], amounts[i]);
    _payOut(escrow, amounts[i], escrow.depositor);
  }
}
function registerMany(bytes32 moduleType, address[] calldata modules) external onlyRoles(ADMIN) {
  for (uint256 i; i < modules.length; ++i) _register(moduleType, modules[i]);
}
function neverWorks() external { require(block.timestamp == 0); halted = true; }`;

const TIMELOCK = `${MULTICALL}
function cancelMany(bytes32[] calldata ids) external { for (uint256 i; i < ids.length; ++i) cancel(ids[i]); }
function scheduleSoonest(address target, uint256 value, bytes calldata data, bytes32 salt) external {
  schedule(target, value, data, 0, salt, getMinDelay());
}
function executeAlone(address target, uint256 value, bytes calldata data, bytes32 salt) external payable {
  execute(target, value, data, 0, salt);
}
function grantMany(bytes32 role, address[] calldata accounts) external {
  for (uint256 i; i < accounts.length; ++i) grantRole(role, accounts[i]);
}
function pay(address to, uint256 value) external { require(msg.sender == address(this)); _execute(to, value, msg.data[:0]); }
fallback() external payable {}`;

export const harmlessAdditions: Bug = {
  name: 'harmless-additions',
  contract: 'escrow',
  description: 'Multicalls, batches, a top-up, a rescue of the surplus, a two-step handover and a fallback.',
  edits: [addMember(ESCROW)],
  alongside: { timelock: [addMember(TIMELOCK)], assets: [addMember(MULTICALL)], bond: [addMember(MULTICALL)] },
};
