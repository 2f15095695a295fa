import { expect } from 'chai';
import { assertPassed, guarantees, replay, run } from '../../../harness/index.ts';
import { addMember } from '../../../tools/solidity/edits.ts';
import { bugBuild, editedBuild } from '../../support/builds.ts';
import { scratchFolder, traceFile } from '../../support/scratch.ts';

const step = (from, call, ...args) => ({ from, call, args });
const deposit = step('module', 'escrow.createEscrow', '10', 'user1', 'erc20', '0');
const search = (options) => run({ seed: 1, workers: 1, out: scratchFolder(), ...options });

describe('a function that the model lacks', () => {
  let artifacts;
  before(async () => (artifacts = await bugBuild('harmless-additions')));

  it('passes if it does no more than its caller could, and every guarantee judges it', async () => {
    const report = await search({ artifacts, sequences: 16 });
    assertPassed(report);
    for (const { id } of guarantees) expect(report.invariants[id], id).to.be.above(0);
    for (const label of ['escrow.topUp', 'escrow.withdrawMany', 'timelock.cancelMany', 'timelock.fallback'])
      expect(report.outcomes[label].success, label).to.be.above(0);
    expect(report.outcomes['escrow.neverWorks']).to.have.all.keys('empty revert');
  });

  it("has just its caller's roles if it has the timelock call itself", async () => {
    const on = async (name) => search({ artifacts: await bugBuild(name), suite: 'timelock', sequences: 10 });
    const report = await on('correct-wrappers-that-call-this');
    assertPassed(report);
    expect(report.functions.guaranteesOnly).to.include.members(['timelock.grantMany', 'timelock.cancelAll']);
    expect((await on('added-anyone-grants-through-this')).failures[0].broken).to.include('TL-ROLES');
    expect((await on('added-proposer-sets-the-delay-through-this')).failures[0].broken).to.include('TL-DELAY');
  });

  describe('beside an operation that calls the timelock', () => {
    const grantMany = { call: 'timelock.grantMany', args: ['0x0', ['user1']] };
    const promotion = { call: 'timelock.grantRole', args: ['0x0', 'puppet'] };
    const brokenOn = async (name, payload, first = []) => {
      const operation = ['timelock', '0', payload, '0x0', '0x0'];
      const execute = { call: 'timelock.execute', args: operation };
      const file = traceFile([
        ...first,
        step('admin', 'timelock.schedule', ...operation, '172800'),
        { wait: '172800' },
        step('user1', 'puppet.arm', ['timelock', 'timelock'], [execute, grantMany], true),
        step('user1', 'puppet.react'),
      ]);
      const report = await replay(file, { artifacts: await bugBuild(name) });
      expect(report.outcomes['timelock.grantMany'].success).to.equal(1);
      return report.failures.flatMap(({ broken }) => broken);
    };

    it('may grant a role for its admin', async () => {
      expect(await brokenOn('correct-wrappers-that-call-this', '0x', [{ from: 'admin', ...promotion }])).to.deep.equal(
        [],
      );
    });

    it('may grant a role for an admin that the operation has made', async () => {
      expect(await brokenOn('correct-wrappers-that-call-this', promotion)).to.deep.equal([]);
    });

    it('may not grant one for anyone else', async () => {
      expect(await brokenOn('added-anyone-grants-through-this', '0x')).to.deep.equal(['TL-CALLS']);
    });
  });

  it('is called whatever its types are', async () => {
    const added = addMember(`
      struct Note { string text; int16 mood; bytes[] parts; address[2] pair; }
      event Noted(string indexed title, Note note);
      function note(string calldata title, Note[] calldata notes) external { emit Noted(title, notes[0]); }
      function hook(function(uint256) external callback) external { emit CallSalt(callback.selector, 0); }`);
    const report = await search({ artifacts: await editedBuild('timelock', [added]), suite: 'timelock', sequences: 8 });
    assertPassed(report);
    expect(report.functions.guaranteesOnly).to.include.members(['timelock.note', 'timelock.hook']);
  });

  it('keeps its changes for the next such call, across a wait, and loses them at a modelled call', async () => {
    const nominate = step('admin', 'escrow.nominate', 'user2');
    const accept = (outcome) => ({ ...step('user2', 'escrow.acceptOwnership'), expect: outcome });
    const stillOwner = { ...step('user1', 'escrow.owner'), expect: { returns: ['admin'] } };
    const accepted = { returns: [], events: [{ event: 'escrow.OwnershipTransferred', args: ['admin', 'user2'] }] };
    const steps = [nominate, { wait: '5' }, accept(accepted), stillOwner, accept({ reverts: '' })];
    for (const engine of ['fast', 'plain']) assertPassed(await replay(traceFile(steps), { artifacts, engine }));
  });

  it('must give the outcome that a trace expects', async () => {
    const wrong = { ...step('outsider', 'escrow.topUp', '1', '1'), expect: { returns: [] } };
    expect((await replay(traceFile([deposit, wrong]), { artifacts })).verdict).to.equal('failed');
  });

  it('is found, shrunk and confirmed if it breaks a guarantee, unless the config accepts that', async () => {
    const options = { artifacts: await bugBuild('proposer-expedites'), suite: 'timelock', sequences: 12 };
    const [failure] = (await search(options)).failures;
    expect(failure).to.deep.include({ title: 'timelock.expedite: TL-STATES', confirmed: true });
    expect(failure.steps).to.be.at.most(3);
    const accept = [{ invariant: 'TL-STATES', call: 'timelock.expedite', reason: 'It is meant' }];
    const report = await search({ ...options, config: { accept } });
    assertPassed(report);
    expect(report.accepted[0].count).to.be.above(0);
  });
});
