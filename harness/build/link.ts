/** Finds the libraries that an artifact names, and those that they name. */
import type { Address } from '../../model/core/values.ts';
import { InputError } from '../errors.ts';
import { type ArtifactFile, LIMITS, type LinkReference } from './artifact-file.ts';
import type { Artifact } from './build.ts';
import { type BuildFolder, listCandidates } from './folder.ts';
import { inputsOf } from './inputs.ts';
import type { LibraryAddress } from './provenance.ts';
import { isFresh, requireUnchanged } from './staleness.ts';
import { distinct, prefer, variantOf } from './variants.ts';

type LibraryName = Omit<LinkReference, 'offsets'>;

const PUSH20 = '73';

function matchesIn(folder: BuildFolder, { source, name }: LibraryName): readonly ArtifactFile[] {
  if (source === '') return folder.named(name);
  const matches = folder.fromSource(source, name);
  return matches.length > 0 ? matches : folder.named(name).filter(({ sources }) => sources.length === 0);
}

function findLibrary(user: ArtifactFile, library: LibraryName, folders: readonly BuildFolder[]): ArtifactFile {
  const what = `${user.file}: the library ${library.source && `${library.source}:`}${library.name}`;
  const candidates = folders
    .map((folder) => matchesIn(folder, library).filter(({ bytecode }) => bytecode !== ''))
    .find(({ length }) => length > 0);
  if (candidates === undefined) {
    const namesakes = folders.flatMap((folder) => folder.named(library.name));
    const others = namesakes.length > 0 ? ` These only share its name:${listCandidates(namesakes)}` : '';
    throw new InputError(`${what} has no artifact in ${folders.map(({ root }) => root).join(' or ')}.${others}`);
  }
  // A library that was compiled several times goes with the contract that was compiled the same way.
  const sameCompiler = prefer(prefer(candidates, isFresh), ({ compiler }) => compiler === user.compiler);
  const rivals = distinct(prefer(sameCompiler, (candidate) => variantOf(candidate) === variantOf(user)));
  const [found] = rivals;
  if (found === undefined || rivals.length > 1)
    throw new InputError(`${what} is ambiguous:${listCandidates(rivals)}\nClean the build folder and build again.`);
  requireUnchanged(found);
  return found;
}

/** The compiler's settings list every library that has an address, and not just those that this contract calls. */
function prelinkedIn(artifact: ArtifactFile): LibraryAddress[] {
  const { libraries, hashes } = inputsOf(artifact);
  const called = libraries.filter(({ address }) => artifact.bytecode.includes(PUSH20 + address.slice(2)));
  return [...new Set(called.map(({ address }) => address))].flatMap((address) =>
    prefer(
      called.filter((library) => library.address === address),
      ({ source }) => hashes.has(source),
    ).slice(0, 1),
  );
}

/** @param folders Where to look, in order. They are asked for only if there is a library to find. */
export function link(root: ArtifactFile, folders: readonly (() => BuildFolder)[], bundled: boolean): Artifact {
  const linked = new Map<string, Artifact>();
  let opened: readonly BuildFolder[] | undefined;

  function resolve(artifact: ArtifactFile, users: readonly ArtifactFile[]): Artifact {
    const { name, file, sources, bytecode, references, abi, args, functions, errors } = artifact;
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
    const load = (library: LibraryName): Artifact =>
      resolve(findLibrary(artifact, library, (opened ??= folders.map((open) => open()))), chain);
    const links = references.map((reference) => ({ library: load(reference), offsets: reference.offsets }));
    const prelinked = prelinkedIn(artifact).map((one) => ({ library: load(one), address: one.address as Address }));
    const result = {
      name,
      file,
      source: sources[0],
      compiler: inputsOf(artifact).compiler,
      bundled,
      bytecode,
      links,
      prelinked,
      abi,
      args,
      functions,
      errors,
    };
    linked.set(file, result);
    return result;
  }

  return resolve(root, []);
}
