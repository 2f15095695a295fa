/** What went into an artifact. Foundry's say so themselves, and Hardhat's point to a record of the compilation. */
import fs from 'node:fs';
import path from 'node:path';
import { MEBIBYTE, readText } from '../files.ts';
import { type ArtifactFile, keccakOf } from './artifact-file.ts';
import { COMMENT_OR_STRING } from './declarations.ts';
import { readHead } from './head.ts';
import { ancestorsOf, BUILD_INFO } from './project.ts';
import { entriesOf, type Inputs, isText, optional, parseIfJson, readLibraries } from './provenance.ts';

export const MAX_BUILD_INFO_BYTES = 256 * MEBIBYTE;
/** The compiler's output follows its input, and is many times as large. */
const OUTPUT_KEY = ',"output":';
/** Comments and strings are matched too, so that an import inside one is passed over. */
const IMPORT = new RegExp(String.raw`${COMMENT_OR_STRING.source}|\bimport\b[^"';]*["']([^"']+)["']`, 'g');

export function buildInfoOf({ file, buildInfoId }: ArtifactFile): string | undefined {
  const folder = path.dirname(path.resolve(file));
  if (buildInfoId !== undefined) {
    const places = ancestorsOf(folder).map((above) => path.join(above, BUILD_INFO, `${buildInfoId}.json`));
    return places.find((place) => fs.existsSync(place));
  }
  const debugFile = file.replace(/\.json$/i, '.dbg.json');
  const pointer = fs.existsSync(debugFile) && optional(parseIfJson(readText(debugFile, MEBIBYTE)), 'buildInfo');
  return typeof pointer === 'string' ? path.resolve(folder, pointer.replaceAll('\\', '/')) : undefined;
}

/** The record of a compilation, without the compiler's output. */
function readCompilation(file: string): unknown {
  const head = readHead(file, MAX_BUILD_INFO_BYTES, (bytes) => bytes.includes(OUTPUT_KEY));
  const end = head.indexOf(OUTPUT_KEY);
  return parseIfJson(end < 0 ? head.toString() : `${head.toString('utf8', 0, end)}}`);
}

/** The names that an import can stand for, under remappings of the form `context:prefix=target`. */
function importedNames(importer: string, imported: string, remappings: readonly unknown[]): string[] {
  const name = imported.startsWith('.') ? path.posix.join(path.posix.dirname(importer), imported) : imported;
  const remapped = remappings.flatMap((remapping) => {
    const [, context = '', prefix = '', target] = /^(?:([^:=]*):)?([^=]+)=(.*)$/.exec(String(remapping)) ?? [];
    const applies = target !== undefined && importer.startsWith(context) && name.startsWith(prefix);
    return applies ? [target + name.slice(prefix.length)] : [];
  });
  return [name, ...remapped];
}

function readInputs(artifact: ArtifactFile): Inputs {
  const buildInfo = artifact.hashes.size > 0 ? undefined : buildInfoOf(artifact);
  if (buildInfo === undefined) return artifact;
  const compilation = readCompilation(buildInfo);
  const input = optional(compilation, 'input');
  const sources = new Map(entriesOf(optional(input, 'sources')));
  const remappings = [optional(input, 'settings', 'remappings') ?? []].flat();
  const hashes = new Map<string, string>();
  // A compilation also holds files that this contract does not import, and those may change freely.
  const reached = new Set(artifact.sources);
  for (const source of reached) {
    const content = optional(sources.get(source), 'content');
    if (typeof content !== 'string') continue;
    hashes.set(source, keccakOf(Buffer.from(content)));
    for (const [, imported] of content.matchAll(IMPORT))
      if (imported) for (const name of importedNames(source, imported, remappings)) reached.add(name);
  }
  const compiler = ['solcLongVersion', 'solcVersion'].map((key) => optional(compilation, key)).find(isText);
  return {
    hashes,
    libraries: readLibraries(optional(input, 'settings', 'libraries')),
    compiler: compiler ?? artifact.compiler,
  };
}

const known = new WeakMap<ArtifactFile, Inputs>();

export function inputsOf(artifact: ArtifactFile): Inputs {
  const inputs = known.get(artifact) ?? readInputs(artifact);
  known.set(artifact, inputs);
  return inputs;
}
