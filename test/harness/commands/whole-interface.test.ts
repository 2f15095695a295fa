import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { assertPassed, deuss, InputError, replay, run } from '../../../harness/index.ts';
import { entryOf } from '../../../model/core/abi.ts';
import { addMember } from '../../../tools/solidity/edits.ts';
import { bugBuild, editedBuild, shiftedLayoutBuild } from '../../support/builds.ts';
import { rejection, scratchFolder, traceFile } from '../../support/scratch.ts';

const step = (from, call, ...args) => ({ from, call, args });
const deposit = step('module', 'escrow.createEscrow', '50', 'user1', 'bond', 'BOND_ID');
const search = (options) => run({ seed: 1, workers: 1, out: scratchFolder(), ...options });

/** The bundled contracts, with an ABI that lacks the functions which a test picks. */
function buildWithout(lacks) {
  const folder = scratchFolder();
  fs.cpSync('dist/contracts', folder, { recursive: true });
  for (const member of deuss.testedWith(['escrow'])) {
    const file = path.join(folder, `${member.placement.bundled}.sol`, `${member.placement.bundled}.json`);
    const artifact = JSON.parse(fs.readFileSync(file, 'utf8'));
    const abi = artifact.abi.filter((item) => item.type !== 'function' || !lacks(member, entryOf(item)));
    fs.writeFileSync(file, JSON.stringify({ ...artifact, abi }));
  }
  return folder;
}

describe('the whole interface', () => {
  it('is called in a short run, and the summary covers all four contracts', async () => {
    const report = await search({ sequences: 40 });
    assertPassed(report);
    expect(report.covered).to.have.members(['escrow', 'assets', 'bond', 'timelock']);
    const functions = deuss.testedWith(['escrow']).flatMap(({ allFunctions }) => allFunctions);
    expect(functions.map(({ label }) => label).filter((label) => !report.outcomes[label])).to.deep.equal([]);
    expect(report.neverCalled).to.deep.equal([]);
  });

  it('need not be there: what a build lacks is not called', async () => {
    const artifacts = buildWithout(
      ({ model }, { name, signature }) => !/^(initialize$|onERC)/.test(name) && !model.required.includes(signature),
    );
    const report = await search({ artifacts, suite: 'escrow', sequences: 8 });
    assertPassed(report);
    expect(report.outcomes).to.include.keys('bond.mint', 'escrow.grantRoles');
    expect(report.outcomes).to.not.have.any.keys('bond.burn', 'assets.owner', 'escrow.grantRoles(address[],uint256)');
  });

  it('includes a function of the build that the model lacks', async () => {
    const artifacts = await editedBuild('bond', [addMember('function rescue() external {}')]);
    const { neverCalled, outcomes } = await search({ artifacts, suite: 'escrow', sequences: 1 });
    expect(neverCalled).not.to.include('bond.rescue()');
    expect(outcomes['bond.rescue'].success).to.be.above(0);
  });

  it('tells what is protected without the getter', async () => {
    const artifacts = buildWithout((_, { name }) => name === 'isAddressProtected');
    const steps = [deposit, step('admin', 'bond.protectAddress', 'user1'), step('module', 'escrow.withdraw', '1', '5')];
    assertPassed(await replay(traceFile(steps), { artifacts }));
  });
});

describe('solvency', () => {
  const burn = step('issuer', 'bond.burn', 'escrow', 'BOND_ID', '20');
  const unprotected = (steps) => {
    const file = traceFile(steps);
    fs.writeFileSync(
      file,
      JSON.stringify({ ...JSON.parse(fs.readFileSync(file, 'utf8')), setup: { protectEscrow: false } }),
    );
    return file;
  };

  it('is broken by a seizure from a protected escrow', async () => {
    const artifacts = await bugBuild('protected-holder-can-be-seized');
    const { failures } = await replay(traceFile([deposit, burn]), { artifacts });
    expect(failures[0].broken).to.include.members(['ESCR-01', 'ESCR-60']);
  });

  it('allows an unprotected escrow to lack what was seized, even once it is protected', async () => {
    const payOut = (amount) => step('module', 'escrow.withdraw', '1', amount);
    assertPassed(
      await replay(
        unprotected([deposit, burn, step('admin', 'bond.protectAddress', 'escrow'), payOut('31'), payOut('30')]),
      ),
    );
  });

  it('lets a push replace what was seized before it counts as surplus', async () => {
    assertPassed(await replay(unprotected([deposit, burn, step('user1', 'bond.transfer', 'escrow', 'BOND_ID', '25')])));
  });

  it('allows it to lack no more than that', async () => {
    const artifacts = await editedBuild('bond', [
      { find: '_burn(from, tokenId, amount);', replace: '_burn(from, tokenId, amount + 1);' },
    ]);
    const { failures } = await replay(unprotected([deposit, burn]), { artifacts });
    expect(failures[0].broken).to.include.members(['ESCR-01', 'ESCR-60']);
  });
});

describe('an upgrade through the timelock', () => {
  const [schedule, execute] = ['schedule', 'execute'].map((upgrade) => ({ upgrade, from: 'admin' }));

  it('takes effect when it is executed, and not before its time', async () => {
    const steps = [deposit, schedule, { wait: '172799' }, execute, { wait: '1' }, execute];
    const { failures } = await replay(traceFile(steps), { upgradeTo: await shiftedLayoutBuild() });
    expect(failures[0]).to.include({ step: 6 });
  });

  it('has not tested the second build unless it is executed', async () => {
    const error = await rejection(replay(traceFile([deposit, schedule]), { upgradeTo: 'dist/contracts' }));
    expect(error).to.be.instanceOf(InputError);
    expect(error.message).to.include('no upgrade step was taken');
  });

  it('is part of a run', async () => {
    const report = await search({ suite: 'escrow', sequences: 12, upgradeTo: 'dist/contracts' });
    assertPassed(report);
    expect(report.outcomes['timelock.executeBatch'].success).to.be.above(0);
  });
});
