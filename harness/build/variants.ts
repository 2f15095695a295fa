/** One contract can have several artifacts: copies, leftovers, and one for each compiler profile and version. */
import path from 'node:path';
import { type ArtifactFile, contractNameOf } from './artifact-file.ts';
import { isFresh } from './staleness.ts';

/** The `.0.8.34.small` of `Name.0.8.34.small.json`. */
export function variantOf({ file }: ArtifactFile): string {
  return path.basename(file).slice(contractNameOf(file).length, -'.json'.length);
}

export function prefer<T>(candidates: readonly T[], test: (candidate: T) => boolean): readonly T[] {
  const preferred = candidates.filter(test);
  return preferred.length > 0 ? preferred : candidates;
}

function groupBy(artifacts: readonly ArtifactFile[], keyOf: (artifact: ArtifactFile) => string): ArtifactFile[][] {
  const groups = new Map<string, ArtifactFile[]>();
  for (const artifact of artifacts) groups.set(keyOf(artifact), [...(groups.get(keyOf(artifact)) ?? []), artifact]);
  return [...groups.values()];
}

/** Of one contract's artifacts, the default profile's from the newest compiler. They share their source code. */
function mainVariants(artifacts: readonly ArtifactFile[]): readonly ArtifactFile[] {
  const ofDefault = prefer(artifacts, (artifact) => /^[.\d]*(\.default)?$/.test(variantOf(artifact)));
  const versionOf = (artifact: ArtifactFile): string =>
    artifact.compiler ?? /^(\.\d+)*/.exec(variantOf(artifact))?.[0] ?? '';
  const newest = ofDefault.map(versionOf).sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))[0];
  return ofDefault.filter((artifact) => versionOf(artifact) === newest);
}

/** The artifacts that are a real choice. */
export function distinct(artifacts: readonly ArtifactFile[]): ArtifactFile[] {
  const contractOf = ({ sources: [source], name }: ArtifactFile): string => `${source}:${name}`;
  const current = groupBy(artifacts, contractOf).flatMap((group) => prefer(group, isFresh));
  const main = groupBy(current, (artifact) => path.dirname(artifact.file) + contractOf(artifact)).flatMap(mainVariants);
  const copies = groupBy(main, ({ bytecode, references }) => bytecode + JSON.stringify(references));
  return copies.flatMap((group) => prefer(group, isFresh).slice(0, 1));
}
