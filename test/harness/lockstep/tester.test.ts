import fs from 'node:fs';
import { expect } from 'chai';
import { bundle } from '../../../harness/bundle.ts';
import { Project } from '../../../harness/commands/project.ts';
import { TestRun } from '../../../harness/commands/test-run.ts';
import { accounts, assertPassed, call, DEFAULT_SETUP, invariant, replay, run } from '../../../harness/index.ts';
import { addMember, insertAfter, replace } from '../../../tools/solidity/edits.ts';
import { editedBuild, relaidBuild } from '../../support/builds.ts';
import { rejection, scratchFolder, traceFile } from '../../support/scratch.ts';

const create = { from: 'module', call: 'escrow.createEscrow', args: ['5', 'user1', 'bond', 'BOND_ID'] };
const withdraw = { from: 'module', call: 'escrow.withdraw', args: ['1', '2'] };

async function failureOn(edits, steps = [create, withdraw], contract = 'escrow') {
  const { failures } = await replay(traceFile(steps), { artifacts: await editedBuild(contract, edits) });
  expect(failures).to.have.length(1);
  return failures[0];
}

describe('lockstep', () => {
  it('finds bytecode that loops for ever', async () => {
    const { step, differences } = await failureOn([
      insertAfter(
        'function withdraw(uint256 escrowId, uint256 amount) external nonReentrant {',
        'while (amount > 0) {}',
      ),
    ]);
    expect(step).to.equal(2);
    expect(differences[0]).to.deep.equal({ field: 'outcome', model: 'succeeds', bytecode: 'halts: out of gas' });
  });

  it('finds a getter that returns garbage, and a probe that gets a strange answer', async () => {
    const garbage = 'if (_storage().lastEscrowId > 0) assembly { return(0, 3) }';
    const { step, differences } = await failureOn([
      replace('return _surplus(assetType, token, tokenId);', `${garbage} return _surplus(assetType, token, tokenId);`),
    ]);
    expect(step).to.equal(1);
    expect(differences).to.deep.include.members([
      { field: 'escrow.getSweepableAmount(ERC6909, bond, BOND_ID)', model: '0', bytecode: 'returns raw data 0x000000' },
      {
        field: 'reserve(ERC6909, bond, BOND_ID)',
        model: '5',
        bytecode: 'unknown: when probed, getSweepableAmount returns raw data 0x000000',
      },
    ]);
  });

  it('finds an implementation that can be initialized', async () => {
    const { step, during, differences } = await failureOn([
      insertAfter(
        'using SafeERC20 for IERC20;',
        'constructor() { assembly { sstore(0xf0c57e16840df040f15088dc2f81fe391c3923bec73e23a9662efc9c229c6a00, 0) } }',
      ),
    ]);
    expect({ step, during }).to.deep.equal({ step: 0, during: 'deployment' });
    expect(differences[0].field).to.equal("escrow implementation's initialize");
  });

  it('finds a build that cannot be deployed', async () => {
    const { differences } = await failureOn([replace('_setFirstOwner(firstOwner);', '_setFirstOwner(address(0));')]);
    expect(differences[0]).to.include({ field: 'escrow deployment', bytecode: 'reverts NewOwnerIsZeroAddress()' });
  });

  it('lists a write that no getter shows, and fails on it only when asked to', async () => {
    const [file, artifacts] = [traceFile([create, withdraw]), await relaidBuild()];
    expect(await replay(file, { artifacts })).to.deep.include({
      verdict: 'passed',
      unexplainedWrites: { 'escrow.withdraw': 1 },
    });
    const [failure] = (await replay(file, { artifacts, strictWrites: true })).failures;
    expect(failure).to.include({ step: 2, title: 'escrow.withdraw: escrow unexplained write' });
    expect(failure.command).to.match(/ --strict-writes$/);
  });

  it('judges a call nested in an operation on the state just before and after it', async () => {
    const sweep = (amount) => ({ call: 'escrow.sweep', args: ['4', 'bond', 'BOND_ID', amount, 'user1'] });
    const batch = [['escrow', 'escrow'], ['0', '0'], [sweep('1'), sweep('2')], '0x0', '0x0'];
    const seen = new Set();
    const spy = invariant({
      id: 'SPY',
      claim: '',
      when: '',
      on: ['escrow.sweep'],
      applies: () => true,
      holds: ({ before, after, args }) =>
        !!seen.add(`${[before, after].map((state) => state.view('escrow.getSweepableAmount', ...args.slice(0, 3)))}`),
    });
    const report = await replay(
      traceFile([
        { from: 'user1', call: 'escrow.nextEscrowId' },
        { from: 'issuer', call: 'bond.mint', args: ['escrow', 'BOND_ID', '10'] },
        { from: 'admin', call: 'timelock.scheduleBatch', args: [...batch, '172800'] },
        { wait: '172800' },
        { from: 'admin', call: 'timelock.executeBatch', args: batch },
      ]),
      { invariants: [spy] },
    );
    expect([...seen]).to.deep.equal(['10,9', '9,7']);
    expect(report.invariants).to.include({ 'ESCR-51': 2, SPY: 2, 'TL-E1': 1, 'ESCR-20': 0 });
  });

  it('takes a finding that the plain engine does not confirm for a fault of its own', async () => {
    const trace = { setup: DEFAULT_SETUP, steps: [call(accounts.admin, 'escrow.owner')] };
    const madeUp = {
      step: 1,
      differences: [],
      broken: [],
      culprit: 'escrow.owner',
      symptoms: ['wrong answer'],
      queries: [],
      accept: [],
    };
    const out = scratchFolder();
    const error = await rejection(
      new TestRun(await Project.open(bundle, {}), []).saveFailure(out, { trace, divergence: madeUp }),
    );
    expect(error.message).to.include('the plain engine does not confirm it');
    expect(fs.readdirSync(out).join()).to.match(/^unconfirmed-\w+\.json$/);
  });

  it('does not take a halt behind a proxy for the empty revert that the model expects', async () => {
    const edit = addMember('receive() external payable { assembly { invalid() } }');
    const { differences } = await failureOn([edit], [{ from: 'user1', call: 'escrow' }]);
    expect(differences).to.deep.equal([
      { field: 'outcome', model: 'reverts without data', bytecode: 'halts: invalid opcode' },
    ]);
  });

  it('reads a getter again when the ether or the clock that it depends on changes', async () => {
    const drift = 'address(this).balance + (block.timestamp > 1700000000 ? 1 : 0)';
    const edit = replace('return _storage().lastEscrowId;', `return _storage().lastEscrowId + ${drift};`);
    const owner = { from: 'admin', call: 'escrow.owner' };
    for (const step of [
      { from: 'admin', call: 'escrow.grantRoles', args: ['user1', '2'], value: '1' },
      { wait: '1' },
    ]) {
      const { differences } = await failureOn([edit], [owner, step]);
      expect(differences).to.deep.equal([{ field: 'escrow.nextEscrowId()', model: '0', bytecode: '1' }]);
    }
  });

  it('raises no false alarm on an initialization, even a nested or a very large one', async () => {
    const crowd = Array.from({ length: 300 }, (_, i) => `0x${(0x100000 + i).toString(16).padStart(40, '0')}`);
    const steps = [
      {
        from: 'user1',
        call: 'puppet.perform',
        args: ['escrow', '0', { call: 'escrow.initialize', args: ['admin', 'user1', 'zero'] }],
      },
      { from: 'user1', call: 'timelock.initialize', args: ['1', crowd, [], 'admin'] },
    ];
    assertPassed(await replay(traceFile(steps, { setup: { initialize: false } })));
  });

  describe('with an invariant of your own', () => {
    const own = (holds) =>
      invariant({ id: 'OWN', claim: 'Mine.', when: '', on: ['escrow.createEscrow'], applies: ({ ok }) => ok, holds });
    const options = { seed: 1, sequences: 3, suite: 'escrow' } as const;

    it('finds, shrinks and names a breach of it', async () => {
      const { failures } = await run({
        ...options,
        out: scratchFolder(),
        invariants: [own(({ after }) => after.view('escrow.nextEscrowId') < 3n)],
      });
      expect(failures[0]).to.deep.include({ broken: ['OWN'], steps: 3, differences: [] });
    });

    it('refuses one that gives no verdict', async () => {
      const error = await rejection(run({ ...options, out: scratchFolder(), invariants: [own(async () => false)] }));
      expect(error.message).to.include('OWN: holds() must return true or false');
    });
  });
});
