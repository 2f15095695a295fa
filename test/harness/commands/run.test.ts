import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { assertPassed, InputError, invariants, readTrace, replay, run } from '../../../harness/index.ts';
import { Tester } from '../../../harness/lockstep/tester.ts';
import { search } from '../../../harness/search/search.ts';
import { replace } from '../../../tools/solidity/edits.ts';
import { bugBuild, editedBuild, relaidBuild, shiftedLayoutBuild } from '../../support/builds.ts';
import { loadTarget } from '../../support/load.ts';
import { rejection, scratchFolder } from '../../support/scratch.ts';

const quick = (options = {}) => run({ seed: 1, sequences: 20, workers: 1, out: scratchFolder(), ...options });

describe('run', () => {
  it('passes on the bundled contracts for 20 seeds', async () => {
    const tester = new Tester(loadTarget());
    for (let seed = 101; seed <= 120; seed++) {
      const { found, tally } = await search(
        tester,
        { seed, subjects: ['escrow', 'timelock'], upgrades: false, keepGoing: false },
        { seconds: Infinity, sequences: 2, workers: 1 },
      );
      expect(found, `seed ${seed}`).to.be.empty;
      expect(tally.steps).to.be.above(20);
    }
  });

  it('evaluates every invariant and reaches every outcome, in less than a default run', async () => {
    const report = await quick({ sequences: 80, strictWrites: true });
    assertPassed(
      report,
      invariants.map(({ id }) => id),
    );
    expect(report.unreached).to.deep.equal({});
    expect(report.neverCalled).to.deep.equal([]);
  });

  it('passes on a build with another storage layout, a linked library and a constructor-style timelock', async () => {
    const report = await quick({ artifacts: await relaidBuild(), sequences: 12 });
    assertPassed(report);
    expect(report.sources.map(({ from }) => from)).to.not.include('bundled');
  });

  it('passes on an escrow that takes its initial values in a constructor', async () => {
    const artifacts = await editedBuild('escrow', [
      replace(/function initialize\((.*)\) external initializer/, 'constructor($1)'),
      replace('_setFirstOwner(firstOwner);', '_initializeOwner(firstOwner);'),
    ]);
    const report = await quick({ artifacts, suite: 'escrow', sequences: 4 });
    assertPassed(report);
  });

  it('is not held up by an unusable contract outside the suite', async () => {
    const artifacts = scratchFolder();
    fs.cpSync('dist/contracts/EscrowManager.sol', path.join(artifacts, 'EscrowManager.sol'), { recursive: true });
    fs.cpSync(
      'dist/contracts/Puppet.sol/Puppet.json',
      path.join(artifacts, 'TimelockController.sol/TimelockController.json'),
    );
    expect((await rejection(quick({ artifacts, suite: 'all' }))).message).to.include('TimelockController.json');
    const { verdict, sources } = await quick({ artifacts, suite: 'escrow', sequences: 1 });
    expect([verdict, sources.find(({ contract }) => contract === 'timelock').from]).to.deep.equal([
      'passed',
      'bundled',
    ]);
  });

  it('says what a short run did not evaluate', async () => {
    const report = await quick({ sequences: 1 });
    expect(report.notEvaluated).to.not.be.empty;
    for (const id of report.notEvaluated) expect(report.invariants[id]).to.equal(0);
  });

  it('does not pass without comparing anything', async () => {
    for (const time of [0, 1e-9]) expect(await rejection(quick({ time }))).to.be.instanceOf(InputError);
    expect(await quick({ signal: AbortSignal.abort() })).to.include({ verdict: 'interrupted', steps: 0 });
  });

  it('replays saved failures first', async () => {
    const out = scratchFolder();
    const artifacts = await bugBuild('claim-keeps-reserve');
    const [{ trace }] = (await quick({ out, artifacts })).failures;
    const again = await quick({ out, artifacts, seed: 2 });
    expect(again.failures.map((failure) => failure.trace)).to.deep.equal([trace]);
    expect(again.search.sequences).to.equal(0);
    const fixed = await quick({ out, sequences: 1 });
    expect(fixed.verdict).to.equal('passed');
    expect(fixed.traces[0]).to.include({ file: trace, passed: true });

    fs.writeFileSync(path.join(out, 'failure-spoilt.json'), '{');
    expect((await rejection(quick({ out }))).message).to.include('failure-spoilt.json');
  });

  it('reports each distinct failure once when it keeps going', async () => {
    const artifacts = await editedBuild('escrow', [
      replace('if (newAssetManager == address(0)) revert ZeroAddress();', ''),
      replace('emit ModuleDeactivated(moduleType, moduleAddress);', ''),
    ]);
    const { failures } = await quick({ artifacts, keepGoing: true, suite: 'escrow', sequences: 40 });
    expect(failures.map(({ title }) => title)).to.have.members([
      'escrow.setAssetManager: missing ZeroAddress',
      'escrow.deactivateModule: escrow.ModuleDeactivated log',
    ]);
  });

  describe('with an upgrade', () => {
    it('passes when the layout is kept', async () =>
      assertPassed(await quick({ upgradeTo: 'dist/contracts', sequences: 5 })));

    it('gives a short trace when the layout is broken', async () => {
      const upgradeTo = await shiftedLayoutBuild();
      const [{ trace, title }] = (await quick({ upgradeTo })).failures;
      expect(title).to.match(/^upgrade: /);
      expect(readTrace(trace).steps).to.have.length.below(3).and.to.deep.include({ upgrade: true });
      expect(await replay(trace, { upgradeTo })).to.include({ verdict: 'failed' });
      assertPassed(await replay(trace, { upgradeTo: 'dist/contracts' }));
    });

    it('does not pass without having upgraded', async () => {
      const error = await rejection(replay('test/recordings/directed.json', { upgradeTo: 'dist/contracts' }));
      expect(error.message).to.include('no upgrade step was taken');
    });

    it('refuses a contract that has no beacon', async () => {
      expect((await rejection(quick({ upgradeTo: await relaidBuild() }))).message).to.include('--suite escrow');
    });
  });
});
