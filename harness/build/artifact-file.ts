/** Reads one artifact, as Foundry, Hardhat, hardhat-deploy or Truffle writes it. */
import path from 'node:path';
import { keccak256 } from 'ox/Hash';
import { InputError } from '../errors.ts';
import { MEBIBYTE, readText } from '../files.ts';
import {
  asList,
  asObject,
  asString,
  FieldError,
  isObject,
  type JsonObject,
  mismatch,
  quote,
  within,
} from '../trace/fields.ts';
import type { Artifact } from './build.ts';
import { type Provenance, readProvenance, splitQualified } from './provenance.ts';

export const LIMITS = {
  fileBytes: 64 * MEBIBYTE,
  bytecodeBytes: MEBIBYTE,
  /** Structs inside one another in an ABI. */
  structNesting: 32,
  /** Libraries that link one another in a chain. */
  libraryNesting: 32,
} as const;

export interface LinkReference {
  /** Empty if only the name is known. */
  readonly source: string;
  readonly name: string;
  readonly offsets: readonly number[];
}

/** An artifact whose libraries are only named. */
export interface ArtifactFile
  extends Provenance, Pick<Artifact, 'name' | 'file' | 'bytecode' | 'abi' | 'args' | 'functions' | 'errors'> {
  readonly references: readonly LinkReference[];
}

const ADDRESS_BYTES = 20;

/** Foundry adds the compiler's version or the profile when there are several: `Name.0.8.34.json`. */
export function contractNameOf(file: string): string {
  return path.basename(file).replace(/\..*/s, '');
}

export function keccakOf(bytes: Uint8Array): string {
  return keccak256(bytes, { as: 'Hex' });
}

function readTypes(json: unknown, field: string, depth = 0): string {
  if (depth > LIMITS.structNesting)
    throw new FieldError('abi', `structs are nested deeper than the limit of ${LIMITS.structNesting}`);
  const types = asList(json, field).map((item, i) => {
    const { type, components } = asObject(item, `${field}[${i}]`);
    return asString(type, `${field}[${i}].type`).replace(/^tuple/, () =>
      readTypes(components, `${field}[${i}].components`, depth + 1),
    );
  });
  return `(${types.join(',')})`;
}

function readAbi(json: unknown): Pick<ArtifactFile, 'abi' | 'functions' | 'errors'> {
  const functions: Artifact['functions'][number][] = [];
  const errors: string[] = [];
  const abi = asList(json, 'abi');
  abi.forEach((item, i) => {
    const field = `abi[${i}]`;
    const { type, name, inputs = [], stateMutability } = asObject(item, field);
    if (type === 'constructor') readTypes(inputs, `${field}.inputs`);
    if (type === 'error') errors.push(asString(name, `${field}.name`));
    if (type === 'function') {
      const signature = asString(name, `${field}.name`) + readTypes(inputs, `${field}.inputs`);
      functions.push({ signature, view: stateMutability === 'view' || stateMutability === 'pure' });
    }
  });
  return { abi, functions, errors };
}

function readOffset(json: unknown, field: string, codeBytes: number): number {
  const { start, length } = asObject(json, field);
  if (length !== ADDRESS_BYTES) throw mismatch(length, `${field}.length`, String(ADDRESS_BYTES));
  if (typeof start === 'number' && Number.isInteger(start) && start >= 0 && start + length <= codeBytes) return start;
  throw mismatch(start, `${field}.start`, 'an offset within the bytecode');
}

function readReferences(json: unknown = {}, field: string, codeBytes: number): LinkReference[] {
  return Object.entries(asObject(json, field)).flatMap(([source, libraries]) =>
    Object.entries(asObject(libraries, `${field}[${quote(source)}]`)).map(([name, places]) => {
      const own = `${field}[${quote(source)}][${quote(name)}]`;
      return {
        source,
        name,
        offsets: asList(places, own).map((place, i) => readOffset(place, `${own}[${i}]`, codeBytes)),
      };
    }),
  );
}

