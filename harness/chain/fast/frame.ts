/**
 * One call in progress, around one of the library's interpreters. That reaches into @ethereumjs/evm's internals, which
 * is why its version is pinned. A frame is used again for each call at its depth, as a new one would cost 8 KB.
 */
import type { EVMError, ExecResult } from '@ethereumjs/evm';
import type { Address } from '../../../model/core/values.ts';
import type { KnownAddress } from '../bytes.ts';
import type { Instruction } from '../tracer.ts';
import { type Analysis, analysisOf } from './analysis.ts';
import type { ClockTracker } from './clock-tracker.ts';
import { viewOf } from './words.ts';

export type RunState = NonNullable<ExecResult['runState']>;
export type Interpreter = RunState['interpreter'];
type Library = Interpreter['_result'];

export type Environment = Omit<RunState['env'], 'address' | 'caller'> & {
  address: KnownAddress;
  caller: KnownAddress;
};

/** Where a frame stands, apart from its gas. */
export interface Progress {
  readonly pc: number;
  readonly stack: readonly bigint[];
  readonly memory: Uint8Array;
  readonly returnBytes: Uint8Array;
}

export const NO_BYTES: Uint8Array = new Uint8Array();
/** A program counter past the end of any code. */
const HALTED = 2 ** 29;
const KEPT_MEMORY = 2 ** 16;

export class Frame implements Instruction {
  readonly state: RunState;
  readonly env: Environment;
  /** The library counts these two in bigints. They are handed over only for the steps that it runs. */
  gas = 0;
  memoryEnd = 0;
  memory: DataView;
  analysis!: Analysis;
  inProxy = false;
  error: EVMError | undefined;
  /** Follows the time through a getter, from the moment that it reads the clock. */
  clock: ClockTracker | undefined;
  /** Where the call that this frame is waiting for puts its answer. */
  outputOffset = 0;
  outputLength = 0;
  /** Used again for as long as they stay empty. */
  private noneDestroyed: Library['selfdestruct'] = new Map();
  private noneCreated: NonNullable<Library['createdAddresses']> = new Set();

  constructor(readonly interpreter: Interpreter) {
    this.state = interpreter['_runState'];
    this.env = this.state.env as Environment;
    this.memory = viewOf(this.state.memory._store);
  }

  get op(): number {
    return this.state.opCode;
  }

  get pc(): number {
    return this.state.programCounter;
  }

  get code(): Uint8Array {
    return this.state.code;
  }

  get address(): Address {
    return this.env.address.hex;
  }

  get depth(): number {
    return this.env.depth;
  }

  peek(position: number): bigint {
    const { stack } = this.state;
    return position < stack.length ? (stack['_store'][stack.length - 1 - position] as bigint) : 0n;
  }

  read(offset: number, length: number): Uint8Array {
    return this.state.memory._store.subarray(offset, Math.min(offset + length, this.memoryEnd));
  }

  /** The logs, the answer, and the contracts created and destroyed. */
  get result(): Library {
    return this.interpreter['_result'];
  }

  /** Makes the frame ready to run the code that `env` names. */
  reset(gas: number, refund: bigint, destroyed?: Library['selfdestruct'], created?: Library['createdAddresses']): void {
    const { state, env, result } = this;
    const { memory } = state;
    if (memory._store.length > KEPT_MEMORY) this.memory = viewOf((memory._store = new Uint8Array(KEPT_MEMORY)));
    else if (this.memoryEnd > 0) memory._store.fill(0, 0, this.memoryEnd);
    state.stack['_len'] = state.programCounter = this.memoryEnd = 0;
    state.gasRefund = refund;
    state.returnBytes = NO_BYTES;
    this.gas = gas;
    this.error = this.clock = result.returnValue = undefined;
    result.logs = [];
    if (this.noneDestroyed.size > 0) this.noneDestroyed = new Map();
    if (this.noneCreated.size > 0) this.noneCreated = new Set();
    result.selfdestruct = destroyed ?? this.noneDestroyed;
    env.createdAddresses = result.createdAddresses = created ?? this.noneCreated;

    this.analysis = analysisOf(env.code, this.interpreter);
    state.code = env.code;
    state.validJumps = this.analysis.jumps;
  }

  /** Hands the loop's counters to the library. */
  moveTo(pc: number, height: number, gas: number): void {
    const { state } = this;
    state.programCounter = pc;
    state.opCode = this.analysis.ops[pc] ?? 0;
    state.stack['_len'] = height;
    this.gas = gas;
  }

  get progress(): Progress {
    const { programCounter: pc, stack, memory, returnBytes } = this.state;
    return { pc, stack: stack.getStack(), memory: memory._store.slice(0, this.memoryEnd), returnBytes };
  }

  /** Puts a frame that has just been reset where an earlier one stood. */
  resume({ pc, stack, memory, returnBytes }: Progress, gas: number): void {
    const { state } = this;
    for (const word of stack) state.stack.push(word);
    this.growMemory(memory.length);
    state.memory._store.set(memory);
    state.returnBytes = returnBytes;
    this.moveTo(pc, stack.length, gas);
  }

  /** The library ends every frame by throwing, which costs more than a short frame does. */
  halt(output: Uint8Array | undefined, error: EVMError | undefined): void {
    this.result.returnValue = output;
    this.error = error;
    this.state.programCounter = HALTED;
  }

  growMemory(end: number): void {
    const { memory } = this.state;
    this.memoryEnd = end;
    if (end > memory._store.length) memory.extend(0, Math.max(end, 2 * memory._store.length));
    if (memory._store.length !== this.memory.byteLength) this.memory = viewOf(memory._store);
  }
}
