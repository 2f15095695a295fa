/** The model's one entry point: given a world and a step, everything that the step does. */
import { enablePatches, produce, produceWithPatches } from 'immer';
import type { AnswerOf, ArgsOf, FunctionLabel } from './abi-types.ts';
import type { AbiEntry, AbiFunction } from './abi.ts';
import { type Change, changesBetween } from './changes.ts';
import { encodeAnswer, encodeLog, type Receipt } from './coding.ts';
import { decodingOf } from './encoding.ts';
import type { Observed } from './invariant.ts';
import type { Member } from './member.ts';
import { Frame, type Log, type Message } from './messages.ts';
import { catching, NoRule, NotModelled, Revert } from './revert.ts';
import { type Call, functionOf, isCall, type Step, targetOf } from './steps.ts';
import { known } from './system.ts';
import { type Address, type Answer, type Hex, LAST_PRECOMPILE, type Value } from './values.ts';
import { codeAt, LAST_BLOCK, type World } from './world.ts';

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
  readonly revert?: Revert;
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
  const { tokenAt } = step;
  if (tokenAt && (tokenAt <= LAST_PRECOMPILE || world.system.nameOf(tokenAt) || codeAt(world, tokenAt)))
    throw new NotModelled(`a token cannot be put at ${tokenAt}, which is in use`);
  const [later, changes] = produceWithPatches(world, (draft: World) => {
    draft.timestamp += step.wait;
    if (tokenAt) draft.tokenCopies.set(tokenAt, true);
    draft.blockNumber += step.blocks ?? 1n;
    draft.chainId = step.chainId ?? world.chainId;
    if (draft.blockNumber > LAST_BLOCK) throw new NotModelled('the block number would not fit in 48 bits');
  });
  return { world: later, outcome: NOTHING, changes, message: undefined };
}

/** As `predict`, but nothing for a call that the model does not cover. */
export function tryPredict(world: World, step: Step): Prediction | undefined {
  try {
    return predict(world, step);
  } catch (error) {
    if (error instanceof NotModelled) return undefined;
    throw error;
  }
}

/** As `predict`, but nothing for a call that reaches a function which only the build has. */
export function predictIfRuled(world: World, step: Step): Prediction | undefined {
  try {
    return predict(world, step);
  } catch (error) {
    if (error instanceof NoRule) return undefined;
    throw error;
  }
}

function transact(world: World, step: Call): Prediction {
  const { system } = world;
  const balance = world.ether.get(step.from);
  if (step.value > balance) {
    const sender = system.nameOf(step.from) ?? step.from;
    throw new NotModelled(`${sender} cannot send ${step.value} wei, as it has only ${balance}`);
  }
  if (step.gas !== undefined && [...system.members.values()].some(({ traits }) => traits.storedCalldata?.(world)))
    throw new NotModelled('a gas limit cannot be judged while a contract holds calls whose failure it would swallow');
  const fn = functionOf(system, step);
  if (!fn && (step.gap ?? step.dirty ?? step.cut) !== undefined)
    throw new NotModelled('a call to a bare name has no arguments to encode');
  const isRefused = fn && decodingOf(fn, step.args, step) === 'refuses';
  let origin!: Frame;
  let answer: Answer;
  const result = catching(() =>
    produceWithPatches(world, (draft: World) => {
      origin = Frame.origin(system, draft, step.from);
      if (isRefused) origin.callMalformed(fn, step.value);
      if (fn) answer = origin.callWithValue(fn.address, step.value, fn.signature, step.args);
      else {
        const data = origin.send(targetOf(system, step), step.value, step.trailing);
        if (data !== '0x') answer = data;
      }
    }),
  );
  const [message] = origin.message.inner;
  if (result instanceof Revert)
    return {
      world,
      outcome: { ok: false, error: result.error, args: result.args },
      changes: [],
      message,
      revert: result,
    };
  return {
    world: result[0],
    outcome: { ok: true, answer, logs: origin.logs },
    changes: changesBetween(world, result[0], result[1]),
    message,
  };
}

/** The world once a contract's constructor or initializer has run, or the revert. */
export function predictCreation(
  world: World,
  member: Member,
  creation: AbiEntry,
  args: readonly Value[],
  from: Address = member.placement.deployer,
): World | Revert {
  return catching(() => produce(world, (draft: World) => Frame.create(draft, member, creation, args, from)));
}

/**
 * What a view function answers.
 * @throws Revert if it reverts.
 */
export function view<Label extends FunctionLabel>(world: World, label: Label, ...args: ArgsOf<Label>): AnswerOf<Label> {
  return Frame.view(world, known(world.system.functions, label), args as Value[]) as AnswerOf<Label>;
}

/** The model's getters, in the form in which invariants are given the bytecode's. */
export function viewsOf(world: World): Pick<Observed, 'view' | 'tryView'> {
  return {
    view: (label, ...args) => view(world, label, ...args),
    tryView(label, ...args) {
      const answer = catching(() => view(world, label, ...args));
      return (answer as unknown) instanceof Revert ? undefined : (answer as AnswerOf<typeof label>);
    },
  };
}

/** A call's predicted outcome in bytes. */
export function receiptOf(fn: AbiFunction | undefined, { outcome, revert }: Prediction): Receipt {
  if (!outcome.ok) return { ok: false, data: revert?.data ?? '0x', logs: [] };
  const logs = outcome.logs.map(({ event, args }) => encodeLog(event.address, event, args));
  return {
    ok: true,
    data: fn ? encodeAnswer(fn, outcome.answer) : ((outcome.answer as Hex | undefined) ?? '0x'),
    logs,
  };
}
