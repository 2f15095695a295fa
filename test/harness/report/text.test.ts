import { stripVTControlCharacters } from 'node:util';
import { expect } from 'chai';
import type { Failure, StepAccount } from '../../../harness/report/report.ts';
import { formatReport } from '../../../harness/report/text.ts';
import { formatFailure } from '../../../harness/report/text/failure.ts';
import { formatStep } from '../../../harness/report/text/step.ts';
import {
  failed,
  failedAtDeployment,
  failure,
  HASH,
  interrupted,
  LONG_HEX,
  passed,
  withAddedFunctions,
  wrongOutcome,
} from './samples.ts';

const lastLine = (text: string): string | undefined => text.split('\n').at(-1);
const failureWith = (changes: Partial<Failure>): string => formatFailure({ ...failure, ...changes }, failed);

describe('the text report', () => {
  it('ends with the verdict', () => {
    expect(lastLine(formatReport(passed))).to.match(/^PASSED 12,345 calls .*seed 1234/);
    expect(lastLine(formatReport(failed))).to.match(/^FAILED 1 failure/);
    expect(lastLine(formatReport(interrupted))).to.match(/^INTERRUPTED .*not a pass/);
  });

  it('says which build it is about, whatever the verdict', () => {
    for (const report of [passed, failed, interrupted])
      expect(formatReport({ ...report, config: 'lockstep.config.ts', configHash: 'abc' }))
        .to.match(/^Lockstep 1\.2\.3, 2030-05-06 07:08 UTC, config: lockstep\.config\.ts \(sha256 abc\)/)
        .and.match(/EscrowManager \(src\/Escrow\.sol\) +solc 0\.8\.30 +code 0xc0dec0dec0de /);
    expect(formatReport(passed, { verbose: true }))
      .to.include(HASH)
      .and.include('0.8.30+commit.1');
    expect(formatReport({ ...passed, hasInlineConfig: true })).to.include('config: given as a value');
  });

  it('says what a pass does not cover', () => {
    expect(formatReport(passed))
      .to.include('2 of 3 invariants evaluated')
      .and.include('Invariants never evaluated (1): ESCR-71\n')
      .and.include('never reached (2): 1 in escrow.claim, 1 in escrow.sweep\n')
      .and.include('Never called (1): escrow.renounceOwnership()\n')
      .and.include('3 in escrow.claim');
  });

  it('names the functions that were not predicted, and counts them in the verdict', () => {
    const text = formatReport(withAddedFunctions);
    expect(text)
      .to.include('Checked by guarantees only (2): escrow.rescue, escrow.multicall\n')
      .and.include('Never succeeded (1): escrow.permit\n');
    expect(lastLine(text)).to.match(
      /30 calls checked by guarantees .* 2 functions checked by guarantees only, 1 never succeeded\.$/,
    );
    expect(lastLine(formatReport({ ...withAddedFunctions, steps: 0 }))).to.not.include('agreed');
  });

  it('keeps a pass short, and has everything when verbose', () => {
    const neverCalled = Array.from({ length: 200 }, (_, i) => `escrow.f${i}()`);
    const [brief, full] = [false, true].map((verbose) => formatReport({ ...passed, neverCalled }, { verbose }));
    expect(brief.split('\n')).to.have.length.below(15);
    const shown = brief.match(/escrow\.f\d+/g) ?? [];
    expect(brief)
      .to.include(`and ${200 - shown.length} more`)
      .and.not.include('claimEscrow');
    expect(full.match(/escrow\.f\d+/g)).to.have.length(200);
    expect(full)
      .to.match(/claimEscrow +5 +1/)
      .and.match(/never reached\n +escrow\.claim: Reentrancy\n/)
      .and.match(/ESCR-40 +7 +`claim` debits\.\n +Checked when `claim` succeeds\./);
  });

  it('leaves the gaps out of a search that stopped at its failure', () => {
    expect(formatReport(failed)).to.not.include('Never called');
    expect(
      formatReport({ ...failed, search: { suite: 'all', seed: 1, workers: 1, sequences: 9, keptGoing: true } }),
    ).to.include('Never called');
  });

  it('folds what follows from a wrong outcome, unless it is verbose', () => {
    expect(failureWith(wrongOutcome)).to.match(
      /succeeds\n +2 more differences follow from that: escrow\.getEscrow\(1\)\.amount, erc20\.balanceOf\(user2\)\n/,
    );
    expect(formatFailure(wrongOutcome, failed, { verbose: true })).to.match(/escrow\.escrows\(1\)\.amount +5 +3\n/);
  });

  it('is coloured only on request, and says the same either way', () => {
    const coloured = formatReport(failed, { color: true });
    expect(coloured).to.not.equal(formatReport(failed));
    expect(stripVTControlCharacters(coloured)).to.equal(formatReport(failed));
  });

  it('shows the diverging step, the two sides, the broken claims and the replay command', () => {
    expect(failureWith({}))
      .to.include('> 3. module: escrow.claim(1, 2, user2)')
      .and.match(/model +bytecode\n +escrow\.getEscrow\(1\)\.amount +3 +5\n/)
      .and.match(/ESCR-40 +`claim` debits\.\n +Checked when `claim` succeeds\./)
      .and.include(failure.command);
  });

  it('puts long values one above the other', () => {
    expect(failureWith({ differences: [{ field: 'log 1', model: LONG_HEX, bytecode: 'none' }] })).to.match(
      /model +0x\w+\n +bytecode +none/,
    );
  });

  it('shows the recording where it disagrees', () => {
    const differences = [{ field: 'outcome', model: '1', bytecode: '1', recording: '2' }];
    expect(failureWith({ differences })).to.match(/recording\n +outcome +1 +1 +2/);
  });

  it('counts the steps that it leaves out', () => {
    expect(failureWith({ step: 100 }))
      .to.include('97 earlier steps')
      .and.include('> 100.');
  });

  it('places a failure before the first step', () => {
    expect(formatReport(failedAtDeployment)).to.include('The deployment diverges');
  });

  it("gives the model's value in a step only where it differs", () => {
    const [agreeing, , diverging] = failure.story as [StepAccount, StepAccount, StepAccount];
    expect(formatStep(1, agreeing)).to.include('\n      call   puppet.hook()').and.not.include('model:');
    expect(formatStep(3, diverging)).to.include('amount: 5 -> 5 (model: 3)');
  });
});
