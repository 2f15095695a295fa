/** Puts names to values and bytes. Traces and reports differ only in their notation. */
import {
  type AbiEntry,
  type AbiFunction,
  allFit,
  type ContractEntry,
  memberOf,
  type Parameter,
} from '../../model/core/abi.ts';
import { decode, decodeCall, decodeLog, encode, type RawLog, selectorOf } from '../../model/core/coding.ts';
import type { System } from '../../model/core/system.ts';
import type { Address, Hex, Value } from '../../model/core/values.ts';

/** How the parts of a value are written down, once they have been named. */
export interface Notation<T> {
  word(text: string): T;
  flag(value: boolean): T;
  integer(value: bigint): T;
  bytes(data: Hex): T;
  string(text: string): T;
  list(items: T[]): T;
  call(label: string, args: T[]): T;
  /** A better way to write this parameter's value, if there is one. */
  special?(system: System, parameter: Parameter, value: Value): T | undefined;
}

export interface Decoded<Entry> {
  readonly entry: Entry;
  readonly args: readonly Value[];
}

/** Deeper payloads stay hex, which keeps a written trace within the reader's limit on nesting. */
const MAX_PAYLOAD_DEPTH = 16;
/** Longer data stays hex too: offsets that overlap can make decoding it quadratic. */
const MAX_DECODED_LENGTH = 2 * 64 * 1024;

/** The decoder reads every integer at full width, but a trace may hold only what the declared type can. */
function exactly<Values extends readonly Value[]>(
  parameters: readonly Parameter[],
  data: Hex,
  decoder: () => Values | undefined,
): Values | undefined {
  const values = data.length <= MAX_DECODED_LENGTH ? decoder() : undefined;
  return values && allFit(parameters, values) ? values : undefined;
}

function recognize<Entry extends AbiEntry>(entry: Entry | undefined, data: Hex): Decoded<Entry> | undefined {
  const args = entry && exactly(entry.inputs, data, () => decodeCall(entry, data));
  return args && { entry, args };
}

export function recognizeCall(system: System, to: Address | undefined, data: Hex): Decoded<AbiFunction> | undefined {
  return recognize(system.functionIn(data, to), data);
}

export function recognizeRevert(system: System, data: Hex): Decoded<AbiEntry> | undefined {
  return recognize(system.errors.get(selectorOf(data)), data);
}

/** As the model declares the event, or else as the build does. */
export function recognizeLog(system: System, log: RawLog): Decoded<ContractEntry> | undefined {
  const member = system.at(log.address);
  for (const events of member ? [member.events, member.builtEvents] : []) {
    const entry = events.get(log.topics[0] ?? '');
    const args = entry && exactly(entry.inputs, log.data, () => decodeLog(entry, log));
    if (args) return { entry, args };
  }
  return undefined;
}

/** The values in return data, provided that encoding them gives exactly the same bytes. */
export function recognizeValues(parameters: readonly Parameter[], data: Hex): readonly Value[] | undefined {
  const values = exactly(parameters, data, () => decode(parameters, data));
  return values && encode(parameters, values) === data ? values : undefined;
}

export function spellAddress(system: System, address: Address): string {
  return system.nameOf(address) ?? address;
}

export class Speller<T> {
  /** @param depth How many payloads the values are nested in. */
  constructor(
    private readonly system: System,
    private readonly notation: Notation<T>,
    private readonly depth = 0,
  ) {}

  /** `to` is where the value is sent if it is a payload, or where each one is sent if it is a list of them. */
  value(parameter: Parameter, value: Value, to?: Value): T {
    const { system, notation } = this;
    const special = notation.special?.(system, parameter, value);
    if (special !== undefined) return special;
    if (typeof value === 'boolean') return notation.flag(value);
    if (typeof value === 'bigint') {
      const name = system.constantNameOf(value);
      return name === undefined ? notation.integer(value) : notation.word(name);
    }
    if (typeof value === 'object') {
      const targets = typeof to === 'object' ? to : [];
      return notation.list(value.map((member, i) => this.value(memberOf(parameter, i), member, targets[i])));
    }
    const hex = value as Hex;
    if (parameter.type === 'string') return notation.string(value);
    if (parameter.type === 'address') return notation.word(spellAddress(system, hex));
    if (parameter.type === 'bytes32' && hex.length === 66) return notation.word(this.word(hex));
    return parameter.type === 'bytes'
      ? this.payload(typeof to === 'string' ? (to as Address) : undefined, hex)
      : notation.bytes(hex);
  }

  /** Wherever a function or an event carries payloads, their receivers are in its `target` or `targets`. */
  values(parameters: readonly Parameter[], values: readonly Value[]): T[] {
    const to = values[parameters.findIndex(({ name }) => name === 'target' || name === 'targets')];
    return values.map((value, i) => this.value(parameters[i] ?? { type: 'unknown' }, value, to));
  }

  private payload(to: Address | undefined, data: Hex): T {
    const { system, notation, depth } = this;
    const call = depth < MAX_PAYLOAD_DEPTH ? recognizeCall(system, to, data) : undefined;
    if (!call) return notation.bytes(data);
    return notation.call(
      call.entry.label,
      new Speller(system, notation, depth + 1).values(call.entry.inputs, call.args),
    );
  }

  /** Small values, such as salts, lose their padding. Hashes keep all their digits, so that they can be searched for. */
  private word(hex: Hex): string {
    const value = BigInt(hex);
    return this.system.constantNameOf(value) ?? (value < 2n ** 128n ? `0x${value.toString(16)}` : hex);
  }
}
