import { expect } from 'chai';
import { keccakOf } from '../../../harness/build/artifact-file.ts';
import { Builds } from '../../../harness/build/load.ts';
import { bundle } from '../../../harness/bundle.ts';
import { Project } from '../../../harness/commands/project.ts';
import { loadBuilds, scopeOfSuite } from '../../../harness/commands/scope.ts';
import { deuss } from '../../../model/deuss/index.ts';
import { loadBuild, loadUpgrade } from '../../support/load.ts';
import { folderWith, refusalOf } from '../trace/scratch.ts';
import { abiOf, artifactOf, built, type Contract, escrow, filesOf, refusal, timelock } from './made-up.ts';

const ERROR = { type: 'error', name: 'TimelockInsufficientDelay' };
const abi = [...abiOf('timelock'), ERROR];
const base = { id: 'lib/oz/TimelockController.sol:TimelockController', abi, code: 'ba' };
const own = { id: 'src/lib/Treasury.sol:Treasury', abi, code: '01' };
const assets = { id: 'src/Assets.sol:Assets', abi: abiOf('assets') };
const subjectsIn = (artifacts: string): string[] => new Builds(deuss, { artifacts }).subjects();

describe('choosing a contract by what it is', () => {
  const bystanders: Contract[] = [
    base,
    { ...base, id: '@oz/contracts/Timelock.sol:Timelock', code: '02' },
    { id: 'src/ITreasury.sol:ITreasury', abi: abiOf('timelock'), code: '' },
    { id: 'test/Exposed.sol:Exposed', abi, code: '03' },
    { id: 'script/Deploy.s.sol:Local', abi, code: '04' },
    { id: 'src/mocks/Fake.sol:Fake', abi, code: '05' },
    { id: 'src/MockEscrow.sol:MockEscrow', abi: abiOf('escrow', 'claim') },
    { id: 'test/Assets.sol:AssetManager', abi: abiOf('assets') },
    {
      id: 'src/Token.sol:Token',
      abi: abiOf('bond').filter((fn) => !/frozen|tokenid|istoken/i.test(JSON.stringify(fn))),
    },
    { id: 'src/AssetManager.sol:AssetManager' },
  ];

  for (const layout of ['foundry', 'hardhat 2', 'hardhat 3'] as const) {
    it(`takes the project's own among bystanders, in ${layout}`, () => {
      const junk = { 'abis/Treasury.json': abi, 'abi.json': { abi }, 'broken.json': '{"a', 'empty.json': '' };
      const artifacts = folderWith({ ...filesOf([...bystanders, own], layout), ...junk });
      const build = loadBuild({ artifacts });
      expect(build.timelock).to.deep.include({ name: 'Treasury', source: 'src/lib/Treasury.sol', abi });
      expect([build.escrow, build.assets, build.bond].map(({ bundled }) => bundled)).to.deep.equal([true, true, true]);
      expect(subjectsIn(artifacts)).to.deep.equal(['timelock']);
    });
  }

  it("takes a dependency's over a test's, when the project has none", () => {
    const artifacts = built([base, { ...own, id: 'test/Exposed.sol:Exposed' }]);
    expect(loadBuild({ artifacts }).timelock.bytecode).to.equal('ba');
  });

  const nearly: [Partial<Contract>, string][] = [
    [{ abi: abiOf('timelock', 'cancel') }, 'cancel(bytes32)'],
    [{ code: '' }, 'an abstract contract'],
  ];
  for (const [change, cause] of nearly) {
    it(`neither skips a contract nor tests its base, but says "${cause}"`, () => {
      const artifacts = built([escrow, base, { ...own, ...change }]);
      expect(subjectsIn(artifacts)).to.have.members(['escrow', 'timelock']);
      expect(refusal({ artifacts })).to.contain('Treasury').and.contain(cause);
    });
  }

  for (const [how, changed] of Object.entries({
    'no initializer': abiOf('timelock', 'initialize'),
    'a constructor of its own': [...abi, { type: 'constructor', inputs: [{ type: 'address' }] }],
  })) {
    it(`takes a contract with ${how}, and not its base`, () => {
      const artifacts = built([escrow, base, { ...own, abi: changed }]);
      expect(subjectsIn(artifacts)).to.have.members(['escrow', 'timelock']);
      expect(loadBuild({ artifacts }).timelock.name).to.equal('Treasury');
    });
  }

  it('does not test the base of a contract whose artifact was cut short', () => {
    const cut = JSON.stringify(artifactOf(own)).slice(0, -20);
    const artifacts = folderWith({ ...filesOf([base]), 'Treasury.sol/Treasury.json': cut });
    expect(refusal({ artifacts })).to.contain('Treasury.json: not valid JSON');
  });

  it('finds a contract whose ABI is long', () => {
    const padding = Array.from({ length: 5000 }, (_, i) => ({ type: 'error', name: `Error${i}` }));
    const artifacts = built([base, { ...own, abi: [...padding, ...abi] }]);
    expect(loadBuild({ artifacts }).timelock.name).to.equal('Treasury');
  });

  it('takes a 5.x timelock that keeps the old name of the admin role', () => {
    const artifacts = built([{ ...own, abi: [...abi, { type: 'function', name: 'TIMELOCK_ADMIN_ROLE' }] }]);
    expect(refusal({ artifacts })).to.equal(undefined);
  });

  it('lists several asset managers, unless only the timelock is tested', () => {
    const artifacts = built([escrow, timelock, assets, { ...assets, id: 'src/Other.sol:Other', code: '02' }]);
    expect(refusal({ artifacts })).to.contain('--assets Assets').and.contain('--assets Other');
    expect(loadBuild({ artifacts, assets: 'Other' }).assets.bytecode).to.equal('02');
    expect(loadBuild({ artifacts }, ['timelock']).assets.bundled).to.equal(true);
  });

  it('does not upgrade a contract to itself when there is a second version', () => {
    const upgradeTo = built([escrow, { ...escrow, id: 'src/V2.sol:EscrowManagerV2', code: '02' }]);
    expect(refusalOf(() => loadUpgrade({ upgradeTo }))).to.contain('--upgrade-escrow EscrowManagerV2');
    expect(loadUpgrade({ upgradeTo, upgradeEscrow: 'EscrowManagerV2' }).escrow?.bytecode).to.equal('02');
    expect(refusalOf(() => loadUpgrade({ upgradeEscrow: 'EscrowManagerV2' }))).to.contain('needs --upgrade-to');
  });

  it('refuses --suite all when one contract is missing', async () => {
    const project = await Project.open(bundle, { artifacts: built([own]) });
    expect(refusalOf(() => loadBuilds(project, [scopeOfSuite(project, 'all')]))).to.contain('has no EscrowManager');
  });

  describe('that was compiled several times', () => {
    const variants = (...suffixes: string[]): string =>
      folderWith({
        ...Object.fromEntries(
          suffixes.map((suffix, i) => [`T.sol/Treasury${suffix}.json`, artifactOf({ ...own, code: `0${i}` })]),
        ),
        'T.sol/Treasury.legacyAssembly.json': { '.code': [] },
        'T.sol/Treasury.metadata.json': { output: { abi } },
      });

    it('takes the default profile and the newest compiler, or the one that is named', () => {
      expect(loadBuild({ artifacts: variants('.small', '') }).timelock.bytecode).to.equal('01');
      const artifacts = variants('.0.8.9', '.0.8.30', '.0.8.34.small');
      expect(loadBuild({ artifacts }).timelock.bytecode).to.equal('01');
      expect(loadBuild({ artifacts, timelock: 'Treasury' }).timelock.bytecode).to.equal('01');
      expect(loadBuild({ artifacts, timelock: 'Treasury.0.8.9' }).timelock.bytecode).to.equal('00');
    });

    it('lists the profiles if none is the default', () => {
      expect(refusal({ artifacts: variants('.small', '.fast') })).to.contain('--timelock Treasury.fast');
    });
  });
});

