/** An artifact's source maps, and the sources that they point into, wherever its toolchain keeps those. */
import fs from 'node:fs';
import path from 'node:path';
import { LIMITS, readArtifactFile } from '../build/artifact-file.ts';
import { buildInfoOf, MAX_BUILD_INFO_BYTES } from '../build/inputs.ts';
import { ancestorsOf, BUILD_INFO } from '../build/project.ts';
import { entriesOf, isText, metadataOf, optional, parseIfJson } from '../build/provenance.ts';
import { isFolder, listJsonFiles, readHead, readText } from '../files.ts';
import type { CodePattern } from './patterns.ts';

export interface MappedCode extends CodePattern {
  readonly sourceMap: string;
}

/** What is recorded of one source: its text, or just a hash by which to know it on disk. */
export interface SourceRecord {
  readonly content: string | undefined;
  readonly hash: string | undefined;
}

export interface Compilation {
  readonly codes: readonly MappedCode[];
  readonly isViaIR: boolean;
  readonly sources: ReadonlyMap<string, SourceRecord>;
  /** Each table of the sources' names by their numbers that may be this compilation's. */
  readonly numberings: readonly ReadonlyMap<number, string>[];
}

/** The size of the table at the start of forge's record of a build, which may go on with all of the compiler's output. */
const MAX_NUMBERING_BYTES = 4 * 2 ** 20;

const textOr = (json: unknown): string | undefined => (isText(json) ? json : undefined);

function mappedCode(object: unknown, sourceMap: unknown, isCreation: boolean): MappedCode[] {
  if (!isText(object) || !isText(sourceMap) || sourceMap === '') return [];
  const digits = object.replace(/^0x/i, '').replace(/__.{38}/g, '0'.repeat(40));
  return [{ code: new Uint8Array(Buffer.from(digits, 'hex')), sourceMap, isCreation }];
}

/** In solc's own form, which forge keeps. */
function codesIn(evm: unknown): MappedCode[] {
  return ['bytecode', 'deployedBytecode'].flatMap((key, i) =>
    mappedCode(optional(evm, key, 'object'), optional(evm, key, 'sourceMap'), i === 0),
  );
}

/** From the compiler's input, or from its metadata, which has the same form. */
function inputIn(json: unknown): Pick<Compilation, 'sources' | 'isViaIR'> {
  const sources = new Map(
    entriesOf(optional(json, 'sources')).map(([name, entry]) => [
      name,
      { content: textOr(optional(entry, 'content')), hash: textOr(optional(entry, 'keccak256')) },
    ]),
  );
  return { sources, isViaIR: optional(json, 'settings', 'viaIR') === true };
}

/** Forge leaves a record of each build that some artifact still comes from, and an artifact does not say which is its own. */
function forgeNumberings(file: string): Map<number, string>[] {
  const folder = ancestorsOf(path.dirname(path.resolve(file)))
    .map((above) => path.join(above, BUILD_INFO))
    .find(isFolder);
  return (folder === undefined ? [] : listJsonFiles(folder)).map((record) => {
    const head = readHead(record, MAX_NUMBERING_BYTES).toString();
    const table = parseIfJson(/"source_id_to_path"\s*:\s*(\{[^}]*\})/.exec(head)?.[1] ?? '');
    return new Map(entriesOf(table).map(([id, name]) => [Number(id), String(name)]));
  });
}

export class Compilations {
  /** Hardhat's record of a compilation is large, and serves many artifacts. */
  private readonly records = new Map<string, unknown>();

  /** @throws InputError if a file cannot be read. */
  of(file: string): Compilation {
    const json = parseIfJson(readText(file, LIMITS.fileBytes));
    const artifact = readArtifactFile(file);
    const codes = [
      ...codesIn(json),
      // Truffle's.
      ...mappedCode(optional(json, 'bytecode'), optional(json, 'sourceMap'), true),
      ...mappedCode(optional(json, 'deployedBytecode'), optional(json, 'deployedSourceMap'), false),
    ];
    const buildInfo = codes.length > 0 ? undefined : buildInfoOf(artifact);
    if (buildInfo !== undefined) return this.fromBuildInfo(buildInfo, artifact.sources, artifact.name);

    const { sources, isViaIR } = inputIn(metadataOf(json));
    const numberings = forgeNumberings(file).filter((numbering) => {
      const names = new Set(numbering.values());
      const isOwnNumber = numbering.get(Number(optional(json, 'id'))) === artifact.sources[0];
      return isOwnNumber && [...sources.keys()].every((name) => names.has(name));
    });
    return { codes, sources, isViaIR, numberings };
  }

  private fromBuildInfo(file: string, ownSources: readonly string[], contract: string): Compilation {
    const record = this.read(file);
    // Hardhat 3 keeps the output in a file of its own.
    const output = optional(record, 'output') ?? optional(this.read(file.replace(/\.json$/, '.output.json')), 'output');
    const numbers = entriesOf(optional(output, 'sources')).map(
      ([name, entry]) => [Number(optional(entry, 'id')), name] as const,
    );
    return {
      codes: codesIn(ownSources.map((source) => optional(output, 'contracts', source, contract, 'evm')).find(Boolean)),
      ...inputIn(optional(record, 'input')),
      numberings: [new Map(numbers)],
    };
  }

  private read(file: string): unknown {
    if (!this.records.has(file) && fs.existsSync(file))
      this.records.set(file, parseIfJson(readText(file, MAX_BUILD_INFO_BYTES)));
    return this.records.get(file);
  }
}
