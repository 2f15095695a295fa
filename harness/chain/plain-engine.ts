/** The plain engine: the library's VM as it comes, with `runTx` wherever the sender allows. */
import type { Common, StateManagerInterface } from '@ethereumjs/common';
import type { EVMOpts, EVMResult, InterpreterStep, Message } from '@ethereumjs/evm';
import { createLegacyTx, paramsTx } from '@ethereumjs/tx';
import { createVM, runTx } from '@ethereumjs/vm';
import { hexOf } from './bytes.ts';
import { ANY_CODE_SIZE, deleteDestroyed, type Engine, type Request } from './engine.ts';
import type { Recorder } from './recorder.ts';
import { TransientStorageTap } from './transient.ts';
import type { Watchdog } from './watchdog.ts';

/** JUMPDEST does nothing, so it is the place to look in. A listener for every step would be several times slower. */
function lookingIn(watchdog: Watchdog): EVMOpts['customOpcodes'] {
  return [
    {
      opcode: 0x5b,
      opcodeName: 'JUMPDEST',
      baseFee: 1,
      logicFunction: (frame) => (watchdog.noteJump(frame, Number(frame.gasLeft)) ? watchdog.pause() : undefined),
    },
  ];
}

/** A step's gas is for execution alone, so EIP-7623's least charge for long calldata must not refuse the transaction. */
export const WITHOUT_CALLDATA_FLOOR = { ...paramsTx, 7623: { totalCostFloorPerToken: 0 } };

export async function createPlainEngine(
  common: Common,
  recorder: Recorder,
  state: StateManagerInterface,
): Promise<Engine> {
  const evmOpts = { ...ANY_CODE_SIZE, customOpcodes: lookingIn(recorder.watchdog) };
  const vm = await createVM({ common, stateManager: state, evmOpts });
  const { evm } = vm;
  /** The calls in progress, by depth. */
  const messages: Message[] = [];
  evm.events?.on('beforeMessage', (message) => recorder.enter((messages[message.depth] = message)));
  evm.events?.on('afterMessage', ({ execResult }) =>
    recorder.leave(execResult.exceptionError?.error, execResult.returnValue),
  );

  function trace({ opcode, pc, depth, address, stack, memory }: InterpreterStep): void {
    const code = messages[depth]?.code as Uint8Array;
    recorder.tracer?.({
      op: opcode.code,
      pc,
      code,
      inProxy: recorder.proxies.has(code),
      address: hexOf(address),
      depth,
      peek: (position) => stack.at(-1 - position) ?? 0n,
      read: (offset, length) => memory.subarray(offset, offset + length),
    });
  }

  /** `runCall` neither begins a transaction nor ends one. */
  async function call(request: Request): Promise<EVMResult> {
    const warm = [request.caller, request.origin, request.to ?? request.caller, request.block.header.coinbase].map(
      String,
    );
    for (const address of [...evm.precompiles.keys(), ...warm]) evm.journal.addAlwaysWarmAddress(address);
    const result = await evm.runCall({ ...request, skipNonceIncrement: true });
    await deleteDestroyed(state, result.execResult);
    await evm.journal.cleanup();
    state.originalStorageCache.clear();
    return result;
  }

  async function send(request: Request): Promise<EVMResult> {
    const { caller, origin, to, data, value, gasLimit, block } = request;
    // `runTx` refuses a sender that has code.
    if (origin.hex !== caller.hex || (await state.getCodeSize(caller)) > 0) return call(request);
    const options = {
      common: vm.common,
      freeze: false,
      allowUnlimitedInitCodeSize: true,
      params: WITHOUT_CALLDATA_FLOOR,
    };
    const tx = createLegacyTx({ to, data, value, gasPrice: 0n }, options);
    // The world's accounts have no keys to sign with.
    Object.assign(tx, { gasLimit: tx.getIntrinsicGas() + gasLimit, getSenderAddress: () => caller });
    return runTx(vm, { tx, block, skipNonce: true, skipBlockGasLimitValidation: true, skipHardForkValidation: true });
  }

  function traced(run: typeof call, request: Request): Promise<EVMResult> {
    if (recorder.tracer) evm.events?.on('step', trace);
    return run(request).finally(() => evm.events?.off('step', trace));
  }

  return {
    state,
    transient: new TransientStorageTap(evm),
    transact: (request) => traced(send, request),
    call: (request) => traced(call, request),
  };
}
