/** The bytecode's call frames, in the model's terms. */
import { functionsOf } from '../../model/abi/catalog.ts';
import { errorIn, selectorOf } from '../../model/abi/coding.ts';
import type { InnerCall } from '../../model/invariants/invariant.ts';
import { contractAt, contracts } from '../../model/names.ts';
import type { CallFrame } from '../chain/recorder.ts';

export interface ObservedCall extends InnerCall {
  readonly frame: CallFrame;
  readonly inner: readonly ObservedCall[];
}

export function observedCall(frame: CallFrame): ObservedCall {
  const { from, to, data, ok, output } = frame;
  const contract = contractAt(to);
  const fn = contract && functionsOf[contract].get(selectorOf(data));
  return { from, to, fn, error: ok ? undefined : errorIn(output), frame, inner: frame.inner.map(observedCall) };
}

/** Every call in the tree, in the order in which they end. */
export function flatten<Call extends { readonly inner: readonly Call[] }>(call: Call, into: Call[] = []): Call[] {
  for (const inner of call.inner) flatten(inner, into);
  into.push(call);
  return into;
}

export function isToSubject({ to }: InnerCall): boolean {
  return to === contracts.escrow || to === contracts.timelock;
}

/** Made by a contract that acts on someone's orders, and so is as much a user's call as a step is. */
export function isRelayed({ from }: InnerCall): boolean {
  return from === contracts.timelock || from === contracts.puppet;
}
