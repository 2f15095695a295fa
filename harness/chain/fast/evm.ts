/**
 * The library's EVM with a loop of our own around its opcodes. Calls that move no ether run in that loop too, without
 * any `await`. Whatever is rare (ether transfers, creation, precompiles, SELFDESTRUCT) is left to the library whole.
 */
import type { Common } from '@ethereumjs/common';
import {
  EVM,
  EVMError,
  EVMMockBlockchain,
  type EVMResult,
  type EVMRunCallOpts,
  type ExecResult,
  Message,
  NobleBN254,
} from '@ethereumjs/evm';
import type { Address } from '@ethereumjs/util';
import { andThen, type Eventually } from '../../eventually.ts';
import { addressIn, evmAddress, known, toHex } from '../bytes.ts';
import { ANY_CODE_SIZE, deleteDestroyed, type Request } from '../engine.ts';
import type { Call, Recorder } from '../recorder.ts';
import type { Slot } from '../slots.ts';
import { ClockTracker } from './clock-tracker.ts';
import { Frame, type Interpreter, NO_BYTES, type RunState } from './frame.ts';
import { runOpcodes, Stop } from './loop.ts';
import { Gas, opcodeTable, type OpcodeTable } from './opcodes.ts';
import { Prologues } from './prologues.ts';
import type { FlatState } from './state.ts';

type InterpreterClass = new (...args: unknown[]) => Interpreter;

interface Waiting {
  readonly frame: Frame;
  readonly stop: Stop;
}

const [CALL, DELEGATECALL, STATICCALL] = [0xf1, 0xf4, 0xfa];
const MAX_DEPTH = 1024;
const { REVERT, STOP } = EVMError.errorMessages;

export class FastEvm extends EVM {
  private readonly gas: Gas;
  private readonly table: OpcodeTable;
  private readonly prologues: Prologues;
  /** One for each call depth. */
  private readonly frames: Frame[] = [];
  private readonly precompiled = new Set<string>();
  private Interpreter: InterpreterClass | undefined;

  static async create(common: Common, state: FlatState, recorder: Recorder, now: () => bigint): Promise<FastEvm> {
    // The class is not exported, but every result leads to an instance.
    const stock = new EVM({ common, stateManager: state, blockchain: new EVMMockBlockchain() });
    const { runState } = await stock.runCode({ code: NO_BYTES });
    const evm = new FastEvm(common, state, recorder, now);
    evm.Interpreter = runState?.interpreter.constructor as InterpreterClass;
    return evm;
  }

  private constructor(
    common: Common,
    private readonly state: FlatState,
    private readonly recorder: Recorder,
    now: () => bigint,
  ) {
    super({
      common,
      stateManager: state,
      blockchain: new EVMMockBlockchain(),
      bn254: new NobleBN254(),
      ...ANY_CODE_SIZE,
    });
    for (const address of this.precompiles.keys()) {
      this.precompiled.add(`0x${address}`);
      state.keepWarm(state.codeSlot(`0x${address}`));
    }
    this.gas = new Gas(common, state);
    const sizeFee = this.gas.price('calldatasizeGas');
    const prologues = (this.prologues = new Prologues(state, recorder));
    this.table = opcodeTable(this, this.gas, state, {
      CALLDATASIZE({ stack, env }, _, frame) {
        prologues.end(frame, sizeFee);
        stack.push(BigInt(env.callData.length));
      },
      TIMESTAMP({ stack }, _, frame) {
        if (recorder.dependencies) (frame.clock ??= new ClockTracker(recorder, now())).follow(stack.length);
        stack.push(now());
      },
    });
    const slotOf = (address: Uint8Array): Slot => state.codeSlot(toHex(address));
    Object.assign(this.journal, {
      isWarmedAddress: (address: Uint8Array) => state.isWarm(slotOf(address)),
      addWarmedAddress: (address: Uint8Array) => state.warm(slotOf(address)),
      // An empty account and a missing one are the same to the flat state, so there is nothing to clean up.
      touchAddress: () => undefined,
      checkpoint: () => state.checkpoint(),
      commit: () => state.commit(),
      revert: () => state.revert(),
    });
  }

  /** Runs a transaction, leaving the sender's nonce alone. */
  send(request: Request): Eventually<EVMResult> {
    const { state } = this;
    const { caller, origin, to = caller, block } = request;
    this._block = block;
    this._tx = { gasPrice: 0n, origin };
    state.beginTransaction();
    for (const { hex } of [caller, origin, to, known(block.header.coinbase)]) state.warm(state.codeSlot(hex));
    const message = new Message(request);
    return andThen(this.deliver({ message, skipNonceIncrement: true }), (result) => {
      this.transientStorage.clear();
      const { execResult } = result;
      return execResult.selfdestruct?.size ? deleteDestroyed(state, execResult).then(() => result) : result;
    });
  }

