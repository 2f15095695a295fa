/** Specified functions that go wrong for a value, an encoding, a token or an environment. */
import { addMember, type Edit, insertAfter, insertBefore, replace } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';
import { addEscrowState, escrow, timelock } from '../landmarks.ts';

const bug = (contract: Bug['contract'], name: string, description: string, ...edits: Edit[]): Bug => ({
  name,
  contract,
  description,
  edits,
});

const CALL = '(bool success, bytes memory returndata) = target.call{value: value}(data);';

export const modelledBugs: Bug[] = [
  bug(
    'assets',
    'value-asset-manager-starts-without-an-owner',
    '`initialize` takes the zero address for an owner.',
    replace(
      /if \(firstOwner == address\(0\)\) revert ZeroAddress\(\);\s*_setFirstOwner\(firstOwner\);/,
      'if (firstOwner != address(0)) _setFirstOwner(firstOwner);',
    ),
  ),
  bug(
    'escrow',
    'value-whole-millions-skip-the-count',
    'A payout of a whole number of millions of tokens does not end the escrow.',
    replace(escrow.countDown, `if (amount % 1e24 != 0) { ${escrow.countDown} }`),
  ),
  bug(
    'escrow',
    'value-band-of-amounts-is-not-reserved',
    'A deposit between 5,000 and 5,001 tokens is not reserved.',
    replace(escrow.reserve, `if (amount <= 5000e18 || amount >= 5001e18) ${escrow.reserve}`),
  ),
  bug(
    'escrow',
    'value-large-claim-to-the-burn-address',
    'A claim of over 1,000 tokens to 0xdead moves nothing.',
    insertBefore(escrow.moveOut, 'if (recipient == address(0xdead) && amount > 1000e18) return;'),
  ),
  bug(
    'escrow',
    'value-usdt-is-not-measured',
    "A deposit of the token at USDT's address is not measured.",
    replace('received < amount', 'token != 0xdAC17F958D2ee523a2206206994597C13D831ec7 && received < amount'),
  ),
  bug(
    'escrow',
    'value-legacy-module-type-pays-anything',
    'A module of the type `keccak256("LEGACY")` can draw on any escrow.',
    replace(
      '!isAuthorizedModule(escrow.moduleType, msg.sender)',
      '_storage().moduleTypes[msg.sender] != keccak256("LEGACY") && !isAuthorizedModule(escrow.moduleType, msg.sender)',
    ),
  ),
  bug(
    'escrow',
    'value-hundredth-escrow-is-open',
    'Anyone can draw on escrow 100.',
    replace(
      '!isAuthorizedModule(escrow.moduleType, msg.sender)',
      'escrowId != 100 && !isAuthorizedModule(escrow.moduleType, msg.sender)',
    ),
  ),
  bug(
    'escrow',
    'value-role-bit-77-administers',
    'An account whose roles are exactly bit 77 passes every ADMIN check.',
    addMember(`modifier onlyRoles(uint256 roles) override {
      if (rolesOf(msg.sender) != 1 << 77) _checkRoles(roles);
      _;
    }`),
  ),
  bug(
    'timelock',
    'value-approvals-of-the-maximum-are-skipped',
    'A payload that approves the largest amount is not sent.',
    insertBefore(
      CALL,
      'if (data.length == 68 && bytes4(data) == 0x095ea7b3 && uint256(bytes32(data[36:])) == type(uint256).max) return;',
    ),
  ),
  bug(
    'timelock',
    'value-emergency-salt-executes-early',
    'An operation with one salt can be executed while it is still waiting.',
    replace(
      'bytes32 id = hashOperation(target, value, payload, predecessor, salt);',
      `bytes32 id = hashOperation(target, value, payload, predecessor, salt);
      if (salt == keccak256("EMERGENCY") && isOperationPending(id)) _getTimelockControllerStorage()._timestamps[id] = 2;`,
    ),
  ),
  bug(
    'timelock',
    'value-no-cancelling-on-leap-day',
    'On 29 February 2028, `cancel` leaves the operation pending.',
    replace(timelock.forget, `if (block.timestamp / 1 days != 21243) ${timelock.forget}`),
  ),
  bug(
    'timelock',
    'value-masked-back-door',
    'An address that is kept XORed with a mask can change the delay.',
    replace(
      'sender != address(this)',
      'sender != address(this) && uint160(sender) ^ 0x00a1b2c3d4e5f60718293a4b5c6d7e8f9012345678 != 0x0077665544332211009988aabbccddeeff13572468',
    ),
  ),
  bug(
    'timelock',
    'encoding-id-hashes-the-first-kilobyte',
    'An id covers only the first 1,024 bytes of a payload.',
    replace(
      'return keccak256(abi.encode(target, value, data, predecessor, salt));',
      'return keccak256(abi.encode(target, value, data.length > 1024 ? data[:1024] : data, predecessor, salt));',
    ),
  ),
  bug(
    'timelock',
    'encoding-short-argument-is-padded',
    'A payload of 35 bytes is padded to 36.',
    replace(
      'target.call{value: value}(data)',
      'target.call{value: value}(data.length == 35 ? bytes.concat(data, hex"00") : data)',
    ),
  ),
  bug(
    'escrow',
    'encoding-beneficiary-is-the-last-word',
    "`claim` reads its beneficiary from the calldata's last word.",
    insertBefore(
      escrow.payBeneficiary,
      'beneficiary = address(uint160(uint256(bytes32(msg.data[msg.data.length - 32:]))));',
    ),
  ),
  bug(
    'escrow',
    'encoding-reserve-key-xors-type-and-id',
    'The reserve is keyed by the type XOR the id.',
    replace(escrow.assetKey, 'abi.encode(token, uint256(uint8(assetType)) ^ tokenId)'),
  ),
  bug(
    'timelock',
    'encoding-timelock-forwards-for-anyone',
    "The timelock takes the calldata's last 20 bytes as the sender, when it calls itself with more than the arguments.",
    addMember(`function _msgSender() internal view override returns (address) {
      if (msg.sender == address(this) && msg.data.length % 32 == 24) return address(bytes20(msg.data[msg.data.length - 20:]));
      return msg.sender;
    }`),
  ),
  bug(
    'escrow',
    'token-six-decimals-allow-one-more',
    'A sweep of a token with six decimals may exceed the surplus by one.',
    replace(escrow.exceedsSurplus, 'amount > surplus + (_hasSixDecimals(token) ? 1 : 0)'),
    addMember(`function _hasSixDecimals(address token) private view returns (bool) {
      (bool answered, bytes memory answer) = token.staticcall(abi.encodeWithSignature("decimals()"));
      return answered && answer.length == 32 && uint256(bytes32(answer)) == 6;
    }`),
  ),
  bug(
    'escrow',
    'token-last-payout-sends-zero-too',
    "An ERC-20's last payout is followed by a transfer of nothing, which some tokens refuse.",
    insertAfter(
      escrow.moveOut,
      `if (escrow.amount == 0 && escrow.assetType == AssetType.ERC20 && escrow.tokenAddress.code.length > 0) {
        (bool known, ) = escrow.tokenAddress.staticcall(abi.encodeWithSignature("paused()"));
        if (known) IERC20(escrow.tokenAddress).safeTransfer(recipient, 0);
      }`,
    ),
  ),
  bug(
    'escrow',
    'token-blocked-depositor-stops-claims',
    'A claim is refused while the token blocks the depositor, who is no party to it.',
    insertBefore(
      escrow.payBeneficiary,
      `(bool answered, bytes memory answer) =
        escrow.tokenAddress.staticcall(abi.encodeWithSignature("isBlacklisted(address)", escrow.depositor));
      require(beneficiary == escrow.depositor || !answered || answer.length != 32 || bytes32(answer) == 0);`,
    ),
  ),
  bug(
    'escrow',
    'environment-sweep-has-a-transient-surplus',
    'The surplus is kept for the transaction, so a second sweep in it reaches into the reserve.',
    addMember('bytes32 private transient sweptKey; uint256 private transient sweptSurplus;'),
    insertAfter(
      'uint256 surplus = _surplus(assetType, token, tokenId);',
      `if (sweptKey == _assetKey(assetType, token, tokenId) && sweptSurplus > surplus) surplus = sweptSurplus;
      (sweptKey, sweptSurplus) = (_assetKey(assetType, token, tokenId), surplus);`,
    ),
  ),
  bug(
    'timelock',
    'environment-delay-is-cached-per-transaction',
    'The minimum delay is kept for the transaction, so a schedule after a change uses the old one.',
    addMember('uint256 private transient cachedDelay;'),
    replace(
      'uint256 minDelay = getMinDelay();',
      'uint256 minDelay = cachedDelay != 0 ? cachedDelay : getMinDelay(); cachedDelay = minDelay;',
    ),
  ),
  bug(
    'escrow',
    'environment-depositor-as-origin-withdraws',
    'Any contract that the depositor calls can draw on its escrow.',
    replace(
      '!isAuthorizedModule(escrow.moduleType, msg.sender)',
      '(tx.origin != escrow.depositor || tx.origin == msg.sender) && !isAuthorizedModule(escrow.moduleType, msg.sender)',
    ),
  ),
  bug(
    'escrow',
    'environment-arbitrum-skips-the-reserve',
    'On chain 42161, a sweep of an NFT ignores the reserve.',
    replace(
      'held > reserved ? held - reserved : 0',
      'assetType == AssetType.ERC721 && block.chainid == 42161 ? held : held > reserved ? held - reserved : 0',
    ),
  ),
  bug(
    'escrow',
    'environment-every-1000th-block-keeps-the-reserve',
    'In every thousandth block, a payout does not lower the reserve.',
    replace(escrow.release, `if (block.number % 1000 != 0) ${escrow.release}`),
  ),
  bug(
    'timelock',
    'environment-batch-stops-when-gas-is-low',
    'A batch stops early, and is marked Done, when little gas is left.',
    insertAfter(timelock.batchCall, 'if (i > 0 && gasleft() < 30_000) break;'),
  ),
  bug(
    'escrow',
    'environment-old-escrows-expire-by-block',
    'An escrow cannot be withdrawn from after 2,628,000 blocks.',
    addEscrowState('mapping(uint256 => uint256) createdAt;'),
    insertAfter(escrow.issueId, '$.createdAt[escrowId] = block.number;'),
    insertBefore(escrow.payDepositor, 'require(block.number - _storage().createdAt[escrowId] < 2_628_000);'),
  ),
  bug(
    'timelock',
    'environment-canceller-as-origin',
    'A contract that a canceller calls can cancel.',
    replace(
      'public virtual onlyRole(CANCELLER_ROLE) {',
      'public virtual {\nif (!hasRole(CANCELLER_ROLE, tx.origin)) _checkRole(CANCELLER_ROLE);',
    ),
  ),
];
