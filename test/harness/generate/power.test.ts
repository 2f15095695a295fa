import { expect } from 'chai';
import { assertPassed, readTrace, run } from '../../../harness/index.ts';
import { bugBuild } from '../../support/builds.ts';
import { scratchFolder } from '../../support/scratch.ts';

const search = async (name: string, suite: 'escrow' | 'timelock', sequences: number) =>
  run({ artifacts: await bugBuild(name), suite, seed: 1, sequences, workers: 1, out: scratchFolder() });

describe('the search', () => {
  for (const [means, name, suite, symptom] of [
    ['a role that the code looks up', 'added-guardian-executes-at-once', 'timelock', 'TL-CALLS'],
    ['a role that the optimizer has hidden', 'blind-old-admin-role-still-administers', 'timelock', 'grantRole'],
    ['a delisting under a live escrow', 'blind-rescue-takes-delisted-deposits', 'escrow', 'rescueUnlisted'],
    ['a callback into an added function', 'added-run-runs-twice-on-reentry', 'timelock', 'TL-CALLS'],
    ['an added function called again as it pays', 'added-refund-pays-before-booking', 'escrow', 'refund'],
    ['an allowance that is nearly unlimited', 'third-large-allowance-never-spent', 'escrow', 'allowance'],
    ['a setting that an added function makes', 'added-emergency-mode-waives-the-delay', 'timelock', 'TL-STATES'],
    ['a remainder of the block number', 'environment-every-1000th-block-keeps-the-reserve', 'escrow', 'reserve'],
    ['a quotient of the time', 'value-no-cancelling-on-leap-day', 'timelock', 'cancel'],
    ['an address under a mask', 'value-masked-back-door', 'timelock', 'updateDelay'],
  ] as const) {
    it(`reaches a bug by ${means}`, async () => {
      const { failures } = await search(name, suite, 60);
      expect(JSON.stringify(failures[0])).to.include(symptom);
    });
  }

  it('shrinks a failure in raw calldata, and renumbers the id in it', async () => {
    const { failures } = await search('blind-fallback-serves-old-release', 'escrow', 60);
    expect(readTrace(failures[0].trace).steps).to.have.length(2);
  });

  it('finds nothing in settings and batches that keep the guarantees', async () => {
    assertPassed(await search('correct-guardian-and-pause', 'timelock', 12));
  });
});
