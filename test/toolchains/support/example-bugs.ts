/** Bugs to plant in the example projects. Each replaces a text that occurs once, and is first seen at `shows`. */
export const SOURCES = {
  timelock: 'contracts/Governance.sol',
  escrow: 'contracts/EscrowManager.sol',
  'vesting-wallet': 'contracts/TeamVesting.sol',
};

export const LAST_SECOND = {
  name: 'what vests in the last second is held back',
  from: '{}',
  to: `{}
    function _vestingSchedule(uint256 total, uint64 time) internal view override returns (uint256) {
        return super._vestingSchedule(total, time == end() && time > 0 ? time - 1 : time);
    }`,
  shows: /wallet\.(releas|vestedAmount)/,
};

export const BUGS = {
  timelock: [
    {
      name: 'the constructor stores the wrong argument',
      from: 'guardian = guardian_;',
      to: 'guardian = council;',
      shows: /timelock\.guardian/,
    },
    {
      name: 'the constructor refuses the ceiling itself',
      from: '(delay > MAX_DELAY)',
      to: '(delay >= MAX_DELAY)',
      shows: /DelayTooLong\(30 days\)/,
    },
    {
      name: 'updateDelay refuses the ceiling itself',
      from: 'newDelay > MAX_DELAY',
      to: 'newDelay >= MAX_DELAY',
      shows: /DelayTooLong\(30 days\)/,
    },
    {
      name: 'updateDelay allows a second more than the ceiling',
      from: 'newDelay > MAX_DELAY',
      to: 'newDelay > MAX_DELAY + 1',
      shows: /DelayTooLong\(30 days 1 second\)/,
    },
    {
      name: 'a proposer may veto too',
      from: 'msg.sender != guardian',
      to: 'msg.sender != guardian && !hasRole(PROPOSER_ROLE, msg.sender)',
      shows: /NotGuardian/,
    },
    {
      name: 'the grace period ends a second early',
      from: 'block.timestamp > getTimestamp',
      to: 'block.timestamp >= getTimestamp',
      shows: /Expired/,
    },
    { name: 'the grace period ends a second late', from: '14 days', to: '14 days + 1', shows: /Expired/ },
    {
      name: 'a batch never expires',
      from: '_checkNotExpired(hashOperationBatch(targets, values, payloads, predecessor, salt));',
      to: '',
      shows: /Expired/,
    },
  ],
  escrow: [
    {
      name: 'topUp forgets the reserve',
      from: '_storage().reserved[_assetKey(escrow.assetType, escrow.tokenAddress, escrow.tokenId)] += amount;',
      to: '',
      shows: /escrow\.topUp/,
    },
    {
      name: 'the changed event has its amounts swapped',
      from: 'Withdrawn(escrowId, amount, escrow.amount)',
      to: 'Withdrawn(escrowId, escrow.amount, amount)',
      shows: /Withdrawn/,
    },
  ],
  'vesting-wallet': [
    LAST_SECOND,
    {
      name: 'released tokens are counted as released ether',
      from: '{}',
      to: '{}\n    function released(address) public view override returns (uint256) { return released(); }',
      shows: /wallet\.(releas|vestedAmount)/,
    },
  ],
};
