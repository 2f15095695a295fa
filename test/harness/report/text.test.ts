import { stripVTControlCharacters } from 'node:util';
import { expect } from 'chai';
import type { Failure, StepAccount } from '../../../harness/report/report.ts';
import { formatFailure, formatReport, formatStep } from '../../../harness/report/text.ts';
import { failed, failedAtDeployment, failure, interrupted, LONG_HEX, passed } from './samples.ts';

const lastLine = (text: string): string | undefined => text.split('\n').at(-1);
const failureWith = (changes: Partial<Failure>): string => formatFailure({ ...failure, ...changes }, failed.claims);

describe('the text report', () => {
  it('ends with the verdict', () => {
    expect(lastLine(formatReport(passed))).to.match(/^PASSED 12,345 calls .*seed 1234/);
    expect(lastLine(formatReport(failed))).to.match(/^FAILED 1 failure/);
    expect(lastLine(formatReport(interrupted))).to.match(/^INTERRUPTED .*not a pass/);
  });

  it('says what a pass does not cover', () => {
    expect(formatReport(passed))
      .to.match(/Never evaluated.*\n +ESCR-71\n/)
      .and.match(/never reached:\n +escrow\.claim: Reentrancy\n/)
      .and.match(/never called.*\n +escrow\.renounceOwnership\(\)\n/)
      .and.include('3 in escrow.claim');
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
      .and.match(/ESCR-40 +`claim` debits\./)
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
