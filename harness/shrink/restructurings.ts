/** Versions of a trace with less structure: nested calls made directly, shorter batches and scripts, and plain tokens. */
import { functionsOf, known } from '../../model/abi/catalog.ts';
import { ERC20 } from '../../model/assets.ts';
import type { Message } from '../../model/messages.ts';
import { accounts, contracts, senders } from '../../model/names.ts';
import { operationId } from '../../model/operations.ts';
import { call, type Prediction } from '../../model/predict.ts';
import { type Call, isCall, type Step } from '../../model/steps.ts';
import type { Address, Value } from '../../model/values.ts';
import { flatten, isRelayed } from '../lockstep/calls.ts';
import { type Invocation, invocationsIn, isAboutOperation, rewrite } from './rewrite.ts';

/** The same call from its own maker, if that can send transactions, or from someone with the same powers. */
function direct({ from, fn, args }: Message, value = 0n): Call[] {
  if (fn === undefined) return [];
  const makers = senders.includes(from) ? [from] : [accounts.module, accounts.admin];
  return makers.map((maker) => ({ from: maker, call: fn.label, args, value }));
}

export function* unwrapped(steps: readonly Step[], predictions: readonly Prediction[]): Generator<Step[]> {
  for (const [i, { message }] of predictions.entries()) {
    const relayed = message ? flatten(message).filter((inner) => inner !== message && isRelayed(inner)) : [];
    const value = (steps[i] as Partial<Call>).value;
    for (const step of relayed.slice(-8).flatMap((inner) => direct(inner, inner.fn?.payable ? value : 0n)))
      yield steps.with(i, step);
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
  for (const shorter of shorterLists(lists))
    yield (original) => ({ fn: original.fn, args: [...shorter, ...tail(original)] });
  if (isAboutOperation(fn) && typeof args[2] === 'string' && args[2] !== '0x') {
    yield (original) => ({ fn: original.fn, args: original.args.with(0, accounts.user1).with(2, '0x') });
  }
  if (isAboutOperation(fn) && lists.every((list) => isList(list) && list.length === 1)) {
    yield (original) => ({
      fn: known(functionsOf.timelock, original.fn.name.replace('Batch', '')),
      args: [...lists.flat(), ...tail(original)] as Value[],
    });
  }
}

/** All the calls about one operation change together. */
export function* withSimplerCalls(steps: readonly Step[]): Generator<Step[]> {
  const keyOf = ({ fn, args }: Invocation): string =>
    isAboutOperation(fn) ? operationId(args) : `${fn.label}${String(args)}`;
  const structured = invocationsIn(steps).filter(({ fn, args }) => isAboutOperation(fn) || args.some(isList));
  for (const [key, invocation] of new Map(structured.map((one) => [keyOf(one), one]))) {
    for (const simplify of simplerForms(invocation))
      yield rewrite(steps, (other) => (keyOf(other) === key ? simplify(other) : other));
  }
}

/** Every asset becomes the ERC-20 that `user1` holds and has approved from the start, so that preparing others is needless. */
export function withPlainAsset(steps: readonly Step[]): Step[] {
  const { erc20 } = contracts;
  const minted = steps.map((step) =>
    isCall(step) && step.call.endsWith('.mint') && step.args.length === 3
      ? call(step.from, 'erc20.mint', step.args[0] as Address, step.args[2] as bigint)
      : step,
  );
  return rewrite(minted, ({ fn, args }) => {
    if (fn.name === 'createEscrow') return { fn, args: [...args.slice(0, 1), accounts.user1, erc20, 0n] };
    return {
      fn,
      args: fn.name === 'sweep' || fn.name === 'getSweepableAmount' ? [ERC20, erc20, 0n, ...args.slice(3)] : args,
    };
  });
}
