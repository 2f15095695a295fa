/**
 * An invariant is a claim about one call: the state before it, its outcome, and the state after it. It is given what
 * was *observed*, and never asks the model what should have happened, so it catches a mistake that the model and the
 * contract share. It counts as evaluated only when its precondition holds.
 */
import type { AnswerOf, ArgsOf, FunctionLabel } from './abi-types.ts';
import type { Message } from './messages.ts';
import { ModelError } from './revert.ts';
import type { Setup } from './steps.ts';
import type { Address, Answer, Value } from './values.ts';

/** The state at one moment, as getters and probes report it. A contract's folder may add readings of its own. */
export interface Observed {
  readonly timestamp: bigint;
  /** What a view function answers. If it reverts or answers garbage, the invariant that asked is broken. */
  view<Label extends FunctionLabel>(label: Label, ...args: ArgsOf<Label>): AnswerOf<Label>;
  /** As `view`, for a function that may rightly revert. */
  tryView<Label extends FunctionLabel>(label: Label, ...args: ArgsOf<Label>): AnswerOf<Label> | undefined;
  ether(account: Address): bigint;
  hasCode(account: Address): boolean;
  probe(name: string, ...args: Value[]): bigint;
  total(name: string, ...key: Value[]): bigint;
}

/** A call that an action made, directly or not. */
export interface InnerCall extends Pick<Message, 'from' | 'to' | 'fn' | 'error'> {
  readonly inner: readonly InnerCall[];
}

/** What the contracts' folders add to a call, for their invariants. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface ActionDetails {}

/** A call to judge: a step, or a call that a relaying contract makes while no atomic one is at work. */
export interface Action<Args = readonly Value[]> extends InnerCall, ActionDetails {
  readonly args: Args;
  readonly value: bigint;
  readonly ok: boolean;
  readonly answer: Answer;
  readonly before: Observed;
  readonly after: Observed;
  readonly setup: Setup;
  /** No call around this one reverted. */
  readonly lasts: boolean;
}

export interface Invariant<Args = readonly Value[]> {
  readonly id: string;
  /** What must be true, in a sentence. */
  readonly claim: string;
  /** The precondition, in a phrase. */
  readonly when: string;
  /** The functions that it is about. By default, every call. */
  readonly on?: readonly FunctionLabel[];
  /** It judges only the steps that the model has no rule for. */
  readonly isGuarantee?: boolean;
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

const FORM = { id: 'string', claim: 'string', when: 'string', applies: 'function', holds: 'function' } as const;

/** @throws ModelError unless it is a list of invariants, each with an ID of its own. */
export function checkInvariants(invariants: readonly Invariant[]): void {
  if (!Array.isArray(invariants)) throw new ModelError('invariants: must be a list');
  for (const [i, one] of (invariants as (Partial<Invariant> | null)[]).entries()) {
    for (const [key, type] of Object.entries(FORM))
      if (typeof one?.[key as keyof Invariant] !== type)
        throw new ModelError(`invariants[${i}].${key}: must be a ${type}`);
    if (!Array.isArray(one?.on ?? []) || one?.on?.length === 0)
      throw new ModelError(`invariants[${i}].on: must be a list of one or more functions`);
    if (invariants.findIndex(({ id }) => id === one?.id) !== i)
      throw new ModelError(`two invariants have the ID ${one?.id}`);
  }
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
