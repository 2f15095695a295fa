import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { assertPassed, run } from '../../../harness/index.ts';
import { compile } from '../../../tools/solidity/compile.ts';
import { replace } from '../../../tools/solidity/edits.ts';
import { cachedFolder } from '../../../tools/solidity/folders.ts';
import { editedBuild } from '../../support/builds.ts';
import { rejection, scratchFolder } from '../../support/scratch.ts';
import { lockstep } from '../cli/lockstep.ts';

const SOURCE = fs.readFileSync('test/harness/deploy/Timelocks.sol', 'utf8');

function compiled(name, source = SOURCE) {
  return compile([{ name, file: 'Timelocks.sol', overrides: { 'Timelocks.sol': source } }]);
}

const search = (options) =>
  run({ suite: 'timelock', seed: 1, sequences: 4, workers: 1, out: scratchFolder(), ...options });
const startsOf = ({ sources }) => sources.find(({ contract }) => contract === 'timelock').startsRead;

function expectUsed(report) {
  assertPassed(report, ['TL-G15', 'TL-G16', 'TL-E1']);
  for (const name of ['cancel', 'grantRole']) expect(report.outcomes[`timelock.${name}`].success).to.be.above(0);
}

describe("a timelock's own way of being deployed", () => {
  it('may be a constructor of lists, a number and a boolean, which makes the deployer an admin', async () => {
    const report = await search({ artifacts: cachedFolder(await compiled('Enumerable')) });
    expectUsed(report);
    expect(startsOf(report)[0].deployedWith).to.equal('constructor(172800, [user1], [admin], [module], false)');
    expect(startsOf(report)[0].state).to.include('timelock.hasRole(CANCELLER_ROLE, module) = true');
  });

  it('may be an initializer beside the inherited one, and both are tried', async () => {
    const report = await search({ artifacts: cachedFolder(await compiled('TwoInitializers')) });
    expectUsed(report);
    expect(startsOf(report).map(({ deployedWith }) => deployedWith)).to.deep.equal([
      'initialize(user1), behind a beacon proxy',
    ]);
  });

  it('is a finding if that initializer is left open on the implementation', async () => {
    const open = SOURCE.replace(
      'external initializer {\n        __TimelockController_init(3',
      'external {\n        _grantRole(0, multisig); //',
    );
    const { failures } = await search({ artifacts: cachedFolder(await compiled('TwoInitializers', open)) });
    expect(failures[0].title).to.include("implementation's initialize");
  });

  it("takes the arguments in hardhat-deploy's record, where no guess would do", async () => {
    const built = await compiled('OneExactDelay');
    expect((await rejection(search({ artifacts: cachedFolder(built) }))).message)
      .to.include('reverts Error("the delay was agreed")')
      .and.include('args: [/* uint64 delay, address multisig */]');

    const multisig = '0x5aFE000000000000000000000000000000005aFE';
    const file = path.join(scratchFolder(), 'OneExactDelay.json');
    const args = [{ type: 'BigNumber', hex: '0x01e240' }, multisig];
    fs.writeFileSync(
      file,
      JSON.stringify({
        address: multisig,
        abi: built[0].abi,
        bytecode: `0x${built[0].bytecode.object.replace(/^0x/, '')}`,
        args,
      }),
    );
    const report = await search({ timelock: file });
    expectUsed(report);
    expect(startsOf(report)[0].deployedWith).to.equal(
      `constructor(1 day 10 hours 17 minutes 36 seconds, ${multisig.toLowerCase()})`,
    );
  });

  it('shows the config to write on lines of its own', async () => {
    const { status, stderr } = await lockstep(['run', '--artifacts', cachedFolder(await compiled('OneExactDelay'))]);
    expect(status).to.equal(2);
    expect(stderr).to.include('\n  export default defineConfig({\n').and.not.include('\\u{a}');
  });

  it('is a finding if the inherited initializer cannot run at all', async () => {
    const artifacts = await editedBuild('timelock', [replace('public virtual initializer', 'public virtual')]);
    expect((await search({ artifacts })).failures[0].title).to.equal('deployment: timelock deployment');
  });

  it('may be an initializer without a proxy, if the config says so', async () => {
    const artifacts = cachedFolder(await compiled('WithoutProxy'));
    expect((await search({ artifacts })).failures[0].title).to.include("implementation's initialize");
    expectUsed(await search({ artifacts, config: { timelock: { proxy: 'none' } } }));
  });
});
