import { type Address, checked, DAYS, defineConfig, defineContract, invariant, Mapping } from 'lockstep';
import { onEmptyRevert, revertWithoutData, START_TIME, ZERO_ADDRESS } from 'lockstep';

// Overloads share a rule. Without a token, each is about ether.
const model = defineContract({
  abi: [
    'constructor(address beneficiary, uint64 start, uint64 duration)',
    'function owner() view returns (address)',
    'function start() view returns (uint256)',
    'function duration() view returns (uint256)',
    'function end() view returns (uint256)',
    'function released() view returns (uint256)',
    'function released(address token) view returns (uint256)',
    'function releasable() view returns (uint256)',
    'function releasable(address token) view returns (uint256)',
    'function vestedAmount(uint64 timestamp) view returns (uint256)',
    'function vestedAmount(address token, uint64 timestamp) view returns (uint256)',
    'function release()',
    'function release(address token)',
    'function transferOwnership(address newOwner)',
    'function renounceOwnership()',
    'event EtherReleased(uint256 amount)',
    'event ERC20Released(address indexed token, uint256 amount)',
    'event OwnershipTransferred(address indexed previousOwner, address indexed newOwner)',
    'error OwnableUnauthorizedAccount(address account)',
    'error OwnableInvalidOwner(address owner)',
    'error SafeERC20FailedOperation(address token)',
    'error FailedCall()',
  ],
  state: {
    owner: { initial: ZERO_ADDRESS, shownBy: 'owner' },
    start: { initial: 0n, shownBy: 'start' },
    duration: { initial: 0n, shownBy: 'duration' },
    etherReleased: { initial: 0n, shownBy: 'released' },
    tokensReleased: { initial: new Mapping<[token: Address], bigint>(0n), shownBy: 'released' },
  },
  rules: {
    construct(tx, owner, start, duration) {
      if (owner === ZERO_ADDRESS) tx.revert('OwnableInvalidOwner', owner);
      Object.assign(tx.state, { owner, start, duration });
    },
    receive() {},
    end: ({ state }) => state.start + state.duration,
    released: ({ state }, token?) => (token ? state.tokensReleased.get(token) : state.etherReleased),
    releasable: (tx, ...token) => checked(tx.this.vestedAmount(...token, tx.now) - tx.this.released(...token)),
    vestedAmount(tx, ...args) {
      const [token, time] = args.length === 2 ? args : [undefined, args[0]];
      const held = token ? tx.call(token, 'balanceOf(address)', tx.self) : tx.balance;
      if (typeof held !== 'bigint') return revertWithoutData();
      const total = checked(held + (token ? tx.this.released(token) : tx.this.released()));
      const { start, duration } = tx.state;
      if (time < start) return 0n;
      return time >= start + duration ? total : checked(total * (time - start)) / duration;
    },
    release(tx, token?) {
      const { state } = tx;
      if (token) {
        const amount = tx.this.releasable(token);
        state.tokensReleased.set(token, state.tokensReleased.get(token) + amount);
        tx.emit('ERC20Released', token, amount);
        const answer = tx.call(token, 'transfer(address,uint256)', state.owner, amount);
        if (answer !== true && answer !== undefined) tx.revert('SafeERC20FailedOperation', token);
      } else {
        const amount = tx.this.releasable();
        state.etherReleased += amount;
        tx.emit('EtherReleased', amount);
        onEmptyRevert(
          () => tx.send(state.owner, amount),
          () => tx.revert('FailedCall'),
        );
      }
    },
    transferOwnership(tx, newOwner) {
      if (tx.sender !== tx.state.owner) tx.revert('OwnableUnauthorizedAccount', tx.sender);
      if (newOwner === ZERO_ADDRESS) tx.revert('OwnableInvalidOwner', newOwner);
      tx.emit('OwnershipTransferred', tx.sender, newOwner);
      tx.state.owner = newOwner;
    },
    renounceOwnership(tx) {
      if (tx.sender !== tx.state.owner) tx.revert('OwnableUnauthorizedAccount', tx.sender);
      tx.emit('OwnershipTransferred', tx.sender, ZERO_ADDRESS);
      tx.state.owner = ZERO_ADDRESS;
    },
  },
  invariants: [
    invariant({
      id: 'NOTHING-EARLY',
      claim: 'No ether has been released.',
      when: 'vesting has not started',
      applies: ({ after }) => after.timestamp < after.view('wallet.start'),
      holds: ({ after }) => after.view('wallet.released') === 0n,
    }),
  ],
});

export default defineConfig({
  contracts: { wallet: { contract: 'TeamVesting', model, args: ['user1', START_TIME + 30n * DAYS, 365n * DAYS] } },
});
