/**
 * An invariant is a claim about one call: the state before it, its outcome, and the state after it. It is given what
 * was *observed*, and never asks the model what should have happened, so it catches a mistake that the model and the
 * contract share. It counts as evaluated only when its precondition holds.
 */
import type { Asset } from '../assets.ts';
import type { AnswerOf, ArgsOf, FunctionLabel } from '../contracts/index.ts';
import type { Message } from '../messages.ts';
import type { Setup } from '../steps.ts';
import type { Address, Answer, Bytes32, Value } from '../values.ts';

/** The state at one moment, as getters and probes report it. */
export interface Observed {
  readonly timestamp: bigint;
  /** What a view function answers. If it reverts or answers garbage, the invariant that asked is broken. */
  view<Label extends FunctionLabel>(label: Label, ...args: ArgsOf<Label>): AnswerOf<Label>;
  /** As `view`, for a function that may rightly revert. */
  tryView<Label extends FunctionLabel>(label: Label, ...args: ArgsOf<Label>): AnswerOf<Label> | undefined;
  ether(account: Address): bigint;
  /** The escrow's hidden reserve. For an ERC-721 it is 1 if anything is reserved. */
  reserved(asset: Asset): bigint;
  /** The escrow's hidden count of a module's active escrows. */
  activeEscrows(module: Address): bigint;
  /** The sum of the amounts in all escrow records of the asset. */
  escrowed(asset: Asset): bigint;
}

/** A call that an action made, directly or not. */
export interface InnerCall extends Pick<Message, 'from' | 'to' | 'fn' | 'error'> {
  readonly inner: readonly InnerCall[];
}

/** When an operation was seen to be scheduled, and the minimum delay at that moment. */
export interface Scheduling {
  readonly time: bigint;
  readonly minDelay: bigint;
}

/** A call to judge: a step, or a call that the timelock or the puppet makes while no escrow call is under way. */
export interface Action<Args = readonly Value[]> extends InnerCall {
  readonly args: Args;
  readonly value: bigint;
  readonly ok: boolean;
  readonly answer: Answer;
  readonly before: Observed;
  readonly after: Observed;
  /** The bond, and every asset whose books the step may have changed. */
  readonly assets: readonly Asset[];
  readonly setup: Setup;
  /** No call around this one reverted. */
  readonly lasts: boolean;
  lastScheduling(id: Bytes32): Scheduling | undefined;
}

export interface Invariant<Args = readonly Value[]> {
  readonly id: string;
  /** What must be true, in a sentence. */
  readonly claim: string;
  /** The precondition, in a phrase. */
  readonly when: string;
  /** The functions that it is about. By default, every call. */
  readonly on?: readonly FunctionLabel[];
  /** Both predicates may be called more than once for an action, so they must have no side effects. */
  applies(action: Action<Args>): boolean;
  holds(action: Action<Args>): boolean;
}

/**
 * Declares an invariant, with `args` typed after the functions in `on`.
 *
 * @example
 * invariant({
 *   id: 'DELAY-FLOOR',
 *   claim: 'The minimum delay is never less than an hour.',
 *   when: 'updateDelay succeeds',
 *   on: ['timelock.updateDelay'],
 *   applies: ({ ok }) => ok,
 *   holds: ({ after }) => after.view('timelock.getMinDelay') >= 3600n,
 * });
 */
export function invariant<Label extends FunctionLabel>(
  definition: Invariant<ArgsOf<Label>> & { readonly on?: readonly Label[] },
): Invariant {
  return definition as unknown as Invariant;
}

export function isAbout({ on }: Invariant, label: string | undefined): boolean {
  return on === undefined || on.some((subject) => subject === label);
}

export const succeeds = ({ ok }: Action<unknown>): boolean => ok;

/** How much a reading grew over the action. A fall is negative. */
export function growth({ before, after }: Action<unknown>, read: (state: Observed) => bigint): bigint {
  return read(after) - read(before);
}

export function anyInner(call: InnerCall, test: (inner: InnerCall) => boolean): boolean {
  return call.inner.some((inner) => test(inner) || anyInner(inner, test));
}
