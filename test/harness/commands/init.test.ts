import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { init, InputError, run } from '../../../harness/index.ts';
import { packageRoot } from '../../../harness/package-root.ts';
import { folderWith } from '../../harness/trace/scratch.ts';
import { rejection } from '../../support/scratch.ts';
import { lockstep } from '../cli/lockstep.ts';

/** A bundled contract under another name, with more in its ABI. */
function artifact(bundled: string, name: string, ...more: object[]) {
  const file = path.join(packageRoot, 'dist', 'contracts', `${bundled}.sol`, `${bundled}.json`);
  const { abi, bytecode } = JSON.parse(fs.readFileSync(file, 'utf8'));
  return {
    [`out/${name}.sol/${name}.json`]: {
      contractName: name,
      sourceName: `src/${name}.sol`,
      abi: [...abi, ...more],
      // Builds with the same code count as one.
      bytecode: bytecode.object + Buffer.from(name).toString('hex'),
    },
  };
}

const fn = (name: string, ...names: string[]) => ({
  type: 'function',
  name,
  inputs: names.map((parameter) => ({ type: 'uint256', name: parameter })),
  outputs: [],
  stateMutability: 'nonpayable',
});

function project(...artifacts: object[]) {
  const root = folderWith(Object.assign({}, ...artifacts));
  const options = { artifacts: path.join(root, 'out'), out: path.join(root, 'lockstep.config.ts') };
  return { root, options, text: () => fs.readFileSync(options.out, 'utf8') };
}

const runWith = (config: string) => run({ config, seed: 1, sequences: 3, workers: 1, out: folderWith() });

describe('init', function () {
  this.timeout(60_000);

  it('writes a config that runs, with what the build adds commented out', async () => {
    const { root, options, text } = project(artifact('TimelockController', 'Governance', fn('veto', 'id')));
    const { status, stdout } = await lockstep(['init', '--artifacts', 'out'], { cwd: root });
    expect([status, stdout.split('.')[0]]).to.deep.equal([0, 'Wrote lockstep']);
    for (const part of ["contract: 'Governance'", "// 'function veto(uint256 id)'", '// veto(tx, id) {'])
      expect(text()).to.include(part);
    expect(text()).to.include("artifacts: 'out'").and.not.include('function schedule');
    expect((await runWith(options.out)).verdict).to.equal('passed');
  });

  for (const name of ['lockstep.config.ts', 'lockstep.config.mjs']) {
    it(`leaves an existing ${name} alone`, async () => {
      const { root, options } = project(artifact('TimelockController', 'Governance'), { [name]: 'mine' });
      expect((await rejection(init(options))).message).to.include(`${name}: exists already`);
      expect(fs.readdirSync(root)).to.have.members([name, 'out']);
      expect(fs.readFileSync(path.join(root, name), 'utf8')).to.equal('mine');
    });
  }

  it("writes at the project's root from any of its folders, and only once", async () => {
    const { root, text } = project(artifact('TimelockController', 'Governance'), { 'foundry.toml': '', 'docs/a': '' });
    const initBelow = () => lockstep(['init'], { cwd: path.join(root, 'docs') });
    expect((await initBelow()).stderr).to.equal('');
    expect(text()).to.include("contract: 'Governance'").and.not.include('artifacts');
    expect((await initBelow()).stderr).to.include('exists already');
  });

  it('does not write through a link that leads nowhere', async () => {
    const { root, options } = project(artifact('TimelockController', 'Governance'));
    fs.symlinkSync('elsewhere.ts', options.out);
    expect(await rejection(init(options))).to.be.instanceOf(InputError);
    expect(fs.readdirSync(root)).to.not.include('elsewhere.ts');
  });

  it('lists rival timelocks, and writes the one that is chosen', async () => {
    const { options, text } = project(
      artifact('TimelockController', 'Fast', fn('hurry')),
      artifact('TimelockController', 'Slow'),
    );
    expect((await rejection(init(options))).message).to.match(/--timelock Fast[^]*--timelock Slow/);
    await init({ ...options, timelock: 'Slow' });
    expect(text()).to.include("contract: 'Slow'");
  });

  it('lists the contracts of a folder that has none that it knows, and refuses a misspelt one', async () => {
    const { options } = project(artifact('FixtureERC20', 'Coin'), artifact('FixtureERC721', 'Deed'));
    expect((await rejection(init(options))).message).to.match(/--contract Coin\n {2}--contract Deed/);
    expect((await rejection(init({ ...options, contract: 'Coins' }))).message).to.match(/^--contract "Coins".*"Coin"/);
    expect(fs.existsSync(options.out)).to.equal(false);
  });

  for (const [contract, name] of Object.entries({
    Coin: 'coin',
    USDCoin: 'usdCoin',
    ERC20: 'myErc20',
    _Bond: 'myBond',
  })) {
    it(`describes ${contract} from nothing, as ${name}`, async () => {
      const { options, text } = project(artifact('FixtureERC20', contract));
      await init(options);
      expect(text())
        .to.include(`const ${name}Model = defineContract({`)
        .and.match(/\/\/ transfer\(tx, \w+, \w+\) {/);
      expect((await rejection(runWith(options.out))).message).to.include(
        `the model of ${name} has no function that changes state`,
      );
    });
  }

  it('leaves rival timelocks out of the config for another contract', async () => {
    const timelocks = ['Fast', 'Slow'].map((name) => artifact('TimelockController', name));
    const { options } = project(artifact('FixtureERC20', 'Coin'), ...timelocks);
    await init({ ...options, contract: 'Coin' });
    expect((await rejection(runWith(options.out))).message).to.include('the model of coin has no function');
  });

  it('keeps the names in a build as text', async () => {
    const escape = "');\nthrow new Error('ran');//";
    const odd = [fn(`a${escape}`), fn('b', `x${escape}`), fn('c', 'tx', 'class'), fn('d\u2028throw 1')];
    const file = `it's\u2028.json`;
    const [json] = Object.values(artifact('TimelockController', 'Governance', ...odd));
    const { root, options, text } = project({ [file]: json });
    await init({ out: options.out, timelock: path.join(root, file) });
    expect(text()).to.include('// b(tx, arg0) {').and.include('// c(tx, arg0, arg1) {');
    expect(text()).to.not.match(/ran'|\u2028/);
    expect((await runWith(options.out)).verdict).to.equal('passed');
  });

  it('says so where there is no build', async () => {
    const { status, stderr } = await lockstep(['init']);
    expect(status).to.equal(2);
    expect(stderr).to.include('there is no build here');
  });
});
