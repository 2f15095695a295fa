/** Versions of a trace with less structure: nested calls made directly, and shorter batches and scripts. */
import { functionsOf, known } from '../../model/abi/catalog.ts';
import type { Message } from '../../model/messages.ts';
import { accounts, senders } from '../../model/names.ts';
import { operationId } from '../../model/operations.ts';
import type { Prediction } from '../../model/predict.ts';
import type { Call, Step } from '../../model/steps.ts';
import type { Value } from '../../model/values.ts';
import { flatten, isRelayed } from '../lockstep/calls.ts';
import { type Invocation, invocationsIn, isAboutOperation, rewrite } from './rewrite.ts';

/** The same call from its own maker, if that can send transactions, or from someone with the same powers. */
function direct({ from, fn, args }: Message): Call[] {
  if (fn === undefined) return [];
  const makers = senders.includes(from) ? [from] : [accounts.module, accounts.admin];
  return makers.map((maker) => ({ from: maker, call: fn.label, args, value: 0n }));
}

export function* unwrapped(steps: readonly Step[], predictions: readonly Prediction[]): Generator<Step[]> {
  for (const [i, { message }] of predictions.entries()) {
    const relayed = message ? flatten(message).filter((inner) => inner !== message && isRelayed(inner)) : [];
    for (const call of relayed.slice(-8).flatMap(direct)) yield steps.with(i, call);
    const inOrder = message?.inner.filter(isRelayed).flatMap((inner) => direct(inner).slice(0, 1)) ?? [];
    // It is longer for now, but makes the scheduling and the wait needless.
    if (inOrder.length === 2 || inOrder.length === 3) yield steps.toSpliced(i, 1, ...inOrder);
  }
}

const isList = (value: Value): value is readonly Value[] => typeof value === 'object';

/** The argument lists with some of their items gone: halves, quarters and so on, and then single lists' last items. */
function* shorterLists(args: readonly Value[]): Generator<Value[]> {
  const length = Math.max(0, ...args.filter(isList).map((list) => list.length));
  for (let size = length; size > 0; size = Math.floor(size / 2)) {
    for (let start = 0; start < length && start < 8 * size; start += size) {
      yield args.map((arg) => (isList(arg) ? arg.toSpliced(start, size) : arg));
    }
  }
  for (const [i, arg] of args.entries()) if (isList(arg) && arg.length > 0) yield args.with(i, arg.slice(0, -1));
}

function* simplerForms({ fn, args }: Invocation): Generator<(original: Invocation) => Invocation> {
  const tail = (original: Invocation): readonly Value[] => (isAboutOperation(fn) ? original.args.slice(3) : []);
  const lists = isAboutOperation(fn) ? args.slice(0, 3) : args;
  for (const shorter of shorterLists(lists)) yield (original) => ({ fn: original.fn, args: [...shorter, ...tail(original)] });
  if (isAboutOperation(fn) && lists.every((list) => isList(list) && list.length === 1)) {
    yield (original) => ({ fn: known(functionsOf.timelock, original.fn.name.replace('Batch', '')), args: [...lists.flat(), ...tail(original)] as Value[] });
  }
}

/** All the calls about one operation change together. */
export function* withShorterLists(steps: readonly Step[]): Generator<Step[]> {
  const keyOf = ({ fn, args }: Invocation): string => (isAboutOperation(fn) ? operationId(args) : `${fn.label}${String(args)}`);
  const distinct = new Map(invocationsIn(steps).filter(({ args }) => args.some(isList)).map((call) => [keyOf(call), call]));
  for (const [key, call] of distinct) {
    for (const simplify of simplerForms(call)) yield rewrite(steps, (other) => (keyOf(other) === key ? simplify(other) : other));
  }
}
