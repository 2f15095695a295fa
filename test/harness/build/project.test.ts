import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { keccakOf } from '../../../harness/build/artifact-file.ts';
import { loadBuild } from '../../support/load.ts';
import { folderWith } from '../trace/scratch.ts';
import { artifactOf, refusal, timelock } from './made-up.ts';

const SOURCES = {
  'src/Treasury.sol': 'import {Base} from "./Base.sol";\n// import "./Other.sol";\ncontract Treasury is Base {}\n',
  'src/Base.sol': 'contract Base {}\n',
  'src/Keys.sol': 'library Keys {}\n',
  'src/Other.sol': 'contract Other {}\n',
};
type Source = keyof typeof SOURCES;

const treasury = { ...timelock, id: 'src/Treasury.sol:Treasury', uses: ['src/Keys.sol:Keys'] };
const keys = { id: 'src/Keys.sol:Keys' };

function foundryProject(config = '', out = 'out'): string {
  const artifact = (contract: typeof keys, ...sources: Source[]): object => {
    const { metadata, ...rest } = artifactOf(contract) as { metadata: object };
    const hashes = sources.map((source) => [source, { keccak256: keccakOf(Buffer.from(SOURCES[source])) }]);
    return { ...rest, metadata: { ...metadata, sources: Object.fromEntries(hashes) } };
  };
  return folderWith({
    ...SOURCES,
    'foundry.toml': config,
    [`${out}/Treasury.sol/Treasury.json`]: artifact(treasury, 'src/Treasury.sol', 'src/Base.sol'),
    [`${out}/Keys.sol/Keys.json`]: artifact(keys, 'src/Keys.sol'),
  });
}

function hardhatProject(version: 2 | 3): string {
  const prefix = version === 3 ? 'project/' : '';
  const sources = Object.entries(SOURCES).map(([source, content]) => [prefix + source, { content }]);
  const artifacts = [treasury, keys].flatMap((contract) => {
    const [stem, artifact] = [`out/${contract.id.replace(':', '/')}`, artifactOf(contract, `hardhat ${version}`)];
    if (version === 3) return [[`${stem}.json`, { ...artifact, buildInfoId: 'a' }]];
    return [
      [`${stem}.json`, artifact],
      [`${stem}.dbg.json`, { buildInfo: '../../build-info/a.json' }],
    ];
  });
  return folderWith({
    ...SOURCES,
    ...Object.fromEntries(artifacts),
    'hardhat.config.ts': "export default { paths: { artifacts: './out' } };",
    'out/build-info/a.json': {
      input: { sources: Object.fromEntries(sources) },
      output: version === 2 ? {} : undefined,
    },
  });
}

describe('stale artifacts', () => {
  const tools = [
    ['Foundry', foundryProject, '`forge build`', '`forge build --force`'],
    ['Hardhat 2', () => hardhatProject(2), '`npx hardhat compile`', '`npx hardhat clean && npx hardhat compile`'],
    ['Hardhat 3', () => hardhatProject(3), '`npx hardhat compile`', '`npx hardhat clean && npx hardhat compile`'],
  ] as const;

  for (const [tool, project, build, cleanBuild] of tools) {
    const afterWriting = (source: Source, text: string): string | undefined => {
      const root = project();
      fs.writeFileSync(path.join(root, source), text);
      return refusal({ artifacts: path.join(root, 'out') });
    };

    it(`refuses ${tool}'s when a source, an import or a library has changed`, () => {
      for (const source of ['src/Treasury.sol', 'src/Base.sol', 'src/Keys.sol'] as const)
        expect(afterWriting(source, `${SOURCES[source]} `))
          .to.contain(`${source} has changed`)
          .and.contain(build);
      expect(afterWriting('src/Treasury.sol', 'contract Renamed {}')).to.contain(cleanBuild);
    });

    it(`accepts ${tool}'s when only other files or line endings have changed`, () => {
      expect(afterWriting('src/Other.sol', '')).to.equal(undefined);
      expect(afterWriting('src/Base.sol', 'contract Base {}\r\n')).to.equal(undefined);
    });

    it(`refuses ${tool}'s when the source is gone, but not a copy of it`, () => {
      const root = project();
      const [artifacts, copy] = [path.join(root, 'out'), path.join(root, 'released', 'out')];
      const { file } = loadBuild({ artifacts }).timelock;
      fs.cpSync(artifacts, copy, { recursive: true });
      fs.rmSync(path.join(root, 'src/Treasury.sol'));
      expect(refusal({ artifacts })).to.contain('no longer exists').and.contain(cleanBuild);
      expect(refusal({ timelock: file })).to.contain('is stale');
      expect(refusal({ artifacts: copy })).to.equal(undefined);
    });
  }
});

describe('the project in the working folder', () => {
  const start = process.cwd();
  afterEach(() => {
    process.chdir(start);
    delete process.env.FOUNDRY_PROFILE;
  });

  it('is tested, unless the bundled contracts are asked for', () => {
    for (const root of [foundryProject(), hardhatProject(2), path.join(foundryProject(), 'src')]) {
      process.chdir(root);
      expect(loadBuild().timelock.name).to.equal('Treasury');
      expect(loadBuild({ timelock: 'Treasury' }).timelock.bundled).to.equal(false);
      expect(loadBuild({ bundled: true }).timelock.bundled).to.equal(true);
    }
    expect(refusal({ bundled: true, artifacts: 'out' })).to.contain('cannot be combined');
  });

  it('is what --upgrade-to alone upgrades from, and so cannot be its target too', () => {
    const upgradeTo = path.join(foundryProject(), 'out');
    process.chdir(foundryProject());
    expect(loadBuild({ upgradeTo }).timelock).to.include({ name: 'Treasury', bundled: false });
    expect(refusal({ upgradeTo: 'out' })).to.contain("is this project's own build");
    expect(loadBuild({ upgradeTo: 'out', bundled: true }).timelock.bundled).to.equal(true);
  });

  it("is looked for in the profile's folder, and must be built", () => {
    process.chdir(foundryProject('[profile.default]\nout = "build"\n[profile.ci]\nout = "build-ci"', 'build-ci'));
    expect(refusal({})).to.match(/^build: .*`forge build`/);
    process.env.FOUNDRY_PROFILE = 'ci';
    expect(loadBuild().timelock.name).to.equal('Treasury');
    fs.appendFileSync('src/Base.sol', ' ');
    expect(refusal({})).to.contain('`FOUNDRY_PROFILE=ci forge build`');
  });

  it('is refused if its config is malformed', () => {
    process.chdir(foundryProject('\nout = '));
    expect(refusal({})).to.contain('foundry.toml: line 2');
  });
});
