/**
 * The only module that reaches into @ethereumjs/evm's internals, which is why that version is pinned. The library's
 * interpreter, opcode handlers and gas rules stay in charge. What changes is the overhead around them: no `await`
 * where nothing waits, jump analysis once per code, and no hex text between bytes and words.
 */
import { types } from 'node:util';
import type { Common } from '@ethereumjs/common';
import {
  EVM,
  EVMError,
  EVMMockBlockchain,
  type EVMResult,
  type EVMRunCallOpts,
  type ExecResult,
  Message,
} from '@ethereumjs/evm';
import { Account } from '@ethereumjs/util';
import type { Address } from '../../model/values.ts';
import { evmAddress, hexOf, toAddress, toBigInt } from './bytes.ts';
import { ANY_CODE_SIZE, type Request } from './engine.ts';
import type { FlatState } from './flat-state.ts';
import type { Recorder } from './recorder.ts';
import { ETHER, type Slot } from './slots.ts';
import { hashToWord, readWord, viewOf, writeWord } from './words.ts';

type RunState = NonNullable<ExecResult['runState']>;
type Interpreter = RunState['interpreter'];
type InterpreterClass = new (...args: unknown[]) => Interpreter;

interface Analysis {
  readonly jumps: Uint8Array;
  readonly pushes: RunState['cachedPushes'];
  /** Every jump asks for it. */
  readonly codeSize: () => bigint;
}

interface Opcode {
  readonly fee: number;
  readonly run: (state: RunState, common: Common) => unknown;
  /** The library must run the whole step: the opcode waits for state, or its gas is not just its fee. */
  readonly isSlow: boolean;
  /** How far into memory a slow opcode reaches. Within the free memory, it is quick after all. */
  readonly reach: ((state: RunState) => number) | undefined;
}

const HALTED = 2 ** 29;
const [PUSH0, DUP1, SWAP1, LOG0] = [0x5f, 0x80, 0x90, 0xa0];
/** What the library allocates for every frame. Using it is not charged for here. */
const FREE_MEMORY = 8192;
const NO_BYTES = new Uint8Array();

export class TunedEvm extends EVM {
  private readonly analyses = new WeakMap<Uint8Array, Analysis>();
  private readonly table: Opcode[];
  private readonly changed = new Set<Slot>();
  /** One for each call depth. A new one for each frame would cost 8 KB of memory. */
  private readonly interpreters: Interpreter[] = [];
  private Interpreter: InterpreterClass | undefined;
  /** The running frame's address. */
  private address: Address = '0x';

  /** @param resolve Gives the code to run in place of an account's own. */
  static async create(
    common: Common,
    state: FlatState,
    recorder: Recorder,
    resolve: (code: Uint8Array) => Uint8Array,
  ): Promise<TunedEvm> {
    const evm = new TunedEvm(common, state, recorder, resolve);
    // The class is not exported, but every result leads to an instance.
    const { runState } = await evm.runCode({ code: NO_BYTES });
    evm.Interpreter = runState?.interpreter.constructor as InterpreterClass;
    return evm;
  }

  private constructor(
    common: Common,
    private readonly state: FlatState,
    private readonly recorder: Recorder,
    private readonly resolve: (code: Uint8Array) => Uint8Array,
  ) {
    super({ common, stateManager: state, blockchain: new EVMMockBlockchain(), ...ANY_CODE_SIZE });
    this.table = this.tuneOpcodes();
    // Every access is charged as warm. That only ever undercharges, and gas used is not compared.
    Object.assign(this.journal, {
      isWarmedAddress: () => true,
      isWarmedStorage: () => true,
      touchAddress: () => undefined,
      checkpoint: () => state.checkpoint(),
      commit: () => state.commit(),
      revert: () => state.revert(),
    });
  }

  async send(request: Request): Promise<EVMResult> {
    this._block = request.block;
    this._tx = { gasPrice: 0n, origin: request.caller };
    const message = new Message(request);
    message.createdAddresses = new Set();
    const result = await this.runCall({ message, skipNonceIncrement: request.to !== undefined });
    this.transientStorage.clear();
    if (this.changed.size > 0) this.changed.clear();
    return result;
  }

  override async runCall(opts: EVMRunCallOpts): Promise<EVMResult> {
    const message = opts.message as Message;
    message.to &&= evmAddress(hexOf(message.to));
    this.recorder.enter(message);
    const code = message.to && this.state.codeAt(hexOf(message.codeAddress));
    let result: EVMResult;
    if (code === undefined || code.length === 0 || (message.value > 0n && !message.delegatecall)) {
      result = await super.runCall(opts);
    } else {
      // No ether moves and nothing is created, so only the checkpoints are left to do.
      message.code = code;
      this.state.begin();
      this.transientStorage.checkpoint();
      result = { execResult: await this.runInterpreter(message) };
      const ok = result.execResult.exceptionError === undefined;
      this.state.end(ok);
      this.transientStorage[ok ? 'commit' : 'revert']();
    }
    this.recorder.leave(result.execResult);
    return result;
  }

