/** Reads one artifact, as Foundry or Hardhat writes it. */
import path from 'node:path';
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

export const LIMITS = {
  fileBytes: 64 * MEBIBYTE,
  bytecodeBytes: MEBIBYTE,
  /** Structs inside one another in an ABI. */
  structNesting: 32,
  /** Libraries that link one another in a chain. */
  libraryNesting: 32,
} as const;

export interface LinkReference {
  readonly source: string;
  readonly name: string;
  readonly offsets: readonly number[];
}

/** An artifact whose libraries are only named. */
export interface ArtifactFile extends Pick<Artifact, 'name' | 'file' | 'bytecode' | 'functions' | 'errors'> {
  /** The paths under which its Solidity file was compiled, if it says. Hardhat 3 gives two. */
  readonly sources: readonly string[];
  readonly compiler: string | undefined;
  readonly references: readonly LinkReference[];
  /** Such as `(uint256,address)`. */
  readonly constructorTypes: string;
}

export const NO_ARGUMENTS = '()';
const ADDRESS_BYTES = 20;

/** Foundry adds the compiler's version or the profile when there are several: `Name.0.8.34.json`. */
export function contractNameOf(file: string): string {
  return path.basename(file).replace(/\..*/s, '');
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

function readAbi(json: unknown): Pick<ArtifactFile, 'functions' | 'errors' | 'constructorTypes'> {
  const functions: Artifact['functions'][number][] = [];
  const errors: string[] = [];
  let constructorTypes = NO_ARGUMENTS;
  asList(json, 'abi').forEach((item, i) => {
    const field = `abi[${i}]`;
    const { type, name, inputs = [], stateMutability } = asObject(item, field);
    if (type === 'constructor') constructorTypes = readTypes(inputs, `${field}.inputs`);
    if (type === 'error') errors.push(asString(name, `${field}.name`));
    if (type === 'function') {
      const signature = asString(name, `${field}.name`) + readTypes(inputs, `${field}.inputs`);
      functions.push({ signature, view: stateMutability === 'view' || stateMutability === 'pure' });
    }
  });
  return { functions, errors, constructorTypes };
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

function readCode(json: JsonObject): Pick<ArtifactFile, 'bytecode' | 'references'> {
  const foundry = isObject(json.bytecode) ? json.bytecode : undefined;
  const [field, linksField] = foundry ? ['bytecode.object', 'bytecode.linkReferences'] : ['bytecode', 'linkReferences'];
  const digits = Buffer.from(asString(foundry ? foundry.object : json.bytecode, field).replace(/^0x/i, ''));
  if (digits.length > 2 * LIMITS.bytecodeBytes) {
    throw new FieldError(field, `is longer than the limit of ${LIMITS.bytecodeBytes / MEBIBYTE} MiB`);
  }
  const references = readReferences((foundry ?? json).linkReferences, linksField, digits.length / 2);
  for (const offset of references.flatMap(({ offsets }) => offsets))
    digits.fill('0', 2 * offset, 2 * (offset + ADDRESS_BYTES));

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
  return { bytecode, references };
}

/** A field that only helps to tell artifacts apart, and may be missing. */
function optional(json: unknown, ...keys: readonly string[]): unknown {
  return keys.reduce((parent, key) => (isObject(parent) ? parent[key] : undefined), json);
}

function readOrigin(json: JsonObject): Pick<ArtifactFile, 'sources' | 'compiler'> {
  const target = optional(json, 'metadata', 'settings', 'compilationTarget');
  const sources = [
    json.sourceName,
    json.inputSourceName,
    isObject(target) && Object.keys(target)[0],
    optional(json, 'ast', 'absolutePath'),
  ];
  const compiler = optional(json, 'metadata', 'compiler', 'version');
  return {
    sources: sources.filter((source) => typeof source === 'string'),
    compiler: typeof compiler === 'string' ? compiler : undefined,
  };
}

function parseJson(text: string, file: string): unknown {
  if (text.trim() === '') throw new InputError(`${file}: is empty`);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${file}: not valid JSON: ${(error as Error).message.replace(/\p{Cc}+/gu, ' ')}`);
  }
}

export function readArtifactFile(file: string): ArtifactFile {
  const json = parseJson(readText(file, LIMITS.fileBytes), file);
  if (!isObject(json))
    throw new InputError(
      `${file}: not an artifact: expected an object with "abi" and "bytecode", found ${quote(json)}`,
    );
  const name = typeof json.contractName === 'string' ? json.contractName : contractNameOf(file);
  return within(file, () => ({ name, file, ...readAbi(json.abi), ...readCode(json), ...readOrigin(json) }));
}
