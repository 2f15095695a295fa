/** A private chain: it runs transactions, and answers questions about its state without changing it. */
import { type Block, createBlock } from '@ethereumjs/block';
import type { Common } from '@ethereumjs/common';
import type { EVMResult } from '@ethereumjs/evm';
import { bigIntToUnpaddedBytes } from '@ethereumjs/util';
import type { Receipt } from '../../model/core/coding.ts';
import type { Sandbox } from '../../model/core/observation.ts';
import { type Address, type Hex, toBytes32, ZERO_ADDRESS } from '../../model/core/values.ts';
import { START_CHAIN_ID } from '../../model/core/world.ts';
import { andThen, type Eventually } from '../eventually.ts';
import { type Budget, ORDINARY } from './budget.ts';
import { evmAddress, toBytes, toHex } from './bytes.ts';
import { chainRules, type Engine, type EngineName, type Request } from './engine.ts';
import { AnswerCache } from './fast/answer-cache.ts';
import { createFastEngine } from './fast/engine.ts';
import { FlatState } from './fast/state.ts';
import { type Dependencies, netWrites, NEXT_BLOCK, Recorder, type Recording, type Write } from './recorder.ts';
import { CODE, ETHER, NONCE, type Slot } from './slots.ts';
import type { Tracer } from './tracer.ts';
import type { TransientValues } from './transient.ts';

