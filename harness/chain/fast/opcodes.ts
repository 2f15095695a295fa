/**
 * The opcodes that the fast engine runs without awaiting the library's `runStep`. Those with a fixed fee keep the
 * library's handler, unless it goes through hex text. For the common ones whose gas varies, the gas rule is restated
 * here with the library's prices, since its own rules are asynchronous.
 */
import { types } from 'node:util';
import type { Common } from '@ethereumjs/common';
import { type EVM, EVMError } from '@ethereumjs/evm';
import { addressIn } from '../bytes.ts';
import { ETHER, type Slot } from '../slots.ts';
import { type Frame, NO_BYTES, type RunState } from './frame.ts';
import type { FlatState } from './state.ts';
import { hashPair, hashToWord, readWord, viewOf, writeWord } from './words.ts';

/** Runs after the fee is paid, and charges the rest itself. */
type Handler = (state: RunState, common: Common, frame: Frame) => unknown;

/** By opcode. */
export interface OpcodeTable {
  readonly fees: Int32Array;
  /** Nothing where the library must run the whole step. */
  readonly handlers: readonly (Handler | undefined)[];
}

const { OUT_OF_GAS, STATIC_STATE_CHANGE, REVERT } = EVMError.errorMessages;
const REVERTED = new EVMError(REVERT);
const WORD = 32;

export function charge(frame: Frame, gas: number): void {
  if ((frame.gas -= gas) < 0) throw new EVMError(OUT_OF_GAS);
}

const wordsIn = (bytes: number): number => Math.ceil(bytes / WORD);

export class Gas {
  readonly price: (name: string) => number;
  readonly warm: number;
  private readonly coldAccount: number;
  private readonly coldSlot: number;
  private readonly memoryWord: number;
  private readonly memoryDivisor: number;
  private readonly storing: Record<'sentry' | 'fresh' | 'changed' | 'clearing', number>;

  constructor(
    common: Common,
    private readonly state: FlatState,
  ) {
    this.price = (name) => Number(common.param(name));
    this.warm = this.price('warmstoragereadGas');
    this.coldAccount = this.price('coldaccountaccessGas');
    this.coldSlot = this.price('coldsloadGas');
    this.memoryWord = this.price('memoryGas');
    this.memoryDivisor = this.price('quadCoefficientDivGas');
    this.storing = {
      sentry: this.price('sstoreSentryEIP2200Gas'),
      fresh: this.price('sstoreInitEIP2200Gas'),
      changed: this.price('sstoreCleanEIP2200Gas'),
      clearing: this.price('sstoreClearRefundEIP2200Gas'),
    };
  }

  ofMemory(bytes: number): number {
    const words = wordsIn(bytes);
    return words * this.memoryWord + Math.floor((words * words) / this.memoryDivisor);
  }

  /** Charges for the memory up to the end of a range, and makes room for it. */
  reach(frame: Frame, offset: number, length: number): void {
    const end = offset + length;
    if (end <= frame.memoryEnd || length === 0) return;
    charge(frame, this.ofMemory(end) - this.ofMemory(frame.memoryEnd));
    frame.growMemory(wordsIn(end) * WORD);
  }

  /** EIP-2929. */
  accessAccount(frame: Frame, codeSlot: Slot): void {
    charge(frame, this.state.isWarm(codeSlot) ? this.warm : this.coldAccount);
    this.state.warm(codeSlot);
  }

  accessStorage(frame: Frame, slot: Slot, warmPrice: number): void {
    charge(frame, this.state.isWarm(slot) ? warmPrice : this.coldSlot);
    this.state.warm(slot);
  }

  /** EIP-2200, as EIP-2929 and EIP-3529 changed it. */
  write(frame: Frame, slot: Slot, value: bigint): void {
    const { sentry, fresh, changed, clearing } = this.storing;
    if (frame.gas <= sentry) throw new EVMError(OUT_OF_GAS);
    this.accessStorage(frame, slot, 0);
    const { original, value: current } = slot;
    if (value === current) return charge(frame, this.warm);
    const first = original === 0n ? fresh : changed;
    charge(frame, current === original ? first : this.warm);
    let refund = value === original ? first - this.warm : 0;
    if (original !== 0n && value === 0n) refund += clearing;
    if (original !== 0n && current === 0n) refund -= clearing;
    if (refund !== 0) frame.state.gasRefund += BigInt(refund);
  }
}

const scratch = new Uint8Array(WORD);
const scratchView = viewOf(scratch);

function copyBytes(source: Uint8Array, from: number, target: Uint8Array, to: number, length: number): void {
  // For a word or two, making a view costs more than the loop does.
  if (length <= 2 * WORD && source !== target)
    for (let i = 0; i < length; i++) target[to + i] = source[from + i] as number;
  else target.set(length === source.length ? source : source.subarray(from, from + length), to);
}

function loadCalldata({ stack, env: { callData } }: RunState): void {
  const start = Number(stack.pop());
  const present = Math.max(0, Math.min(WORD, callData.length - start));
  for (let i = 0; i < present; i++) scratch[i] = callData[start + i] as number;
  if (present < WORD) scratch.fill(0, present);
  stack.push(readWord(scratchView, 0));
}

function refuseIfStatic({ env }: RunState): void {
  if (env.isStatic) throw new EVMError(STATIC_STATE_CHANGE);
}

