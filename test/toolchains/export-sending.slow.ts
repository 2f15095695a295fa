import { expect } from 'chai';
import { exportTrace } from '../../harness/index.ts';
import { addMember, insertBefore } from '../../tools/solidity/edits.ts';
import { payload, step, traceFile } from '../harness/export/traces.ts';
import { FoundryProject } from './support/foundry.ts';
import { protocolSources } from './support/sources.ts';

/** One escrow has all the bugs. Each is set off by an amount, or a function, of its own. */
function escrow(isFaulty: boolean) {
  const ifFaulty = (faulty: string, fixed = '') => (isFaulty ? faulty : fixed);
  const bugs = `
    if (amount == 1 && gasleft() < 300_000) amount = 2;
    if (amount == 3 && tx.origin == depositor && block.chainid == 10 && block.number == 1001) amount = 2;
    if (amount == 4) { assembly { amount := add(amount, tload(7)) tstore(7, 1) } }
    if (amount == 6 && msg.data.length > 132) amount = 2;
    if (amount == 7 || amount == 8) amount = 2;`;
  const added = `
    function rescue(IERC20 token) external onlyRoles(ADMIN) {
      token.safeTransfer(msg.sender, ${ifFaulty('_held', '_surplus')}(AssetType.ERC20, address(token), 0));
    }
    function topUp(uint256 id, uint256 amount) external {
      Escrow storage one = _payableEscrow(id, 1);
      one.amount += amount;
      ${ifFaulty('', '_storage().reserved[_assetKey(one.assetType, one.tokenAddress, one.tokenId)] += amount;')}
      _collect(one.assetType, one.tokenAddress, one.tokenId, amount, one.depositor);
    }
    address private guardian;
    function setGuardian() external { guardian = msg.sender; }
    function unplug() external ${ifFaulty('', 'onlyRoles(ADMIN)')} {
      uint256 isBusy;
      assembly { isBusy := tload(8) }
      require(msg.sender == guardian || isBusy == 1);
      _storage().assetManager = msg.sender;
    }
    function point(address code) external ${ifFaulty('', 'onlyOwner')} {
      assembly { sstore(0xa3f0ad74e5423aebfd80d3ef4346578335a9a72aeaee59ff6cb3582b35133d50, code) }
    }`;
  const start = 'bytes32 moduleType = $.moduleTypes[msg.sender];';
  return protocolSources({
    escrow: [insertBefore(start, `assembly { tstore(8, 1) } ${ifFaulty(bugs)}`), addMember(added)],
  });
}

const deposit = (amount: number, options = {}) => ({
  ...step('module', 'escrow.createEscrow', `${amount}`, 'user1', 'erc20', '0'),
  ...options,
});
const joined = { sameTransaction: true };
const batch = [['user1'], ['0'], ['0x'], '0x0', '0x0', '172800'];

const weird = (name: string, ...args: string[]) => step('user1', `weird.${name}`, ...args);
const weirdDeposit = (amount: number, token: string) =>
  step('module', 'escrow.createEscrow', `${amount}`, 'user1', token, '0');
const weirdTokenAs = (token: string) => [
  step('admin', 'assets.setAsset', token, '1', true, false),
  weird('mint', 'user1', '0', '100'),
  weird('approve', 'escrow', 'MAX'),
];
const PLACEHOLDER = `0x${'ee'.repeat(20)}`;

const CASES = {
  tokenAt: [
    [
      ...weirdTokenAs(PLACEHOLDER),
      weirdDeposit(5, PLACEHOLDER),
      { wait: '0', tokenAt: PLACEHOLDER },
      weirdDeposit(5, PLACEHOLDER),
      weirdDeposit(7, PLACEHOLDER),
    ],
    /step 7, .*log 1 differs/,
  ],
  weird: [
    [
      ...weirdTokenAs('weird'),
      weird('behave', 'paused', '0', 'huge'),
      weirdDeposit(5, 'weird'),
      weird('behave', 'needs gas', '2000000', ''),
      weirdDeposit(5, 'weird'),
      weird('behave', 'answers', '64', ''),
      weird('report', 'answers', '96'),
      step('admin', 'escrow.sweep', '1', 'weirdAlias', '0', '1', 'user2'),
      weirdDeposit(8, 'weird'),
    ],
    /step 11, .*log 1 differs/,
  ],
  gas: [
    [deposit(5, { gas: '30000' }), deposit(1, { gas: '330000' }), deposit(1, { gas: '20000' })],
    /step 2, .*log 1 differs/,
  ],
  environment: [
    [{ wait: '1', blocks: '1000', chainId: '10' }, deposit(3, { origin: 'user1' })],
    /step 2, .*log 1 differs/,
  ],
  transient: [
    [
      deposit(4),
      { from: 'user1', call: 'timelock', value: '9', origin: 'user2' },
      deposit(4, joined),
      deposit(4, joined),
      deposit(4, joined),
    ],
    /step 4, .*log 1 differs/,
  ],
  encoding: [
    [
      deposit(5, { dirty: '1' }),
      deposit(5, { cut: '40' }),
      { ...step('admin', 'timelock.scheduleBatch', ...batch), dirty: '0' },
      { ...step('admin', 'timelock.scheduleBatch', ...batch), gap: '32' },
      deposit(6, { trailing: '0x01' }),
    ],
    /step 5, .*log 1 differs/,
  ],
  rescue: [
    [step('user1', 'escrow.setGuardian'), deposit(5), step('admin', 'escrow.rescue', 'erc20')],
    /step 3, escrow.rescue: .* when it broke .*ESCR-60.*erc20.balanceOf\(escrow\)/,
  ],
  // The fix changes the same getters, and the reserve besides.
  topUp: [[deposit(5), step('module', 'escrow.topUp', '1', '2')], /step 2, escrow.topUp: .*ESCR-BOOKS/],
  excursion: [
    [
      step('user1', 'escrow.setGuardian'),
      { wait: '5' },
      step('user2', 'puppet.perform', 'escrow', '0', payload('escrow.rescue', 'erc20')),
      step('user1', 'escrow.unplug'),
    ],
    /step 4, escrow.unplug: .*ESCR-MODULES: escrow.assetManager\(\)$/,
  ],
  joined: [[deposit(5), { ...step('user1', 'escrow.unplug'), ...joined }], /step 2, escrow.unplug: .*ESCR-MODULES/],
  code: [[step('user1', 'escrow.point', 'impostor')], /step 1, escrow.point: the call succeeds, .*ESCR-CODE/],
} satisfies Record<string, [object[], RegExp]>;

describe('an exported test of how a call is sent, or of a call that has no rule', () => {
  let project: FoundryProject;

  before(async () => {
    project = new FoundryProject('export-sending');
    project.setSources(escrow(true));
    project.build();
    for (const [name, [steps]] of Object.entries(CASES))
      await exportTrace(traceFile(name, { steps }), { artifacts: project.out, out: project.testFile(name) });
    project.build();
  });

  it('fails on the faulty build, and passes on the fixed one', () => {
    for (const [name, [, message]] of Object.entries(CASES))
      expect(project.verdictOf(name), name)
        .to.match(/^fails: /)
        .and.match(message);
    project.setSources(escrow(false));
    for (const name of Object.keys(CASES)) expect(project.verdictOf(name), name).to.equal('passes test_projectBuild()');
  });
});
