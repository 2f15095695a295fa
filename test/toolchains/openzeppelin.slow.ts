import path from 'node:path';
import { expect } from 'chai';
import { loadBuild } from '../../harness/build/load.ts';
import { assertPassed, replay, run } from '../../harness/index.ts';
import { packageRoot } from '../../harness/package-root.ts';
import { step, traceFile } from '../harness/export/traces.ts';
import { folderWith, refusalOf } from '../harness/trace/scratch.ts';
import { RELEASES, timelockBuild } from './support/openzeppelin.ts';

const SEARCH = { suite: 'timelock', seed: 1, sequences: 12, workers: 1 } as const;
const RECORDINGS = ['timelock-1', 'timelock-41'].map((name) =>
  path.join(packageRoot, 'test', 'recordings', `${name}.json`),
);

describe("OpenZeppelin's releases of the timelock", () => {
  for (const release of RELEASES) {
    for (const style of ['plain', 'upgradeable'] as const) {
      it(`passes ${release}, ${style}`, async () => {
        const artifacts = await timelockBuild(release, style);
        const { timelock } = loadBuild({ artifacts });
        expect(timelock).to.include({ bundled: false, constructed: style === 'plain' });
        // The error's old name shows that the release was compiled, and not the bundled version.
        expect(timelock.errors.includes('FailedInnerCall')).to.equal(release === '5.0');

        assertPassed(await run({ ...SEARCH, artifacts, out: folderWith() }));
        // The recordings call the escrow too, and a build must name each contract that is tested.
        assertPassed(await replay(RECORDINGS, { artifacts, escrow: loadBuild().escrow.file }));
      });
    }
  }

  it('passes an upgrade from 5.0 to 5.7, across which the error of a failed call is renamed', async () => {
    const builds = {
      artifacts: await timelockBuild('5.0', 'upgradeable'),
      upgradeTo: await timelockBuild('5.7', 'upgradeable'),
    };
    assertPassed(await run({ ...SEARCH, ...builds, out: folderWith() }));

    // The registry takes no ether, and reverts without data.
    const operation = ['registry', '1', '0x', '0x0', '0x0'];
    const execute = (reverts: string): object => ({
      ...step('admin', 'timelock.execute', ...operation),
      value: '1',
      expect: { reverts },
    });
    const schedule = step('admin', 'timelock.schedule', ...operation, '172800');
    const steps = [schedule, { wait: '172800' }, execute('FailedInnerCall'), { upgrade: true }, execute('FailedCall')];
    assertPassed(await replay(traceFile('renamed', { steps }), builds));
  });

  for (const style of ['plain', 'upgradeable'] as const) {
    it(`refuses 4.9, ${style}`, async () => {
      const artifacts = await timelockBuild('4.9', style);
      expect(refusalOf(() => loadBuild({ artifacts }))).to.match(/OpenZeppelin 4\.x timelock, which is not supported/);
    });
  }
});