export interface Transaction {
  readonly from: Address;
  /** Nothing to create a contract. */
  readonly to?: Address;
  readonly data: Hex;
  readonly value?: bigint;
  readonly budget?: Budget;
  /** `tx.origin`, if it is not the sender. */
  readonly origin?: Address | undefined;
  /** It goes on from the call before, with the same origin and the transient storage that it left. */
  readonly sameTransaction?: boolean | undefined;
  readonly tracer?: Tracer | undefined;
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
  private clock: { readonly timestamp: bigint; readonly number: bigint; readonly chainId: bigint };
  private markedClock: Chain['clock'];
  /** The latest transaction, while a further call can still be part of it. */
  private open: { readonly origin: Address; readonly transient: TransientValues | undefined } | undefined;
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
      chain.engine = await createFastEngine(chain.rules(), recorder, chain.flat, () => chain.timestamp);
    } else {
      const [{ createPlainEngine }, { MerkleState }] = [
        await import('./plain-engine.ts'),
        await import('./merkle-state.ts'),
      ];
      chain.engine = await createPlainEngine(chain.rules(), recorder, new MerkleState(recorder));
    }
    return chain;
  }

  private constructor(timestamp: bigint) {
    this.clock = this.markedClock = { timestamp, number: 1n, chainId: START_CHAIN_ID };
    const header = { baseFeePerGas: 0n, gasLimit: BLOCK_GAS, coinbase: evmAddress(ZERO_ADDRESS) };
    this.block = createBlock({ header }, { common: chainRules(), freeze: false });
    // The header shows our clock, and notes who looks at it.
    for (const field of ['timestamp', 'number'] as const) {
      Object.defineProperty(this.block.header, field, { get: () => this.lookAt(field) });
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

  wait(seconds: bigint, blocks = 1n, chainId = this.clock.chainId): void {
    this.clock = { timestamp: this.clock.timestamp + seconds, number: this.clock.number + blocks, chainId };
    this.open = undefined;
  }

  async transact(transaction: Transaction): Promise<Execution> {
    const recording: Recording = { calls: [], writes: [] };
    const { recorder, engine } = this;
    const joined = transaction.sameTransaction ? this.open : undefined;
    const origin = joined?.origin ?? transaction.origin ?? transaction.from;
    engine.transient.fill(joined?.transient);
    recorder.recording = recording;
    const { tracer } = recorder;
    recorder.tracer = transaction.tracer ?? tracer;
    let result: EVMResult;
    try {
      result = await engine.transact(this.begin(transaction, false, origin));
    } finally {
      recorder.recording = undefined;
      recorder.tracer = tracer;
    }
    this.open = { origin, transient: result.execResult.exceptionError ? joined?.transient : engine.transient.left };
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

  /** As `inspect`, for one static call. Such a call leaves nothing to take back on the fast engine but warmth. */
  view<T>(
    to: Address,
    data: Hex,
    answerFor: (receipt: Receipt) => T,
    earlier: ReadonlyMap<Slot, bigint> | undefined,
    question: string,
  ): Eventually<Inspection<T>> {
    const { answers, flat, recorder } = this;
    if (!flat || earlier || this.engine === this.checker)
      return this.inspect(async (sandbox) => answerFor(await sandbox.view(to, data)), earlier, question);
    const known = answers?.find<T>(question, undefined);
    if (known) return known;
    flat.begin();
    const dependencies = recorder.beginInspection();
    return andThen(this.engine.call(this.begin({ from: ZERO_ADDRESS, to, data }, true)), (result) => {
      recorder.dependencies = undefined;
      flat.end(false);
      const inspection = {
        answer: answerFor(this.receiptOf(result)),
        slots: dependencies.slots,
        expiry: dependencies.expiry,
      };
      answers?.keep(question, inspection);
      return inspection;
    });
  }

  /** Runs the action, and takes back what it did to the state unless its result is one to keep. */
  async attempt<T>(action: () => Promise<T>, keeps: (result: T) => boolean): Promise<T> {
    const { state } = this.engine;
    await state.checkpoint();
    let isKept = false;
    try {
      const result = await action();
      isKept = keeps(result);
      return result;
    } finally {
      await (isKept ? state.commit() : state.revert());
    }
  }

  /** Takes back the latest transaction. */
  async undo(writes: readonly Write[]): Promise<void> {
    for (const { slot, previous } of netWrites(writes)) await this.put(slot, previous);
    this.endTransaction();
  }

  /** Makes writes again that were taken back. They must not have created code. */
  async redo(writes: readonly Write[]): Promise<void> {
    for (const { slot, next } of writes) await this.put(slot, next);
  }

  /** The next call begins a transaction, whatever it asks for. */
  endTransaction(): void {
    this.open = undefined;
  }

  /** Runs the action without looking for remembered answers, or adding to them. */
  async withoutMemory<T>(action: () => Eventually<T>): Promise<T> {
    const { answers } = this;
    this.answers = undefined;
    try {
      return await action();
    } finally {
      this.answers = answers;
    }
  }

  /** Runs the action on the plain engine, from the state that the fast one has reached, and remembers no answers. */
  async onPlainEngine<T>(action: () => Promise<T>): Promise<T> {
    const { engine, flat } = this;
    if (flat) {
      const { createPlainEngine } = await import('./plain-engine.ts');
      this.engine = this.checker ??= await createPlainEngine(this.rules(), this.recorder, flat);
    }
    return this.withoutMemory(action).finally(() => (this.engine = engine));
  }

  /** Shows the tracer all the bytecode that the action runs, getters too. No remembered answer is used. */
  tracing<T>(tracer: Tracer, action: () => Eventually<T>): Promise<T> {
    this.recorder.tracer = tracer;
    return this.withoutMemory(action).finally(() => (this.recorder.tracer = undefined));
  }

  async etherOf(address: Address): Promise<{ balance: bigint; slot: Slot }> {
    const account = await this.engine.state.getAccount(evmAddress(address));
    return { balance: account?.balance ?? 0n, slot: this.recorder.slots.at(address, ETHER) };
  }

  /** Deploys the code of one account at an empty one. */
  async copyCode(from: Address, to: Address): Promise<Write> {
    await this.putCode(to, await this.codeAt(from));
    return { slot: this.recorder.slots.at(to, CODE), previous: 0n, next: 1n };
  }

  /** Every account that has code. */
  async contracts(): Promise<Address[]> {
    const contracts: Address[] = [];
    for (const address of this.recorder.slots.addresses())
      if ((await this.codeAt(address)).length > 0) contracts.push(address);
    return contracts;
  }

  codeAt(address: Address): Promise<Uint8Array> {
    return this.engine.state.getCode(evmAddress(address));
  }

  async fund(address: Address, wei: bigint): Promise<void> {
    await this.put(this.recorder.slots.at(address, ETHER), wei);
  }

  async putCode(address: Address, code: Uint8Array): Promise<void> {
    await this.engine.state.putCode(evmAddress(address), code);
  }

  /** Tells the chain of one of Lockstep's own proxies. */
  async noteProxy(proxy: Address, beacon: Address | undefined): Promise<void> {
    this.recorder.proxies.add(await this.codeAt(proxy));
    if (beacon) this.recorder.beacons.add(beacon);
  }

  /** Remembers the present state, for `rewind`. */
  async mark(): Promise<void> {
    await this.engine.state.checkpoint();
    this.markedClock = this.clock;
    this.endTransaction();
    this.recorder.slots.keepAll();
  }

  async rewind(): Promise<void> {
    await this.engine.state.revert();
    await this.engine.state.checkpoint();
    this.clock = this.markedClock;
    this.endTransaction();
    this.recorder.slots.forgetRecent();
    this.flat?.forgetCode();
  }

  private lookAt(field: keyof Chain['clock']): bigint {
    this.recorder.expireAt(NEXT_BLOCK);
    return this.clock[field];
  }

  private rules(): Common {
    return Object.assign(chainRules(), { chainId: () => this.lookAt('chainId') });
  }

  private async put({ address, key }: Slot, value: bigint): Promise<void> {
    const [{ state }, account] = [this.engine, evmAddress(address)];
    if (key === ETHER) await state.modifyAccountFields(account, { balance: value });
    else if (key === NONCE) await state.modifyAccountFields(account, { nonce: value });
    else if (key !== CODE) await state.putStorage(account, toBytes(toBytes32(key)), bigIntToUnpaddedBytes(value));
    else if (value === 0n) await state.putCode(account, new Uint8Array());
  }

  private begin(
    { from, to, data, value = 0n, budget = ORDINARY }: Transaction,
    isStatic: boolean,
    origin = from,
  ): Request {
    this.recorder.watchdog.begin(budget);
    return {
      caller: evmAddress(from),
      origin: evmAddress(origin),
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
