/** Compiles contracts one by one, so that each is cached on its own and depends only on what it imports. */
import { cached } from './cache.ts';
import { describeErrors, type Solc, withSolc } from './solc.ts';
import { collectSources } from './sources.ts';
import { type Artifact, defaultSettings, type Target } from './target.ts';

export interface CompileOptions {
  /** How many contracts to compile at once. One, by default. */
  readonly jobs?: number;
}

export interface Rejection {
  readonly errors: string;
}

const OUTPUTS = ['abi', 'evm.bytecode.object', 'evm.bytecode.linkReferences'];

function compileOne(solc: Solc, target: Target): Promise<Artifact | Rejection> {
  const { name, file, overrides, settings = defaultSettings } = target;
  const sources = collectSources(file, overrides);
  return cached('solc', [name, file, settings, sources], async () => {
    const output = await solc(sources, { ...settings, outputSelection: { [file]: { [name]: OUTPUTS } } });
    const errors = describeErrors(output);
    const contract = output.contracts?.[file]?.[name];
    if (errors || !contract) return { errors: errors || `${file} does not define ${name}` };
    const { object, linkReferences } = contract.evm.bytecode;
    return { name, abi: contract.abi, bytecode: { object: `0x${object}`, linkReferences } };
  });
}

/** One result for each target, in order. */
export function tryCompile(
  targets: readonly Target[],
  { jobs = 1 }: CompileOptions = {},
): Promise<(Artifact | Rejection)[]> {
  return withSolc(jobs, async (solc) => {
    const results: (Artifact | Rejection)[] = [];
    const queue = targets.entries();
    // Each result is cached as it arrives, so an interrupted run loses little.
    const drain = async (): Promise<void> => {
      for (const [index, target] of queue) results[index] = await compileOne(solc, target);
    };
    await Promise.all(Array.from({ length: Math.max(jobs, 1) }, drain));
    return results;
  });
}

export async function compile(targets: readonly Target[], options?: CompileOptions): Promise<Artifact[]> {
  return (await tryCompile(targets, options)).map((result) => {
    if ('errors' in result) throw new Error(result.errors);
    return result;
  });
}
