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
import { hashToWord, readWord, viewOf, writeWord } from './words.ts';

export interface Opcode {
  readonly fee: number;
  /** Runs after the fee is paid, and charges the rest itself. Nothing if the library must run the whole step. */
  readonly run: ((state: RunState, common: Common, frame: Frame) => unknown) | undefined;
}

type Handler = NonNullable<Opcode['run']>;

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

  constructor(
    private readonly common: Common,
    private readonly state: FlatState,
  ) {
    this.price = (name) => Number(common.param(name));
    this.warm = this.price('warmstoragereadGas');
    this.coldAccount = this.price('coldaccountaccessGas');
    this.coldSlot = this.price('coldsloadGas');
    this.memoryWord = this.price('memoryGas');
    this.memoryDivisor = this.price('quadCoefficientDivGas');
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
    if (frame.gas <= this.price('sstoreSentryEIP2200Gas')) throw new EVMError(OUT_OF_GAS);
    this.accessStorage(frame, slot, 0);
    const { original, value: current } = slot;
    if (value === current) return charge(frame, this.warm);
    const first = this.price(original === 0n ? 'sstoreInitEIP2200Gas' : 'sstoreCleanEIP2200Gas');
    charge(frame, current === original ? first : this.warm);
    const clearing = this.common.param('sstoreClearRefundEIP2200Gas');
    if (original !== 0n && value === 0n) frame.state.gasRefund += clearing;
    if (original !== 0n && current === 0n) frame.state.gasRefund -= clearing;
    if (value === original) frame.state.gasRefund += BigInt(first - this.warm);
  }
}

const scratch = new Uint8Array(WORD);
const scratchView = viewOf(scratch);

function loadCalldata({ stack, env: { callData } }: RunState): void {
  const start = Number(stack.pop());
  for (let i = 0; i < WORD; i++) scratch[i] = start + i < callData.length ? (callData[start + i] as number) : 0;
  stack.push(readWord(scratchView, 0));
}

function refuseIfStatic({ env }: RunState): void {
  if (env.isStatic) throw new EVMError(STATIC_STATE_CHANGE);
}

function memoryHandlers(gas: Gas, library: (name: string) => Handler): Record<string, Handler> {
  const [perCopiedWord, perHashedWord, perTopic, perLoggedByte] = [
    'copyGas',
    'keccak256WordGas',
    'logTopicGas',
    'logDataGas',
  ].map(gas.price) as [number, number, number, number];

  function range(frame: Frame): Uint8Array {
    const { stack, memory } = frame.state;
    const [offset, length] = [Number(stack.pop()), Number(stack.pop())];
    gas.reach(frame, offset, length);
    return length === 0 ? NO_BYTES : memory._store.subarray(offset, offset + length);
  }

  function copying(name: string): Handler {
    const copy = library(name);
    return (state, common, frame) => {
      const [to, from, length] = state.stack.peek(3).map(Number) as [number, number, number];
      if (name === 'RETURNDATACOPY' && from + length > state.returnBytes.length) throw new EVMError(OUT_OF_GAS);
      if (name === 'MCOPY') gas.reach(frame, from, length);
      gas.reach(frame, to, length);
      charge(frame, perCopiedWord * wordsIn(length));
      copy(state, common, frame);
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
    KECCAK256({ stack }, _, frame) {
      const data = range(frame);
      charge(frame, perHashedWord * wordsIn(data.length));
      stack.push(hashToWord(data));
    },
    LOG(state, _, frame) {
      refuseIfStatic(state);
      const [data, count] = [range(frame), state.opCode & 0x0f];
      charge(frame, perTopic * count + perLoggedByte * data.length);
      const topics = state.stack.popN(count).map((topic) => {
        writeWord(scratchView, 0, topic);
        return scratch.slice();
      });
      frame.result.logs.push([state.env.address.bytes, topics, data.slice()]);
    },
    STOP: (_state, _, frame) => frame.halt(undefined, undefined),
    RETURN: (_state, _, frame) => frame.halt(range(frame).slice(), undefined),
    REVERT: (_state, _, frame) => frame.halt(range(frame).slice(), REVERTED),
    ...Object.fromEntries(['CALLDATACOPY', 'CODECOPY', 'RETURNDATACOPY', 'MCOPY'].map((name) => [name, copying(name)])),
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
      const [slot, value] = [flat.load(frame.env.address.hex, state.stack.pop()), state.stack.pop()];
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
export function opcodeTable(evm: EVM, gas: Gas, state: FlatState, more: Record<string, Handler>): Opcode[] {
  const entries = evm['_opcodeMap'];
  const library = (name: string): Handler =>
    entries.find(({ opcodeInfo }) => opcodeInfo.name === name)?.opHandler as Handler;
  const [exponentiate, perExponentByte] = [library('EXP'), gas.price('expByteGas')];
  const own: Record<string, Handler | undefined> = {
    ...memoryHandlers(gas, library),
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
  return entries.map(({ opcodeInfo: { name, fee, dynamicGas, isInvalid }, opHandler }) => {
    // The library flags many more opcodes as asynchronous than really are.
    const needsLibrary = types.isAsyncFunction(opHandler) || dynamicGas || isInvalid;
    return { fee, run: own[name] ?? (needsLibrary ? undefined : opHandler) };
  });
}
