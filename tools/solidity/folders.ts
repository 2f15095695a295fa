/** Artifacts on disk, in Foundry's layout. */
import path from 'node:path';
import { cachePath, writeJson } from './cache.ts';
import type { Artifact } from './target.ts';

export function writeArtifacts(folder: string, artifacts: readonly Artifact[]): void {
  for (const { name, ...content } of artifacts) writeJson(path.join(folder, `${name}.sol`, `${name}.json`), content);
}

/** A folder in the cache that holds just these artifacts. */
export function cachedFolder(artifacts: readonly Artifact[]): string {
  const folder = cachePath('builds', artifacts);
  writeArtifacts(folder, artifacts);
  return folder;
}
