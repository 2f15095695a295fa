/** Every function, event and error that the model knows, by name and by selector. */
import * as AbiItem from 'ox/AbiItem';
import { type ContractName, contractNames } from '../names.ts';
import type { Hex } from '../values.ts';
import * as added from './added.ts';
import * as specified from './specified.ts';

export interface Parameter {
  readonly type: string;
  readonly name?: string | undefined;
  readonly indexed?: boolean | undefined;
  readonly components?: readonly Parameter[];
}

export interface AbiEntry {
  readonly name: string;
  /** Such as `withdraw(uint256,uint256)`. */
  readonly signature: string;
  /** Four bytes for a function or an error; the first topic for an event. */
  readonly selector: Hex;
  readonly inputs: readonly Parameter[];
}

export interface ContractEntry extends AbiEntry {
  readonly contract: ContractName;
  /** Such as `escrow.withdraw`. */
  readonly label: string;
}

export interface AbiFunction extends ContractEntry {
  readonly outputs: readonly Parameter[];
  readonly payable: boolean;
  readonly view: boolean;
  /** Part of the specified interface, which every build must have. */
  readonly specified: boolean;
}

type NameIn<Declaration> = Declaration extends `${string} ${infer Name}(${string}` ? Name : never;
type EventDeclaration =
  | (typeof specified.events)[keyof typeof specified.events][number]
  | (typeof added.events)[keyof typeof added.events][number];

export type ErrorName = NameIn<(typeof specified.errors)[number] | (typeof added.errors)[number]>;
export type EventName = NameIn<EventDeclaration>;

interface Parsed {
  readonly name: string;
  readonly inputs: readonly Parameter[];
  readonly outputs?: readonly Parameter[];
  readonly stateMutability?: string;
}

function parse(declaration: string): AbiEntry & Parsed {
  const item = AbiItem.from(declaration);
  const hash = AbiItem.getSignatureHash(item);
  const selector = item.type === 'event' ? hash : (hash.slice(0, 10) as Hex);
  return { ...(item as Parsed), signature: AbiItem.getSignature(item), selector };
}

function declaredIn(table: Partial<Record<ContractName, readonly string[]>>): (ContractEntry & Parsed)[] {
  return contractNames.flatMap((contract) =>
    (table[contract] ?? []).map(parse).map((entry) => ({ ...entry, contract, label: `${contract}.${entry.name}` })),
  );
}

function toFunction(entry: ContractEntry & Parsed, isSpecified: boolean): AbiFunction {
  const { contract, label, name, signature, selector, inputs, outputs = [], stateMutability } = entry;
  const payable = stateMutability === 'payable';
  const view = stateMutability === 'view' || stateMutability === 'pure';
  return { contract, label, name, signature, selector, inputs, outputs, payable, view, specified: isSpecified };
}

export const functions: readonly AbiFunction[] = [
  ...declaredIn(specified.functions).map((entry) => toFunction(entry, true)),
  ...declaredIn(added.functions).map((entry) => toFunction(entry, false)),
];
export const events: readonly ContractEntry[] = [...declaredIn(specified.events), ...declaredIn(added.events)];
export const errors: readonly AbiEntry[] = [...specified.errors, ...added.errors].map(parse);

function indexBy<T>(entries: readonly T[], keyOf: (entry: T) => string): ReadonlyMap<string, T> {
  return new Map(entries.map((entry) => [keyOf(entry), entry]));
}

function indexPerContract<T extends ContractEntry>(
  entries: readonly T[],
): Record<ContractName, ReadonlyMap<string, T>> {
  const tables = contractNames.map((contract) => {
    const own = entries.filter((entry) => entry.contract === contract);
    const keyed = own.flatMap((entry) =>
      [entry.name, entry.signature, entry.selector].map((key) => [key, entry] as const),
    );
    return [contract, new Map(keyed)];
  });
  return Object.fromEntries(tables) as Record<ContractName, ReadonlyMap<string, T>>;
}

export const functionsByLabel = indexBy(functions, (entry) => entry.label);
export const eventsByLabel = indexBy(events, (entry) => entry.label);
export const errorsByName = indexBy(errors, (entry) => entry.name);
export const errorsBySelector = indexBy(errors, (entry) => entry.selector);

/** A contract's functions, each under its name, its signature and its selector. */
export const functionsOf = indexPerContract(functions);
/** A contract's events, each under its name, its signature and its first topic. */
export const eventsOf = indexPerContract(events);

/** Looks up an entry that the model itself names, so that a miss is a fault in the model. */
export function known<T>(table: ReadonlyMap<string, T>, name: string): T {
  const entry = table.get(name);
  if (entry === undefined) throw new Error(`${name} is not in the model's interfaces`);
  return entry;
}
