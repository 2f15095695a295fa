/**
 * A guarantee is what a contract promises of any call. It judges the steps that the model has no rule for: those that
 * reach a function, or a fallback, which only the build has. A wrapper that does no more than its caller could have
 * done by modelled calls breaks none.
 */
import type { AnswerOf, ArgsOf, FunctionLabel } from './abi-types.ts';
import type { AbiFunction } from './abi.ts';
import type { Action, Invariant, Observed } from './invariant.ts';
import type { Address, Hex, Value } from './values.ts';

/** A call that could change something, and that was not undone. */
export interface OutgoingCall {
  readonly to: Address;
  readonly value: bigint;
  readonly data: Hex;
  /** What the calldata asks for, if it is a function that any contract of the system has. */
  readonly fn: AbiFunction | undefined;
  readonly args: readonly Value[];
  /** Who had called the contract, and which of its functions. */
  readonly onBehalfOf: Address;
  readonly during: AbiFunction | undefined;
}

export interface GetterChange<Label> {
  readonly args: ArgsOf<Label>;
  readonly before: AnswerOf<Label>;
  readonly after: AnswerOf<Label>;
}

/** A whole step, and what it had one contract do. */
export interface Effects extends Action {
  /** Who called it, in this step or in an earlier one whose changes still stand. They may have passed their powers on. */
  readonly callers: readonly Address[];
  readonly callsOut: readonly OutgoingCall[];
  /** It logged that an initializer ran. */
  readonly initializes: boolean;
  /** It made a delegate call to another contract of the system. */
  readonly borrowsCode: boolean;
  /** It changed where its proxy finds its code. */
  readonly replacesCode: boolean;
  /** The getter's answers that changed, of those that it gives both before and after. */
  changes<Label extends FunctionLabel>(getter: Label): GetterChange<Label>[];
  /** Whether the getter's answer, or its refusal to give one, changed for any arguments. */
  alters(getter: FunctionLabel): boolean;
  /** Whether the test is passed before the step, after it, or at any moment in between. */
  ever(test: (state: Observed) => boolean): boolean;
}

export interface Guarantee extends Invariant {
  /** Once code is replaced, no getter can be trusted. Only these are judged then, and `after` is the same as `before`. */
  readonly isAboutCode?: boolean;
}

export function guarantee(
  definition: Pick<Guarantee, 'id' | 'claim' | 'isAboutCode'> & { holds(effects: Effects): boolean },
): Guarantee {
  const when = 'the contract is called in a step that the model has no rule for, and the call succeeds';
  return { ...definition, when, isGuarantee: true, applies: () => true } as Guarantee;
}
