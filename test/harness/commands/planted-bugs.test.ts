import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { readTrace, replay, run, shrink } from '../../../harness/index.ts';
import { readTrace as readTraceFor } from '../../../harness/trace/read.ts';
import { ledgerBugs, reportedBugs } from '../../../tools/mutation/bugs/index.ts';
import { ledgerPage } from '../../../tools/mutation/ledger-page.ts';
import { COUNTEREXAMPLES, LEDGER_PAGE, ledgerTrace, REGRESSION } from '../../../tools/mutation/saved.ts';
import { faultOf, testerFor } from '../../../tools/mutation/trial.ts';
import { bugBuild } from '../../support/builds.ts';
import { rejection, scratchFolder } from '../../support/scratch.ts';

const correct = testerFor();

describe('a planted bug', () => {
  for (const [name, mostSteps] of Object.entries({
    'claim-keeps-reserve': 2,
    'create-escrow-has-no-lock': 3,
    'received-amount-unchecked': 2,
    'deployer-keeps-admin-role': 1,
    'no-readiness-check-after-calls': 4,
    'ready-one-second-late': 2,
  })) {
    it(`${name} is found, shrunk, saved and reproduced`, async () => {
      const artifacts = await bugBuild(name);
      const { failures } = await run({ artifacts, seed: 1, sequences: 100, workers: 1, out: scratchFolder() });
      expect(failures).to.have.length(1);
      expect(failures[0].steps).to.be.at.most(mostSteps);
      expect(await faultOf(readTrace(failures[0].trace), testerFor(artifacts), correct)).to.equal(undefined);
    });
  }

  for (const { name } of reportedBugs.filter((_, i) => i % 4 === 0)) {
    it(`${name} still shows in its saved counterexample`, async () => {
      expect(
        await testerFor(await bugBuild(name)).replay(readTrace(path.join(COUNTEREXAMPLES, `${name}.json`))),
      ).to.not.equal(undefined);
    });
  }

  it('lets an outsider take over the timelock, as in CVE-2021-39167', async () => {
    const artifacts = await bugBuild('no-readiness-check-before-calls');
    const [{ differences }] = (await replay(path.join(REGRESSION, 'cve-2021-39167-takeover.json'), { artifacts }))
      .failures;
    expect(differences).to.deep.include({
      field: 'timelock.hasRole(0x0, outsider)',
      model: 'false',
      bytecode: 'true',
      isConsequence: true,
    });
    expect(differences).to.deep.include({
      field: 'timelock.hasRole(0x0, admin)',
      model: 'true',
      bytecode: 'false',
      isConsequence: true,
    });
  });
});

describe('shrink', () => {
  const file = 'test/recordings/escrow-2.json';

  it('reduces a recording to the steps that matter, with plain values', async () => {
    const { failures } = await shrink(file, {
      artifacts: await bugBuild('reserve-is-overwritten'),
      out: scratchFolder(),
    });
    const { steps } = readTrace(failures[0].trace);
    expect(steps.map((step) => [step.call, step.args[0]])).to.deep.equal([
      ['escrow.createEscrow', 1n],
      ['escrow.createEscrow', 1n],
    ]);
  });

  it('refuses a trace that passes', async () => {
    expect((await rejection(shrink(file, { out: scratchFolder() }))).message).to.include('nothing to shrink');
  });
});

describe('the ledger', () => {
  for (const id of Object.keys(ledgerBugs)) {
    it(`has a bug that breaks ${id}`, async () => {
      const tester = testerFor(await bugBuild(ledgerBugs[id].name));
      const divergence = await tester.replay(readTraceFor(tester.target.system, ledgerTrace(id)));
      expect(divergence?.broken).to.include(id);
    });
  }

  it('is up to date', () => expect(fs.readFileSync(LEDGER_PAGE, 'utf8')).to.equal(ledgerPage()));
});