describe('finding libraries that no table lists', () => {
  const keys = { contractName: 'Keys', abi: [], bytecode: '0x0b' };
  const address = `0x${'11'.repeat(20)}`;

  it("links Truffle's placeholders", () => {
    const placeholder = '__Keys'.padEnd(40, '_');
    const treasury = { contractName: 'Treasury', abi, bytecode: `0x73${placeholder}${placeholder}` };
    const { links } = loadBuild({ artifacts: folderWith({ 'Treasury.json': treasury, 'Keys.json': keys }) }).timelock;
    expect(links.map(({ library, offsets }) => [library.name, offsets])).to.deep.equal([['Keys', [1, 21]]]);
  });

  it("reads hardhat-deploy's records, and passes over that of the proxy", () => {
    const hash = keccakOf(Buffer.from('src/Keys.sol:Keys')).slice(2, 36);
    const metadata = JSON.stringify({
      settings: { compilationTarget: { 'src/Treasury.sol': 'Treasury' } },
      sources: { 'src/Keys.sol': { keccak256: '0x' } },
    });
    const record = { address, abi, args: [60], bytecode: `0x73__$${hash}$__`, libraries: { Keys: address }, metadata };
    const artifacts = folderWith({
      'Gov.json': { address, abi, bytecode: '0x99', implementation: address },
      'Gov_Implementation.json': record,
      'Keys.json': keys,
    });
    const loaded = loadBuild({ artifacts }).timelock;
    expect(loaded).to.deep.include({ name: 'Treasury', args: [60] });
    expect(loaded.links[0]?.library.name).to.equal('Keys');
  });

  it('finds the pre-linked libraries that a contract calls, and no others', () => {
    const libraries = { 'src/Keys.sol:Keys': address, 'src/Unused.sol:Unused': `0x${'22'.repeat(20)}` };
    const treasury = { abi, bytecode: { object: `0x73${address.slice(2)}` }, metadata: { settings: { libraries } } };
    const files = { 'Treasury.sol/Treasury.json': treasury };
    const artifacts = folderWith({ ...files, ...filesOf([{ id: 'src/Keys.sol:Keys' }]) });
    const { prelinked } = loadBuild({ artifacts }).timelock;
    expect(prelinked.map((one) => [one.library.name, one.address])).to.deep.equal([['Keys', address]]);
    expect(refusal({ artifacts: folderWith(files) })).to.contain('src/Keys.sol:Keys has no artifact');
  });
});
