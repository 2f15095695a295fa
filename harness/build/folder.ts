/** Finds artifacts in a build folder. A file is parsed only if its name or its start shows that it is wanted. */
import path from 'node:path';
import { InputError } from '../errors.ts';
import { isFolder, listJsonFiles, statOf } from '../files.ts';
import { type ArtifactFile, contractNameOf, LIMITS, readIfArtifact } from './artifact-file.ts';
import { readHead } from './head.ts';
import { BUILD_INFO } from './project.ts';

/** How far above an artifact that does not name its source the build folder is looked for. */
const GUESSED_DEPTH = 3;

/** The names in a file's ABI, and perhaps a few more. There are none if it does not start as an artifact does. */
function namesIn(file: string): Set<string> {
  const endOfAbi = (head: Buffer): number => {
    const start = head.indexOf('"abi"');
    if (start < 0) return head.includes('"bytecode"') ? -1 : 0;
    // A parameter may be called `bytecode` too, but then no colon follows.
    return head.indexOf('"bytecode":', start);
  };
  const head = readHead(file, LIMITS.fileBytes, (bytes) => endOfAbi(bytes) >= 0);
  const end = endOfAbi(head);
  const text = head.toString('latin1', 0, end < 0 ? head.length : end);
  return new Set(Array.from(text.matchAll(/"name"\s*:\s*"([\w$]+)"/g), ([, name = '']) => name));
}

export class BuildFolder {
  readonly root: string;
  readonly #files = new Map<string, string[]>();
  readonly #artifacts = new Map<string, ArtifactFile | undefined>();
  #abiNames: (readonly [file: string, names: ReadonlySet<string>])[] | undefined;

  constructor(root: string) {
    if (!statOf(root).isDirectory())
      throw new InputError(`${root}: is not a folder; expected Foundry's out/ or Hardhat's artifacts/`);
    this.root = root;
    for (const file of listJsonFiles(root, BUILD_INFO).filter((found) => !found.endsWith('.dbg.json'))) {
      const name = contractNameOf(file);
      const namesakes = this.#files.get(name) ?? [];
      namesakes.push(file);
      this.#files.set(name, namesakes);
    }
  }

  names(): Iterable<string> {
    return this.#files.keys();
  }

  #read(files: readonly string[]): ArtifactFile[] {
    for (const file of files) if (!this.#artifacts.has(file)) this.#artifacts.set(file, readIfArtifact(file));
    return files.flatMap((file) => this.#artifacts.get(file) ?? []);
  }

  /** Every artifact that is filed under a contract name. */
  named(name: string): readonly ArtifactFile[] {
    // `Name.small.json` is another profile's artifact, and `Name.legacyAssembly.json` is none.
    const mayBeArtifact = (file: string): boolean =>
      path.basename(file) === `${name}.json` || readHead(file, LIMITS.fileBytes, () => true).includes('"abi"');
    return this.#read((this.#files.get(name) ?? []).filter(mayBeArtifact));
  }

  /** Every artifact for which the names in its ABI pass a test. */
  mentioning(test: (names: ReadonlySet<string>) => boolean): readonly ArtifactFile[] {
    this.#abiNames ??= [...this.#files.values()].flat().map((file) => [file, namesIn(file)]);
    return this.#read(this.#abiNames.filter(([, names]) => test(names)).map(([file]) => file));
  }

  /** The artifacts of that name from a Solidity file, given by its path or the end of it. */
  fromSource(source: string, name: string): ArtifactFile[] {
    const rated = this.named(name).map((artifact) => ({ artifact, rating: affinity(artifact, source, this.root) }));
    const best = rated.reduce((highest, { rating }) => Math.max(highest, rating), 1);
    return rated.filter(({ rating }) => rating === best).map(({ artifact }) => artifact);
  }
}

export function segmentsOf(file: string): string[] {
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