  /** The library comes here for each call that it makes. */
  override async runCall(opts: EVMRunCallOpts): Promise<EVMResult> {
    return this.deliver(opts);
  }

  protected override async runInterpreter(message: Message): Promise<ExecResult> {
    return this.execute(message);
  }

  private deliver(opts: EVMRunCallOpts): Eventually<EVMResult> {
    const message = opts.message as Message;
    this.recorder.enter(message);
    if (message.to === undefined || message.value > 0n || this.isPrecompile(message.codeAddress)) {
      message.createdAddresses ??= new Set();
      return super.runCall(opts).then((result) => this.leave(result));
    }
    message.code = this.state.codeIn(this.state.codeSlot(known(message.codeAddress).hex)).bytes;
    this.checkpoint();
    return andThen(this.execute(message), (execResult) => {
      this.settle(execResult.exceptionError === undefined);
      return this.leave({ execResult });
    });
  }

  private leave(result: EVMResult): EVMResult {
    this.recorder.leave(result.execResult.exceptionError?.error, result.execResult.returnValue);
    return result;
  }

  private execute(message: Message): Eventually<ExecResult> {
    const root = this.frameFor(message, message.code as Uint8Array, message.depth);
    root.reset(Number(message.gasLimit), message.gasRefund, message.selfdestruct, message.createdAddresses);
    this.prologues.begin(root);
    const waiting = this.advance(root, root);
    return andThen(waiting && this.finish(waiting, root), () => resultOf(root, message.gasLimit));
  }

  /** Runs frames until the root has ended, or one must wait. */
  private advance(from: Frame, root: Frame): Waiting | undefined {
    for (let frame = from; ;) {
      try {
        const stop = runOpcodes(frame, this.table, this.common, this.recorder);
        const callee = stop === Stop.WithoutHandler ? this.beginCall(frame) : undefined;
        if (callee) frame = callee;
        else if (stop !== Stop.Ended) return { frame, stop };
        else if (frame === root) return undefined;
        else frame = this.endCall(frame);
      } catch (thrown) {
        haltOn(thrown, frame);
      }
    }
  }

  private async finish(first: Waiting, root: Frame): Promise<void> {
    for (let waiting: Waiting | undefined = first; waiting; waiting = this.advance(waiting.frame, root)) {
      try {
        await (waiting.stop === Stop.ForPause ? this.recorder.watchdog.pause() : this.runInLibrary(waiting.frame));
      } catch (thrown) {
        haltOn(thrown, waiting.frame);
      }
    }
  }

  private async runInLibrary(frame: Frame): Promise<void> {
    const { state, env, interpreter } = frame;
    env.contract = this.state.accountAt(env.address.hex);
    state.gasLeft = BigInt(frame.gas);
    state.memoryWordCount = BigInt(frame.memoryEnd / 32);
    state.highestMemCost = BigInt(this.gas.ofMemory(frame.memoryEnd));
    try {
      await interpreter.runStep(this._opcodeMap[state.opCode]);
    } finally {
      frame.gas = Number(state.gasLeft);
    }
    frame.growMemory(Number(state.memoryWordCount) * 32);
  }

  /** @returns the callee's frame, or nothing if the opcode is one for the library. */
  private beginCall(frame: Frame): Frame | undefined {
    const { gas, state: flat } = this;
    const { state, env } = frame;
    const { opCode: op, stack } = state;
    if (op !== CALL && op !== DELEGATECALL && op !== STATICCALL) return undefined;
    if (stack.length < (op === CALL ? 7 : 6)) return undefined;
    const callee = addressIn(frame.peek(1));
    if ((op === CALL && frame.peek(2) !== 0n) || env.depth >= MAX_DEPTH || this.isPrecompile(callee)) return undefined;

    const wanted = Number(stack.pop());
    stack.pop();
    if (op === CALL) stack.pop();
    const inputOffset = Number(stack.pop());
    const inputLength = Number(stack.pop());
    frame.outputOffset = Number(stack.pop());
    frame.outputLength = Number(stack.pop());
    gas.reach(frame, inputOffset, inputLength);
    gas.reach(frame, frame.outputOffset, frame.outputLength);
    const codeSlot = flat.codeSlot(callee.hex);
    gas.accessAccount(frame, codeSlot);
    // EIP-150.
    const forwarded = Math.min(wanted, frame.gas - Math.floor(frame.gas / 64));
    frame.gas -= forwarded;
    state.programCounter++;

    const delegatecall = op === DELEGATECALL;
    const call: Call = {
      caller: delegatecall ? env.caller : env.address,
      to: delegatecall ? env.address : callee,
      data: inputLength === 0 ? NO_BYTES : state.memory._store.subarray(inputOffset, inputOffset + inputLength),
      value: delegatecall ? env.callValue : 0n,
      delegatecall,
      isStatic: env.isStatic || op === STATICCALL,
    };
    this.recorder.enter(call);
    this.checkpoint();
    const next = this.frameFor(call, flat.codeIn(codeSlot).bytes, env.depth + 1);
    const { selfdestruct, createdAddresses } = frame.result;
    next.reset(
      forwarded,
      state.gasRefund,
      selfdestruct.size > 0 ? new Map(selfdestruct) : undefined,
      createdAddresses?.size ? new Set(createdAddresses) : undefined,
    );
    this.prologues.begin(next);
    return next;
  }

