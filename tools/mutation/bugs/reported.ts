/**
 * Defects publicly reported in escrows, vaults and timelocks, each restated as a change to the bundled contracts.
 * In `source`, C4 is a code-423n4 findings repository and OZ is OpenZeppelin/openzeppelin-contracts.
 */
import { insertAfter, remove, replace } from '../../solidity/edits.ts';
import type { Bug } from './bug.ts';
import { escrow, PASS_ON_REVERT, timelock } from './landmarks.ts';

export const reportedBugs: Bug[] = [
  {
    name: 'sweep-ignores-erc1155-reserve',
    contract: 'escrow',
    description: '`sweep` can take ERC-1155 tokens that escrows reserve.',
    source: 'C4 2023-01-rabbithole #528',
    edits: [
      replace(
        escrow.exceedsSurplus,
        'amount > (assetType == AssetType.ERC1155 ? _held(assetType, token, tokenId) : surplus)',
      ),
    ],
  },
  {
    name: 'claim-keeps-reserve',
    contract: 'escrow',
    description: 'What `claim` pays out stays reserved.',
    source: 'C4 2021-11-streaming #214',
    edits: [replace(escrow.release, `if (msg.sig != this.claim.selector) ${escrow.release}`)],
  },
  {
    name: 'reserve-is-overwritten',
    contract: 'escrow',
    description: "A deposit replaces the asset's reserve instead of adding to it.",
    source: 'Sherlock 2023-03-teller #170',
    edits: [replace(escrow.reserve, escrow.reserve.replace('+=', '='))],
  },
  {
    name: 'payout-does-not-debit',
    contract: 'escrow',
    description: "A payout leaves the record's amount as it was.",
    source: 'C4 2023-01-rabbithole #605',
    edits: [remove(escrow.debit)],
  },
  {
    name: 'received-amount-unchecked',
    contract: 'escrow',
    description: 'A deposit is credited in full, however little arrives.',
    source: 'C4 2022-05-cally #61',
    edits: [remove(escrow.checkReceived)],
  },
  {
    name: 'false-answer-ignored-on-payout',
    contract: 'escrow',
    description: 'Tokens count as paid out even if the token answers `false`.',
    source: 'C4 2021-05-visorfinance #39',
    edits: [
      replace(
        escrow.sendErc20,
        `{
          (bool ok, bytes memory answer) = token.call(abi.encodeCall(IERC20.transfer, (to, amount)));
          if (!ok) ${PASS_ON_REVERT}
        }`,
      ),
      replace('if (!moved)', 'if (!moved && from != address(this))'),
    ],
  },
  {
    name: 'create-escrow-has-no-lock',
    contract: 'escrow',
    description: '`createEscrow` neither takes nor respects the reentrancy lock.',
    source: 'C4 2023-07-axelar #317',
    edits: [replace('nonReentrant\n        returns', 'returns')],
  },
  {
    name: 'deactivated-module-stays-authorized',
    contract: 'escrow',
    description: "`deactivateModule` clears the module's type, but not its authorization.",
    source: 'C4 2022-02-nested #38',
    edits: [remove(escrow.deauthorize)],
  },
  {
    name: 'anyone-creates-escrows',
    contract: 'escrow',
    description: '`createEscrow` does not check that the caller is a module.',
    source: 'Sherlock 2023-03-teller #169',
    edits: [remove('if (moduleType == bytes32(0)) revert EscrowManager__ModuleNotRegistered(msg.sender);')],
  },
  {
    name: 'no-readiness-check-before-calls',
    contract: 'timelock',
    description: 'Readiness is checked only after the calls, so a batch can make itself ready.',
    source: 'CVE-2021-39167',
    edits: [replace(timelock.checkBefore, 'private view {\nif (false)')],
  },
  {
    name: 'no-readiness-check-after-calls',
    contract: 'timelock',
    description: 'An operation that was executed or cancelled during its own calls still completes.',
    source: 'OpenZeppelin/cairo-contracts PR 359',
    edits: [replace(timelock.checkAfter, 'Storage();\nif (false)')],
  },
  {
    name: 'marked-done-before-calls',
    contract: 'timelock',
    description: 'An operation is already done while its calls run.',
    source: 'OZ PR 2354',
    edits: [remove(/^ +_afterCall\(id\);/gm), replace(/_beforeCall\(id, predecessor\);/g, '$& _afterCall(id);')],
  },
  {
    name: 'admin-updates-delay',
    contract: 'timelock',
    description: 'An admin can call `updateDelay` directly, with no delay.',
    source: 'C4 2021-11-malt #263',
    edits: [replace('sender != address(this)', 'sender != address(this) && !hasRole(DEFAULT_ADMIN_ROLE, sender)')],
  },
  {
    name: 'cancel-accepts-any-state',
    contract: 'timelock',
    description: 'Done and unknown operations can be cancelled.',
    source: 'Gravita-SmartContracts #28',
    edits: [replace('!isOperationPending(id)', 'false')],
  },
  {
    name: 'done-operation-is-rescheduled',
    contract: 'timelock',
    description: 'Scheduling refuses only a pending operation, so a done one can run again.',
    source: 'delvtech/council #47',
    edits: [replace('if (isOperation(id))', 'if (isOperationPending(id))')],
  },
  {
    name: 'salt-is-not-hashed',
    contract: 'timelock',
    description: "An operation's id leaves out the salt.",
    source: 'C4 2021-08-yield #27',
    edits: [replace(/predecessor, salt\)\);/g, 'predecessor));')],
  },
  {
    name: 'msg-value-is-forwarded',
    contract: 'timelock',
    description: "A call carries the executor's ether in place of the scheduled value.",
    source: 'axelar-cgp-solidity PR 196',
    edits: [replace('{value: value}', '{value: msg.value}')],
  },
  {
    name: 'failed-call-counts-as-executed',
    contract: 'timelock',
    description: 'An operation completes even if one of its calls reverts.',
    source: 'zodiac-module-reality PR 12',
    edits: [remove('Address.verifyCallResult(success, returndata);')],
  },
  {
    name: 'ready-time-wraps',
    contract: 'timelock',
    description: 'A huge delay wraps the ready time round into the past.',
    source: 'uport-identity #28',
    edits: [replace(timelock.setReadyTime, `unchecked { ${timelock.setReadyTime} }`)],
  },
  {
    name: 'deployer-keeps-admin-role',
    contract: 'timelock',
    description: 'Whoever deploys the timelock becomes one of its admins.',
    source: 'OZ #3720',
    edits: [
      insertAfter('_grantRole(DEFAULT_ADMIN_ROLE, address(this));', '_grantRole(DEFAULT_ADMIN_ROLE, _msgSender());'),
    ],
  },
  {
    name: 'call-salt-not-emitted',
    contract: 'timelock',
    description: 'Scheduling never logs the salt.',
    source: 'OZ #3216',
    edits: [remove(/emit CallSalt\(id, salt\);/g)],
  },
  {
    name: 'ready-one-second-late',
    contract: 'timelock',
    description: 'An operation is still waiting at its ready time.',
    source: 'asset-tokenization-studio PR 1384',
    edits: [replace(timelock.isWaiting, 'timestamp >= block.timestamp')],
  },
];
