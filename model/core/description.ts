/** All that can be said about a contract. `defineContract` takes it whole, and `extend` takes what differs. */
import type { Shape } from './abi-types.ts';
import type { AbiFunction } from './abi.ts';
import type { Generators } from './generate/generators.ts';
import type { Invariant } from './invariant.ts';
import type { Mapping } from './mapping.ts';
import type { Observation, Showing } from './observation.ts';
import type { ShrinkingHints } from './shrinking.ts';
import type { Call } from './steps.ts';
import type { System } from './system.ts';
import type { Transaction } from './transaction.ts';
import type { Address, Hex, Value } from './values.ts';
import type { World } from './world.ts';

type KeyOf<T> = T extends Mapping<infer Key, infer _Item> ? Key : readonly [];

export interface Field<T> {
  readonly initial: T;
  /**
   * What is compared when the field changes: one thing, a list, or `[]` if nothing shows it. A getter that is named
   * first must answer with the field's value. It needs no rule, and it is how a starting state is read.
   */
  readonly shownBy: NoInfer<Showing<KeyOf<T>> | readonly Showing<KeyOf<T>>[]>;
}

export type Fields<State> = { readonly [Name in keyof State]: Field<State[Name]> };

type RulesFor<Rules, Tx> = {
  readonly [Name in keyof Rules]?: Rules[Name] extends (...args: infer Args) => infer Answer
    ? (tx: Tx, ...args: Args) => Answer
    : never;
} & { readonly receive?: (tx: Tx) => void; readonly fallback?: (tx: Tx, data: Hex) => Hex | undefined };

type Handlers<Table, Tx> = {
  readonly [Name in keyof Table]?: (tx: Tx, ...args: Table[Name] extends unknown[] ? Table[Name] : never) => void;
};

/** A compiled contract, as far as a description looks at it. */
export interface Compiled {
  /** As the compiler wrote it. */
  readonly abi: readonly unknown[];
  /** Each with a signature such as `withdraw(uint256,uint256)`. */
  readonly functions: readonly { readonly signature: string; readonly view: boolean }[];
  /** The names of its errors. */
  readonly errors: readonly string[];
  /** Creation code, in hex without `0x`. */
  readonly bytecode: string;
}

export interface Layer<Own extends Shape, Base extends Shape = Own> {
  /** Functions that a build need not have, by name or signature. */
  readonly optional?: readonly string[];
  /**
   * One rule for each function, by name: `construct` for the constructor, and `receive` for plain ether. In a
   * description from nothing, `fallback` takes calldata that names no function.
   */
  readonly rules?: RulesFor<Own['rules'], Transaction<Own, Base['rules']>>;
  /** An invariant takes the place of an inherited one with the same ID. */
  readonly invariants?: readonly Invariant[];
  readonly observation?: Observation;
  readonly generators?: Generators<Own['rules']>;
  readonly shrinking?: ShrinkingHints;
  /** Per function, the errors that it can end in. A run lists those that it never reached. Empty is no data. */
  readonly reverts?: Readonly<Record<string, readonly string[]>>;
  /** Functions that no step can succeed in, so that a run does not list their success as never reached. */
  readonly alwaysReverts?: readonly string[];
}

export interface Extension<Own extends Shape, Base extends Shape> extends Layer<Own, Base> {
  /** Inherited functions that the build does not have, by name or signature. Their rules stay, as internal ones. */
  readonly without?: readonly string[];
  /** What happens in place of an event that an inherited rule emits. */
  readonly events?: Handlers<Base['events'], Transaction<Own, Base['rules']>>;
  /** What happens in place of an error that an inherited rule reverts with. It must revert too. */
  readonly errors?: Handlers<Base['errors'], Transaction<Own, Base['rules']>>;
}

/** How reports write a contract's values. A parameter goes by its name, and an unnamed answer by its function's. */
export interface DisplayHints {
  /** Matches the names, in the build's ABI too, of numbers of seconds. */
  readonly durations?: RegExp;
  /** The members of each enum, in order. */
  readonly enums?: Readonly<Record<string, readonly string[]>>;
  /** Words that have one bit for each member of an enum. */
  readonly sets?: Readonly<Record<string, readonly string[]>>;
  /** Hashes that a report calls by a prefix and a number, such as `op1`. */
  readonly ids?: {
    readonly prefix: string;
    calledWith(fn: AbiFunction, args: readonly Value[]): Hex | undefined;
    announcedBy(event: string, args: readonly Value[]): Hex | undefined;
  };
}

/** How a contract takes part in calls, and in reports. */
export interface Traits {
  /** It acts on someone's orders, so its calls are judged as a user's are. */
  readonly relays?: boolean;
  /** While it is at work its books are half written, so invariants skip the calls that are made meanwhile. */
  readonly atomic?: boolean;
  /** It may send transactions, which stands for its calls to itself. */
  readonly canSend?: boolean;
  /** Its answers need not be of the declared type. */
  readonly misbehaves?: boolean;
  /** Until its field `initialized` is set, nothing but `initialize` is specified. */
  readonly awaitsInitializer?: boolean;
  /** Whether it certainly lacks a function that other contracts have. If not, the model will not predict the call. */
  lacks?(others: readonly AbiFunction[]): boolean;
  /** The step that has it make a call. */
  order?(call: Call, system: System): Call;
  /** How many bytes of calldata a step may take out of its storage, and so must be given gas for. */
  storedCalldata?(world: World): number;
  readonly display?: DisplayHints;
}

export interface Description<Own extends Shape> extends Layer<Own> {
  readonly traits?: Traits;
  /** The extensions that describe a build of another version. They go beneath a user's. */
  variants?(build: Compiled): readonly Variant[];
  /** Why a build is of a version that no variant describes, if it is. */
  unsupported?(build: Compiled): string | undefined;
}

/** A description or an extension, without its types. */
export interface AnyLayer extends Omit<Description<Shape>, 'rules' | 'generators'> {
  readonly abi?: readonly string[];
  readonly state?: Readonly<
    Record<string, { readonly initial: unknown; readonly shownBy: Showing | readonly Showing[] }>
  >;
  readonly rules?: Readonly<Record<string, Rule>>;
  readonly generators?: Generators;
  readonly without?: readonly string[];
  readonly events?: Readonly<Record<string, Rule>>;
  readonly errors?: Readonly<Record<string, Rule>>;
}

export type Rule = (tx: Transaction, ...args: Value[]) => Value | undefined;

export interface Variant {
  /** Such as `OpenZeppelin 4.7 to 4.8`. */
  readonly name: string;
  /** The description, extended by what differs. */
  readonly model: { readonly layers: readonly AnyLayer[] };
  /** It only renames things, so a recording of the usual version holds for it too. */
  readonly cosmetic?: boolean;
  /** An entry of a mapping that its constructor sets, and that a correct build may leave unset. The chain decides. */
  mayLack?(deployer: Address): { readonly field: string; readonly key: readonly Value[] };
}