  protected override async runInterpreter(message: Message): Promise<ExecResult> {
    if (this.Interpreter === undefined || message.to === undefined) return super.runInterpreter(message);
    const address = hexOf(message.to);
    const interpreter = this.interpreterFor(this.Interpreter, message, address);
    const state = interpreter['_runState'];
    const result = interpreter['_result'];
    let error: EVMError | undefined;
    // The library ends every frame by throwing, which costs more than a short frame does.
    interpreter.finish = (data) => {
      result.returnValue = data;
      state.programCounter = HALTED;
    };
    interpreter.revert = (data) => {
      interpreter.finish(data);
      error = new EVMError(EVMError.errorMessages.REVERT);
    };

    try {
      while (this.runQuickOpcodes(state, address)) await interpreter.runStep(this._opcodeMap[state.opCode]);
    } catch (thrown) {
      if (!(thrown instanceof EVMError)) throw thrown;
      if (thrown.error !== EVMError.errorMessages.STOP) error = thrown;
    }
    const keepsGas = error === undefined || error.error === EVMError.errorMessages.REVERT;
    return {
      exceptionError: error,
      returnValue: result.returnValue ?? NO_BYTES,
      logs: error ? [] : result.logs,
      executionGasUsed: keepsGas ? message.gasLimit - state.gasLeft : message.gasLimit,
      gasRefund: state.gasRefund,
    };
  }

  private interpreterFor(Interpreter: InterpreterClass, message: Message, address: Address): Interpreter {
    const code = this.resolve(message.code as Uint8Array);
    const env = {
      address: message.to,
      caller: message.caller,
      callData: message.data,
      callValue: message.value,
      code,
      isStatic: message.isStatic,
      depth: message.depth,
      gasPrice: 0n,
      origin: this._tx?.origin,
      block: this._block,
      contract: this.state.accountAt(address) ?? new Account(),
      codeAddress: message.codeAddress,
      gasRefund: message.gasRefund,
      blobVersionedHashes: [],
      createdAddresses: message.createdAddresses,
    };
    const interpreter = (this.interpreters[message.depth] ??= new Interpreter(
      this,
      this.state,
      this.blockchain,
      env,
      0n,
      this.journal,
    ));
    const state = interpreter['_runState'];
    interpreter._env = state.env = env as unknown as RunState['env'];
    interpreter['_result'] = { logs: [], returnValue: undefined, selfdestruct: new Map() };
    state.memory._store.fill(0, 0, Number(state.memoryWordCount) * 32);
    state.stack['_len'] = state.programCounter = 0;
    state.memoryWordCount = state.highestMemCost = state.gasRefund = 0n;
    state.gasLeft = message.gasLimit;
    state.returnBytes = NO_BYTES;
    let analysis = this.analyses.get(code);
    if (analysis === undefined) this.analyses.set(code, (analysis = analyse(interpreter, code)));
    state.code = code;
    interpreter.getCodeSize = analysis.codeSize;
    state.validJumps = analysis.jumps;
    state.cachedPushes = analysis.pushes;
    state.shouldDoJumpAnalysis = false;
    return interpreter;
  }

  /** Runs opcodes until the frame ends, or returns true at one that needs the library's whole `runStep`. */
  private runQuickOpcodes(state: RunState, address: Address): boolean {
    const { code, stack } = state;
    const { table, common } = this;
    const gas = Number(state.gasLeft);
    let used = 0;
    let memoryEnd = Number(state.memoryWordCount) * 32;
    this.address = address;
    while (state.programCounter < code.length && used <= gas) {
      const op = (state.opCode = code[state.programCounter] as number);
      const opcode = table[op] as Opcode;
      if (opcode.isSlow) {
        const reach = opcode.reach?.(state) ?? Infinity;
        if (reach > FREE_MEMORY) break;
        if (reach > memoryEnd) state.memoryWordCount = BigInt((memoryEnd = Math.ceil(reach / 32) * 32) / 32);
      }
      used += opcode.fee;
      state.programCounter++;
      // Most opcodes only shuffle the stack, and a call through the table would cost more than they do.
      if (op <= PUSH0 || op >= LOG0) opcode.run(state, common);
      else if (op >= SWAP1) stack.swap(op - SWAP1 + 1);
      else if (op >= DUP1) stack.dup(op - DUP1 + 1);
      else pushCached(state);
    }
    state.interpreter.useGas(BigInt(used));
    return state.programCounter < code.length;
  }

