/** The fast engine: the same rules and the same gas as the plain one, with the overhead cut. */
import type { Common } from '@ethereumjs/common';
import * as Primitives from 'ox/Engine';
import * as WasmHash from 'ox/wasm/Hash';
import { remembering } from '../../../model/core/remembering.ts';
import type { Engine } from '../engine.ts';
import type { Recorder } from '../recorder.ts';
import { NONCE } from '../slots.ts';
import { TransientStorageTap } from '../transient.ts';
import { FastEvm } from './evm.ts';
import type { FlatState } from './state.ts';

let fastHashing: Promise<unknown> | undefined;

/** The EVM asks these at almost every step, and the answers never change. */
function rememberRules(common: Common): void {
  common.isActivatedEIP = remembering(common.isActivatedEIP.bind(common));
  common.gteHardfork = remembering(common.gteHardfork.bind(common));
  common.param = remembering(common.param.bind(common));
}

/** @param now The block's timestamp. */
export async function createFastEngine(
  common: Common,
  recorder: Recorder,
  state: FlatState,
  now: () => bigint,
): Promise<Engine> {
  await (fastHashing ??= Primitives.install({ Hash: WasmHash.engine() }));
  const evm = await FastEvm.create(common, state, recorder, now);
  rememberRules(common);
  return {
    state,
    transient: new TransientStorageTap(evm),
    transact(request) {
      const { hex } = request.caller;
      const nonce = state.load(hex, NONCE);
      // A contract that is made to send a transaction stands for one that makes a call, which takes no nonce.
      if (state.codeSlot(hex).value === 0n && request.origin.hex === hex) state.store(nonce, nonce.value + 1n);
      return evm.send(request);
    },
    call: (request) => evm.send(request),
  };
}
