/** Bytes as Solidity expressions that show the names and values in them. What has no short spelling stays hex. */
import { checksum } from 'ox/Address';
import { arrayOf, memberOf, type Parameter } from '../../model/core/abi.ts';
import type { System } from '../../model/core/system.ts';
import { type Address, type Hex, toBytes32, type Value } from '../../model/core/values.ts';
import { recognizeCall, recognizeValues } from '../trace/spelling.ts';
import type { Identifiers } from './identifiers.ts';
import { stringLiteral } from './text.ts';

/** Deeper payloads and longer lists stay hex, to keep within the compiler's own limits. */
const MAX_PAYLOAD_DEPTH = 3;
const MAX_VALUES = 8;

export function hexLiteral(data: Hex): string {
  return `hex"${data.slice(2)}"`;
}

export function addressLiteral(address: Address): string {
  return checksum(address);
}

/** A struct or an array of fixed size is encoded as its members are, unless one of them is dynamic. */
function isStatic(parameter: Parameter): boolean {
  const array = arrayOf(parameter);
  if (array) return array.length !== undefined && isStatic(array.item);
  return parameter.components?.every(isStatic) ?? !/^(bytes|string)$/.test(parameter.type);
}

type Leaf = readonly [Parameter, Value];

function leavesOf(parameter: Parameter, value: Value): Leaf[] {
  if (typeof value !== 'object') return [[parameter, value]];
  return value.flatMap((member, i) => leavesOf(memberOf(parameter, i), member));
}

export class Expressions {
  private readonly addresses = new Map<Address, string>();
  private readonly words = new Map<bigint, string>();
  /** A constant for each name in the system. */
  readonly declarations: string[] = [];

  constructor(
    private readonly system: System,
    identifiers: Identifiers,
  ) {
    for (const [name, address] of system.addresses) {
      this.addresses.set(address, identifiers.claim(name));
      this.declarations.push(`address constant ${this.address(address)} = ${addressLiteral(address)};`);
    }
    for (const [name, word] of system.constants) {
      const identifier = identifiers.claim(name);
      this.words.set(BigInt(word), identifier);
      this.declarations.push(`bytes32 constant ${identifier} = ${toBytes32(BigInt(word))};`);
    }
  }

  address(address: Address): string {
    return this.addresses.get(address) ?? addressLiteral(address);
  }

  /** A value that is neither a struct nor an array, as an argument of its own type. */
  typed({ type }: Parameter, value: Value, depth = 0): string {
    if (typeof value !== 'string') return String(value);
    if (type === 'string') return stringLiteral(value);
    if (type === 'address') return this.address(value as Address);
    if (type === 'bytes') return this.calldata(undefined, value as Hex, depth + 1);
    return type === 'bytes32' ? value : `${type}(${hexLiteral(value as Hex)})`;
  }

  calldata(to: Address | undefined, data: Hex, depth = 0): string {
    const call = depth <= MAX_PAYLOAD_DEPTH ? recognizeCall(this.system, to, data) : undefined;
    const args = call && this.list(call.entry.inputs, call.args, depth);
    if (!call || !args) return hexLiteral(data);
    return `abi.encodeWithSignature(${[stringLiteral(call.entry.signature), ...args].join(', ')})`;
  }

  encoded(parameters: readonly Parameter[], data: Hex): string {
    const values = data === '0x' ? undefined : recognizeValues(parameters, data);
    const args = values && this.list(parameters, values, 0);
    return args ? `abi.encode(${args.join(', ')})` : hexLiteral(data);
  }

  /** Arguments for `abi.encode`. Solidity has no literal for a dynamic array, and a struct would need declaring. */
  private list(parameters: readonly Parameter[], values: readonly Value[], depth: number): string[] | undefined {
    if (parameters.some((parameter, i) => typeof values[i] === 'object' && !isStatic(parameter))) return undefined;
    const leaves = parameters.flatMap((parameter, i) => leavesOf(parameter, values[i] as Value));
    if (leaves.length > MAX_VALUES) return undefined;
    return leaves.map(([parameter, value]) => this.word(parameter, value) ?? this.typed(parameter, value, depth));
  }

  /** A shorter spelling that is encoded to the same word. */
  private word({ type }: Parameter, value: Value): string | undefined {
    if (typeof value === 'bigint') return this.words.get(value);
    if (type !== 'bytes32') return undefined;
    const word = BigInt(value as Hex);
    return this.words.get(word) ?? (word < 2n ** 128n ? `0x${word.toString(16)}` : undefined);
  }
}