  /** A slot's first change in a transaction is charged as the library would, and any other as a warm read. */
  private store({ stack, interpreter }: RunState): void {
    if (interpreter.isStatic()) throw new EVMError(EVMError.errorMessages.STATIC_STATE_CHANGE);
    const slot = this.state.load(this.address, stack.pop());
    const value = stack.pop();
    const isFirstChange = value !== slot.value && !this.changed.has(slot);
    if (isFirstChange) this.changed.add(slot);
    interpreter.useGas(
      this.common.param(
        !isFirstChange ? 'warmstoragereadGas' : slot.value === 0n ? 'sstoreInitEIP2200Gas' : 'sstoreCleanEIP2200Gas',
      ),
    );
    this.state.store(slot, value);
  }

  private tuneOpcodes(): Opcode[] {
    const warmRead = Number(this.common.param('warmstoragereadGas'));
    const shortcuts: Record<string, Partial<Opcode> | undefined> = {
      MLOAD: {
        reach: wordReach,
        run: (state) => state.stack.push(readWord(memoryOf(state), Number(state.stack.pop()))),
      },
      MSTORE: {
        reach: wordReach,
        run: (state) => writeWord(memoryOf(state), Number(state.stack.pop()), state.stack.pop()),
      },
      SLOAD: {
        isSlow: false,
        fee: warmRead,
        run: (state) => state.stack.push(this.state.load(this.address, state.stack.pop()).value),
      },
      SSTORE: { isSlow: false, fee: 0, run: (state) => this.store(state) },
      CALLER: { run: ({ stack, env }) => stack.push(toBigInt(env.caller.bytes)) },
      ADDRESS: { run: ({ stack }) => stack.push(BigInt(this.address)) },
      // Going through the flat state notes that a getter depends on the balance.
      BALANCE: {
        isSlow: false,
        fee: warmRead,
        run: ({ stack }) => stack.push(this.state.load(toAddress(BigInt.asUintN(160, stack.pop())), ETHER).value),
      },
      SELFBALANCE: { run: ({ stack }) => stack.push(this.state.load(this.address, ETHER).value) },
      CALLDATALOAD: { run: loadCalldata },
      KECCAK256: { reach: rangeReach, run: hashMemory },
      RETURN: { reach: rangeReach },
      REVERT: { reach: rangeReach },
      CALLDATACOPY: { reach: copyReach },
      CODECOPY: { reach: copyReach },
      // It must see the gas that the quick loop has yet to charge.
      GAS: { isSlow: true },
    };
    return this._opcodeMap.map(({ opcodeInfo: { name, fee, dynamicGas, isInvalid }, opHandler }) => ({
      fee,
      run: opHandler,
      // The library flags many more opcodes as asynchronous than really are.
      isSlow: types.isAsyncFunction(opHandler) || dynamicGas || isInvalid,
      reach: undefined,
      ...shortcuts[name],
    }));
  }
}

function analyse(interpreter: Interpreter, code: Uint8Array): Analysis {
  const { jumps, pushes } = interpreter._getValidJumpDestinations(code);
  const size = BigInt(code.length);
  return { jumps, pushes, codeSize: () => size };
}

function wordReach({ stack }: RunState): number {
  return Number(stack.peek()[0]) + 32;
}

function rangeReach({ stack }: RunState): number {
  const [offset, length] = stack.peek(2);
  return length === 0n ? 0 : Number(offset) + Number(length);
}

function copyReach({ stack }: RunState): number {
  const [offset, , length] = stack.peek(3);
  return length === 0n ? 0 : Number(offset) + Number(length);
}

let lastMemory: Uint8Array = NO_BYTES;
let lastView = viewOf(lastMemory);

function memoryOf({ memory }: RunState): DataView {
  if (memory._store !== lastMemory) lastView = viewOf((lastMemory = memory._store));
  return lastView;
}

function pushCached(state: RunState): void {
  state.stack.push(state.cachedPushes[state.programCounter] ?? 0n);
  state.programCounter += state.opCode - PUSH0;
}

const scratch = new Uint8Array(32);
const scratchView = viewOf(scratch);

function loadCalldata({ stack, env: { callData } }: RunState): void {
  const start = Number(stack.pop());
  for (let i = 0; i < 32; i++) scratch[i] = start + i < callData.length ? (callData[start + i] as number) : 0;
  stack.push(readWord(scratchView, 0));
}

function hashMemory({ stack, memory }: RunState): void {
  const [offset, length] = [Number(stack.pop()), Number(stack.pop())];
  stack.push(hashToWord(memory._store.subarray(offset, offset + length)));
}
