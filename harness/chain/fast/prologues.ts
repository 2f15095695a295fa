/**
 * Lockstep's own proxies look up their implementation before they look at the message, and that is a third of all the
 * opcodes run. So where a proxy stood at its first `CALLDATASIZE` is kept, and a later call starts from there if all
 * that the proxy had touched is as it was then. Gas, warmth and what a getter depends on come out the same.
 */
import type { Address } from '../../../model/core/values.ts';
import type { Recorder } from '../recorder.ts';
import { CODE } from '../slots.ts';
import type { Frame, Progress } from './frame.ts';
import type { Access, FlatState } from './state.ts';

interface Prologue {
  readonly address: Address;
  readonly accesses: readonly Access[];
  readonly gasUsed: number;
  readonly progress: Progress;
}

/** With this much, and at any depth short of this, nothing in a prologue can fail. */
const AMPLE_GAS = 20_000;
const MAX_DEPTH = 1000;
/** Cold and warm, before and after an upgrade. */
const KEPT = 8;

export class Prologues {
  private readonly byCode = new WeakMap<Uint8Array, Prologue[]>();
  private learning: { readonly frame: Frame; readonly gas: number; readonly accesses: Access[] } | undefined;

  constructor(
    private readonly state: FlatState,
    private readonly recorder: Recorder,
  ) {}

  /** Moves a new frame past its prologue, if it is a proxy's and that is known. */
  begin(frame: Frame): void {
    const { state, recorder, learning } = this;
    if (learning && frame.depth <= learning.frame.depth) this.learning = state.accesses = undefined;
    const { code, address, gas } = frame;
    const isWatched = recorder.tracer !== undefined && recorder.tracer.focus === undefined;
    if (!frame.inProxy || isWatched || gas < AMPLE_GAS || frame.depth > MAX_DEPTH) return;
    const known = this.byCode.get(code)?.find((one) => one.address === address && this.holds(one));
    if (known === undefined) {
      this.learning = { frame, gas, accesses: (state.accesses = []) };
      return;
    }
    for (const access of known.accesses) {
      const slot = recorder.slots.at(access.address, access.key);
      if (slot.key === CODE) state.codeIn(slot);
      else recorder.read(slot);
      state.warm(slot);
    }
    frame.resume(known.progress, gas - known.gasUsed);
  }

  /** The frame has paid for a `CALLDATASIZE`. */
  end(frame: Frame, fee: number): void {
    const { learning } = this;
    if (learning?.frame !== frame) return;
    this.learning = this.state.accesses = undefined;
    const { code, address, gas, progress } = frame;
    const prologue = {
      address,
      accesses: learning.accesses,
      gasUsed: learning.gas - gas - fee,
      progress: { ...progress, pc: progress.pc - 1 },
    };
    this.byCode.set(code, [prologue, ...(this.byCode.get(code) ?? [])].slice(0, KEPT));
  }

  private holds({ accesses }: Prologue): boolean {
    return accesses.every(({ address, key, value, wasWarm }) => {
      const slot = this.recorder.slots.at(address, key);
      return slot.value === value && this.state.isWarm(slot) === wasWarm;
    });
  }
}
