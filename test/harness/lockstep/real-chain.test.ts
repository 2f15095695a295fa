import { expect } from 'chai';
import { assertPassed, replay, run } from '../../../harness/index.ts';
import { addMember, insertAfter, insertBefore, replace } from '../../../tools/solidity/edits.ts';
import { editedBuild } from '../../support/builds.ts';
import { scratchFolder, traceFile } from '../../support/scratch.ts';

const deposit = { from: 'module', call: 'escrow.createEscrow', args: ['1', 'user1', 'erc20', '0'] };
const bondDeposit = { ...deposit, args: ['1', 'user1', 'bond', 'BOND_ID'] };
const YEAR = '31536000';

function batchOf(length, target = 'user1', payload = '0x') {
  const batch = [...[target, '0', payload].map((item) => Array(length).fill(item)), '0x0', '0x0'];
  return [
    { from: 'admin', call: 'timelock.scheduleBatch', args: [...batch, YEAR] },
    { wait: YEAR },
    { from: 'admin', call: 'timelock.executeBatch', args: batch },
  ];
}

async function replayed(contract, edits, steps, options = {}) {
  return replay(traceFile(steps), { artifacts: await editedBuild(contract, edits), ...options });
}

describe('as on a real chain', () => {
  for (const engine of ['fast', 'plain']) {
    it(`a gas cap must cover a proxy and cold access, on the ${engine} engine`, async () => {
      const capped = (gas) => [replace('.validateAsset(', `.validateAsset{gas: ${gas}}(`)];
      const { failures } = await replayed('escrow', capped(10_000), [deposit], { engine });
      expect(failures[0].differences[0]).to.include({ field: 'outcome', bytecode: 'reverts without data' });
      assertPassed(await replayed('escrow', capped(20_000), [deposit], { engine }));
    });
  }

  it('a contract may create others, in its initializer and later', async () => {
    const edits = [
      insertBefore('_setFirstOwner(firstOwner);', 'new Helper();'),
      insertAfter('escrow.amount -= amount;', 'new Helper();'),
      replace(/$/, 'contract Helper { uint256 public made = block.timestamp; }'),
    ];
    const artifacts = await editedBuild('escrow', edits);
    assertPassed(await run({ artifacts, suite: 'escrow', seed: 1, sequences: 2, workers: 1, out: scratchFolder() }));
  });

  it('a call may use millions of gas', async () => {
    const edit = insertAfter(
      'escrow.amount -= amount;',
      'for (uint256 i; i < 400; ++i) assembly { sstore(add(i, 7), 1) }',
    );
    assertPassed(
      await replayed('escrow', [edit], [bondDeposit, { from: 'module', call: 'escrow.withdraw', args: ['1', '1'] }]),
    );
  });

  describe("an operation's state getters", () => {
    const schedule = { from: 'admin', call: 'timelock.schedule', args: ['user1', '0', '0x', '0x0', '0x0', '172800'] };
    for (const [how, lateness] of Object.entries({
      'compares the time': 'block.timestamp > timestamp + 30 days',
      'divides the time': '(block.timestamp - timestamp) / 30 days > 0',
      'counts blocks': 'block.number > 2',
    })) {
      it(`are still watched after a wait, when one goes wrong by a rule that ${how}`, async () => {
        const edit = insertBefore('return OperationState.Ready;', `if (${lateness}) return OperationState.Waiting;`);
        const { failures } = await replayed('timelock', [edit], [schedule, { wait: '259200' }, { wait: YEAR }]);
        expect(failures[0]).to.include({ step: 3 });
        expect(failures[0].title).to.match(/^wait: timelock\.(getOperationState|isOperationReady) differs/);
      });
    }

    it('are compared when the model says that they change, even if the bytecode never looks at the time', async () => {
      const edit = replace('timestamp > block.timestamp', 'timestamp > 0');
      const { failures } = await replayed('timelock', [edit], [schedule, { wait: '172799' }, { wait: '1' }]);
      expect(failures[0]).to.include({ step: 3 });
    });
  });
});

describe('a batch that no block could hold', () => {
  const inBatch = (code) => insertBefore('bytes calldata payload = payloads[i];', code);

  it('passes on a correct build', async () => {
    assertPassed(await replay(traceFile(batchOf(10_000))));
  });

  it('has every nested deposit judged', async () => {
    const register = { from: 'admin', call: 'escrow.registerModule', args: ['MARKETPLACE', 'timelock'] };
    const { call, args } = deposit;
    const report = await replay(traceFile([register, ...batchOf(600, 'escrow', { call, args })]));
    assertPassed(report);
    expect(report.invariants).to.include({ 'ESCR-22': 600, 'ESCR-01': 603 });
  });

  for (const [how, code] of Object.entries({
    spins: 'while (i == 900) {}',
    'calls for ever': 'while (i == 900) _execute(target, 0, payloads[i]);',
  })) {
    it(`ends on bytecode that ${how}`, async () => {
      const { failures } = await replayed('timelock', [inBatch(code)], batchOf(1000));
      expect(failures[0].differences[0]).to.deep.equal({
        field: 'outcome',
        model: 'succeeds',
        bytecode: 'halts: out of gas',
      });
    });
  }

  it('can be interrupted in mid-transaction', async () => {
    const interruption = new AbortController();
    const onStep = (_, number) => number === 2 && setImmediate(() => interruption.abort());
    const options = { engine: 'plain', signal: interruption.signal, onStep };
    const report = await replayed('timelock', [inBatch('while (i == 0) {}')], batchOf(1000), options);
    expect(report).to.deep.include({ verdict: 'interrupted', failures: [], steps: 1 });
  });
});

describe('a getter that loops', () => {
  it('is a finding, and the others like it are not waited for', async () => {
    const edit = addMember(`function rolesOf(address user) public view override returns (uint256) {
      while (_storage().lastEscrowId > 0) {}
      return super.rolesOf(user);
    }`);
    const [{ differences }] = (await replayed('escrow', [edit], [deposit])).failures;
    expect(differences.map(({ bytecode }) => bytecode)).to.deep.equal(['halts: out of gas']);
  });
});
