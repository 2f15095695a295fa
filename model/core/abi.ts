/** The entries of an ABI: functions, events, errors and constructors. */
import * as AbiItem from 'ox/AbiItem';
import * as Hash from 'ox/Hash';
import * as HexText from 'ox/Hex';
import { remembering } from './remembering.ts';
import { type Address, type Hex, MAX_UINT, type Value } from './values.ts';

export interface Parameter {
  readonly type: string;
  readonly name?: string | undefined;
  readonly indexed?: boolean | undefined;
  readonly components?: readonly Parameter[];
}

export interface AbiEntry {
  readonly kind: 'function' | 'event' | 'error' | 'constructor';
  readonly name: string;
  /** Such as `withdraw(uint256,uint256)`. */
  readonly signature: string;
  /** Four bytes for a function or an error; the first topic for an event. */
  readonly selector: Hex;
  readonly inputs: readonly Parameter[];
  readonly outputs: readonly Parameter[];
  readonly payable: boolean;
  readonly view: boolean;
}

/** An entry of one contract in a system. */
export interface ContractEntry extends AbiEntry {
  readonly contract: string;
  readonly address: Address;
  /** Such as `escrow.withdraw`. Overloads after the first go by their signature: `wallet.release(address)`. */
  readonly label: string;
}

export interface AbiFunction extends ContractEntry {
  /** `absent` if only the model has it, and `unmodelled` if only the build does. */
  readonly status: 'modelled' | 'absent' | 'unmodelled';
}

interface Item {
  readonly type: string;
  readonly name?: string;
  readonly inputs?: readonly Parameter[];
  readonly outputs?: readonly Parameter[];
  readonly stateMutability?: string;
}

/** A topic holds only the hash of a value that is not a single word. */
function asLogged(parameter: Parameter): Parameter {
  const isHashed = parameter.indexed && /^(string|bytes|tuple)$|]$/.test(parameter.type);
  return isHashed ? { type: 'bytes32', name: parameter.name, indexed: true } : parameter;
}

/** An external function is coded as 24 bytes: its address and its selector. */
function asCoded(parameter: Parameter): Parameter {
  const { type, components } = parameter;
  if (components) return { ...parameter, components: components.map(asCoded) };
  return type.startsWith('function') ? { ...parameter, type: type.replace('function', 'bytes24') } : parameter;
}

const hashOf = remembering((signature: string) => Hash.keccak256(HexText.fromString(signature)));

/** @param item An entry as the compiler writes it. */
export function entryOf(item: Item): AbiEntry {
  const { type, name = type, inputs = [], outputs = [], stateMutability } = item;
  const signature = AbiItem.getSignature({ ...item, inputs, name, type: 'function' } as AbiItem.AbiItem);
  const hash = hashOf(signature);
  return {
    kind: type as AbiEntry['kind'],
    name,
    signature,
    selector: type === 'event' ? hash : (hash.slice(0, 10) as Hex),
    inputs: inputs.map(asCoded).map(asLogged),
    outputs: outputs.map(asCoded),
    payable: stateMutability === 'payable',
    view: stateMutability === 'view' || stateMutability === 'pure',
  };
}

/** From a declaration such as `function cancel(bytes32 id)`. */
export const parseEntry = remembering((declaration: string) =>
  entryOf(AbiItem.from(declaration, { prepare: false }) as Item),
);

export function functionSignatures(abi: readonly string[]): string[] {
  return abi.map(parseEntry).flatMap(({ kind, signature }) => (kind === 'function' ? [signature] : []));
}

/** Solidity's own two errors. */
export const BUILT_IN_ERRORS = ['error Error(string message)', 'error Panic(uint256 code)'] as const;

/** The types of an entry's inputs, such as `(uint256,address)`. */
export const typesOf = ({ signature }: Pick<AbiEntry, 'signature'>): string => signature.slice(signature.indexOf('('));

/** The type of an array's items, and their number if it is fixed. Nothing if the parameter is not an array. */
export const arrayOf = remembering((parameter: Parameter): { item: Parameter; length: number | undefined } | null => {
  const [, type, length] = /^(.*)\[(\d*)]$/.exec(parameter.type) ?? [];
  return type === undefined ? null : { item: { ...parameter, type }, length: length ? Number(length) : undefined };
});

/** The type of one item of an array, or of one field of a struct. */
export function memberOf(parameter: Parameter, index: number): Parameter {
  return arrayOf(parameter)?.item ?? parameter.components?.[index] ?? parameter;
}

/** The least and the greatest value of an integer type. Nothing for any other type. */
export const rangeOf = remembering((type: string): readonly [least: bigint, greatest: bigint] | null => {
  const [, unsigned, bits] = /^(u?)int(\d+)$/.exec(type) ?? [];
  if (bits === undefined) return null;
  const size = 1n << BigInt(bits);
  return unsigned ? [0n, size - 1n] : [-size / 2n, size / 2n - 1n];
});

const HEX = /^0x[\da-f]*$/i;

/** Whether the value is of the parameter's type. */
export function fits(parameter: Parameter, value: unknown): value is Value {
  const { type, components } = parameter;
  if (typeof value === 'bigint') {
    if (type === 'uint256') return value >= 0n && value <= MAX_UINT;
    const range = rangeOf(type);
    return range !== null && value >= range[0] && value <= range[1];
  }
  if (typeof value === 'boolean') return type === 'bool';
  if (typeof value === 'string') {
    if (type === 'string' || !HEX.test(value)) return type === 'string';
    if (type === 'bytes') return value.length % 2 === 0;
    return value.length === (type === 'address' ? 42 : type.startsWith('bytes') ? 2 + 2 * Number(type.slice(5)) : 0);
  }
  if (!Array.isArray(value)) return false;
  const array = arrayOf(parameter);
  const length = array ? (array.length ?? value.length) : components?.length;
  if (value.length !== length) return false;
  for (let i = 0; i < length; i++) if (!fits(memberOf(parameter, i), value[i])) return false;
  return true;
}

export function allFit(parameters: readonly Parameter[], values: readonly unknown[]): boolean {
  if (values.length !== parameters.length) return false;
  for (let i = 0; i < values.length; i++) if (!fits(parameters[i] as Parameter, values[i])) return false;
  return true;
}

export function declarationOf(parameters: readonly Parameter[]): string {
  return parameters.map(({ type, name }) => (name ? `${type} ${name}` : type)).join(', ');
}
