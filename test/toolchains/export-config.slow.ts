import fs from 'node:fs';
import { expect } from 'chai';
import * as Hash from 'ox/Hash';
import * as Hex from 'ox/Hex';
import { defineContract, exportTrace, Mapping, timelock } from '../../harness/index.ts';
import { addMember, editedTarget } from '../../tools/solidity/edits.ts';
import { DIFFERENT } from '../harness/config/support.ts';
import { HOSTILE_TEXT, step, traceFile } from '../harness/export/traces.ts';
import { scratchFolder } from '../support/scratch.ts';
import { FoundryProject } from './support/foundry.ts';
import { solidity, sourcesOf } from './support/sources.ts';

const timelockWith = (...edits) => sourcesOf([editedTarget('timelock', edits)]);

const KEEPS_ROLES = 'function renounceRole(bytes32, address) public override {}';

function upgradeable(members) {
  const file = 'contracts/Own.sol';
  const text = solidity(`import "@openzeppelin/contracts-upgradeable/governance/TimelockControllerUpgradeable.sol";
    contract Own is TimelockControllerUpgradeable { ${members} }`);
  return sourcesOf([{ name: 'Own', file, overrides: { [file]: text } }]);
}

/** Exports from the faulty sources, and runs the same file on those and on the fixed ones. */
async function expectReproduced({ config, trace, faulty, fixed, message }) {
  const project = new FoundryProject(scratchFolder());
  project.setSources(faulty);
  project.build();
  await exportTrace(traceFile('own', trace), { artifacts: project.out, config, out: project.testFile('own') });
  expect(project.verdictOf('own')).to.match(message);
  project.setSources(fixed);
  expect(project.verdictOf('own')).to.equal('passes test_projectBuild()');
}

