import type { CompileOptions } from '../../solidity/compile.ts';
import { buildVariants, type Variant } from '../../solidity/variants.ts';
import type { Bug } from './bug.ts';

export function variantOf({ contract, edits, alongside }: Bug): Variant {
  return { ...alongside, [contract]: edits };
}

/** For each bug's name, a Foundry-layout folder with all four contracts. Only what is not cached is compiled. */
export async function buildBugs(bugs: readonly Bug[], options?: CompileOptions): Promise<Map<string, string>> {
  const folders = await buildVariants(bugs.map(variantOf), options);
  return new Map(bugs.map(({ name }, index) => [name, folders[index] as string]));
}
