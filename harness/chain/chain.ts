/** A private chain: it runs transactions, and answers questions about its state without changing it. */
import { type Block, createBlock } from '@ethereumjs/block';
import type { EVMResult } from '@ethereumjs/evm';
import { bigIntToUnpaddedBytes } from '@ethereumjs/util';
import type { Receipt } from '../../model/core/coding.ts';
import type { Sandbox } from '../../model/core/observation.ts';
import { type Address, type Hex, toBytes32, ZERO_ADDRESS } from '../../model/core/values.ts';
import { type Budget, ORDINARY } from './budget.ts';
import { evmAddress, toBytes, toHex } from './bytes.ts';
import { chainRules, type Engine, type EngineName, type Request } from './engine.ts';
import { AnswerCache } from './fast/answer-cache.ts';
import { createFastEngine } from './fast/engine.ts';
import { FlatState } from './fast/state.ts';
import { type Dependencies, netWrites, NEXT_BLOCK, Recorder, type Recording, type Write } from './recorder.ts';
import { CODE, ETHER, NONCE, type Slot } from './slots.ts';

export interface Transaction {
  readonly from: Address;
  /** Nothing to create a contract. */
  readonly to?: Address;
  readonly data: Hex;
  readonly value?: bigint;
  readonly budget?: Budget;
}

export interface Execution extends Recording {
  readonly receipt: Receipt;
  readonly created: Address | undefined;
  /** Before the refund, and without the transaction's intrinsic gas. */
  readonly gasUsed: bigint;
  readonly gasRefund: bigint;
}

export interface Inspection<T> extends Readonly<Dependencies> {
  readonly answer: T;
}

export const OUT_OF_GAS = 'out of gas';

/** A block's gas limit, as contracts see it. */
const BLOCK_GAS = 60_000_000n;

export class Chain {
  private readonly recorder = new Recorder();
  private clock: { readonly timestamp: bigint; readonly number: bigint };
  private markedClock: Chain['clock'];
  private readonly block: Block;
  private engine!: Engine;
  /** The fast engine's state, its remembered answers, and the plain engine that checks it. */
  private flat: FlatState | undefined;
  private answers: AnswerCache | undefined;
  private checker: Engine | undefined;

  private readonly sandbox: Sandbox = {
    view: async (to, data) =>
      this.receiptOf(await this.engine.call(this.begin({ from: ZERO_ADDRESS, to, data }, true))),
    call: async (from, to, data) => this.receiptOf(await this.engine.call(this.begin({ from, to, data }, false))),
    replaceCode: (address, code) => this.putCode(address, toBytes(code)),
  };

  static async create(engine: EngineName, timestamp: bigint): Promise<Chain> {
    const chain = new Chain(timestamp);
    const { recorder } = chain;
    if (engine === 'fast') {
      chain.flat = new FlatState(recorder);
      chain.answers = new AnswerCache(recorder.slots);
      chain.engine = await createFastEngine(recorder, chain.flat, () => chain.timestamp);
    } else {
      const [{ createPlainEngine }, { MerkleState }] = [
        await import('./plain-engine.ts'),
        await import('./merkle-state.ts'),
      ];
      chain.engine = await createPlainEngine(recorder, new MerkleState(recorder));
    }
    return chain;
  }

  private constructor(timestamp: bigint) {
    this.clock = this.markedClock = { timestamp, number: 1n };
    const header = { baseFeePerGas: 0n, gasLimit: BLOCK_GAS, coinbase: evmAddress(ZERO_ADDRESS) };
    this.block = createBlock({ header }, { common: chainRules(), freeze: false });
    // The header shows our clock, and notes who looks at it.
    for (const field of ['timestamp', 'number'] as const) {
      Object.defineProperty(this.block.header, field, {
        get: () => {
          this.recorder.expireAt(NEXT_BLOCK);
          return this.clock[field];
        },
      });
    }
    Object.assign(this.block.header, { coinbase: header.coinbase });
  }

  get timestamp(): bigint {
    return this.clock.timestamp;
  }

  /** When it aborts, the running transaction or inspection throws its reason. The chain must then be rewound. */
  set signal(signal: AbortSignal | undefined) {
    this.recorder.watchdog.signal = signal;
  }