function memoryHandlers(gas: Gas): Record<string, Handler> {
  const [perCopiedWord, perHashedWord, perTopic, perLoggedByte] = [
    'copyGas',
    'keccak256WordGas',
    'logTopicGas',
    'logDataGas',
  ].map(gas.price) as [number, number, number, number];

  /** A copy of the memory that the top two words name. */
  function range(frame: Frame): Uint8Array {
    const { stack, memory } = frame.state;
    const offset = Number(stack.pop());
    const length = Number(stack.pop());
    gas.reach(frame, offset, length);
    if (length === 0) return NO_BYTES;
    // It comes from a pool, where a new array's own buffer would cost more than a short call does.
    const copy = Buffer.allocUnsafe(length);
    copyBytes(memory._store, offset, copy, 0, length);
    return copy;
  }

  function copying(sourceOf: (frame: Frame, from: number, length: number) => Uint8Array): Handler {
    return (state, _, frame) => {
      const { stack } = state;
      const to = Number(stack.pop());
      const from = Number(stack.pop());
      const length = Number(stack.pop());
      gas.reach(frame, to, length);
      charge(frame, perCopiedWord * wordsIn(length));
      const source = sourceOf(frame, from, length);
      const target = state.memory._store;
      const present = Math.max(0, Math.min(length, source.length - from));
      if (present > 0) copyBytes(source, from, target, to, present);
      if (present < length) target.fill(0, to + present, to + length);
    };
  }

  return {
    MLOAD({ stack }, _, frame) {
      const offset = Number(stack.pop());
      gas.reach(frame, offset, WORD);
      stack.push(readWord(frame.memory, offset));
    },
    MSTORE({ stack }, _, frame) {
      const offset = Number(stack.pop());
      gas.reach(frame, offset, WORD);
      writeWord(frame.memory, offset, stack.pop());
    },
    MSIZE: ({ stack }, _, frame) => stack.push(BigInt(frame.memoryEnd)),
    KECCAK256({ stack, memory }, _, frame) {
      const offset = Number(stack.pop());
      const length = Number(stack.pop());
      gas.reach(frame, offset, length);
      charge(frame, perHashedWord * wordsIn(length));
      if (length === 2 * WORD) stack.push(hashPair(frame.memory, offset));
      else stack.push(hashToWord(memory._store.subarray(offset, offset + length)));
    },
    LOG(state, _, frame) {
      refuseIfStatic(state);
      const [data, count] = [range(frame), state.opCode & 0x0f];
      charge(frame, perTopic * count + perLoggedByte * data.length);
      const topics = state.stack.popN(count).map((topic) => {
        writeWord(scratchView, 0, topic);
        return scratch.slice();
      });
      frame.result.logs.push([state.env.address.bytes, topics, data]);
    },
    STOP: (_state, _, frame) => frame.halt(undefined, undefined),
    RETURN: (_state, _, frame) => frame.halt(range(frame), undefined),
    REVERT: (_state, _, frame) => frame.halt(range(frame), REVERTED),
    CALLDATACOPY: copying(({ env }) => env.callData),
    CODECOPY: copying(({ code }) => code),
    RETURNDATACOPY: copying(({ state: { returnBytes } }, from, length) => {
      if (from + length > returnBytes.length) throw new EVMError(OUT_OF_GAS);
      return returnBytes;
    }),
    MCOPY: copying((frame, from, length) => {
      gas.reach(frame, from, length);
      return frame.state.memory._store;
    }),
  };
}

function stateHandlers(gas: Gas, flat: FlatState): Record<string, Handler> {
  return {
    SLOAD({ stack }, _, frame) {
      const slot = flat.load(frame.env.address.hex, stack.pop());
      gas.accessStorage(frame, slot, gas.warm);
      stack.push(slot.value);
    },
    SSTORE(state, _, frame) {
      refuseIfStatic(state);
      const slot = flat.load(frame.env.address.hex, state.stack.pop());
      const value = state.stack.pop();
      gas.write(frame, slot, value);
      flat.store(slot, value);
    },
    EXTCODESIZE({ stack }, _, frame) {
      const slot = flat.codeSlot(addressIn(stack.pop()).hex);
      gas.accessAccount(frame, slot);
      stack.push(BigInt(flat.codeIn(slot).bytes.length));
    },
    SELFBALANCE: ({ stack }, _, { env }) => stack.push(flat.load(env.address.hex, ETHER).value),
  };
}

/** @param more Further handlers by the opcode's name. */
export function opcodeTable(evm: EVM, gas: Gas, state: FlatState, more: Record<string, Handler>): OpcodeTable {
  const entries = evm['_opcodeMap'];
  const library = (name: string): Handler =>
    entries.find(({ opcodeInfo }) => opcodeInfo.name === name)?.opHandler as Handler;
  const [exponentiate, perExponentByte] = [library('EXP'), gas.price('expByteGas')];
  const own: Record<string, Handler | undefined> = {
    ...memoryHandlers(gas),
    ...stateHandlers(gas, state),
    ...more,
    EXP(runState, common, frame) {
      const [, exponent] = runState.stack.peek(2);
      if (exponent) charge(frame, perExponentByte * Math.ceil(exponent.toString(16).length / 2));
      exponentiate(runState, common, frame);
    },
    CALLDATALOAD: loadCalldata,
    CALLER: ({ stack }, _, { env }) => stack.push(env.caller.word),
    ADDRESS: ({ stack }, _, { env }) => stack.push(env.address.word),
    GAS: ({ stack }, _, frame) => stack.push(BigInt(frame.gas)),
  };
  return {
    fees: Int32Array.from(entries, ({ opcodeInfo }) => opcodeInfo.fee),
    handlers: entries.map(({ opcodeInfo: { name, dynamicGas, isInvalid }, opHandler }) => {
      // The library flags many more opcodes as asynchronous than really are.
      const needsLibrary = types.isAsyncFunction(opHandler) || dynamicGas || isInvalid;
      return own[name] ?? (needsLibrary ? undefined : opHandler);
    }),
  };
}