describe('a test exported with a config, run by forge', () => {
  it('passes over accepted differences, and calls a function that an extension adds', () => {
    const doubled = (factor) =>
      addMember(`function doubled() external view returns (uint256) { return ${factor} * getMinDelay(); }`);
    const accept = [
      { call: 'timelock.cancel', event: 'CancelledBy' },
      { call: 'timelock.updateDelay', error: 'DelayTooLong', when: ({ args }) => args[0] > 2_592_000n },
      { call: 'timelock.updateDelay', changedEvent: 'MinDelayChange' },
      { call: 'timelock.schedule', missingEvent: 'CallSalt' },
    ].map((entry) => ({ ...entry, reason: HOSTILE_TEXT }));
    const model = timelock.extend({
      abi: ['function doubled() view returns (uint256)'],
      rules: { doubled: (tx) => 2n * tx.this.getMinDelay() },
    });
    const operation = ['user1', '0', '0x', '0x0', '0x1'];
    const id = Hash.keccak256(
      `0x${[0x10000, 0, 160, 0, 1, 0].map((word) => word.toString(16).padStart(64, '0')).join('')}`,
    );
    const steps = [
      step('admin', 'timelock.schedule', ...operation, '172800'),
      step('admin', 'timelock.cancel', id),
      step('timelock', 'timelock.updateDelay', '99999999'),
      step('timelock', 'timelock.updateDelay', '60'),
    ];
    return expectReproduced({
      config: { timelock: { model, proxy: 'erc1967' }, accept },
      trace: { steps },
      faulty: timelockWith(...DIFFERENT, doubled('(getMinDelay() == 60 ? 3 : 2)')),
      fixed: timelockWith(...DIFFERENT, doubled(2)),
      message: /^fails: .*step 4, timelock.updateDelay: timelock.doubled\(\) differs/,
    });
  });

  it('deploys with the arguments of the trace, and passes over a missing error, a getter and an open implementation', () => {
    const sourcesWith = (member) =>
      upgradeable(`
        function getRoleAdmin(bytes32 role) public pure override returns (bytes32) { return role == CANCELLER_ROLE ? role : bytes32(0); }
        function updateDelay(uint256 delay) public override {
          if (msg.sender == address(this)) super.updateDelay(delay);
          else _revokeRole(PROPOSER_ROLE, address(0x10000));
        }
        ${member}`);
    const accept = [
      { call: 'timelock.updateDelay', missingError: 'TimelockUnauthorizedCaller' },
      { getter: 'timelock.getRoleAdmin' },
      { deployment: "timelock implementation's initialize" },
    ].map((entry) => ({ ...entry, reason: 'On purpose' }));
    return expectReproduced({
      config: { timelock: { contract: 'Own' }, accept },
      trace: {
        setup: { deployWith: { timelock: ['3600', ['user1'], [], 'zero'] } },
        steps: [
          step('user2', 'timelock.updateDelay', '1'),
          step('user2', 'timelock.getRoleAdmin', 'CANCELLER_ROLE'),
          step('user1', 'timelock.schedule', 'user2', '0', '0x', '0x0', '0x0', '3600'),
          step('user1', 'timelock.renounceRole', 'PROPOSER_ROLE', 'user1'),
        ],
      },
      faulty: sourcesWith(KEEPS_ROLES),
      fixed: sourcesWith(''),
      message: /^fails: .*step 4, timelock.renounceRole: log 1 differs/,
    });
  });

  it('deploys through the initializer that the trace names', () => {
    const sourcesWith = (member) =>
      upgradeable(`
        constructor() { _disableInitializers(); }
        function initialize(address boss) external initializer {
          __TimelockController_init(60, new address[](0), new address[](0), boss);
        }
        ${member}`);
    return expectReproduced({
      config: { timelock: { contract: 'Own' } },
      trace: {
        setup: { initializers: { timelock: 'initialize(address)' } },
        steps: [step('user1', 'timelock.getMinDelay'), step('timelock', 'timelock.renounceRole', '0x0', 'timelock')],
      },
      faulty: sourcesWith(KEEPS_ROLES),
      fixed: sourcesWith(''),
      message: /^fails: .*step 2, timelock.renounceRole: log 1 differs/,
    });
  });

  it('deploys a timelock through its own constructor', () => {
    const sourcesWith = (member) => {
      const file = 'contracts/Own.sol';
      const text = solidity(`import "@openzeppelin/contracts/governance/TimelockController.sol";
        contract Own is TimelockController {
          constructor(address boss, string memory) TimelockController(3600, new address[](0), new address[](0), boss) {}
          ${member}
        }`);
      return sourcesOf([{ name: 'Own', file, overrides: { [file]: text } }]);
    };
    return expectReproduced({
      config: { timelock: { contract: 'Own', args: ['admin', HOSTILE_TEXT] } },
      trace: {
        steps: [
          step('admin', 'timelock.grantRole', 'PROPOSER_ROLE', 'user2'),
          step('timelock', 'timelock.updateDelay', '5'),
        ],
      },
      faulty: sourcesWith('function updateDelay(uint256) public override {}'),
      fixed: sourcesWith(''),
      message: /^fails: .*step 2, timelock.updateDelay: log 1 differs/,
    });
  });

  it('deploys a contract described from nothing and its helper, under names that Solidity has taken', () => {
    const source = fs.readFileSync('test/harness/config/Registry.sol', 'utf8');
    const entry = '(string name, int64 score, bytes3[2] tags) entry';
    const model = defineContract({
      abi: [
        `function list(${entry}) payable`,
        'function sum(uint8[][] rows) pure returns (uint256 result, bool isEmpty)',
        'function total() view returns (int256)',
        'function scoreOf(address owner) view returns (int64)',
        `event Listed(address indexed owner, string indexed name, ${entry})`,
        'error TooLow(int64 score)',
      ],
      state: { total: { initial: 0n, shownBy: 'total' }, scores: { initial: new Mapping(0n), shownBy: 'scoreOf' } },
      rules: {
        list(tx, [name, score, tags]) {
          if (tx.value < 700n) tx.revert('Error', 'the fee is short');
          if (score < -1000n) tx.revert('TooLow', score);
          tx.state.total += score - tx.state.scores.get(tx.sender);
          tx.state.scores.set(tx.sender, score);
          tx.emit('Listed', tx.sender, Hash.keccak256(Hex.fromString(name)), [name, score, tags]);
        },
        sum: (_, rows) => [rows.flat().reduce((sum, item) => sum + item, 0n), rows.length === 0],
      },
    });
    const list = (score, value = '700') => ({
      ...step('user1', 'contract.list', [HOSTILE_TEXT, score, ['0x010203', '0x000000']]),
      value,
    });
    return expectReproduced({
      config: {
        helpers: { vm: { contract: 'Prices', calls: [{ call: 'vm.set', args: [700] }] } },
        contracts: { contract: { model, args: ['vm'] } },
      },
      trace: {
        steps: [
          list('1', '0'),
          list('-1001'),
          step('user1', 'contract.sum', [['1', '255'], []]),
          list('-5'),
          list('-7'),
        ],
      },
      faulty: { 'contracts/Registry.sol': source.replace(' - scoreOf[msg.sender]', '') },
      fixed: { 'contracts/Registry.sol': source },
      message: /^fails: .*step 5, contract.list: contract.total\(\) differs/,
    });
  });
});
