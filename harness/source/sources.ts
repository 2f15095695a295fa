/** Joins artifacts to their Solidity. Whatever is missing is noted, and the rest goes on. */
import path from 'node:path';
import type { Member } from '../../model/core/member.ts';
import type { Artifact } from '../build/build.ts';
import { isInDependency } from '../build/origin.ts';
import { ancestorsOf, outputHolding } from '../build/project.ts';
import { asCompiled, findSource } from '../build/staleness.ts';
import { InputError } from '../errors.ts';
import type { TargetData } from '../lockstep/target.ts';
import { packageRoot } from '../package-root.ts';
import { type Compilation, Compilations } from './compilation.ts';
import { sourceNumbered } from './numbering.ts';
import { Program } from './program.ts';
import { SourceFile } from './source-file.ts';
import { decodeSourceMap } from './source-map.ts';

interface Found {
  readonly path: string;
  readonly content: Buffer;
}

/** Why an artifact cannot be joined to its source. */
class Unmapped extends Error {}

/** From the working folder, if the file is in that. */
export function shownPath(file: string): string {
  const relative = path.relative('.', file);
  return (relative.startsWith('..') ? file : relative).split(path.sep).join('/');
}

/** Outside the working folder, a bundled file goes by the name under which it would be imported. */
function bundledPath(name: string, file: string): string {
  if (!path.isAbsolute(shownPath(file))) return shownPath(file);
  return name.startsWith('contracts/') ? `lockstep/${name}` : name;
}

/** An artifact, and the libraries that it is linked to. */
function withLibraries(artifact: Artifact): Artifact[] {
  return [artifact, ...[...artifact.links, ...artifact.prelinked].flatMap(({ library }) => withLibraries(library))];
}

/** A copy of a build may lie anywhere, so several folders are tried. The hash tells whether a file is the right one. */
function find({ file, bundled }: Artifact, { sources }: Compilation, name: string): Found | undefined {
  const { content, hash } = sources.get(name) ?? {};
  const around = [path.dirname(path.resolve(file)), process.cwd()].flatMap(ancestorsOf);
  const project = bundled ? packageRoot : outputHolding(file)?.root;
  for (const root of [project ?? [], bundled ? [] : around].flat()) {
    const place = findSource(name, root);
    const text = place === undefined ? undefined : content === undefined ? hash && asCompiled(place, hash) : content;
    if (place === undefined || !text) continue;
    const fromRoot = path.relative(root, place).split(path.sep).join('/');
    if (root !== project && fromRoot.startsWith('../')) continue;
    return { path: bundled ? bundledPath(name, place) : fromRoot, content: Buffer.from(text) };
  }
  return content === undefined ? undefined : { path: name.replace(/^project\//, ''), content: Buffer.from(content) };
}

/** The user's artifacts for these contracts, in both builds. If there is none, the bundled ones. */
export function artifactsToRead({ build, upgrade }: TargetData, members: readonly Member[]): Artifact[] {
  const all = members.flatMap(({ name }) => [build[name] ?? [], upgrade[name] ?? []].flat());
  return all.some(({ bundled }) => !bundled) ? all.filter(({ bundled }) => !bundled) : all;
}

export class Sources {
  private readonly compilations = new Compilations();
  private readonly files: SourceFile[] = [];
  private readonly programs = new Map<string, readonly Program[]>();
  /** The contracts' names, by what is wrong. */
  private readonly faults = new Map<string, Set<string>>();

  /** Those of the artifacts and of their libraries. */
  programsOf(artifacts: readonly Artifact[]): Program[] {
    const distinct = new Map(artifacts.flatMap(withLibraries).map((artifact) => [artifact.file, artifact]));
    return [...distinct].flatMap(([file, artifact]) => {
      if (!this.programs.has(file)) this.programs.set(file, this.tryLoad(artifact));
      return this.programs.get(file) ?? [];
    });
  }

  /** What was asked for, and could not be had. */
  notes(): string[] {
    return Array.from(this.faults, ([fault, names]) => `No source lines for ${[...names].join(', ')}: ${fault}.`);
  }

  private tryLoad(artifact: Artifact): Program[] {
    try {
      return this.load(artifact);
    } catch (error) {
      if (!(error instanceof Unmapped || error instanceof InputError)) throw error;
      this.faults.set(error.message, (this.faults.get(error.message) ?? new Set<string>()).add(artifact.name));
      return [];
    }
  }

  private load(artifact: Artifact): Program[] {
    const compilation = this.compilations.of(artifact.file);
    const { codes, sources, isViaIR } = compilation;
    if (codes.length === 0) throw new Unmapped('the build has no source maps');
    if (sources.size === 0) throw new Unmapped('the build has source maps, but no metadata that names its sources');
    const maps = codes.map(({ code, sourceMap }) => decodeSourceMap(code, sourceMap));
    const found = new Map<string, Found | undefined>();
    const sourceNamed = (name: string): Found => {
      const source = found.get(name) ?? find(artifact, compilation, name);
      if (source === undefined) throw new Unmapped(`the source ${name} is missing, or has changed since the build`);
      found.set(name, source);
      return source;
    };

    const files = new Map<number, SourceFile>();
    const instructions = maps.flat().filter(({ sourceId }) => sourceId >= 0);
    for (const id of new Set(instructions.map(({ sourceId }) => sourceId))) {
      const spans = instructions.filter(({ sourceId }) => sourceId === id);
      const name = sourceNumbered(id, spans, compilation, (candidate) => sourceNamed(candidate).content);
      if (name !== undefined) files.set(id, this.parsed(artifact, name, sourceNamed(name)));
    }
    if (files.size === 0) throw new Unmapped('the source maps fit none of the sources');
    return codes.map(
      ({ code, isCreation }, i) => new Program(artifact, { code, isCreation }, isViaIR, maps[i] ?? [], files),
    );
  }

  /** Contracts that share a file share its object. */
  private parsed({ file, bundled }: Artifact, name: string, source: Found): SourceFile {
    const known = this.files.find((one) => one.path === source.path && one.content.equals(source.content));
    if (known) return known;
    const isDependency = !bundled && isInDependency(outputHolding(file)?.layout, name);
    try {
      this.files.push(new SourceFile(source.path, source.content, isDependency));
    } catch (error) {
      throw new Unmapped(`the source ${name} cannot be parsed (${(error as Error).message.split('\n')[0]})`);
    }
    return this.files.at(-1) as SourceFile;
  }
}
