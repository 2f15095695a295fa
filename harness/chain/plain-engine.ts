/** The plain path: an unmodified VM on its own Merkle state, with `runTx` wherever the sender allows. */
import type { EVMResult } from '@ethereumjs/evm';
import { Caches, MerkleStateManager } from '@ethereumjs/statemanager';
import { createLegacyTx } from '@ethereumjs/tx';
import type { Account, Address } from '@ethereumjs/util';
import { createVM, runTx } from '@ethereumjs/vm';
import { hexOf, toBigInt } from './bytes.ts';
import { ANY_CODE_SIZE, chainRules, type Engine, type Request } from './engine.ts';
import type { Recorder } from './recorder.ts';
import { ETHER } from './slots.ts';

/** The stock state manager. It only tells the recorder what passes through. */
class RecordedState extends MerkleStateManager {
  constructor(private readonly recorder: Recorder) {
    super({ caches: new Caches() });
  }

  override async getStorage(address: Address, key: Uint8Array): Promise<Uint8Array> {
    this.recorder.read(this.recorder.slots.at(hexOf(address), toBigInt(key)));
    return super.getStorage(address, key);
  }

  override async putStorage(address: Address, key: Uint8Array, value: Uint8Array): Promise<void> {
    const slot = this.recorder.slots.at(hexOf(address), toBigInt(key));
    this.recorder.wrote(slot, toBigInt(await super.getStorage(address, key)), toBigInt(value));
    await super.putStorage(address, key, value);
  }

  override async putAccount(address: Address, account: Account | undefined): Promise<void> {
    const previous = await super.getAccount(address);
    this.recorder.wrote(this.recorder.slots.at(hexOf(address), ETHER), previous?.balance ?? 0n, account?.balance ?? 0n);
    await super.putAccount(address, account);
  }
}

export async function createPlainEngine(recorder: Recorder): Promise<Engine> {
  const state = new RecordedState(recorder);
  const vm = await createVM({ common: chainRules(), stateManager: state, evmOpts: ANY_CODE_SIZE });
  vm.evm.events?.on('beforeMessage', (message) => recorder.enter(message));
  vm.evm.events?.on('afterMessage', (result) => recorder.leave(result.execResult));

  async function call(request: Request): Promise<EVMResult> {
    const result = await vm.evm.runCall({ ...request, skipNonceIncrement: true });
    // `runCall` does not end a transaction.
    await vm.evm.journal.cleanup();
    state.originalStorageCache.clear();
    return result;
  }

  async function transact(request: Request): Promise<EVMResult> {
    const { caller, to, data, value, gasLimit, block } = request;
    // `runTx` refuses a sender that has code.
    if ((await state.getCodeSize(caller)) > 0) return call(request);
    const options = { common: vm.common, freeze: false, allowUnlimitedInitCodeSize: true };
    const tx = createLegacyTx({ to, data, value, gasLimit, gasPrice: 0n }, options);
    // The world's accounts have no keys to sign with.
    tx.getSenderAddress = () => caller;
    return runTx(vm, { tx, block, skipNonce: true, skipBlockGasLimitValidation: true, skipHardForkValidation: true });
  }

  return { state, transact, call };
}
