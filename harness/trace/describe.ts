/** Values, steps, logs and outcomes as one line of plain text. Different values never read the same. */
import { createHash } from 'node:crypto';
import type { AbiFunction, Parameter } from '../../model/core/abi.ts';
import type { RawLog, Receipt } from '../../model/core/coding.ts';
import { functionOf, isCall, isScheduledUpgrade, type Step } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import type { Address, Hex, Value } from '../../model/core/values.ts';
import { describeDuration, displayOf, PANICS } from './display.ts';
import { UINT } from './format.ts';
import { optionsOf } from './options.ts';
import {
  type Notation,
  recognizeCall,
  recognizeLog,
  recognizeRevert,
  recognizeValues,
  spellAddress,
  Speller,
} from './spelling.ts';

/** Integers from here up are written from a power of two, if they are within `NEAR` of one. */
const HUGE = 2n ** 31n - 1n;
const NEAR = 1024n;
/** A selector and three words. */
const MAX_SHOWN_BYTES = 100;

const MAX_SHOWN_CHARACTERS = 200;

function describeInteger(value: bigint): string {
  if (value < HUGE) return String(value);
  const exponent = (value + NEAR).toString(2).length - 1;
  const offset = value - 2n ** BigInt(exponent);
  if (offset > NEAR) return String(value);
  return `2^${exponent}${offset > 0n ? '+' : ''}${offset === 0n ? '' : offset}`;
}

/** Stands for what is cut off, so that data which differs only there still reads differently. */
function fingerprint(data: string, bytes: number): string {
  return `…(${bytes} bytes, #${createHash('sha256').update(data).digest('hex').slice(0, 16)})`;
}

function describeBytes(data: Hex): string {
  const shown = data.slice(0, 2 + 2 * MAX_SHOWN_BYTES);
  return shown === data ? data : `${shown}${fingerprint(data, data.length / 2 - 1)}`;
}

/** All but printable ASCII is escaped, byte by byte, so that bytecode cannot write to the terminal. */
function describeString(message: string): string {
  const characters = Buffer.from(message).toString('latin1');
  const shown = characters
    .slice(0, MAX_SHOWN_CHARACTERS)
    .replace(/["\\]/g, '\\$&')
    .replace(/[^ -~]/g, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`);
  return `"${shown}"${characters.length > MAX_SHOWN_CHARACTERS ? fingerprint(message, characters.length) : ''}`;
}

const text: Notation<string> = {
  word: (word) => word,
  flag: String,
  integer: describeInteger,
  bytes: describeBytes,
  string: describeString,
  list: (items) => `[${items.join(', ')}]`,
  call: (label, args) => `${label}(${args.join(', ')})`,
  special: (system, parameter, value) => displayOf(system).wordFor(parameter, value),
};

export function describeCall(
  system: System,
  label: string,
  parameters: readonly Parameter[],
  args: readonly Value[],
): string {
  return text.call(label, new Speller(system, text).values(parameters, args));
}

export function describeValue(system: System, parameter: Parameter, value: Value): string {
  return new Speller(system, text).value(parameter, value);
}

export function describeAddress(system: System, address: Address): string {
  return spellAddress(system, address);
}

const OPTION_PHRASES: Record<string, (value: string) => string> = {
  gas: (gas) => `${gas} gas`,
  origin: (origin) => `origin ${origin}`,
  sameTransaction: () => 'in the same transaction',
  trailing: (data) => `followed by ${data}`,
  gap: (bytes) => `offsets leave gaps of ${bytes} bytes`,
  dirty: (position) => `dirty bits in args[${position}]`,
  cut: (bytes) => `calldata cut after ${bytes} bytes`,
  blocks: (blocks) => `${blocks} blocks`,
  tokenAt: (address) => `a token appears at ${address}`,
  chainId: (id) => `chain id becomes ${id}`,
};

export function describeStep(system: System, step: Step): string {
  const isRaw = isCall(step) && !functionOf(system, step);
  const phrases = optionsOf(step)
    .filter(({ key }) => !isRaw || key !== 'trailing')
    .map(({ key, parameter, value }) => OPTION_PHRASES[key]?.(describeValue(system, parameter, value)));
  return `${describeAction(system, step)}${phrases.length > 0 ? ` [${phrases.join(', ')}]` : ''}`;
}

function describeAction(system: System, step: Step): string {
  if (isScheduledUpgrade(step)) return `${spellAddress(system, step.from)}: ${step.upgrade} the upgrade`;
  if (!isCall(step))
    return 'wait' in step
      ? `wait ${describeDuration(step.wait) ?? `${describeInteger(step.wait)} seconds`}`
      : 'upgrade';
  const fn = functionOf(system, step);
  const call = fn
    ? describeCall(system, fn.label, fn.inputs, step.args)
    : `${step.call}.call(${describeBytes(step.trailing ?? '0x')})`;
  return `${spellAddress(system, step.from)}: ${call}${step.value === 0n ? '' : ` with ${describeValue(system, UINT, step.value)} wei`}`;
}

/** `escrow.claim(…)` for one of the receiver's own functions, and `user1.call(…)` for anything else. */
export function describeCalldata(system: System, to: Address, data: Hex): string {
  const call = recognizeCall(system, to, data);
  const payload = call ? describeCall(system, call.entry.label, call.entry.inputs, call.args) : describeBytes(data);
  return call && call.entry.address === to ? payload : `${spellAddress(system, to)}.call(${payload})`;
}

export function describeLog(system: System, log: RawLog): string {
  const event = recognizeLog(system, log);
  // A relay logs a failed call's revert data, which says more when it is decoded.
  if (event?.entry.signature === 'Result(bool,bytes)' && event.args[0] === false) {
    return text.call(event.entry.label, [`reverts ${describeRevert(system, event.args[1] as Hex)}`]);
  }
  if (event) return describeCall(system, event.entry.label, event.entry.inputs, event.args);
  return `${spellAddress(system, log.address)}.log(topics ${text.list([...log.topics])}, data ${describeBytes(log.data)})`;
}

function describeRevert(system: System, data: Hex): string {
  if (data === '0x') return 'without data';
  const error = recognizeRevert(system, data);
  const panic = error?.entry.signature === 'Panic(uint256)' && PANICS.get(error.args[0]);
  if (panic) return text.call('Panic', [panic]);
  return error
    ? describeCall(system, error.entry.name, error.entry.inputs, error.args)
    : `with raw data ${describeBytes(data)}`;
}

/** How a call ended, without its logs. */
export function describeOutcome(system: System, fn: AbiFunction | undefined, { ok, data, halt }: Receipt): string {
  if (halt !== undefined) return `halts: ${halt}`;
  if (!ok) return `reverts ${describeRevert(system, data)}`;
  const outputs = fn?.outputs ?? [];
  if (data === '0x') return outputs.length === 0 ? 'succeeds' : 'returns nothing';
  const values = recognizeValues(outputs, data);
  const named =
    outputs.length === 1 ? outputs.map((output) => ({ ...output, name: output.name || fn?.name })) : outputs;
  return `returns ${values ? new Speller(system, text).values(named, values).join(', ') : `raw data ${describeBytes(data)}`}`;
}
