import { cachedFolder } from '../../tools/solidity/folders.ts';
import { compileMapped } from '../../tools/solidity/mapped.ts';
import type { Target } from '../../tools/solidity/target.ts';

/** A build whose artifacts hold their source maps and their sources. */
export async function mappedBuild(...targets: Target[]): Promise<string> {
  const artifacts = [];
  for (const target of targets) artifacts.push(await compileMapped(target));
  return cachedFolder(artifacts);
}
