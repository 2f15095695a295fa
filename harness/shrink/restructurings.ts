/** Versions of a trace with less structure: nested calls made directly, shorter batches and scripts, and plain tokens. */
import { argumentsIn } from '../../model/core/coding.ts';
import { flatten, type Message } from '../../model/core/messages.ts';
import type { Invocation, Transform } from '../../model/core/shrinking.ts';
import { type Call, isCall, type Step } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import type { Value } from '../../model/core/values.ts';
import { isRelayed, type ObservedCall } from '../lockstep/calls.ts';
import { idOf, invocationsIn, rewrite } from './rewrite.ts';

/** The same call from its own maker, if that can send transactions, or from someone who may have the same powers. */
function direct(system: System, { from, fn, args }: Message, value = 0n): Call[] {
  if (fn === undefined) return [];
  const makers = system.canSend(from) ? [from] : system.definition.plainAccounts.slice(0, 3).toReversed();
  return makers.map((maker) => ({ from: maker, call: fn.label, args, value }));
}

/** The bytecode's calls stand in for the model's where it has no rule. */
export function asMessage({ from, to, fn, error, frame, inner }: ObservedCall): Message {
  const args = fn && argumentsIn(fn, frame.data);
  return { from, to, fn: args && fn, args: args ?? [], error, inner: inner.map(asMessage) };
}

export function* unwrapped(
  system: System,
  steps: readonly Step[],
  messages: readonly (Message | undefined)[],
): Generator<Step[]> {
  for (const [i, step] of steps.entries())
    if ('upgrade' in step && step.upgrade === 'execute') yield steps.with(i, { upgrade: true });
  const isOrder = (inner: Message): boolean => isRelayed(system, inner);
  for (const [i, message] of messages.entries()) {
    const relayed = message ? flatten(message).filter((inner) => inner !== message && isOrder(inner)) : [];
    const value = (steps[i] as Partial<Call>).value;
    for (const step of relayed.slice(-8).flatMap((inner) => direct(system, inner, inner.fn?.payable ? value : 0n)))
      yield steps.with(i, step);
    const inOrder = message?.inner.filter(isOrder).flatMap((inner) => direct(system, inner).slice(0, 1)) ?? [];
    // It is longer for now, but makes the scheduling and the wait needless.
    if (inOrder.length === 2 || inOrder.length === 3) yield steps.toSpliced(i, 1, ...inOrder);
  }
}

const isList = (value: Value | undefined): value is readonly Value[] => typeof value === 'object';

/** A call's lists with some of their items gone: halves, quarters and so on, and then single lists' last items. */
function* withShorterLists({ args }: Invocation): Generator<Transform> {
  const cut =
    (start: number, size: number, only?: number): Transform =>
    (call) => ({
      fn: call.fn,
      args: call.args.map((arg, i) => (isList(arg) && (only ?? i) === i ? arg.toSpliced(start, size) : arg)),
    });
  const length = Math.max(0, ...args.filter(isList).map((list) => list.length));
  for (let size = length; size > 0; size = Math.floor(size / 2))
    for (let start = 0; start < length && start < 8 * size; start += size) yield cut(start, size);
  for (const [i, arg] of args.entries()) if (isList(arg) && arg.length > 0) yield cut(-1, 1, i);
}

/** All the calls about one object change together. */
export function* withSimplerCalls(system: System, steps: readonly Step[]): Generator<Step[]> {
  const keyOf = (call: Invocation): string => idOf(system, call) ?? `${call.fn.label}${String(call.args)}`;
  for (const [key, invocation] of new Map(invocationsIn(system, steps).map((one) => [keyOf(one), one]))) {
    const hinted = system.shrinking.flatMap((hints) => [...(hints.simplerForms?.(invocation, system) ?? [])]);
    for (const simplify of [...withShorterLists(invocation), ...hinted])
      yield rewrite(system, steps, (other) => (keyOf(other) === key ? simplify(other) : other));
  }
}

/** With what the starting world has ready, so that preparing anything else is needless. */
export function plainer(system: System, steps: readonly Step[]): Step[] {
  return rewrite(system, steps, (call) =>
    system.shrinking.reduce((last, hints) => hints.plainer?.(last, system) ?? last, call),
  );
}

/** With a substitute for the last step, and without one of the steps that prepared for it. */
export function* withSubstitute({ shrinking }: System, steps: readonly Step[]): Generator<Step[]> {
  const last = steps.at(-1);
  for (const substitute of shrinking.flatMap((hints) => (last && isCall(last) && hints.substituteFor?.(last)) || []))
    for (const i of steps.slice(1).keys()) yield steps.with(-1, substitute).toSpliced(i, 1);
}
