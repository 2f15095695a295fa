/** What an artifact says of how it was compiled. Every field here may be missing. */
import { isObject, type JsonObject } from '../trace/fields.ts';

export interface LibraryAddress {
  /** Empty if only the name is known. */
  readonly source: string;
  readonly name: string;
  readonly address: string;
}

/** What went into a compilation. */
export interface Inputs {
  /** The Keccak-256 hash of the contract's Solidity file, and of each that it imports, directly or not. */
  readonly hashes: ReadonlyMap<string, string>;
  /** The libraries that were given an address, whether the contract uses them or not. */
  readonly libraries: readonly LibraryAddress[];
  readonly compiler: string | undefined;
}

export interface Provenance extends Inputs {
  readonly contractName: string | undefined;
  /** The paths under which its Solidity file was compiled. Hardhat 3 gives two. */
  readonly sources: readonly string[];
  /** Hardhat 3's name for the record of the compilation. */
  readonly buildInfoId: string | undefined;
}

export function optional(json: unknown, ...keys: readonly string[]): unknown {
  return keys.reduce((parent, key) => (isObject(parent) ? parent[key] : undefined), json);
}

export function entriesOf(json: unknown): [string, unknown][] {
  return isObject(json) ? Object.entries(json) : [];
}

export const isText = (json: unknown): json is string => typeof json === 'string';

export function parseIfJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Splits `path/File.sol:Name`. A bare name has an empty source. */
export function splitQualified(qualified: string): { source: string; name: string } {
  const colon = qualified.lastIndexOf(':');
  return { source: qualified.slice(0, Math.max(colon, 0)), name: qualified.slice(colon + 1) };
}

/** Reads both `{"File.sol:Name": address}` and `{"File.sol": {"Name": address}}`. */
export function readLibraries(json: unknown): LibraryAddress[] {
  return entriesOf(json).flatMap(([key, value]) => {
    const named = isText(value)
      ? [{ ...splitQualified(key), address: value }]
      : entriesOf(value).map(([name, address]) => ({ source: key, name, address }));
    return named.flatMap(({ address, ...library }) =>
      isText(address) && /^0x[0-9a-f]{40}$/i.test(address) ? [{ ...library, address: address.toLowerCase() }] : [],
    );
  });
}

/** Truffle and hardhat-deploy keep it as text. */
export function metadataOf(artifact: unknown): unknown {
  const metadata = optional(artifact, 'metadata');
  return isText(metadata) ? parseIfJson(metadata) : metadata;
}

export function readProvenance(json: JsonObject): Provenance {
  const metadata = metadataOf(json);
  const [source, name] = entriesOf(optional(metadata, 'settings', 'compilationTarget'))[0] ?? [];
  const hashes = entriesOf(optional(metadata, 'sources')).flatMap(([file, entry]) => {
    const hash = optional(entry, 'keccak256');
    return isText(hash) ? [[file, hash] as const] : [];
  });
  return {
    contractName: [json.contractName, name].find(isText),
    sources: [json.sourceName, json.inputSourceName, source, optional(json, 'ast', 'absolutePath')]
      .filter(isText)
      .map((file) => file.replace(/^project:\//, '')),
    compiler: [metadata, json].map((owner) => optional(owner, 'compiler', 'version')).find(isText),
    buildInfoId: [json.buildInfoId].find(isText),
    hashes: new Map(hashes),
    libraries: [...readLibraries(optional(metadata, 'settings', 'libraries')), ...readLibraries(json.libraries)],
  };
}
