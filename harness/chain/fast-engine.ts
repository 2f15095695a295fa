/** The fast path: the same VM on flat state, with its overhead cut. Whatever it finds is confirmed on the plain path. */
import type { Common } from '@ethereumjs/common';
import { createVM } from '@ethereumjs/vm';
import { remembering } from '../../model/remembering.ts';
import type { Address } from '../../model/values.ts';
import { toAddress } from './bytes.ts';
import { chainRules, type Engine } from './engine.ts';
import { TunedEvm } from './evm-internals.ts';
import { FlatState } from './flat-state.ts';
import type { Recorder } from './recorder.ts';

/** Where OpenZeppelin's UpgradeableBeacon, which we deploy ourselves, keeps its implementation. */
const IMPLEMENTATION_SLOT = 1n;

/** The EVM asks these at almost every opcode, and the answers never change. */
function rememberRules(common: Common): void {
  common.isActivatedEIP = remembering(common.isActivatedEIP.bind(common));
  common.gteHardfork = remembering(common.gteHardfork.bind(common));
  common.param = remembering(common.param.bind(common));
}

export async function createFastEngine(recorder: Recorder): Promise<Engine> {
  const common = chainRules();
  const state = new FlatState(recorder);
  const beacons = new Map<Uint8Array, Address>();
  const addressIn = remembering(toAddress);

  /** A beacon proxy only delegates to its beacon's implementation, so running that directly saves two frames a call. */
  function skipProxy(code: Uint8Array): Uint8Array {
    const beacon = beacons.get(code);
    return beacon === undefined ? code : state.codeAt(addressIn(state.load(beacon, IMPLEMENTATION_SLOT).value));
  }

  const evm = await TunedEvm.create(common, state, recorder, skipProxy);
  const vm = await createVM({ common, stateManager: state, evm });
  rememberRules(common);
  return {
    state: vm.stateManager,
    transact: (request) => evm.send(request),
    call: (request) => evm.send(request),
    noteProxy: (proxy, beacon) => beacons.set(state.codeAt(proxy), beacon),
  };
}
