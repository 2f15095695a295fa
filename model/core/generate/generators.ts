/** What a description can say about generating calls. All of it is optional: by default, calls come from the ABI. */
import type { Arbitrary } from 'fast-check';
import type { Parameter } from '../abi.ts';
import type { Message } from '../messages.ts';
import type { Address, Value } from '../values.ts';
import type { World } from '../world.ts';
import type { Random, Weighted } from './random.ts';
import type { CallBuilder, Flow, Scenario } from './scenario.ts';
import type { Story } from './stories.ts';

export type Drawn<T> = Arbitrary<T> | ((scenario: Scenario) => Arbitrary<T>);

export interface Generators<Rules = Record<string, (...args: Value[]) => unknown>> {
  /** A function's arguments, in place of those derived from its ABI. */
  readonly arguments?: {
    readonly [Name in keyof Rules]?: Rules[Name] extends (...args: infer Args) => unknown
      ? Drawn<Readonly<Args>>
      : never;
  };
  /** Likely values for a parameter of any function. They are mixed with those of its type. */
  values?(parameter: Parameter, scenario: Scenario): Arbitrary<Value> | undefined;
  /** Runs of steps, each with a weight. A single call has a weight of about 1 to 4. */
  readonly flows?: Weighted<Flow>;
  /** False if the flows call every function, so that no calls need to be derived from the ABI. */
  readonly derive?: boolean;
  /** Each prepares a call that should succeed. An extension's rules are searched for boundaries around these. */
  readonly builders?: readonly CallBuilder[];
  /** Flows that the report counts by name. Some sequences are made of these alone, with `besideHandlers`. */
  readonly handlers?: Readonly<Record<string, Flow>>;
  readonly besideHandlers?: Flow;
  /** Flows that are too long to leave to chance, so that each has its turn. */
  readonly marathons?: readonly Flow[];
  /** Flows that put a value from the bytecode to use. */
  readonly stories?: readonly Story[];
  /** Tries some functions with every mutation, and others at the next turn. */
  tour?(turn: number): Flow;
  /** Calls the functions that random flows might miss, so that even a short run calls them all. */
  readonly survey?: Flow;
  /** A call to `initialize`, with arguments of all sorts. */
  readonly initialize?: CallBuilder;
  /** How many sequences it gets, beside other contracts. 2 by default. */
  readonly share?: number;
  /** Values that one sequence draws on. They become fields of its scenario. */
  pools?(random: Random, world: World): Partial<Scenario>;
  /** What sets callers apart. A familiar call is run again for each kind of caller, and each situation. */
  kindOfCaller?(world: World, caller: Address): string;
  situation?(world: World, message: Message): string;
}
