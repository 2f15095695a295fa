/** How a contract's state is seen from outside: through getters, and through probes where it has none. */
import type { ArgsOf, FunctionLabel } from './abi-types.ts';
import type { Parameter } from './abi.ts';
import type { Receipt } from './coding.ts';
import type { Action, ActionDetails, Observed } from './invariant.ts';
import type { Log } from './messages.ts';
import type { Address, Answer, Hex, Value } from './values.ts';
import type { World } from './world.ts';

/** A question about state that both the model and the bytecode can answer. */
export interface Query {
  /** A getter, such as `escrow.getEscrow`, a probe's name, or `ether`. */
  readonly kind: string;
  readonly args: readonly Value[];
}

export function query<Label extends FunctionLabel>(kind: Label, ...args: ArgsOf<Label>): Query {
  return { kind, args: args as Value[] };
}

/** One write to a state field. */
export interface FieldChange<Key = readonly Value[]> {
  /** The key, if the field is a mapping. */
  readonly key: Key;
  /** The key had never been set. */
  readonly isNew: boolean;
  readonly before: World;
  readonly after: World;
}

/** A getter's name, if its arguments are the mapping's key, or else a function that says what to ask. */
export type Showing<Key = never> = string | ((change: FieldChange<Key>) => readonly Query[]);

/** A copy of the chain to ask questions of. Whatever is done to it is rolled back. */
export interface Sandbox {
  view(to: Address, data: Hex): Promise<Receipt>;
  call(from: Address, to: Address, data: Hex): Promise<Receipt>;
  replaceCode(address: Address, code: Hex): Promise<void>;
}

/** An answer that a probe did not expect. It differs from every number, so it is a finding. */
export interface Surprise {
  /** The name of the function that gave it. */
  readonly fn: string;
  readonly receipt: Receipt;
}

/** Works out a number that no getter gives, by calls that are then undone. */
export interface Probe {
  readonly inputs: readonly Parameter[];
  /** The names of the values of the first input, if that is an enum. */
  readonly enumeration?: readonly string[];
  predict(world: World, args: readonly Value[]): bigint;
  read(sandbox: Sandbox, args: readonly Value[]): Promise<bigint | Surprise>;
}

/** A sum over numbered records, which is kept up to date as they change. */
export interface Total {
  /** The getter that takes a record's number, counted from 1. */
  readonly record: string;
  /** The getter of the last number in use. */
  readonly last: string;
  /** Which sum a record counts towards, and with how much. */
  share(record: Value): { readonly key: readonly Value[]; readonly amount: bigint } | undefined;
}

/** A query whose answer a call may have changed, with its latest answer. */
export interface Touched extends Query {
  answer(): Answer;
}

export interface ActionContext {
  /** The model's state after the step. */
  readonly world: World;
  /** What `remember` has noted in this sequence. */
  readonly notes: ReadonlyMap<string, unknown>;
  touched(): Iterable<Touched>;
}

/** What a call may have used as the keys of its mappings. */
export interface Keys {
  readonly accounts: readonly Address[];
  readonly words: readonly bigint[];
}

export interface Observation {
  /** What is compared from the start, so that a write which the model does not predict still shows. */
  watch?(world: World, accounts: readonly Address[]): readonly Query[];
  /** What to compare because an initialization logged this. It may name someone whom nothing else would ask about. */
  afterInitialLog?(log: Log, world: World): readonly Query[];
  /** What to compare when a field of another contract changes. */
  afterOthersChange?(contract: string, field: string, change: FieldChange): readonly Query[];
  /** What to look at when a call that the model has no rule for writes where nothing that is watched reads. */
  keyedBy?(keys: Keys, world: World): readonly Query[];
  readonly probes?: Readonly<Record<string, Probe>>;
  /** For exported tests: a Solidity file, by its path in the package, with a function for each probe. */
  readonly probesInSolidity?: string;
  readonly totals?: Readonly<Record<string, Total>>;
  /** Getters that repeat what another one shows. A step's state diff lists them only where the two sides differ. */
  readonly redundant?: readonly string[];
  /** Further methods of the state that invariants are given. */
  readonly readings?: Partial<Observed> & ThisType<Observed>;
  /** Further fields of the call that invariants are given. */
  details?(context: ActionContext): Partial<ActionDetails>;
  /** Notes what later invariants need to know of a call. Like them, it may be run more than once. */
  remember?(action: Action, notes: Map<string, unknown>): void;
}
