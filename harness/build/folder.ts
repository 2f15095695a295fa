/** Finds artifacts in a build folder by their file names, so that unrelated files are never opened. */
import path from 'node:path';
import { InputError } from '../errors.ts';
import { isFolder, listJsonFiles, statOf } from '../files.ts';
import { type ArtifactFile, contractNameOf, readArtifactFile } from './artifact-file.ts';

const BUILD_INFO = 'build-info';
/** What Hardhat and Foundry can write beside an artifact, under the same contract name. */
const COMPANION = /\.(dbg|abi|metadata|gas|storage-?layout|devdoc|userdoc)\.json$/i;

/** How far above an artifact that does not name its source the build folder is looked for. */
const GUESSED_DEPTH = 3;

export class BuildFolder {
  readonly root: string;
  readonly #files = new Map<string, string[]>();
  readonly #artifacts = new Map<string, readonly ArtifactFile[]>();

  constructor(root: string) {
    if (!statOf(root).isDirectory())
      throw new InputError(`${root}: is not a folder; expected Foundry's out/ or Hardhat's artifacts/`);
    this.root = root;
    for (const file of listJsonFiles(root, BUILD_INFO).filter((found) => !COMPANION.test(found))) {
      const name = contractNameOf(file);
      const namesakes = this.#files.get(name) ?? [];
      namesakes.push(file);
      this.#files.set(name, namesakes);
    }
  }

  names(): Iterable<string> {
    return this.#files.keys();
  }

  /** Every artifact of a contract name. */
  named(name: string): readonly ArtifactFile[] {
    const artifacts = this.#artifacts.get(name) ?? (this.#files.get(name) ?? []).map(readArtifactFile);
    this.#artifacts.set(name, artifacts);
    return artifacts;
  }

  /** The artifacts of that name from a Solidity file, given by its path or the end of it. */
  fromSource(source: string, name: string): ArtifactFile[] {
    const rated = this.named(name).map((artifact) => ({ artifact, rating: affinity(artifact, source, this.root) }));
    const best = rated.reduce((highest, { rating }) => Math.max(highest, rating), 1);
    return rated.filter(({ rating }) => rating === best).map(({ artifact }) => artifact);
  }
}

function segmentsOf(file: string): string[] {
  return file.split(/[\\/]/).filter((segment) => segment !== '' && segment !== '.');
}

/** How many segments two paths share at their ends. */
function sharedEnding(a: string, b: string): number {
  const [ours, theirs] = [segmentsOf(a).reverse(), segmentsOf(b).reverse()];
  const mismatch = ours.findIndex((segment, i) => segment !== theirs[i]);
  return mismatch < 0 ? ours.length : mismatch;
}

/** Zero if the artifact is not from this Solidity file, and higher the surer it is. */
function affinity({ sources, file }: ArtifactFile, source: string, root: string): number {
  if (sources.includes(source)) return Infinity;
  const length = segmentsOf(source).length;
  if (sources.length > 0) return sources.some((own) => sharedEnding(own, source) === length) ? length : 0;
  // An artifact that does not name its source is filed under the end of that path.
  const filedUnder = path.relative(root, path.dirname(file));
  const shared = sharedEnding(filedUnder, source);
  return shared === Math.min(length, segmentsOf(filedUnder).length) ? shared : 0;
}

export function listCandidates(candidates: readonly ArtifactFile[]): string {
  return candidates
    .map(({ sources: [source], name, file }) => `\n  ${source ? `${source}:${name} (${file})` : file}`)
    .join('');
}

function codeOf({ bytecode, references }: ArtifactFile): string {
  return bytecode + JSON.stringify(references);
}

/** The one deployable artifact among candidates, of which there is at least one. Copies of it do not count. */
export function theOnly(candidates: readonly ArtifactFile[], advice: string): ArtifactFile {
  const deployable = candidates.filter(({ bytecode }) => bytecode !== '');
  const [first] = deployable;
  if (first === undefined) {
    const { file, name } = candidates[0] as ArtifactFile;
    throw new InputError(`${file}: bytecode: is empty, so ${name} is an interface or an abstract contract. ${advice}`);
  }
  if (new Set(deployable.map(codeOf)).size === 1) return first;
  throw new InputError(`${first.name} is ambiguous. The candidates are:${listCandidates(deployable)}\n${advice}`);
}

function isBuildRoot(folder: string): boolean {
  return ['out', 'artifacts'].includes(path.basename(folder)) || isFolder(path.join(folder, BUILD_INFO));
}

/** The build folder that an artifact's file is in. Both tools file it under its source's path, or the end of that. */
export function rootAround({ file, sources: [source] }: ArtifactFile): string {
  const own = path.dirname(path.resolve(file));
  if (!own.endsWith('.sol')) return own;
  const above = (levels: number): string => path.resolve(own, '../'.repeat(levels));
  const depth = Math.max(1, sharedEnding(own, source ?? ''));
  const ancestors = Array.from({ length: source === undefined ? GUESSED_DEPTH : depth }, (_, i) => above(i + 1));
  return ancestors.find(isBuildRoot) ?? above(depth);
}
