/** Whether an artifact in a project's output folder is still what the project's sources compile to. */
import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../errors.ts';
import { type ArtifactFile, keccakOf, LIMITS } from './artifact-file.ts';
import { declarationsIn } from './declarations.ts';
import { readHead } from './head.ts';
import { inputsOf } from './inputs.ts';
import { ancestorsOf, howToRun, outputHolding } from './project.ts';
import { unbuiltRivalOf } from './unbuilt.ts';

/** Hardhat names a package's file as it is imported, and Hardhat 3 adds `project/` or `npm/` and a version. */
export function findSource(source: string, root: string): string | undefined {
  const packaged = source.replace(/^npm\/((?:@[^/]+\/)?[^/@]+)@[^/]+/, '$1');
  const places = [
    path.resolve(root, source),
    path.resolve(root, source.replace(/^project\//, '')),
    ...ancestorsOf(root).map((folder) => path.join(folder, 'node_modules', packaged)),
  ];
  return places.find((place) => fs.existsSync(place));
}

const contentOf = (file: string): Buffer => readHead(file, LIMITS.fileBytes, () => false);

/** The file's content, if it has that hash. Forge turns CRLF into LF before it compiles, and Hardhat does not. */
export function asCompiled(file: string, hash: string): Buffer | undefined {
  const content = contentOf(file);
  if (keccakOf(content) === hash) return content;
  const normalized = Buffer.from(content.toString().replaceAll('\r\n', '\n'));
  return keccakOf(normalized) === hash ? normalized : undefined;
}

function readStaleness(artifact: ArtifactFile): string | undefined {
  const { file, name, sources } = artifact;
  const output = outputHolding(file);
  if (output === undefined) return undefined;
  const { hashes } = inputsOf(artifact);
  for (const [source, hash] of hashes) {
    const place = findSource(source, output.root);
    // A package's own dependency may lie where only its package manager can find it.
    if (place ? asCompiled(place, hash) : source.startsWith('npm/')) continue;
    // A plain build leaves behind the artifact of a contract that was renamed, moved or deleted.
    const ownPlace = findSource(sources[0] ?? source, output.root);
    const own = ownPlace ? contentOf(ownPlace).toString() : '';
    const command = declarationsIn(own).some((found) => found.name === name) ? output.build : output.cleanBuild;
    const cause = place ? 'has changed since it was built' : 'no longer exists';
    return `${file}: is stale: ${source} ${cause}. ${howToRun(command, output)}.`;
  }
  return undefined;
}

const known = new WeakMap<ArtifactFile, string | undefined>();

function stalenessOf(artifact: ArtifactFile): string | undefined {
  if (!known.has(artifact)) known.set(artifact, readStaleness(artifact));
  return known.get(artifact);
}

export const isFresh = (artifact: ArtifactFile): boolean => stalenessOf(artifact) === undefined;

export function requireUnchanged(artifact: ArtifactFile): void {
  const staleness = stalenessOf(artifact);
  if (staleness !== undefined) throw new InputError(staleness);
}

const complete = new WeakSet<ArtifactFile>();

/** For an artifact that is to take a role: it is unchanged, and no newer contract of the project is meant instead. */
export function requireFresh(artifact: ArtifactFile): void {
  requireUnchanged(artifact);
  const output = complete.has(artifact) ? undefined : outputHolding(artifact.file);
  const rival = output && unbuiltRivalOf(artifact, output, isFresh);
  if (output && rival) {
    throw new InputError(
      `${artifact.file}: is stale: ${rival.source} has ${rival.name}, which may take its place and is not built as it ` +
        `now stands. ${howToRun(output.build, output)}.`,
    );
  }
  complete.add(artifact);
}
