import fs from 'node:fs';
import { expect } from 'chai';
import { assertPassed, formatHtml, formatReport, invariant, record, replay, run } from '../../../harness/index.ts';
import { remove, replace } from '../../../tools/solidity/edits.ts';
import { editedBuild } from '../../support/builds.ts';
import { scratchFolder, traceFile } from '../../support/scratch.ts';
import { configWith, DIFFERENT } from './support.ts';

const reason = 'It is meant';
const ACCEPTED = [
  { call: 'timelock.cancel', event: 'CancelledBy' },
  { call: 'timelock.updateDelay', error: 'DelayTooLong', when: ({ args }) => args[0] > 2_592_000n },
  { call: 'timelock.updateDelay', changedEvent: 'MinDelayChange' },
  { call: 'timelock.schedule', missingEvent: 'CallSalt' },
  { call: 'timelock.scheduleBatch', missingEvent: 'CallSalt' },
].map((entry) => ({ ...entry, reason }));

const operation = ['user1', '0', '0x', '0x0', '0x0'];
const schedule = { from: 'admin', call: 'timelock.schedule', args: [...operation, '172800'] };
const updateDelay = (delay) => ({ from: 'timelock', call: 'timelock.updateDelay', args: [delay] });
const readDelay = (delay) => ({ from: 'user1', call: 'timelock.getMinDelay', expect: { returns: [delay] } });

function search(artifacts, config, sequences = 6) {
  return run({ artifacts, config, suite: 'timelock', seed: 1, sequences, workers: 1, out: scratchFolder() });
}

describe('an accepted difference', () => {
  let artifacts;
  before(async () => (artifacts = await editedBuild('timelock', DIFFERENT)));

  it('lets the search go on, and is listed with its count', async () => {
    const unused = { call: 'timelock.execute', event: 'Cancelled', reason: 'Long gone' };
    const report = await search(artifacts, { accept: [...ACCEPTED, unused] });
    assertPassed(report);
    expect(report.accepted.map(({ count }) => count > 0)).to.deep.equal([true, true, true, true, true, false]);
    expect(formatHtml(report)).to.include('The accepted differences below are the exception.');
    expect(formatReport(report))
      .to.match(/event: 'CancelledBy' }: \d+ times\. It is meant/)
      .and.include("event: 'Cancelled' }: MATCHED NOTHING")
      .and.match(/agreed on all, apart from [\d,]+ accepted differences/);
  });

  it('is what each failure suggests, until the build passes', async () => {
    const entries = [];
    for (let round = 0; round <= ACCEPTED.length; round++) {
      const { failures, verdict } = await search(artifacts, configWith(`accept: [${entries.join()}]`));
      if (verdict === 'passed') break;
      entries.push(...failures[0].accept.map((entry) => entry.replace('…', reason)));
    }
    const expected = ACCEPTED.map(({ when, reason, ...entry }) => Object.values(entry).join());
    expect(entries.map((entry) => entry.match(/(?<=: ')[\w.]+(?=',)/g).join())).to.have.members(expected);
  });

  it('takes a refused step back in the model', async () => {
    const steps = [updateDelay('99999999'), readDelay('172800')];
    assertPassed(await replay(traceFile(steps), { artifacts, config: { accept: ACCEPTED } }));
  });

  it('takes a step back on the chain, where only the model refuses it', async () => {
    const lax = await editedBuild('timelock', [replace('sender != address(this)', 'sender == address(0)')]);
    const steps = [{ ...updateDelay('5'), from: 'user1' }, readDelay('172800')];
    const [{ accept }] = (await replay(traceFile(steps), { artifacts: lax })).failures;
    expect(accept[0]).to.include("{ call: 'timelock.updateDelay', missingError: 'TimelockUnauthorizedCaller'");
    const config = { accept: [{ call: 'timelock.updateDelay', missingError: 'TimelockUnauthorizedCaller', reason }] };
    for (const engine of ['fast', 'plain'])
      assertPassed(await replay(traceFile(steps), { artifacts: lax, config, engine }));
  });

  for (const [bug, edit, title] of [
    [
      'the same error where `when` does not hold',
      replace('newDelay > 30 days', 'newDelay > 1 days'),
      'unexpected DelayTooLong',
    ],
    ['another log of the same call', remove('emit Cancelled(id);'), 'timelock.Cancelled log'],
    ['the state after the same call', remove('$._minDelay = newDelay;'), 'timelock.getMinDelay differs'],
  ]) {
    it(`does not hide ${bug}`, async () => {
      const { failures } = await search(await editedBuild('timelock', [...DIFFERENT, edit]), { accept: ACCEPTED });
      expect(failures[0].title).to.include(title);
    });
  }

  it('can be of one getter, for some arguments only', async () => {
    const odd = await editedBuild('escrow', [
      replace(/(function supportsInterface\([^{]*\{)/, '$1 if (interfaceId == 0) return true;'),
    ]);
    const steps = traceFile([{ from: 'user1', call: 'escrow.nextEscrowId' }]);
    const verdictWith = async (args) =>
      (
        await replay(steps, {
          artifacts: odd,
          config: { accept: [{ getter: 'escrow.supportsInterface', args, reason }] },
        })
      ).verdict;
    expect([await verdictWith(['0x00000000']), await verdictWith(['0xffffffff'])]).to.deep.equal(['passed', 'failed']);
  });

  it('can be of one invariant, in one function only', async () => {
    const invariants = [
      invariant({ id: 'NEVER', claim: 'No.', when: 'always', applies: () => true, holds: () => false }),
    ];
    const config = { invariants, accept: [{ invariant: 'NEVER', call: 'timelock.schedule', reason }] };
    const { failures } = await replay(traceFile([schedule, updateDelay('1')]), { config });
    expect(failures[0]).to.deep.include({ step: 2, broken: ['NEVER'] });
  });

  it('is recorded as it is, and replays', async () => {
    const options = { artifacts, config: { accept: ACCEPTED } };
    const { traces } = await record({
      ...options,
      traces: [traceFile([updateDelay('99999999'), schedule])],
      out: scratchFolder(),
    });
    expect(fs.readFileSync(traces[0].file, 'utf8')).to.include('"reverts":"DelayTooLong"');
    assertPassed(await replay(traces[0].file, options));
  });
});
