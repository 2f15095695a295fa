/** Compiles a contract with its source maps, and with its sources, since the package does not install OpenZeppelin's. */
import { cached } from './cache.ts';
import { describeErrors, localSolc, solcVersion } from './solc.ts';
import { collectSources } from './sources.ts';
import { type Artifact, defaultSettings, type Target } from './target.ts';

const OUTPUTS = ['bytecode', 'deployedBytecode'].flatMap((code) =>
  ['object', 'linkReferences', 'sourceMap'].map((part) => `evm.${code}.${part}`),
);

/** What Foundry's artifacts say of their origin. */
export function metadataOf({ file, name }: Target): object {
  return { compiler: { version: solcVersion }, settings: { compilationTarget: { [file]: name } } };
}

export async function compileMapped(target: Target): Promise<Artifact> {
  const { name, file, overrides, settings = defaultSettings } = target;
  const sources = collectSources(file, overrides);
  const { abi, evm, used } = await cached('mapped', [name, file, settings, sources], async () => {
    const output = await localSolc(sources, {
      ...settings,
      outputSelection: { [file]: { [name]: ['abi', ...OUTPUTS] } },
    });
    const contract = output.contracts?.[file]?.[name];
    if (!contract) throw new Error(describeErrors(output) || `${file} does not define ${name}`);
    const entries = Object.values(contract.evm).flatMap(({ sourceMap = '' }) => sourceMap.split(';'));
    const ids = new Set(entries.map((entry) => entry.split(':')[2]));
    return { ...contract, used: Object.keys(sources).filter((source) => ids.has(`${output.sources?.[source]?.id}`)) };
  });
  const contents = Object.fromEntries(used.map((source) => [source, { content: sources[source] }]));
  const bytecode = { ...evm.bytecode, object: `0x${evm.bytecode.object}` };
  const artifact = { name, abi, ...evm, bytecode, metadata: { ...metadataOf(target), sources: contents } };
  return artifact;
}
