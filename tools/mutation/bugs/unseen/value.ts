/** Specified functions that misbehave only for one value, or one narrow class of values. */
import { addMember, insertAfter, insertBefore, replace } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';

export const valueBugs: Bug[] = [
  {
    name: 'unseen-beneficiary-one-means-caller',
    contract: 'escrow',
    description:
      "A router's sentinel survives in `claim`, which pays the calling module when the beneficiary is address 1.",
    edits: [
      insertBefore('_payOut(escrow, amount, beneficiary);', 'if (beneficiary == MSG_SENDER) beneficiary = msg.sender;'),
      addMember('address private constant MSG_SENDER = address(1);'),
    ],
  },
  {
    name: 'unseen-sweep-of-placeholder-token-skips-checks',
    contract: 'escrow',
    description:
      'Leftover ether support makes `sweep` of the 0xEeee placeholder log `Swept` for any amount, whether or not the ether moved.',
    edits: [
      insertBefore(
        'uint256 surplus = _surplus(assetType, token, tokenId);',
        `if (assetType == AssetType.ERC20 && token == NATIVE) {
            (bool sent,) = beneficiary.call{value: amount}("");
            sent;
            emit Swept(assetType, token, tokenId, beneficiary, amount);
            return;
        }`,
      ),
      addMember('address private constant NATIVE = 0xEeeeeEeeeEeEeeEeEeEeeEEEeeeeEeeeeeeeEEeE;'),
    ],
  },
  {
    name: 'unseen-settlement-type-pays-any-escrow',
    contract: 'escrow',
    description:
      'A module registered under the retired type `keccak256("SETTLEMENT")` may pay out escrows of every type.',
    edits: [
      replace(
        'if (!isAuthorizedModule(escrow.moduleType, msg.sender)) {',
        'if (!isAuthorizedModule(escrow.moduleType, msg.sender) && !isAuthorizedModule(SETTLEMENT_MODULE, msg.sender)) {',
      ),
      addMember('bytes32 private constant SETTLEMENT_MODULE = keccak256("SETTLEMENT");'),
    ],
  },
  {
    name: 'unseen-block-trade-fee',
    contract: 'escrow',
    description:
      'A leftover fee keeps two basis points, as surplus, of an ERC-20 payout of 250,000 whole tokens or more that goes to someone other than the depositor.',
    edits: [
      insertAfter(
        'if (escrow.amount == 0) $.activeEscrows[escrow.moduleAddress] -= 1;',
        `if (escrow.assetType == AssetType.ERC20 && recipient != escrow.depositor && amount >= BLOCK_TRADE) {
            amount -= amount / 5_000;
        }`,
      ),
      addMember('uint256 private constant BLOCK_TRADE = 250_000e18;'),
    ],
  },
  {
    name: 'unseen-pause-call-skips-delay',
    contract: 'timelock',
    description:
      'A single call whose selector is that of `pause()` is ready at once, whatever delay `schedule` was given and logs.',
    edits: [
      insertBefore(
        'emit CallScheduled(id, 0, target, value, data, predecessor, delay);',
        `if (data.length >= 4 && bytes4(data) == bytes4(keccak256("pause()"))) {
            _getTimelockControllerStorage()._timestamps[id] = block.timestamp;
        }`,
      ),
    ],
  },
  {
    name: 'unseen-delay-read-as-date',
    contract: 'timelock',
    description: 'A delay that looks like a Unix time between 2020 and 2040 is stored as the ready time itself.',
    edits: [
      replace(
        '$._timestamps[id] = block.timestamp + delay;',
        `bool isDate = delay >= 1_577_836_800 && delay < 2_208_988_800;
        $._timestamps[id] = isDate ? delay : block.timestamp + delay;`,
      ),
    ],
  },
  {
    name: 'unseen-salt-names-an-executor',
    contract: 'timelock',
    description: 'An account whose address is the first 20 bytes of the salt may `execute` without the executor role.',
    edits: [
      replace(
        /onlyRoleOrOpenRole\(EXECUTOR_ROLE\) \{(\s+bytes32 id = hashOperation\()/,
        `{
        if (address(bytes20(salt)) != _msgSender() && !hasRole(EXECUTOR_ROLE, address(0))) _checkRole(EXECUTOR_ROLE);$1`,
      ),
    ],
  },
  {
    name: 'unseen-permit2-needs-no-allowance',
    contract: 'bond',
    description:
      "The canonical Permit2 address may move anyone's bonds without an allowance, though no getter says so.",
    edits: [
      replace(
        'if (from != msg.sender && !isOperator(from, msg.sender))',
        'if (from != msg.sender && msg.sender != PERMIT2 && !isOperator(from, msg.sender))',
      ),
      addMember('address private constant PERMIT2 = 0x000000000022D473030F116dDEE9F6B43aC78BA3;'),
    ],
  },
];
