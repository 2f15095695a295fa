/** A private chain: it runs transactions, and answers questions about its state without changing it. */
import { type Block, createBlock } from '@ethereumjs/block';
import type { EVMResult } from '@ethereumjs/evm';
import { Account, bigIntToUnpaddedBytes } from '@ethereumjs/util';
import type { Receipt } from '../../model/abi/coding.ts';
import { type Address, type Hex, toBytes32, ZERO_ADDRESS } from '../../model/values.ts';
import { START_TIME } from '../../model/world.ts';
import { AnswerCache } from './answer-cache.ts';
import { evmAddress, toBytes, toHex } from './bytes.ts';
import { chainRules, type Engine, type EngineName, type Request } from './engine.ts';
import { createFastEngine } from './fast-engine.ts';
import { createPlainEngine } from './plain-engine.ts';
import { Recorder, type Recording } from './recorder.ts';
import { CLOCK, ETHER, type Slot } from './slots.ts';

export interface Transaction {
  readonly from: Address;
  /** Nothing to create a contract. */
  readonly to?: Address;
  readonly data: Hex;
  readonly value?: bigint;
  readonly gas: bigint;
}

export interface Execution extends Recording {
  readonly receipt: Receipt;
  readonly created: Address | undefined;
}

/** A copy of the state to ask questions of. Whatever is done to it is rolled back. */
export interface Sandbox {
  view(to: Address, data: Hex): Promise<Receipt>;
  call(from: Address, to: Address, data: Hex): Promise<Receipt>;
  replaceCode(address: Address, code: Uint8Array): Promise<void>;
}

export interface Inspection<T> {
  readonly answer: T;
  /** The answer stands until one of these changes. */
  readonly slots: readonly Slot[];
}

/** Many times what any getter needs, and little enough to end a loop soon. */
const INSPECTION_GAS = 1_000_000n;

function receiptOf({ execResult: { exceptionError, returnValue, logs = [] } }: EVMResult, { halt }: Recorder): Receipt {
  return {
    ok: exceptionError === undefined,
    data: toHex(returnValue),
    logs: logs.map(([address, topics, data]) => ({
      address: toHex(address),
      topics: topics.map(toHex),
      data: toHex(data),
    })),
    halt,
  };
}

export class Chain {
  readonly clockSlot: Slot;
  private clock = { timestamp: START_TIME, number: 1n };
  private markedClock = this.clock;
  private readonly block: Block;

  private readonly sandbox: Sandbox = {
    view: async (to, data) =>
      receiptOf(
        await this.engine.call(this.request({ from: ZERO_ADDRESS, to, data, gas: INSPECTION_GAS }, true)),
        this.recorder,
      ),
    call: async (from, to, data) =>
      receiptOf(await this.engine.call(this.request({ from, to, data, gas: INSPECTION_GAS }, false)), this.recorder),
    replaceCode: (address, code) => this.engine.state.putCode(evmAddress(address), code),
  };

  static async create(engine: EngineName): Promise<Chain> {
    const recorder = new Recorder();
    if (engine === 'fast')
      return new Chain(await createFastEngine(recorder), recorder, new AnswerCache(recorder.slots));
    return new Chain(await createPlainEngine(recorder), recorder, undefined);
  }

  private constructor(
    private readonly engine: Engine,
    private readonly recorder: Recorder,
    private readonly answers: AnswerCache | undefined,
  ) {
    this.clockSlot = recorder.slots.at(ZERO_ADDRESS, CLOCK);
    this.block = createBlock({ header: { baseFeePerGas: 0n } }, { common: chainRules(), freeze: false });
    // The header shows our clock, and notes who looks at it.
    for (const field of ['timestamp', 'number'] as const) {
      Object.defineProperty(this.block.header, field, {
        get: () => {
          recorder.read(this.clockSlot);
          return this.clock[field];
        },
      });
    }
  }

  get timestamp(): bigint {
    return this.clock.timestamp;
  }

  wait(seconds: bigint): void {
    this.clock = { timestamp: this.clock.timestamp + seconds, number: this.clock.number + 1n };
  }

  async transact(transaction: Transaction): Promise<Execution> {
    const recording: Recording = { calls: [], writes: [] };
    this.recorder.recording = recording;
    const result = await this.engine.transact(this.request(transaction, false));
    this.recorder.recording = undefined;
    const created = result.createdAddress && toHex(result.createdAddress.bytes);
    return { calls: recording.calls, writes: recording.writes, receipt: receiptOf(result, this.recorder), created };
  }

  /**
   * @param earlier Values to put in some slots first, to look at an earlier moment.
   * @param question Identifies what is asked, so that the fast path can remember the answer.
   */
  async inspect<T>(
    ask: (sandbox: Sandbox) => Promise<T>,
    earlier?: ReadonlyMap<Slot, bigint>,
    question?: string,
  ): Promise<Inspection<T>> {
    const known = question === undefined ? undefined : this.answers?.find<T>(question, earlier);
    if (known) return known;
    const { state } = this.engine;
    await state.checkpoint();
    for (const [{ address, key }, value] of earlier ?? []) {
      if (key !== ETHER)
        await state.putStorage(evmAddress(address), toBytes(toBytes32(key)), bigIntToUnpaddedBytes(value));
    }
    const slots: Slot[] = [];
    this.recorder.reads = slots;
    const answer = await ask(this.sandbox);
    this.recorder.reads = undefined;
    await state.revert();
    if (question !== undefined && earlier === undefined) this.answers?.keep(question, { answer, slots });
    return { answer, slots };
  }

  async etherOf(address: Address): Promise<{ balance: bigint; slot: Slot }> {
    const account = await this.engine.state.getAccount(evmAddress(address));
    return { balance: account?.balance ?? 0n, slot: this.recorder.slots.at(address, ETHER) };
  }

  async fund(address: Address, wei: bigint): Promise<void> {
    await this.engine.state.putAccount(evmAddress(address), new Account(0n, wei));
  }

  noteProxy(proxy: Address, beacon: Address): void {
    this.engine.noteProxy?.(proxy, beacon);
  }

  /** Remembers the present state, for `rewind`. */
  async mark(): Promise<void> {
    await this.engine.state.checkpoint();
    this.markedClock = this.clock;
    this.recorder.slots.keepAll();
  }

  async rewind(): Promise<void> {
    await this.engine.state.revert();
    await this.engine.state.checkpoint();
    this.clock = this.markedClock;
    this.recorder.slots.forgetRecent();
  }

  private request({ from, to, data, value = 0n, gas }: Transaction, isStatic: boolean): Request {
    return {
      caller: evmAddress(from),
      to: to && evmAddress(to),
      data: toBytes(data),
      value,
      gasLimit: gas,
      block: this.block,
      isStatic,
    };
  }
}