  /** @returns the caller's frame. */
  private endCall(callee: Frame): Frame {
    const frame = this.frames[callee.env.depth - 1] as Frame;
    const { state, result } = frame;
    const { error, result: own } = callee;
    const output = (state.returnBytes = own.returnValue ?? NO_BYTES);
    this.settle(error === undefined);
    this.recorder.leave(error?.error, output);
    frame.gas += gasReturnedBy(callee);
    if (frame.outputLength > 0) {
      const wanted = output.length > frame.outputLength ? output.subarray(0, frame.outputLength) : output;
      state.memory._store.set(wanted, frame.outputOffset);
    }
    state.stack.push(error ? 0n : 1n);
    if (error) return frame;
    state.gasRefund = callee.state.gasRefund;
    for (const log of own.logs) result.logs.push(log);
    if (own.selfdestruct.size > 0) for (const entry of own.selfdestruct) result.selfdestruct.set(...entry);
    if (own.createdAddresses?.size) for (const address of own.createdAddresses) result.createdAddresses?.add(address);
    return frame;
  }

  private frameFor({ caller, to, data, value, isStatic }: Call, code: Uint8Array, depth: number): Frame {
    const frame = (this.frames[depth] ??= this.createFrame(depth));
    const { env } = frame;
    env.address = known(to as Address);
    env.caller = known(caller);
    env.callData = data;
    env.callValue = value;
    env.code = code;
    frame.inProxy = this.recorder.proxies.has(code);
    env.isStatic = isStatic;
    env.origin = this._tx?.origin as Address;
    env.block = this._block as RunState['env']['block'];
    return frame;
  }

  private createFrame(depth: number): Frame {
    const nobody = evmAddress(`0x${'0'.repeat(40)}`);
    const env = {
      address: nobody,
      caller: nobody,
      callData: NO_BYTES,
      callValue: 0n,
      code: NO_BYTES,
      isStatic: false,
      depth,
      gasPrice: 0n,
      origin: nobody,
      block: this._block,
      contract: undefined,
      blobVersionedHashes: [],
      createdAddresses: undefined,
    };
    const Interpreter = this.Interpreter as InterpreterClass;
    return new Frame(new Interpreter(this, this.state, this.blockchain, env, 0n, this.journal));
  }

  private isPrecompile(address: Address): boolean {
    return this.precompiled.has(known(address).hex);
  }

  private checkpoint(): void {
    this.state.begin();
    this.transientStorage.checkpoint();
  }

  private settle(keep: boolean): void {
    this.state.end(keep);
    if (keep) this.transientStorage.commit();
    else this.transientStorage.revert();
  }
}

function haltOn(thrown: unknown, frame: Frame): void {
  if (!(thrown instanceof EVMError)) throw thrown;
  frame.halt(undefined, thrown.error === STOP ? undefined : thrown);
}

function resultOf(frame: Frame, gasLimit: bigint): ExecResult {
  const { error, result, state } = frame;
  const executionGasUsed = gasLimit - BigInt(gasReturnedBy(frame));
  const returnValue = result.returnValue ?? NO_BYTES;
  if (error) return { exceptionError: error, returnValue, executionGasUsed, logs: [], gasRefund: 0n };
  const { logs, selfdestruct, createdAddresses } = result;
  return { logs, selfdestruct, createdAddresses, returnValue, executionGasUsed, gasRefund: state.gasRefund };
}

/** Only a revert gives gas back when a frame fails. */
function gasReturnedBy({ error, gas }: Frame): number {
  return error === undefined || error.error === REVERT ? gas : 0;
}
