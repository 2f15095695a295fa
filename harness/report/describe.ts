/** Values, steps, logs and outcomes as one line of plain text. Different values never read the same. */
import { createHash } from 'node:crypto';
import type { AbiFunction, Parameter } from '../../model/abi/catalog.ts';
import { type RawLog, type Receipt, selectorOf } from '../../model/abi/coding.ts';
import { contractAt } from '../../model/names.ts';
import { functionOf, isCall, type Step } from '../../model/steps.ts';
import type { Address, Hex, Value } from '../../model/values.ts';
import { UINT } from '../trace/format.ts';
import {
  type Notation,
  recognizeCall,
  recognizeLog,
  recognizeRevert,
  recognizeValues,
  spellAddress,
  spellValue,
  spellValues,
} from '../trace/spelling.ts';

/** Integers from here up are written from a power of two, if they are within `NEAR` of one. */
const HUGE = 2n ** 31n - 1n;
const NEAR = 1024n;
/** A selector and three words. */
const MAX_SHOWN_BYTES = 100;

const ERROR_STRING_SELECTOR = '0x08c379a0';
/** A string is encoded as bytes are. */
const ERROR_STRING_INPUTS: readonly Parameter[] = [{ type: 'bytes' }];
const MAX_SHOWN_CHARACTERS = 200;

function describeInteger(value: bigint): string {
  if (value < HUGE) return String(value);
  const exponent = (value + NEAR).toString(2).length - 1;
  const offset = value - 2n ** BigInt(exponent);
  if (offset > NEAR) return String(value);
  return `2^${exponent}${offset > 0n ? '+' : ''}${offset === 0n ? '' : offset}`;
}

/** Stands for what is cut off, so that data which differs only there still reads differently. */
function fingerprint(data: Hex): string {
  return `…(${data.length / 2 - 1} bytes, #${createHash('sha256').update(data).digest('hex').slice(0, 16)})`;
}

function describeBytes(data: Hex): string {
  const shown = data.slice(0, 2 + 2 * MAX_SHOWN_BYTES);
  return shown === data ? data : `${shown}${fingerprint(data)}`;
}

const text: Notation<string> = {
  word: (word) => word,
  flag: String,
  integer: describeInteger,
  bytes: describeBytes,
  list: (items) => `[${items.join(', ')}]`,
  call: (label, args) => `${label}(${args.join(', ')})`,
};

function describeCall(label: string, parameters: readonly Parameter[], args: readonly Value[]): string {
  return text.call(label, spellValues(text, parameters, args));
}

export function describeValue(parameter: Parameter, value: Value): string {
  return spellValue(text, parameter, value);
}

export function describeAddress(address: Address): string {
  return spellAddress(address);
}

export function describeStep(step: Step): string {
  if (!isCall(step)) return 'wait' in step ? `wait ${describeInteger(step.wait)} s` : 'upgrade';
  const fn = functionOf(step);
  const call = fn ? describeCall(fn.label, fn.inputs, step.args) : `${step.call}.call(0x)`;
  return `${spellAddress(step.from)}: ${call}${step.value === 0n ? '' : ` with ${describeValue(UINT, step.value)} wei`}`;
}

/** `escrow.claim(…)` for one of the receiver's own functions, and `user1.call(…)` for anything else. */
export function describeCalldata(to: Address, data: Hex): string {
  const call = recognizeCall(to, data);
  const payload = call ? describeCall(call.entry.label, call.entry.inputs, call.args) : describeBytes(data);
  return call && call.entry.contract === contractAt(to) ? payload : `${spellAddress(to)}.call(${payload})`;
}

export function describeLog(log: RawLog): string {
  const event = recognizeLog(log);
  // The puppet logs a failed call's revert data, which says more when it is decoded.
  if (event?.entry.label === 'puppet.Result' && event.args[0] === false) {
    return text.call(event.entry.label, [`reverts ${describeRevert(event.args[1] as Hex)}`]);
  }
  if (event) return describeCall(event.entry.label, event.entry.inputs, event.args);
  return `${spellAddress(log.address)}.log(topics ${text.list([...log.topics])}, data ${describeBytes(log.data)})`;
}

/** All but printable ASCII is escaped, byte by byte, so that bytecode cannot write to the terminal. */
function describeMessage(message: Hex): string {
  const characters = Buffer.from(message.slice(2), 'hex').toString('latin1');
  const shown = characters
    .slice(0, MAX_SHOWN_CHARACTERS)
    .replace(/["\\]/g, '\\$&')
    .replace(/[^ -~]/g, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`);
  return `"${shown}"${characters.length > MAX_SHOWN_CHARACTERS ? fingerprint(message) : ''}`;
}

function describeRevert(data: Hex): string {
  if (data === '0x') return 'without data';
  const error = recognizeRevert(data);
  if (error) return describeCall(error.entry.name, error.entry.inputs, error.args);
  const message =
    selectorOf(data) === ERROR_STRING_SELECTOR && recognizeValues(ERROR_STRING_INPUTS, `0x${data.slice(10)}`);
  return message ? `Error(${describeMessage(message[0] as Hex)})` : `with raw data ${describeBytes(data)}`;
}

/** How a call ended, without its logs. */
export function describeOutcome(fn: AbiFunction | undefined, { ok, data, halt }: Receipt): string {
  if (halt !== undefined) return `halts: ${halt}`;
  if (!ok) return `reverts ${describeRevert(data)}`;
  const outputs = fn?.outputs ?? [];
  if (data === '0x') return outputs.length === 0 ? 'succeeds' : 'returns nothing';
  const values = recognizeValues(outputs, data);
  return `returns ${values ? spellValues(text, outputs, values).join(', ') : `raw data ${describeBytes(data)}`}`;
}
