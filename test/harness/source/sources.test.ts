import path from 'node:path';
import { expect } from 'chai';
import { keccakOf } from '../../../harness/build/artifact-file.ts';
import type { Artifact } from '../../../harness/build/build.ts';
import { OP } from '../../../harness/source/source-map.ts';
import { Sources } from '../../../harness/source/sources.ts';
import { cached } from '../../../tools/solidity/cache.ts';
import { localSolc } from '../../../tools/solidity/solc.ts';
import { folderWith } from '../trace/scratch.ts';

const TEXTS = {
  'lib/Base.sol': 'contract Base {\n  uint x;\n  function set(uint n) internal {\n    x = n + 1;\n  }\n}\n',
  'src/Own.sol': `// ${'é'.repeat(30)}\nimport "lib/Base.sol";\ncontract Own is Base {\n  uint y;\n  function f(uint n) external {\n    set(n);\n    y = 2;\n  }\n}\n`,
};
const WRITES = ['lib/Base.sol:4', 'src/Own.sol:7'];
const NUMBERING = { 0: 'lib/Base.sol', 1: 'src/Own.sol' };
const contentsAs = (entry: (text: string) => object): object =>
  Object.fromEntries(Object.entries(TEXTS).map(([name, text]) => [name, entry(text)]));

/** The lines that write to storage, and the notes. */
function read(files: Record<string, string | object>, file: string): { writes: string[]; notes: string[] } {
  const texts = Object.entries(files).map(([name, data]) => [
    name,
    typeof data === 'string' ? data : JSON.stringify(data),
  ]);
  const root = folderWith(Object.fromEntries(texts));
  const sources = new Sources();
  const artifact = { name: 'Own', file: path.join(root, file), bundled: false, links: [], prelinked: [] };
  const sites = sources.programsOf([artifact as unknown as Artifact]).flatMap((program) => program.sites);
  const writes = sites
    .filter(({ op }) => op === OP.SSTORE)
    .map(({ file, start }) => `${file?.path}:${file?.lineAt(start)}`);
  return { writes: writes.sort(), notes: sources.notes() };
}

describe('the sources of a build', () => {
  let output;
  let forge;
  const ARTIFACT = 'out/Own.sol/Own.json';
  const found = { writes: WRITES, notes: [] };

  before(async () => {
    const settings = { outputSelection: { '*': { '*': ['abi', 'evm.bytecode', 'evm.deployedBytecode'] } } };
    output = await cached('mapped', [TEXTS, settings], () => localSolc(TEXTS, settings));
    const { abi, evm } = output.contracts['src/Own.sol'].Own;
    const sources = contentsAs((text) => ({ keccak256: keccakOf(Buffer.from(text)) }));
    const metadata = { settings: { compilationTarget: { 'src/Own.sol': 'Own' } }, sources };
    forge = { ...TEXTS, 'foundry.toml': '', [ARTIFACT]: { abi, ...evm, metadata, id: 1 } };
  });

  it("are found by forge's record of the build", () => {
    expect(read({ ...forge, 'out/build-info/a.json': { source_id_to_path: NUMBERING } }, ARTIFACT)).to.deep.equal(
      found,
    );
  });

  it('are found without that record', () => expect(read(forge, ARTIFACT)).to.deep.equal(found));

  it('are found among the records of several builds that number them differently', () => {
    const records = {
      'out/build-info/a.json': { source_id_to_path: { 0: 'lib/A.sol', 1: 'src/Own.sol', 2: 'lib/Base.sol' } },
      'out/build-info/b.json': { source_id_to_path: NUMBERING },
    };
    expect(read({ ...forge, ...records }, ARTIFACT)).to.deep.equal(found);
  });

  it('may have CRLF on disk, and the build may be a copy', () => {
    const files = {
      ...forge,
      'src/Own.sol': TEXTS['src/Own.sol'].replaceAll('\n', '\r\n'),
      'old/Own.json': forge[ARTIFACT],
    };
    expect(read(files, 'old/Own.json')).to.deep.equal(found);
  });

  it("are read from Hardhat's record, whatever is on disk", () => {
    const input = { sources: contentsAs((content) => ({ content })) };
    const artifact = { contractName: 'Own', sourceName: 'src/Own.sol', abi: [], bytecode: '0x00' };
    const file = 'artifacts/src/Own.sol/Own.json';
    const second = {
      [file]: artifact,
      [file.replace('.json', '.dbg.json')]: { buildInfo: '../../build-info/a.json' },
      'artifacts/build-info/a.json': { input, output },
      'src/Own.sol': 'changed',
    };
    const third = {
      [file]: { ...artifact, buildInfoId: 'a' },
      'artifacts/build-info/a.json': { input },
      'artifacts/build-info/a.output.json': { output },
    };
    expect([read(second, file), read(third, file)]).to.deep.equal([found, found]);
  });

  it('are not guessed at once one has changed', () => {
    expect(read({ ...forge, 'lib/Base.sol': `\n${TEXTS['lib/Base.sol']}` }, ARTIFACT)).to.deep.equal({
      writes: [],
      notes: ['No source lines for Own: the source lib/Base.sol is missing, or has changed since the build.'],
    });
  });

  it('are done without if the maps are missing or are nonsense', () => {
    for (const sourceMap of [undefined, 7, '', ';;x:y:z', '9999:9999:0', '-1:-1:-1']) {
      const code = { object: '0x60005500', sourceMap };
      const { writes, notes } = read(
        { ...forge, [ARTIFACT]: { ...forge[ARTIFACT], bytecode: code, deployedBytecode: code } },
        ARTIFACT,
      );
      expect([writes.length, notes.length], String(sourceMap)).to.deep.equal([0, 1]);
    }
  });
});
