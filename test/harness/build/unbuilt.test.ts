import path from 'node:path';
import { expect } from 'chai';
import { keccakOf } from '../../../harness/build/artifact-file.ts';
import { declarationsIn } from '../../../harness/build/declarations.ts';
import { folderWith } from '../trace/scratch.ts';
import { artifactOf, type Contract, refusal, timelock } from './made-up.ts';

const BASE = 'contract Base {}';
const HEIR = 'contract Heir is Base {}';

function builtFrom(contract: Contract, text: string): object {
  const { metadata, ...rest } = artifactOf(contract) as { metadata: object };
  const sources = { [contract.id.replace(/:.*/, '')]: { keccak256: keccakOf(Buffer.from(text)) } };
  return { ...rest, metadata: { ...metadata, sources } };
}

function refusalWith(files: Record<string, unknown>, base = 'src/Base.sol', out = 'out'): string | undefined {
  const root = folderWith({
    'foundry.toml': '',
    [base]: BASE,
    [`${out}/Base.sol/Base.json`]: builtFrom({ ...timelock, id: `${base}:Base` }, BASE),
    ...files,
  });
  return refusal({ artifacts: path.join(root, out) });
}

describe('contracts that were never built', () => {
  it('refuses the base of a new heir', () => {
    expect(refusalWith({ 'src/v2/Heir.sol': HEIR })).to.match(/stale: src\/v2\/Heir.sol has Heir.*`forge build`/);
  });

  it('follows abstract contracts and aliases', () => {
    const middle = 'import {Base as B} from "./Base.sol"; abstract contract Middle is B {}';
    expect(refusalWith({ 'src/Middle.sol': middle })).to.equal(undefined);
    expect(refusalWith({ 'src/Middle.sol': middle, 'src/A.sol': 'contract A is Middle {}' })).to.contain('has A,');
  });

  it('refuses when a built contract has since become an heir', () => {
    const after = (text: string) =>
      refusalWith({ 'src/Heir.sol': HEIR, 'out/Heir.sol/Heir.json': builtFrom({ id: 'src/Heir.sol:Heir' }, text) });
    expect(after('contract Heir {}')).to.contain('has Heir');
    expect(after(HEIR)).to.equal(undefined);
  });

  it("lets an unrelated contract displace only a dependency's", () => {
    const files = { 'src/Other.sol': 'contract Other is Unknown {}' };
    expect(refusalWith(files)).to.equal(undefined);
    expect(refusalWith(files, 'lib/oz/Base.sol')).to.contain('has Other');
  });

  it('passes over mocks, tests, comments and copies of a build', () => {
    expect(refusalWith({ 'src/mocks/Heir.sol': HEIR, 'test/Heir.sol': HEIR })).to.equal(undefined);
    expect(refusalWith({ 'src/Heir.sol': `// ${HEIR}` })).to.equal(undefined);
    expect(refusalWith({ 'src/Heir.sol': HEIR }, 'src/Base.sol', 'released')).to.equal(undefined);
  });

  for (const pattern of ['Heir.sol', 'src/old/**', '*/old/*', './src/old/*', 'src/*r.sol']) {
    it(`passes over what forge skips as ${pattern}`, () => {
      const config = { 'foundry.toml': `[profile.default]\nskip = ["${pattern}"]` };
      expect(refusalWith({ ...config, 'src/old/Heir.sol': HEIR })).to.equal(undefined);
      expect(refusalWith({ ...config, 'src/New.sol': HEIR })).to.contain('has Heir');
    });
  }

  it('reads bases, and not their arguments', () => {
    expect(declarationsIn('contract A is B(f(1, x), ")"), /* C, */ M.D layout at 5 {} library L {}')).to.eql([
      { name: 'A', isDeployable: true, bases: ['B', 'D'] },
      { name: 'L', isDeployable: false, bases: [] },
    ]);
  });
});
