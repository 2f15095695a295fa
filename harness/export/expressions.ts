// @ts-nocheck
/** Bytes as Solidity expressions that show the names and values in them. What has no short spelling stays hex. */
import { checksum } from 'ox/Address';
import type { AbiEntry, Parameter } from '../../model/core/abi.ts';
import type { Address, Hex, Value } from '../../model/core/values.ts';
import { constants, nameOf } from '../../model/names.ts';
import { recognizeCall, recognizeValues } from '../trace/spelling.ts';

/** Deeper payloads stay hex, to keep within the compiler's own limits. */
const MAX_PAYLOAD_DEPTH = 3;

const constantNames = new Map<bigint, string>(Object.entries(constants).map(([name, hex]) => [BigInt(hex), name]));

export function hexLiteral(data: Hex): string {
  return `hex"${data.slice(2)}"`;
}

export function addressLiteral(address: Address): string {
  return checksum(address);
}

export function addressExpression(address: Address): string {
  return nameOf(address) ?? addressLiteral(address);
}

/** Solidity has no literal for a dynamic array. */
function hasArray(parameters: readonly Parameter[]): boolean {
  return parameters.some(({ type, components = [] }) => type.endsWith(']') || hasArray(components));
}

function valueExpression({ type, components = [] }: Parameter, value: Value, depth: number): string {
  // The only structs are static, and so are encoded as their members are.
  if (typeof value === 'object') return valueExpressions(components, value, depth).join(', ');
  if (typeof value === 'boolean') return String(value);
  if (typeof value === 'bigint') return constantNames.get(value) ?? String(value);
  if (type === 'address') return addressExpression(value);
  if (type === 'bytes') return calldataExpression(undefined, value, depth + 1);
  if (type !== 'bytes32') return `${type}(${value})`;
  const word = BigInt(value);
  return constantNames.get(word) ?? (word < 2n ** 128n ? `0x${word.toString(16)}` : value);
}

function valueExpressions(parameters: readonly Parameter[], values: readonly Value[], depth: number): string[] {
  return values.map((value, i) => valueExpression(parameters[i] as Parameter, value, depth));
}

function withSignature({ signature, inputs }: AbiEntry, args: readonly Value[], depth: number): string {
  return `abi.encodeWithSignature(${[`"${signature}"`, ...valueExpressions(inputs, args, depth)].join(', ')})`;
}

export function calldataExpression(to: Address | undefined, data: Hex, depth = 0): string {
  const call = depth <= MAX_PAYLOAD_DEPTH ? recognizeCall(to, data) : undefined;
  return call && !hasArray(call.entry.inputs) ? withSignature(call.entry, call.args, depth) : hexLiteral(data);
}

export function encodedExpression(parameters: readonly Parameter[], data: Hex): string {
  const values = data === '0x' || hasArray(parameters) ? undefined : recognizeValues(parameters, data);
  return values ? `abi.encode(${valueExpressions(parameters, values, 0).join(', ')})` : hexLiteral(data);
}
