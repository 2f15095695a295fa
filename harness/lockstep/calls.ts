/** The bytecode's call frames, in the model's terms. */
import { selectorOf } from '../../model/core/coding.ts';
import type { InnerCall } from '../../model/core/invariant.ts';
import type { System } from '../../model/core/system.ts';
import type { CallFrame } from '../chain/recorder.ts';

export interface ObservedCall extends InnerCall {
  readonly frame: CallFrame;
  readonly inner: readonly ObservedCall[];
}

export function observedCall(system: System, frame: CallFrame): ObservedCall {
  const { from, to, data, ok, output } = frame;
  const fn = system.at(to)?.functions.get(selectorOf(data));
  const inner = frame.inner.map((next) => observedCall(system, next));
  return { from, to, fn, error: ok ? undefined : system.errorIn(output), frame, inner };
}

export function isToSubject(system: System, { to }: InnerCall): boolean {
  return system.at(to)?.isSubject === true;
}

/** It reaches a function that only the build has, or its fallback. */
export function isUnruled(system: System, { to, fn, frame }: ObservedCall): boolean {
  const member = system.at(to);
  if (!member?.hasGuarantees) return false;
  if (fn !== undefined && fn.status !== 'absent') return fn.status === 'unmodelled';
  return member.hasFallback && !(frame.data === '0x' && member.model.rules.at(-1)?.has('receive'));
}

/** The function's label, `contract.fallback`, or the name of whatever was sent something else. */
export function labelOfCall(system: System, call: ObservedCall): string | undefined {
  const name = system.nameOf(call.to);
  return call.fn?.status !== 'unmodelled' && isUnruled(system, call) ? `${name}.fallback` : (call.fn?.label ?? name);
}

/** Made by a contract that acts on someone's orders, and so is as much a user's call as a step is. */
export function isRelayed(system: System, { from }: InnerCall): boolean {
  return system.at(from)?.traits.relays === true;
}
