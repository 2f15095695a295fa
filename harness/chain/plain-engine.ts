/** The plain engine: the library's VM as it comes, with `runTx` wherever the sender allows. */
import type { StateManagerInterface } from '@ethereumjs/common';
import type { EVMOpts, EVMResult } from '@ethereumjs/evm';
import { createLegacyTx } from '@ethereumjs/tx';
import { createVM, runTx } from '@ethereumjs/vm';
import { ANY_CODE_SIZE, chainRules, deleteDestroyed, type Engine, type Request } from './engine.ts';
import type { Recorder } from './recorder.ts';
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

export async function createPlainEngine(recorder: Recorder, state: StateManagerInterface): Promise<Engine> {
  const evmOpts = { ...ANY_CODE_SIZE, customOpcodes: lookingIn(recorder.watchdog) };
  const vm = await createVM({ common: chainRules(), stateManager: state, evmOpts });
  const { evm } = vm;
  evm.events?.on('beforeMessage', (message) => recorder.enter(message));
  evm.events?.on('afterMessage', ({ execResult }) =>
    recorder.leave(execResult.exceptionError?.error, execResult.returnValue),
  );

  /** `runCall` neither begins a transaction nor ends one. */
  async function call(request: Request): Promise<EVMResult> {
    const warm = [request.caller, request.to ?? request.caller, request.block.header.coinbase].map(String);
    for (const address of [...evm.precompiles.keys(), ...warm]) evm.journal.addAlwaysWarmAddress(address);
    const result = await evm.runCall({ ...request, skipNonceIncrement: true });
    await deleteDestroyed(state, result.execResult);
    await evm.journal.cleanup();
    state.originalStorageCache.clear();
    return result;
  }

  async function transact(request: Request): Promise<EVMResult> {
    const { caller, to, data, value, gasLimit, block } = request;
    // `runTx` refuses a sender that has code.
    if ((await state.getCodeSize(caller)) > 0) return call(request);
    const options = { common: vm.common, freeze: false, allowUnlimitedInitCodeSize: true };
    const tx = createLegacyTx({ to, data, value, gasPrice: 0n }, options);
    // The world's accounts have no keys to sign with.
    Object.assign(tx, { gasLimit: tx.getIntrinsicGas() + gasLimit, getSenderAddress: () => caller });
    return runTx(vm, { tx, block, skipNonce: true, skipBlockGasLimitValidation: true, skipHardForkValidation: true });
  }

  return { state, transact, call };
}
