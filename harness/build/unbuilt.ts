/** Contracts that a project has gained since its last build. No artifact's record of its sources can show them. */
import path from 'node:path';
import picomatch from 'picomatch';
import { isFolder, listFiles } from '../files.ts';
import { type ArtifactFile, LIMITS } from './artifact-file.ts';
import { type Declaration, declarationsIn } from './declarations.ts';
import { BuildFolder } from './folder.ts';
import { readHead } from './head.ts';
import { originIn, originOf } from './origin.ts';
import type { Output } from './project.ts';

export interface SourceContract extends Declaration {
  readonly source: string;
}

function contractsOf({ root, sourceFolder, skipped }: Output): SourceContract[] {
  if (sourceFolder === undefined || !isFolder(sourceFolder)) return [];
  // In forge's patterns `*` crosses folders, and a file's bare name matches too.
  const isSkipped = picomatch(skipped.filter(Boolean), { bash: true, dot: true });
  return listFiles(sourceFolder, /^[^.].*\.sol$/, 'node_modules').flatMap((file) => {
    const source = path.relative(root, file).replaceAll(path.sep, '/');
    if ([source, file, path.basename(file)].some((name) => isSkipped(name))) return [];
    const text = readHead(file, LIMITS.fileBytes, () => false).toString();
    return declarationsIn(text).map((declaration) => ({ ...declaration, source }));
  });
}

function heirsOf(base: string, contracts: readonly SourceContract[]): Set<SourceContract> {
  const heirs = new Set(contracts.filter(({ bases }) => bases.includes(base)));
  for (const { name } of heirs)
    for (const contract of contracts) if (contract.bases.includes(name)) heirs.add(contract);
  return heirs;
}

/** A contract of the project's own that a build could put in this artifact's place. */
export function unbuiltRivalOf(
  artifact: ArtifactFile,
  output: Output,
  isFresh: (built: ArtifactFile) => boolean,
): SourceContract | undefined {
  const contracts = contractsOf(output);
  const heirs = heirsOf(artifact.name, contracts);
  // Any contract of the project's own may displace a dependency's, and what it inherits may not be built either.
  const rivals = (originOf(artifact) === 'own' ? [...heirs] : contracts).filter(
    ({ source, name, isDeployable }) => isDeployable && originIn(output.layout, source, name) === 'own',
  );
  if (rivals.length === 0) return undefined;
  const folder = new BuildFolder(output.folder);
  // An heir's artifact may date from before it was one.
  return rivals.find(
    (rival) => !folder.fromSource(rival.source, rival.name).some((built) => !heirs.has(rival) || isFresh(built)),
  );
}
