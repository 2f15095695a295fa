/** What a build's ABI has beyond its description. */
import * as AbiItem from 'ox/AbiItem';
import { type AbiEntry, entryOf, parseEntry } from '../../model/core/abi.ts';
import type { Member } from '../../model/core/member.ts';
import type { Artifact } from '../build/build.ts';

export interface Addition extends AbiEntry {
  /** Such as `function veto(bytes32 id)`. It has no character but those of Solidity's names and types. */
  readonly declaration: string;
  /** It takes the place of an event or an error of the description's. */
  readonly replaces: boolean;
}

const KINDS = ['constructor', 'function', 'event', 'error'];
const PLAIN = /^[\w$ ,()[\]]+$/;

/** Nothing for an entry that a description could not declare. */
function declared(item: unknown): (AbiEntry & { declaration: string }) | undefined {
  try {
    const declaration = AbiItem.format(item as AbiItem.AbiItem);
    const entry = parseEntry(declaration);
    const isSame = entry.signature === entryOf(item as { type: string }).signature;
    return isSame && PLAIN.test(declaration) && KINDS.includes(entry.kind) ? { ...entry, declaration } : undefined;
  } catch {
    return undefined;
  }
}

/** The parser refuses a few names that Solidity allows for a parameter. */
function withoutParameterNames(json: unknown, isParameter = false): unknown {
  if (Array.isArray(json)) return json.map((parameter) => withoutParameterNames(parameter, true));
  if (typeof json !== 'object' || json === null) return json;
  const fields = Object.entries(json).filter(([key]) => !isParameter || key !== 'name');
  return Object.fromEntries(fields.map(([key, value]) => [key, withoutParameterNames(value)]));
}

const keyOf = ({ kind, signature, inputs }: AbiEntry): string =>
  `${kind} ${signature} ${inputs.map(({ indexed }) => indexed === true).join()}`;

export function additionsOf(member: Member, { abi }: Artifact): Addition[] {
  const described = member.model.abi;
  const known = new Set(described.map(keyOf));
  const isNew = (entry: AbiEntry): boolean =>
    entry.kind === 'constructor' ? entry.inputs.length > 0 && !member.creationFor(entry) : !known.has(keyOf(entry));
  return abi
    .flatMap((item) => declared(item) ?? declared(withoutParameterNames(item)) ?? [])
    .filter(isNew)
    .map((entry) => ({
      ...entry,
      replaces:
        entry.kind !== 'function' && described.some(({ kind, name }) => kind === entry.kind && name === entry.name),
    }))
    .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}
