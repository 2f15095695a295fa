/** What the shrinker cannot tell from an ABI. */
import type { AbiFunction, Parameter } from './abi.ts';
import type { Call } from './steps.ts';
import type { System } from './system.ts';
import type { Hex, Value } from './values.ts';
import type { World } from './world.ts';

/** A call, which may be a step or a payload nested in one. */
export interface Invocation {
  readonly fn: AbiFunction;
  readonly args: readonly Value[];
}

export type Transform = (invocation: Invocation) => Invocation;
export type Leaf = Exclude<Value, readonly Value[]>;

export interface ShrinkingHints {
  /** Ids that are issued in order. When steps are removed, the later ones are renumbered. */
  readonly counter?: { isId(parameter: string, invocation: Invocation): boolean; last(world: World): bigint };
  /** The id of the object that a call describes. All calls about it change together, and so does the id. */
  idOf?(invocation: Invocation): Hex | undefined;
  /** Simpler forms of a call that has an id, beside those with shorter lists. */
  simplerForms?(invocation: Invocation, system: System): Iterable<Transform>;
  /** Makes a call use what the starting world has ready. It is tried on all the calls of a trace at once. */
  plainer?(invocation: Invocation, system: System): Invocation;
  /** Another step that may play this one's part, and needs less preparation. */
  substituteFor?(step: Call): Call | undefined;
  /** The part that a parameter plays. Equal values that play the same part are replaced together. */
  partOf?(parameter: Parameter): string | undefined;
  /** The values of a part that the starting world has ready, the best first. */
  preferred?(part: string, invocations: readonly Invocation[]): readonly Leaf[] | undefined;
}
