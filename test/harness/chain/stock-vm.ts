/** The oracle for both engines: @ethereumjs/vm just as it comes, sharing nothing with them but the chain's rules. */
import { createBlock } from '@ethereumjs/block';
import { Caches, MerkleStateManager } from '@ethereumjs/statemanager';
import { createLegacyTx } from '@ethereumjs/tx';
import { bytesToBigInt, bytesToHex, createAddressFromString, hexToBytes, KECCAK256_NULL } from '@ethereumjs/util';
import { createVM, runTx } from '@ethereumjs/vm';
import { expect } from 'chai';
import { ORDINARY } from '../../../harness/chain/budget.ts';
import { Chain } from '../../../harness/chain/chain.ts';
import { ANY_CODE_SIZE, chainRules } from '../../../harness/chain/engine.ts';
import { WITHOUT_CALLDATA_FLOOR } from '../../../harness/chain/plain-engine.ts';
import { toBytes32 } from '../../../model/core/values.ts';

const at = createAddressFromString;

export class StockVm {
  /** What the last transaction wrote to: accounts, and the keys of their storage. */
  written = new Map();
  clock;

  static async create(timestamp) {
    const stock = new StockVm();
    const state = new MerkleStateManager({ caches: new Caches() });
    for (const method of ['putAccount', 'putStorage', 'putCode']) {
      const original = state[method].bind(state);
      state[method] = (address, key, ...rest) => {
        const keys = stock.written.get(`${address}`) ?? new Set();
        stock.written.set(`${address}`, method === 'putStorage' ? keys.add(bytesToBigInt(key)) : keys);
        return original(address, key, ...rest);
      };
    }
    stock.state = state;
    stock.vm = await createVM({ common: chainRules(), stateManager: state, evmOpts: ANY_CODE_SIZE });
    stock.setClock({ timestamp, number: 1n });
    // Under a checkpoint, nothing is hashed into the trie.
    await state.checkpoint();
    return stock;
  }

  setClock(clock) {
    this.clock = { chainId: 1n, ...clock };
    this.origin = undefined;
    this.vm.common.chainId = () => this.clock.chainId;
    const header = { timestamp: clock.timestamp, number: clock.number, baseFeePerGas: 0n, gasLimit: 60_000_000n };
    this.block = createBlock({ header }, { common: this.vm.common });
  }

  async transact({ from, to, data, value = 0n, budget = ORDINARY, origin = from, sameTransaction = false }) {
    const { vm, state, block } = this;
    // The builds that it is given clear their transient storage, so only the origin carries over.
    this.origin = (sameTransaction && this.origin) || origin;
    this.written = new Map();
    const fields = { to, data, value, gasPrice: 0n };
    const tx = createLegacyTx(fields, {
      common: vm.common,
      freeze: false,
      allowUnlimitedInitCodeSize: true,
      params: WITHOUT_CALLDATA_FLOOR,
    });
    Object.assign(tx, { gasLimit: tx.getIntrinsicGas() + BigInt(budget.gas), getSenderAddress: () => at(from) });

    // `runTx` refuses a sender that has code, so the code is hidden until the call begins.
    const sender = await state.getAccount(at(from));
    if (sender?.isContract() || this.origin !== from) {
      await state.modifyAccountFields(at(from), { codeHash: KECCAK256_NULL });
      vm.evm.events.on('beforeMessage', (_, resume) => {
        vm.evm.events.removeAllListeners();
        vm.evm._tx.origin = at(this.origin);
        vm.evm.journal.addAlwaysWarmAddress(this.origin);
        const { codeHash = KECCAK256_NULL, nonce = 0n } = sender ?? {};
        state.modifyAccountFields(at(from), { codeHash, nonce }).then(resume);
      });
    }
    const skips = { skipNonce: true, skipBlockGasLimitValidation: true, skipHardForkValidation: true };
    const { execResult } = await runTx(vm, { tx, block, ...skips });
    return {
      ok: execResult.exceptionError === undefined,
      data: bytesToHex(execResult.returnValue),
      logs: (execResult.logs ?? []).map(([address, topics, data]) => ({
        address: bytesToHex(address),
        topics: topics.map(bytesToHex),
        data: bytesToHex(data),
      })),
      gasUsed: execResult.executionGasUsed,
      gasRefund: execResult.gasRefund ?? 0n,
    };
  }
}

async function contentsOf(state, places) {
  const contents = {};
  for (const [address, keys] of places) {
    const { nonce = 0n, balance = 0n, codeHash = KECCAK256_NULL } = (await state.getAccount(at(address))) ?? {};
    contents[address] = `${nonce} ${balance} ${bytesToHex(codeHash)}`;
    for (const key of keys)
      contents[`${address} ${key}`] = bytesToBigInt(await state.getStorage(at(address), hexToBytes(toBytes32(key))));
  }
  return contents;
}

/** A chain that does everything on the stock VM too, and asserts that outcome, logs, gas and state are the same. */
export async function shadowed(chain: Chain) {
  const stock = await StockVm.create(chain.timestamp);
  const own = Object.fromEntries(
    ['transact', 'wait', 'fund', 'putCode', 'mark', 'rewind'].map((name) => [name, chain[name].bind(chain)]),
  );
  const seen = { transactions: 0, endings: new Set() };
  let marked;
  let isInspecting = false;
  const inspect = chain.inspect.bind(chain);
  Object.assign(chain, {
    async transact(transaction) {
      const execution = await own.transact(transaction);
      const { receipt, gasUsed, gasRefund, writes } = execution;
      const { halt, ...outcome } = receipt;
      const place = `transaction ${++seen.transactions}`;
      expect({ ...outcome, gasUsed, gasRefund }, place).to.deep.equal(await stock.transact(transaction));

      const places = stock.written;
      for (const { slot } of writes) {
        const keys = places.get(slot.address) ?? new Set();
        places.set(slot.address, slot.key < 0n ? keys : keys.add(slot.key));
      }
      expect(await contentsOf(chain.engine.state, places), place).to.deep.equal(await contentsOf(stock.state, places));
      seen.endings.add(halt ?? receipt.ok);
      return execution;
    },
    async inspect(...args) {
      isInspecting = true;
      return inspect(...args).finally(() => (isInspecting = false));
    },
    wait(seconds, blocks = 1n, chainId = stock.clock.chainId) {
      own.wait(seconds, blocks, chainId);
      stock.setClock({ timestamp: stock.clock.timestamp + seconds, number: stock.clock.number + blocks, chainId });
    },
    async fund(address, balance) {
      await own.fund(address, balance);
      await stock.state.modifyAccountFields(at(address), { balance });
    },
    async putCode(address, code) {
      await own.putCode(address, code);
      if (!isInspecting) await stock.state.putCode(at(address), code);
    },
    async mark() {
      await own.mark();
      await stock.state.checkpoint();
      marked = stock.clock;
      stock.origin = undefined;
    },
    async rewind() {
      await own.rewind();
      await stock.state.revert();
      await stock.state.checkpoint();
      stock.setClock(marked);
    },
  });
  return seen;
}

/** Runs the action with every new chain shadowed. @returns how many transactions were compared. */
export async function withShadowedChains(action) {
  const { create } = Chain;
  const shadows = [];
  Chain.create = async (...args) => {
    const chain = await create.apply(Chain, args);
    shadows.push(await shadowed(chain));
    return chain;
  };
  try {
    await action();
  } finally {
    Chain.create = create;
  }
  return shadows.reduce((sum, { transactions }) => sum + transactions, 0);
}
