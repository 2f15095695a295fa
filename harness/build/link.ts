/** Finds the libraries that an artifact names, and those that they name. */
import path from 'node:path';
import { InputError } from '../errors.ts';
import { type ArtifactFile, contractNameOf, LIMITS, type LinkReference, NO_ARGUMENTS } from './artifact-file.ts';
import type { Artifact } from './build.ts';
import { type BuildFolder, listCandidates, theOnly } from './folder.ts';

/** The `.0.8.34.json` of `Name.0.8.34.json`. */
function compilerSuffixOf({ file }: ArtifactFile): string {
  return path.basename(file).slice(contractNameOf(file).length);
}

function prefer(
  candidates: readonly ArtifactFile[],
  test: (candidate: ArtifactFile) => boolean,
): readonly ArtifactFile[] {
  return candidates.some(test) ? candidates.filter(test) : candidates;
}

function findLibrary(user: ArtifactFile, { source, name }: LinkReference, folder: BuildFolder): ArtifactFile {
  const namesakes = folder.named(name);
  const matches = folder.fromSource(source, name);
  const candidates = matches.length > 0 ? matches : namesakes.filter(({ sources }) => sources.length === 0);
  if (candidates.length === 0) {
    const others = namesakes.length > 0 ? ` These are from other sources:${listCandidates(namesakes)}` : '';
    throw new InputError(
      `${user.file}: linkReferences: the library ${source}:${name} has no artifact in ${folder.root}.${others}`,
    );
  }
  // A library that was compiled several times goes with the contract that was compiled the same way.
  const sameCompiler = prefer(candidates, ({ compiler }) => compiler === user.compiler);
  const sameVariant = prefer(sameCompiler, (candidate) => compilerSuffixOf(candidate) === compilerSuffixOf(user));
  return theOnly(sameVariant, `${user.file} links to it as ${source}:${name}. Clean the build folder and build again.`);
}

/** `folder` is asked for only if there is a library to find. */
export function link(root: ArtifactFile, folder: () => BuildFolder, bundled: boolean): Artifact {
  const linked = new Map<string, Artifact>();
  let libraries: BuildFolder | undefined;

  function resolve(artifact: ArtifactFile, users: readonly ArtifactFile[]): Artifact {
    const { name, file, sources, bytecode, references, constructorTypes, functions, errors } = artifact;
    const known = linked.get(file);
    if (known) return known;
    const chain = [...users, artifact];
    if (users.some((user) => user.file === file)) {
      throw new InputError(
        `${root.file}: linkReferences: the libraries form a cycle: ${chain.map((member) => member.name).join(' -> ')}`,
      );
    }
    if (users.length > LIMITS.libraryNesting) {
      throw new InputError(
        `${root.file}: linkReferences: libraries are nested deeper than the limit of ${LIMITS.libraryNesting}`,
      );
    }
    const links = references.map((reference) => ({
      library: resolve(findLibrary(artifact, reference, (libraries ??= folder())), chain),
      offsets: reference.offsets,
    }));
    const constructed = constructorTypes !== NO_ARGUMENTS;
    const result = {
      name,
      file,
      source: sources[0],
      bundled,
      bytecode,
      links,
      prelinked: [],
      constructed,
      functions,
      errors,
    };
    linked.set(file, result);
    return result;
  }

  return resolve(root, []);
}
