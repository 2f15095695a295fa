import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { assertPassed, deuss, InputError, record, replay } from '../../../harness/index.ts';
import { findTraces } from '../../../harness/trace/read.ts';
import { bugBuild, relaidBuild } from '../../support/builds.ts';
import { rejection, scratchFolder, traceFile } from '../../support/scratch.ts';

const owner = { from: 'user1', call: 'escrow.owner' };

describe('replay', () => {
  it('agrees with every recording, and every invariant holds on them', async () => {
    const report = await replay('test/recordings');
    assertPassed(report);
    expect(report).to.deep.include({ steps: 22_837, notEvaluated: [] });
  });

  it('passes every regression trace', async () => {
    // A guarantee's trace calls a function that only its planted bug's build has.
    const guarantees = deuss.invariants.filter(({ isGuarantee }) => isGuarantee).map(({ id }) => `${id}.json`);
    const report = await replay(
      findTraces(['test/regression']).filter((file) => !guarantees.includes(path.basename(file))),
    );
    assertPassed(report);
    expect(report.traces.length).to.be.above(60);
  });

  it('holds recordings to a constructor-style timelock, which has no initialize', async () => {
    const report = await replay('test/recordings/timelock-1.json', { artifacts: await relaidBuild() });
    assertPassed(report);
    expect(report.outcomes['timelock.initialize']).to.have.keys('empty revert');
  });

  it('fails when one expected value, event or revert is changed', async () => {
    const tamperings = {
      2: (steps) => (steps[1].expect.returns[0] = '2'),
      3: (steps) => (steps[2].expect = { reverts: 'Unauthorized', args: [] }),
      5: (steps) => steps[4].expect.events.reverse(),
      11: (steps) => steps[10].expect.events.pop(),
      13: (steps) => (steps[12].expect.events[0].args[0] = 'admin'),
      16: (steps) => (steps[15].expect.args[1] = '1'),
    };
    const folder = scratchFolder();
    for (const [step, tamper] of Object.entries(tamperings)) {
      const { steps } = JSON.parse(fs.readFileSync('test/recordings/directed.json', 'utf8'));
      tamper(steps);
      traceFile(steps, {}, path.join(folder, `${step}.json`));
    }
    const { failures } = await replay(folder);
    expect(failures.map(({ step }) => `${step}`)).to.deep.equal(Object.keys(tamperings));
    expect(failures[0].differences).to.deep.equal([
      { field: 'outcome', model: 'returns 1', bytecode: 'returns 1', recording: 'returns 2' },
    ]);
  });

  it('refuses a trace that does not apply, and names the step', async () => {
    for (const [step, cause] of [
      [
        { from: 'user1', call: 'puppet.perform', args: ['erc20', '0', '0x12345678'] },
        'does not cover 0x12345678 on erc20',
      ],
      [{ upgrade: true }, '--upgrade-to'],
    ]) {
      const file = traceFile([owner, step]);
      const error = await rejection(replay(file));
      expect(error).to.be.instanceOf(InputError);
      expect(error.message).to.include(`${file}: step 2: `).and.to.include(cause);
    }
  });

  it('never passes on the bundled contract in place of one that the folder lacks', async () => {
    const artifacts = scratchFolder();
    fs.cpSync('dist/contracts/TimelockController.sol', path.join(artifacts, 'TimelockController.sol'), {
      recursive: true,
    });
    const viaPuppet = { from: 'user1', call: 'puppet.perform', args: ['escrow', '0', { call: 'escrow.owner' }] };
    for (const step of [owner, viaPuppet])
      expect((await rejection(replay(traceFile([step]), { artifacts }))).message).to.include('has no EscrowManager');
    assertPassed(await replay(traceFile([{ from: 'user1', call: 'timelock.getMinDelay' }]), { artifacts }));
  });
});

describe('record', () => {
  it('writes traces that replay, with an expectation for every call that cannot fail early', async () => {
    const out = scratchFolder();
    const recorded = await record({ out, seed: 1, sequences: 2 });
    const calls = recorded.traces
      .flatMap(({ file }) => JSON.parse(fs.readFileSync(file, 'utf8')).steps)
      .filter((step) => step.call);
    expect(calls)
      .to.have.length(recorded.steps)
      .and.satisfy((all) => all.every((step) => step.expect || step.gas || step.dirty || step.cut));
    expect(await replay(out)).to.include({ verdict: 'passed', steps: recorded.steps });
  });

  it('fills in a given trace, but not one that fails', async () => {
    const file = traceFile([{ from: 'admin', call: 'timelock.updateDelay', args: ['1'] }]);
    const out = scratchFolder();
    expect(await record({ out, traces: [file], artifacts: await bugBuild('admin-updates-delay') })).to.include({
      verdict: 'failed',
    });
    expect(fs.readdirSync(out)).to.be.empty;
    const [written] = (await record({ out, traces: [file] })).traces;
    expect(JSON.parse(fs.readFileSync(written.file, 'utf8')).steps[0].expect).to.deep.equal({
      reverts: 'TimelockUnauthorizedCaller',
      args: ['admin'],
    });
  });
});
