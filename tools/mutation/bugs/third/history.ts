/** Bugs that need a particular history, small slips, and faults of upgrades and initializers. */
import { addMember, inFile, insertAfter, insertBefore, remove, replace, ROLES_FILE } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';

export const historyBugs: Bug[] = [
  {
    name: 'third-module-list-stale-position',
    contract: 'escrow',
    description:
      'Removing a module moves the last of its type into the gap without updating its position, so that other module loses its authorization.',
    edits: [
      replace(
        'mapping(bytes32 moduleType => mapping(address module => bool)) authorized;',
        `mapping(bytes32 moduleType => address[]) members;
        mapping(address module => uint256) positions;`,
      ),
      replace(
        '$.authorized[moduleType][moduleAddress] = true;',
        `$.positions[moduleAddress] = $.members[moduleType].length;
        $.members[moduleType].push(moduleAddress);`,
      ),
      replace(
        'delete $.authorized[moduleType][moduleAddress];',
        `address[] storage members = $.members[moduleType];
        members[$.positions[moduleAddress]] = members[members.length - 1];
        members.pop();
        delete $.positions[moduleAddress];`,
      ),
      replace(
        'return _storage().authorized[moduleType][moduleAddress];',
        `address[] storage members = _storage().members[moduleType];
        uint256 position = _storage().positions[moduleAddress];
        return position < members.length && members[position] == moduleAddress;`,
      ),
    ],
  },
  {
    name: 'third-sibling-leaves-count',
    contract: 'escrow',
    description:
      'The active count falls only if the creator itself empties an escrow, so after another module of its type does, the creator cannot be deactivated.',
    edits: [
      replace(
        'if (escrow.amount == 0) $.activeEscrows[escrow.moduleAddress] -= 1;',
        'if (escrow.amount == 0 && escrow.moduleAddress == msg.sender) $.activeEscrows[msg.sender] -= 1;',
      ),
    ],
  },
  {
    name: 'third-handover-request-survives',
    contract: 'escrow',
    description:
      'An override of completeOwnershipHandover leaves the request in place, so its expiry still shows and it can be completed again.',
    edits: [
      addMember(`
    function completeOwnershipHandover(address heir) public payable override onlyOwner {
        if (block.timestamp > ownershipHandoverExpiresAt(heir)) revert NoHandoverRequest();
        _setOwner(heir);
    }`),
    ],
  },
  {
    name: 'third-implementation-left-open',
    contract: 'escrow',
    description:
      'The constructor does not disable initializers, so anyone can initialize the implementation and own it.',
    edits: [inFile(ROLES_FILE, remove('_disableInitializers();'))],
  },
  {
    name: 'third-cancelled-time-is-reused',
    contract: 'timelock',
    description:
      'Cancelling only sets a flag and scheduling keeps a stored time, so an operation scheduled again is ready at its old time.',
    edits: [
      insertAfter('uint256 _minDelay;', 'mapping(bytes32 id => bool) _cancelled;'),
      replace('delete $._timestamps[id];', '$._cancelled[id] = true;'),
      replace('return $._timestamps[id];', 'return $._cancelled[id] ? 0 : $._timestamps[id];'),
      replace(
        '$._timestamps[id] = block.timestamp + delay;',
        `uint256 readyAt = block.timestamp + delay;
        if ($._timestamps[id] == 0) $._timestamps[id] = readyAt;
        delete $._cancelled[id];`,
      ),
    ],
  },
  {
    name: 'third-initializer-takes-next-version',
    contract: 'timelock',
    description:
      'initialize accepts the next version so that upgrades can reuse it, so anyone calls it again to become admin and set the delay.',
    edits: [replace('public virtual initializer {', 'public virtual reinitializer(_getInitializedVersion() + 1) {')],
  },
  {
    name: 'third-delay-event-shows-first-value',
    contract: 'timelock',
    description:
      'updateDelay writes a new field but logs the old one, so from the second change on MinDelayChange names the initial delay as the previous one.',
    edits: [
      insertAfter('uint256 _minDelay;', 'uint256 _updatedDelay;\nbool _delayUpdated;'),
      replace('$._minDelay = newDelay;', '$._updatedDelay = newDelay;\n$._delayUpdated = true;'),
      replace('return $._minDelay;', 'return $._delayUpdated ? $._updatedDelay : $._minDelay;'),
    ],
  },
  {
    name: 'third-relisting-drops-validator',
    contract: 'assets',
    description:
      'Enabling a disabled token clears its validator, so after a token is disabled and enabled again a blocked id can be deposited.',
    edits: [
      insertBefore(
        '_storage().listings[token] = Listing(assetType, enabled, enforceTokenId);',
        'if (enabled && !_storage().listings[token].enabled) delete _storage().validators[token];',
      ),
    ],
  },
];
