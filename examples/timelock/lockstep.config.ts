import { constants, DAYS, defineConfig, timelock, ZERO_ADDRESS } from 'lockstep';

const model = timelock.extend({
  abi: [
    'constructor(uint256 delay, address council, address guardian)',
    'function guardian() view returns (address)',
    'function veto(bytes32 id)',
    'event Vetoed(bytes32 indexed id)',
    'error DelayTooLong(uint256 delay)',
    'error NotGuardian(address caller)',
    'error Expired(bytes32 id)',
  ],
  state: { guardian: { initial: ZERO_ADDRESS, shownBy: 'guardian' } },
  rules: {
    construct(tx, delay, council, guardian) {
      if (delay > 30n * DAYS) tx.revert('DelayTooLong', delay);
      tx.super.initialize(delay, [council], [ZERO_ADDRESS], ZERO_ADDRESS);
      tx.this._grantRole(constants.CANCELLER_ROLE, tx.self);
      tx.state.guardian = guardian;
    },
    updateDelay(tx, delay) {
      tx.super.updateDelay(delay);
      if (delay > 30n * DAYS) tx.revert('DelayTooLong', delay);
    },
    veto(tx, id) {
      if (tx.sender !== tx.state.guardian) tx.revert('NotGuardian', tx.sender);
      tx.call(tx.self, 'cancel(bytes32)', id);
      tx.emit('Vetoed', id);
    },
    _beforeCall(tx, id, predecessor) {
      if (tx.this.isOperationReady(id) && tx.now > tx.this.getTimestamp(id) + 14n * DAYS) tx.revert('Expired', id);
      tx.super._beforeCall(id, predecessor);
    },
  },
});

export default defineConfig({
  timelock: { contract: 'Governance', model, args: [2n * DAYS, 'admin', 'user1'] },
});
