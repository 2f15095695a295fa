import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import {
  exportTrace,
  formatHtml,
  formatJUnit,
  formatReport,
  invariant,
  readTrace,
  replay,
  run,
  shrink,
} from '../../../harness/index.ts';
import { bugBuild } from '../../support/builds.ts';
import { rejection, scratchFolder, traceFile } from '../../support/scratch.ts';

const deposit = { from: 'module', call: 'escrow.createEscrow', args: [5, 'user1', 'erc20', 0] };
const claim = { from: 'module', call: 'escrow.claim', args: [1, 5, 'user2'] };

describe('a finding', () => {
  it('is printed and saved, as not confirmed, when an interruption comes first', async () => {
    const controller = new AbortController();
    const options = { artifacts: await bugBuild('claim-keeps-reserve'), out: scratchFolder() };
    const onFinding = () => controller.abort();
    const report = await shrink(traceFile([deposit, claim]), { ...options, signal: controller.signal, onFinding });
    expect(report.verdict).to.equal('failed');
    expect(formatReport(report)).to.include('Not confirmed').and.include('> 2. module: escrow.claim(1, 5, user2)');
    expect((await replay(report.failures[0].trace, options)).failures[0]).to.include({ confirmed: true });
  });

  it('outlives another trace that cannot be run', async () => {
    const traces = [traceFile([{ from: 'user1', call: 'timelock', value: 'MAX' }]), traceFile([deposit, claim])];
    const { failures, notes } = await replay(traces, { artifacts: await bugBuild('claim-keeps-reserve') });
    expect(failures).to.have.length(1);
    expect(notes.join()).to.include('user1 cannot send');
  });

  it('has a command with the options that it was found with', async () => {
    const artifacts = await bugBuild('anyone-creates-escrows');
    const report = await replay(traceFile([{ ...deposit, from: 'outsider' }]), {
      artifacts,
      engine: 'plain',
      reread: true,
    });
    expect(report.failures[0].command).to.match(/--artifacts .* --engine plain --reread$/);
  });

  it("comes with each contract's source path, in every form", async () => {
    const artifact = JSON.parse(fs.readFileSync('dist/contracts/EscrowManager.sol/EscrowManager.json', 'utf8'));
    const escrow = path.join(scratchFolder(), 'EscrowManager.json');
    fs.writeFileSync(escrow, JSON.stringify({ ...artifact, sourceName: 'src/Mine.sol' }));
    const report = await replay(traceFile([deposit]), { escrow });
    expect(report.sources[0]).to.include({ source: 'src/Mine.sol' });
    for (const format of [formatReport, formatJUnit, formatHtml])
      expect(format(report)).to.include('EscrowManager (src/Mine.sol)');
  });

  it("of a user's own invariant is never passed by a command that lacks the invariant", async () => {
    const never = { claim: 'Nothing is escrowed.', when: 'always', applies: () => true, holds: () => false };
    const invariants = [invariant({ id: 'MINE', on: ['escrow.createEscrow'], ...never })];
    const out = scratchFolder();
    const report = await shrink(traceFile([deposit]), { invariants, out });
    const [{ trace, command }] = report.failures;
    expect(command).to.equal('');
    expect(formatReport(report)).to.include('the command line cannot reproduce this');
    expect(readTrace(trace).invariants).to.deep.equal(['MINE']);
    for (const lacking of [replay, shrink, exportTrace])
      expect((await rejection(lacking(trace))).message).to.include('MINE');
    expect((await replay(trace, { invariants })).verdict).to.equal('failed');
    expect((await run({ out, sequences: 1, workers: 1 })).notes.join()).to.include('needs your own invariant MINE');
  });
});
