import { cachePath, readJson, writeJson } from './cache.ts';
import { describeErrors, runSolc } from './solc.ts';
import { collectSources } from './sources.ts';
import { type Artifact, defaultSettings, type Target } from './target.ts';

export async function compile(targets: readonly Target[]): Promise<Artifact[]> {
  return targets.map(({ name, file, overrides, settings = defaultSettings }) => {
    const sources = collectSources([file], overrides);
    const entry = `${cachePath('solc', [name, file, settings, sources])}.json`;
    const cached = readJson(entry) as Artifact | undefined;
    if (cached) return cached;
    const output = runSolc(sources, { ...settings, outputSelection: { [file]: { [name]: ['abi', 'evm.bytecode.object', 'evm.bytecode.linkReferences'] } } });
    const contract = output.contracts?.[file]?.[name];
    if (!contract) throw new Error(describeErrors(output.errors));
    const { object, linkReferences } = contract.evm.bytecode;
    const artifact = { name, abi: contract.abi, bytecode: { object: `0x${object}`, linkReferences } };
    writeJson(entry, artifact);
    return artifact;
  });
}
