/** The model's one entry point: given a world and a step, everything that the step does. */
import { enablePatches, produce, produceWithPatches } from 'immer';
import { type AbiFunction, functionsByLabel, known } from './abi/catalog.ts';
import { encodeAnswer, encodeLog, encodeRevert, type Receipt } from './abi/coding.ts';
import { type Change, changesBetween } from './changes.ts';
import type { AnswerOf, ArgsOf, FunctionLabel } from './contracts/index.ts';
import { Frame, type Log, type Message } from './messages.ts';
import { contracts, nameOf } from './names.ts';
import { catching, NotModelled, Revert } from './revert.ts';
import { type Call, functionOf, isCall, type Step, targetOf } from './steps.ts';
import type { Answer, Value } from './values.ts';
import type { Variant, World } from './world.ts';

enablePatches();

export type Outcome =
  | { readonly ok: true; readonly answer: Answer; readonly logs: readonly Log[] }
  | { readonly ok: false; readonly error: string; readonly args: readonly Value[] };

export interface Prediction {
  /** The world after the step. The one before it is untouched. */
  readonly world: World;
  readonly outcome: Outcome;
  /** The state diff. */
  readonly changes: readonly Change[];
  /** The tree of calls, if the step is one. */
  readonly message: Message | undefined;
}

const NOTHING: Outcome = { ok: true, answer: undefined, logs: [] };

/**
 * @example
 * const { world, outcome } = predict(startingWorld(), call(accounts.admin, 'bond.pause'));
 * @throws NotModelled for a call that the model does not cover.
 */
export function predict(world: World, step: Step): Prediction {
  if (isCall(step)) return transact(world, step);
  // An upgrade to a correct build changes nothing.
  if (!('wait' in step)) return { world, outcome: NOTHING, changes: [], message: undefined };
  const [later, changes] = produceWithPatches(world, (draft: World) => {
    draft.timestamp += step.wait;
    draft.blockNumber += 1n;
  });
  return { world: later, outcome: NOTHING, changes, message: undefined };
}

function transact(world: World, step: Call): Prediction {
  const balance = world.ether.get(step.from);
  if (step.value > balance) {
    throw new NotModelled(`${nameOf(step.from) ?? step.from} cannot send ${step.value} wei, as it has only ${balance}`);
  }
  const fn = functionOf(step);
  let origin = Frame.origin(world, step.from);
  let answer: Answer;
  const result = catching(() =>
    produceWithPatches(world, (draft: World) => {
      origin = Frame.origin(draft, step.from);
      if (fn) answer = origin.callWithValue(targetOf(step), step.value, fn.signature, step.args);
      else origin.send(targetOf(step), step.value, '0x');
    }),
  );
  const [message] = origin.sent;
  if (result instanceof Revert) {
    return { world, outcome: { ok: false, error: result.error, args: result.args }, changes: [], message };
  }
  return {
    world: result[0],
    outcome: { ok: true, answer, logs: origin.logs },
    changes: changesBetween(world, result[0], result[1]),
    message,
  };
}

/** A step that calls a function, with its arguments type-checked. */
export function call<Label extends FunctionLabel>(from: Call['from'], label: Label, ...args: ArgsOf<Label>): Call {
  return { from, call: label, args: args as Value[], value: 0n };
}

/**
 * What a view function answers.
 * @throws Revert if it reverts.
 */
export function view<Label extends FunctionLabel>(world: World, label: Label, ...args: ArgsOf<Label>): AnswerOf<Label> {
  return Frame.view(world, known(functionsByLabel, label), args as Value[]) as AnswerOf<Label>;
}

export function withVariant(world: World, variant: Variant): World {
  return produce(world, (draft: World) => {
    draft.variant = variant;
  });
}

/** The outcome in bytes. */
export function receiptOf(fn: AbiFunction | undefined, outcome: Outcome): Receipt {
  if (!outcome.ok) return { ok: false, data: encodeRevert(outcome.error, outcome.args), logs: [] };
  const logs = outcome.logs.map(({ event, args }) => encodeLog(contracts[event.contract], event, args));
  return { ok: true, data: fn ? encodeAnswer(fn, outcome.answer) : '0x', logs };
}