  wait(seconds: bigint): void {
    this.clock = { timestamp: this.clock.timestamp + seconds, number: this.clock.number + 1n };
  }

  async transact(transaction: Transaction): Promise<Execution> {
    const recording: Recording = { calls: [], writes: [] };
    this.recorder.recording = recording;
    const result = await this.engine.transact(this.begin(transaction, false));
    this.recorder.recording = undefined;
    return {
      calls: recording.calls,
      writes: recording.writes,
      receipt: this.receiptOf(result),
      created: result.createdAddress && toHex(result.createdAddress.bytes),
      gasUsed: result.execResult.executionGasUsed,
      gasRefund: result.execResult.gasRefund ?? 0n,
    };
  }

  /**
   * @param earlier Values to put in some slots first, to look at an earlier moment.
   * @param question Identifies what is asked, so that the fast engine can remember the answer.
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
    let inspection: Inspection<T>;
    try {
      for (const [slot, value] of earlier ?? []) await this.put(slot, value);
      const dependencies = this.recorder.beginInspection();
      inspection = { answer: await ask(this.sandbox), slots: dependencies.slots, expiry: dependencies.expiry };
    } finally {
      this.recorder.dependencies = undefined;
      await state.revert();
    }
    if (question !== undefined && earlier === undefined) this.answers?.keep(question, inspection);
    return inspection;
  }

  /** Runs the action, and takes back what it did to the state unless its result is one to keep. */
  async attempt<T>(action: () => Promise<T>, keeps: (result: T) => boolean): Promise<T> {
    const { state } = this.engine;
    await state.checkpoint();
    const result = await action();
    await (keeps(result) ? state.commit() : state.revert());
    return result;
  }

  /** Takes back the latest transaction. */
  async undo(writes: readonly Write[]): Promise<void> {
    for (const { slot, previous } of netWrites(writes)) await this.put(slot, previous);
  }

  /** Runs the action on the plain engine, from the state that the fast one has reached, and remembers no answers. */
  async onPlainEngine<T>(action: () => Promise<T>): Promise<T> {
    const { engine, answers, flat } = this;
    if (flat) {
      const { createPlainEngine } = await import('./plain-engine.ts');
      this.engine = this.checker ??= await createPlainEngine(this.recorder, flat);
      this.answers = undefined;
    }
    try {
      return await action();
    } finally {
      Object.assign(this, { engine, answers });
    }
  }

  async etherOf(address: Address): Promise<{ balance: bigint; slot: Slot }> {
    const account = await this.engine.state.getAccount(evmAddress(address));
    return { balance: account?.balance ?? 0n, slot: this.recorder.slots.at(address, ETHER) };
  }

  async fund(address: Address, wei: bigint): Promise<void> {
    await this.put(this.recorder.slots.at(address, ETHER), wei);
  }

  async putCode(address: Address, code: Uint8Array): Promise<void> {
    await this.engine.state.putCode(evmAddress(address), code);
  }

  noteBeacon(beacon: Address): void {
    this.recorder.beacons.add(beacon);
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
    this.flat?.forgetCode();
  }

  private async put({ address, key }: Slot, value: bigint): Promise<void> {
    const [{ state }, account] = [this.engine, evmAddress(address)];
    if (key === ETHER) await state.modifyAccountFields(account, { balance: value });
    else if (key === NONCE) await state.modifyAccountFields(account, { nonce: value });
    else if (key !== CODE) await state.putStorage(account, toBytes(toBytes32(key)), bigIntToUnpaddedBytes(value));
    else if (value === 0n) await state.putCode(account, new Uint8Array());
  }

  private begin({ from, to, data, value = 0n, budget = ORDINARY }: Transaction, isStatic: boolean): Request {
    this.recorder.watchdog.begin(budget);
    return {
      caller: evmAddress(from),
      to: to && evmAddress(to),
      data: toBytes(data),
      value,
      gasLimit: BigInt(budget.gas),
      block: this.block,
      isStatic,
    };
  }

  private receiptOf({ execResult: { exceptionError, returnValue, logs = [] } }: EVMResult): Receipt {
    const { watchdog, halt } = this.recorder;
    if (watchdog.isCuttingOff) {
      watchdog.signal?.throwIfAborted();
      return { ok: false, data: '0x', logs: [], halt: OUT_OF_GAS };
    }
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
}