/** Truffle writes a library's name into its placeholder. Solc writes a hash, of a name that hardhat-deploy lists. */
function libraryOf(label: string, { hashes, libraries }: Provenance): Omit<LinkReference, 'offsets'> | undefined {
  if (!label.startsWith('$')) return splitQualified(label.replace(/_+$/, ''));
  return libraries
    .flatMap(({ name }) => [...hashes.keys()].map((source) => ({ source, name })))
    .find(({ source, name }) => label.startsWith(keccakOf(Buffer.from(`${source}:${name}`)).slice(2, 36), 1));
}

/** The placeholders that no table lists. */
function readPlaceholders(digits: string, provenance: Provenance): LinkReference[] {
  const places = new Map<string, number[]>();
  for (const { 1: label = '', index } of digits.matchAll(/__([\w$./:@-]{38})/g)) {
    if (!places.has(label)) places.set(label, []);
    if (index % 2 === 0) places.get(label)?.push(index / 2);
  }
  return [...places].flatMap(([label, offsets]) => {
    const library = libraryOf(label, provenance);
    return library ? [{ ...library, offsets }] : [];
  });
}

function blank(digits: Buffer, references: readonly LinkReference[]): void {
  for (const offset of references.flatMap(({ offsets }) => offsets))
    digits.fill('0', 2 * offset, 2 * (offset + ADDRESS_BYTES));
}

function readCode(json: JsonObject, provenance: Provenance): Pick<ArtifactFile, 'bytecode' | 'references'> {
  const foundry = isObject(json.bytecode) ? json.bytecode : undefined;
  const [field, linksField] = foundry ? ['bytecode.object', 'bytecode.linkReferences'] : ['bytecode', 'linkReferences'];
  const digits = Buffer.from(asString(foundry ? foundry.object : json.bytecode, field).replace(/^0x/i, ''));
  if (digits.length > 2 * LIMITS.bytecodeBytes) {
    throw new FieldError(field, `is longer than the limit of ${LIMITS.bytecodeBytes / MEBIBYTE} MiB`);
  }
  const listed = readReferences((foundry ?? json).linkReferences, linksField, digits.length / 2);
  blank(digits, listed);
  const unlisted = readPlaceholders(digits.toString('latin1'), provenance);
  blank(digits, unlisted);

  const bytecode = digits.toString().toLowerCase();
  const stray = /[^0-9a-f]/.exec(bytecode);
  if (stray) {
    const what =
      stray[0] === '_'
        ? `a library placeholder that ${linksField} does not list`
        : `${quote(stray[0])}, which is not hex,`;
    throw new FieldError(field, `has ${what} at byte ${Math.floor(stray.index / 2)}`);
  }
  if (bytecode.length % 2 !== 0) throw new FieldError(field, 'has an odd number of hex digits');
  return { bytecode, references: [...listed, ...unlisted] };
}

function parseJson(text: string, file: string): unknown {
  if (text.trim() === '') throw new InputError(`${file}: is empty`);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${file}: not valid JSON: ${(error as Error).message.replace(/\p{Cc}+/gu, ' ')}`);
  }
}

function readArtifact(json: JsonObject, file: string): ArtifactFile {
  const provenance = readProvenance(json);
  const name = provenance.contractName ?? contractNameOf(file);
  const args = Array.isArray(json.args) ? json.args : undefined;
  return within(file, () => ({ name, file, args, ...provenance, ...readAbi(json.abi), ...readCode(json, provenance) }));
}

const readJson = (file: string): unknown => parseJson(readText(file, LIMITS.fileBytes), file);

/** hardhat-deploy records a proxy with its implementation's ABI and its own bytecode. */
const isProxyRecord = (json: JsonObject): boolean => 'address' in json && 'implementation' in json;

/** Nothing, if the file is JSON of another kind, such as a bare ABI or one of the compiler's extra outputs. */
export function readIfArtifact(file: string): ArtifactFile | undefined {
  const json = readJson(file);
  return isObject(json) && 'bytecode' in json && !isProxyRecord(json) ? readArtifact(json, file) : undefined;
}

export function readArtifactFile(file: string): ArtifactFile {
  const json = readJson(file);
  if (!isObject(json))
    throw new InputError(
      `${file}: not an artifact: expected an object with "abi" and "bytecode", found ${quote(json)}`,
    );
  if (isProxyRecord(json)) throw new InputError(`${file}: is the record of a proxy; name its implementation's file`);
  return readArtifact(json, file);
}
