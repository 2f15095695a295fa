/** Slips in the timelock that show only in unusual states. They measure how deep a search goes. */
import { addMember, insertAfter, insertBefore, replace } from '../../solidity/edits.ts';
import type { Bug } from './bug.ts';
import { addTimelockState, timelock } from './landmarks.ts';

const bugs: Omit<Bug, 'contract'>[] = [
  // Batches.
  {
    name: 'batch-progress-in-one-byte',
    description: 'The calls left to make are bits of one byte, so a batch stops after its eighth.',
    edits: [
      replace(
        timelock.batchLoop,
        'for (uint256 i = 0; uint8((1 << targets.length) - 1) >> i != 0; ++i) {\naddress target',
      ),
    ],
  },
  {
    name: 'batch-skips-repeated-call',
    description: 'A call that repeats the one before it in a batch is skipped.',
    edits: [
      insertAfter(
        timelock.batchCall,
        'if (i > 0 && target == targets[i - 1] && value == values[i - 1] && _repeats(payloads, i)) continue;',
      ),
      addMember(`function _repeats(bytes[] calldata payloads, uint256 i) private pure returns (bool) {
        return keccak256(payloads[i]) == keccak256(payloads[i - 1]);
      }`),
    ],
  },
  {
    name: 'batch-rechecks-executor',
    description: "A batch checks the executor's role before each call, so it cannot revoke that role and go on.",
    edits: [insertAfter(timelock.batchCall, 'if (!hasRole(EXECUTOR_ROLE, address(0))) _checkRole(EXECUTOR_ROLE);')],
  },

  // Finished operations.
  {
    name: 'rescheduling-keeps-cancelled-time',
    description: 'An operation that is cancelled and scheduled again gets its first ready time back.',
    edits: [
      addTimelockState('mapping(bytes32 id => uint256) _cancelledAt;'),
      insertBefore(timelock.forget, '$._cancelledAt[id] = $._timestamps[id];'),
      insertAfter(timelock.setReadyTime, 'if ($._cancelledAt[id] != 0) $._timestamps[id] = $._cancelledAt[id];'),
    ],
  },
  {
    name: 'cancelled-predecessor-unblocks',
    description: 'A predecessor that was once cancelled counts as settled.',
    edits: [
      addTimelockState('mapping(bytes32 id => bool) _cancelled;'),
      insertBefore(timelock.forget, '$._cancelled[id] = true;'),
      replace(timelock.isBlocked, `${timelock.isBlocked} && !_getTimelockControllerStorage()._cancelled[predecessor]`),
    ],
  },
  {
    name: 'predecessor-is-used-up',
    description: 'A done operation can serve as a predecessor only once.',
    edits: [
      addTimelockState('mapping(bytes32 id => bool) _followed;'),
      replace(timelock.checkBefore, timelock.checkBefore.replace('view ', '')),
      replace(
        `if (${timelock.isBlocked})`,
        `bool followed = _getTimelockControllerStorage()._followed[predecessor];
        _getTimelockControllerStorage()._followed[predecessor] = true;
        if (predecessor != bytes32(0) && (followed || !isOperationDone(predecessor)))`,
      ),
    ],
  },

  // Nested operations, and changes in mid-flight.
  {
    name: 'nested-execution-overwrites-current-id',
    description: "The running operation's id is kept in storage, where a nested execution overwrites it.",
    edits: [
      addTimelockState('bytes32 _running;'),
      replace(
        timelock.checkBefore,
        'private {\n_getTimelockControllerStorage()._running = id;\nif (!isOperationReady(id))',
      ),
      replace(timelock.checkAfter, 'Storage();\nid = $._running;\nif (!isOperationReady(id))'),
    ],
  },
  {
    name: 'raised-delay-applies-to-pending',
    description: 'Execution measures the wait against the current minimum delay, not the one at scheduling.',
    edits: [
      addTimelockState('mapping(bytes32 id => uint256) _scheduledAt;'),
      insertAfter(timelock.setReadyTime, '$._scheduledAt[id] = block.timestamp;'),
      replace(
        timelock.checkBefore,
        'private view {\nif (!isOperationReady(id) || block.timestamp - _getTimelockControllerStorage()._scheduledAt[id] < getMinDelay())',
      ),
    ],
  },

  // Role churn.
  {
    name: 'renounced-role-cannot-return',
    description: 'Granting a role to an account that once renounced it does nothing.',
    edits: [
      addTimelockState('mapping(bytes32 role => mapping(address => bool)) _renounced;'),
      addMember(`function renounceRole(bytes32 role, address account) public override {
        if (hasRole(role, account)) _getTimelockControllerStorage()._renounced[role][account] = true;
        super.renounceRole(role, account);
      }
      function _grantRole(bytes32 role, address account) internal override returns (bool) {
        return !_getTimelockControllerStorage()._renounced[role][account] && super._grantRole(role, account);
      }`),
    ],
  },
  {
    name: 'canceller-role-can-be-open',
    description: 'Granting the canceller role to the zero address lets anyone cancel.',
    edits: [replace('onlyRole(CANCELLER_ROLE)', 'onlyRoleOrOpenRole(CANCELLER_ROLE)')],
  },

  // Widths and keys.
  {
    name: 'ready-time-compared-as-signed',
    description: 'A ready time of 2^255 or more reads as long past.',
    edits: [replace(timelock.isWaiting, 'int256(timestamp) > int256(block.timestamp)')],
  },
  {
    name: 'operations-keyed-by-low-bits',
    description: 'Ids that agree in their low 160 bits name the same operation.',
    edits: [replace(/_timestamps\[id\]/g, '_timestamps[bytes32(uint256(uint160(uint256(id))))]')],
  },
  {
    name: 'batch-salt-log-needs-low-bits',
    description: '`scheduleBatch` omits `CallSalt` when the low 128 bits of the salt are zero.',
    edits: [replace('}\n        if (salt != bytes32(0))', '}\nif (uint128(uint256(salt)) != 0)')],
  },
];

export const subtleTimelockBugs: Bug[] = bugs.map((bug) => ({ ...bug, contract: 'timelock' }));
