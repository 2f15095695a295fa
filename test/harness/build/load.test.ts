import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { LIMITS } from '../../../harness/build/artifact-file.ts';
import { Builds } from '../../../harness/build/load.ts';
import type { BuildOptions } from '../../../harness/build/options.ts';
import { isBehindBeacon } from '../../../harness/deploy/ways.ts';
import { known } from '../../../model/core/system.ts';
import { deuss } from '../../../model/deuss/index.ts';
import { loadBuild, loadTarget, loadUpgrade } from '../../support/load.ts';
import { folderWith, refusalOf } from '../trace/scratch.ts';
import {
  abiOf,
  artifactOf,
  built,
  type Contract,
  ESCROW_FILE,
  escrow,
  filesOf,
  layouts,
  refusal,
  timelock,
} from './made-up.ts';

describe('loading a build', () => {
  it('gives the bundled contracts by default, which meet the demands on a user’s build', () => {
    const build = loadBuild({});
    expect(Object.values(build).every(({ bundled, bytecode }) => bundled && bytecode !== '')).to.equal(true);
    expect(loadUpgrade({ upgradeTo: path.dirname(path.dirname(build.escrow.file)) })).to.have.keys(
      'escrow',
      'assets',
      'bond',
      'timelock',
    );
  });

  it('finds the right contract and libraries in any layout, among any clutter', () => {
    const clutter = fc.dictionary(fc.stringMatching(/^Other[A-Z]\.sol\/Other[a-z]{1,5}\.json$/), fc.string(), {
      maxKeys: 5,
    });
    const contracts = [
      { ...escrow, code: '01', uses: ['src/a/Math.sol:Math', 'src/b/Math.sol:Math'] },
      { id: 'src/interfaces/EscrowManager.sol:EscrowManager', code: '' },
      { id: 'src/a/Math.sol:Math', code: '0a', uses: ['src/Deep.sol:Deep'] },
      { id: 'src/b/Math.sol:Math', code: '0b' },
      { id: 'src/Deep.sol:Deep', code: '0d' },
    ];
    const order = fc.shuffledSubarray(contracts, { minLength: contracts.length });
    const property = fc.property(
      fc.constantFrom(...layouts),
      order,
      clutter,
      fc.boolean(),
      (layout, shuffled, others, byFile) => {
        const companions = {
          'build-info/EscrowManager.json': '{',
          'X.sol/EscrowManager.dbg.json': '{',
          'X.sol/Math.metadata.json': '{',
        };
        const artifacts = folderWith({ ...filesOf(shuffled, layout), ...others, ...companions });
        fs.symlinkSync(artifacts, path.join(artifacts, 'loop'));
        const found = loadBuild({ artifacts });
        const { bytecode, links, bundled } = (byFile ? loadBuild({ escrow: found.escrow.file }) : found).escrow;
        expect([bytecode, bundled, found.timelock.bundled]).to.deep.equal([`01${'00'.repeat(40)}`, false, true]);
        expect(links.map(({ library, offsets }) => [library.bytecode.slice(0, 2), offsets])).to.deep.equal([
          ['0a', [1]],
          ['0b', [21]],
        ]);
        expect(links[0]?.library.links[0]?.library.bytecode).to.equal('0d');
      },
    );
    fc.assert(property, { seed: 6, numRuns: 40 });
  });

  it('links the library that was compiled by the same version', () => {
    const library = { id: 'src/L.sol:L' };
    const artifacts = folderWith({
      'EscrowManager.sol/EscrowManager.0.8.34.json': artifactOf({ ...escrow, uses: [library.id] }),
      'L.sol/L.0.8.30.json': artifactOf({ ...library, code: '30' }),
      'L.sol/L.0.8.34.json': artifactOf({ ...library, code: '34' }),
    });
    expect(loadBuild({ artifacts }).escrow.links[0]?.library.bytecode).to.equal('34');
  });

  it('lists the candidates for an ambiguous name, and lets each be chosen', () => {
    const other = { ...timelock, id: 'src/oz/TimelockController.sol:TimelockController', code: '02' };
    const artifacts = built([timelock, other]);
    expect(refusal({ artifacts }))
      .to.contain('ambiguous')
      .and.contain(timelock.id)
      .and.contain(other.id)
      .and.contain('--timelock');
    expect(loadBuild({ artifacts, timelock: timelock.id }).timelock.bytecode).to.equal('6000');
    expect(
      loadBuild({ artifacts, timelock: 'oz/TimelockController.sol:TimelockController' }).timelock.bytecode,
    ).to.equal('02');
    expect(refusal({ artifacts, timelock: 'x/TimelockController.sol:TimelockController' })).to.contain(
      'no such TimelockController',
    );
    expect(refusal({ artifacts: built([timelock, { ...other, code: '6000' }]) })).to.equal(undefined);
  });

  it('takes a contract under any name, also for an upgrade', () => {
    const artifacts = built([{ ...escrow, id: 'src/Vault.sol:Vault' }]);
    expect(loadBuild({ artifacts }).escrow.name).to.equal('Vault');
    expect(loadUpgrade({ upgradeTo: artifacts })).to.have.keys('escrow');
    expect(refusal({ artifacts, escrow: 'Valt' })).to.contain('did you mean "Vault"?');
    expect(refusal({ escrow: 'Vault' })).to.contain('needs --artifacts');
  });

  it('accepts a constructor in place of initialize', () => {
    const { inputs } = known(deuss.functions, 'timelock.initialize');
    const artifacts = built([
      escrow,
      { ...timelock, abi: [...abiOf('timelock', 'initialize'), { type: 'constructor', inputs }] },
    ]);
    const { system } = loadTarget({ artifacts });
    expect(['timelock', 'escrow'].map((name) => isBehindBeacon(system.member(name)))).to.deep.equal([false, true]);
  });

  const chain = Array.from({ length: 40 }, (_, i) => ({ id: `L${i}.sol:L${i}`, uses: [`L${i + 1}.sol:L${i + 1}`] }));
  const badBuilds: [contracts: Contract[], message: string][] = [
    [[{ ...escrow, code: '60z0' }], 'bytecode.object: has "z", which is not hex, at byte 1'],
    [[{ ...escrow, code: '600' }], 'odd number of hex digits'],
    [
      [{ ...escrow, code: `__$${'a'.repeat(34)}$__` }],
      'a library placeholder that bytecode.linkReferences does not list',
    ],
    [[{ ...escrow, code: '00'.repeat(LIMITS.bytecodeBytes + 1) }], 'limit of 1 MiB'],
    [[{ ...escrow, abi: abiOf('escrow', 'claim') }], 'needs:\n  claim(uint256,uint256,address)'],
    [[{ ...escrow, abi: [{ type: 'function', name: 'f', inputs: [{}] }] }], 'abi[0].inputs[0].type: is missing'],
    [[{ ...escrow, uses: ['src/L.sol:L'] }, { id: 'lib/L.sol:L' }], 'the library src/L.sol:L has no artifact'],
    [
      [
        { ...escrow, uses: ['A.sol:A'] },
        { id: 'A.sol:A', uses: ['B.sol:B'] },
        { id: 'B.sol:B', uses: ['A.sol:A'] },
      ],
      'A -> B -> A',
    ],
    [[{ ...escrow, uses: ['L0.sol:L0'] }, ...chain], 'deeper than the limit of 32'],
  ];
  for (const [contracts, message] of badBuilds) {
    it(`refuses with ${JSON.stringify(message)}`, () => {
      expect(refusal({ artifacts: built(contracts) }))
        .to.match(/^\S+\.json: /)
        .and.contain(message);
    });
  }

  it('says why a contract with the usual name is none to test', () => {
    expect(refusal({ artifacts: built([{ ...escrow, code: '' }]) })).to.contain(
      'EscrowManager.json: bytecode: is empty',
    );
  });

  it('refuses a missing folder, a file for a folder, and an artifact that is not JSON', () => {
    const artifacts = folderWith({ [ESCROW_FILE]: '{"abi":' });
    expect(refusal({ artifacts })).to.contain('EscrowManager.json: not valid JSON');
    expect(refusal({ artifacts: path.join(artifacts, 'gone') })).to.contain('gone: cannot be read');
    expect(refusal({ artifacts: path.join(artifacts, ESCROW_FILE) })).to.contain('is not a folder');
  });

  it('either loads a damaged artifact as sound hex or refuses it by name', () => {
    const artifacts = built([escrow, { id: 'L.sol:L' }]);
    const file = path.join(artifacts, ESCROW_FILE);
    const keys = [
      '',
      'abi',
      '0',
      'type',
      'name',
      'inputs',
      'bytecode',
      'object',
      'linkReferences',
      'L.sol',
      'L',
      'start',
      'length',
      'metadata',
      'sourceName',
    ];
    const property = fc.property(
      fc.constantFrom(...layouts),
      fc.constantFrom(...keys),
      fc.jsonValue({ maxDepth: 2 }),
      (layout, damaged, junk) => {
        let intact = true;
        const damage = (key: string, value: unknown): unknown =>
          intact && key === damaged ? ((intact = false), junk) : value;
        fs.writeFileSync(file, JSON.stringify(artifactOf({ ...escrow, uses: ['L.sol:L'] }, layout), damage));
        const message = refusalOf(() => expect(loadBuild({ artifacts }).escrow.bytecode).to.match(/^([0-9a-f]{2})+$/));
        expect(message ?? file).to.contain(damaged === '' ? artifacts : file);
      },
    );
    fc.assert(property, { seed: 7, numRuns: 200 });
  });
});

describe('requiring the subjects of a test', () => {
  const check = (options: BuildOptions, ...subjects: ('escrow' | 'timelock')[]): string | undefined =>
    refusalOf(() => new Builds(deuss, options).requireSubjects(loadBuild(options), subjects, '--suite all'));

  it('lets the bundled contracts stand in only when no build is given', () => {
    const artifacts = built([escrow]);
    expect(check({}, 'escrow', 'timelock')).to.equal(undefined);
    expect(check({ artifacts }, 'escrow')).to.equal(undefined);
    expect(check({ artifacts }, 'escrow', 'timelock')).to.match(
      /^--suite all tests the timelock, .*--timelock .*--suite escrow/,
    );
    expect(check({ escrow: path.join(artifacts, ESCROW_FILE) }, 'timelock')).to.contain('no artifact was given');
  });
});
