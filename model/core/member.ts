/** A contract in its place in a system: its description, fitted to a build, with its ABI indexed. */
import { type AbiEntry, type AbiFunction, type ContractEntry, entryOf, typesOf } from './abi.ts';
import type { Contract } from './contract.ts';
import type { Compiled, Traits } from './description.ts';
import { remembering } from './remembering.ts';
import type { Call, Setup } from './steps.ts';
import type { Address, Value } from './values.ts';

/** A place that a user's contract can take. */
export interface Role {
  readonly title: string;
  /** The contract whose tests need this one: itself, unless it only supports another. */
  readonly testedWith: string;
  /** Matches the functions that unrelated contracts are unlikely to have. By default, all. */
  readonly telling?: RegExp;
}

/** How a config wants a contract to be deployed. Values are written as in a trace, or as the model holds them. */
export interface DeploymentOptions {
  /** The arguments of its initializer, or of its constructor if it has none. */
  readonly args?: readonly unknown[] | undefined;
  /** The arguments of the constructor of a contract that has an initializer too. */
  readonly constructorArgs?: readonly unknown[] | undefined;
  /** The initializer's name or signature, or false for none. */
  readonly initializer?: string | false | undefined;
  /** By default `beacon` for a contract with an initializer, and `none` for any other. */
  readonly proxy?: 'beacon' | 'erc1967' | 'none' | undefined;
  /** Calls to make once it is deployed, written as a trace's steps. By default they come from its deployer. */
  readonly calls?: readonly Partial<Record<keyof Call, unknown>>[] | undefined;
  /** `read` takes its starting state from the chain, even where the model could predict it. */
  readonly start?: 'read' | undefined;
  /** Where the config says all this, for messages. */
  readonly place?: string;
}

export interface Placement {
  readonly model: Contract;
  /** The contract is its first creation, so the address depends on no bytecode. */
  readonly deployer: Address;
  /** The name of the artifact that comes with Lockstep, if one does. */
  readonly bundled?: string | undefined;
  /** Nothing for a fixture, which no build replaces. */
  readonly role?: Role | undefined;
  /** The usual arguments of `initialize`. */
  args?(setup: Setup): readonly Value[];
  /** Other arguments to try. */
  readonly otherArgs?: readonly (readonly Value[])[];
  readonly deployment?: DeploymentOptions | undefined;
}

/** An entry that cannot be parsed is one more that the model does not know. */
const entriesIn = remembering(
  (abi: Compiled['abi']): AbiEntry[] =>
    abi.flatMap((item) => {
      try {
        return [entryOf(item as { type: string })];
      } catch {
        return [];
      }
    }),
  32,
);

/** Each entry under its name, its signature and its selector. Where two share one, the first has it. */
function indexed<T extends AbiEntry>(entries: readonly T[]): ReadonlyMap<string, T> {
  return new Map(
    entries.toReversed().flatMap((entry) => [entry.name, entry.signature, entry.selector].map((key) => [key, entry])),
  );
}

export class Member {
  readonly traits: Traits;
  /** The description's entries come first, and then those that only the build has. */
  readonly allFunctions: readonly AbiFunction[];
  readonly allEvents: readonly ContractEntry[];
  readonly allErrors: readonly AbiEntry[];
  readonly functions: ReadonlyMap<string, AbiFunction>;
  readonly events: ReadonlyMap<string, ContractEntry>;
  readonly errors: ReadonlyMap<string, AbiEntry>;
  /** The build's events by their first topic. One may differ from the model's only in what is indexed. */
  readonly builtEvents: ReadonlyMap<string, ContractEntry>;
  /** The build's constructor. */
  readonly builtConstructor: AbiEntry | undefined;
  /** The names of the build's errors. */
  readonly builtErrors: readonly string[];
  /** Its whole ABI is known, since it is fitted to a build. */
  readonly isBuilt: boolean;
  /** Calls that the model has no rule for can be judged all the same. */
  readonly hasGuarantees: boolean;
  readonly hasFallback: boolean;
  readonly hasReceive: boolean;
  /** The constructor, and then the initializer, as far as the model has them. */
  readonly creations: readonly AbiEntry[];
  /** The one of those that the build has. */
  readonly creation: AbiEntry | undefined;
  /** It is tested for its own sake. */
  readonly isSubject: boolean;

  constructor(
    readonly name: string,
    readonly address: Address,
    readonly placement: Placement,
    readonly model: Contract,
    build: Compiled | undefined,
  ) {
    const built = build ? entriesIn(build.abi) : [];
    const isIn = (entries: readonly AbiEntry[], { kind, signature }: AbiEntry): boolean =>
      entries.some((other) => other.signature === signature && other.kind === kind);
    const placed = (kind: AbiEntry['kind']): ContractEntry[] =>
      [...model.abi, ...built.filter((entry) => !isIn(model.abi, entry))]
        .filter((entry) => entry.kind === kind)
        .map((entry, i, all) => {
          const isFirst = all.findIndex((other) => other.name === entry.name) === i;
          return { ...entry, contract: name, address, label: `${name}.${isFirst ? entry.name : entry.signature}` };
        });
    const statusOf = (fn: AbiEntry): AbiFunction['status'] => {
      const isDescribed = isIn(model.abi, fn) && !model.removed.has(fn.signature);
      if (isIn(built, fn)) return isDescribed ? 'modelled' : 'unmodelled';
      return isDescribed && !build ? 'modelled' : 'absent';
    };

    this.traits = model.traits;
    this.allFunctions = placed('function').map((fn) => ({ ...fn, status: statusOf(fn) }));
    this.allEvents = placed('event');
    this.allErrors = placed('error');
    this.functions = indexed(this.allFunctions);
    this.events = indexed(this.allEvents);
    this.errors = indexed(this.allErrors);
    this.builtEvents = new Map(
      built
        .filter(({ kind }) => kind === 'event')
        .map((event) => [event.selector, { ...(this.events.get(event.selector) as ContractEntry), ...event }]),
    );
    this.builtConstructor = built.find(({ kind }) => kind === 'constructor');
    this.builtErrors = build?.errors ?? [];
    this.isBuilt = build !== undefined;
    this.hasGuarantees = model.invariants.some(({ isGuarantee }) => isGuarantee);
    this.hasFallback =
      model.rules.at(-1)?.has('fallback') === true || built.some(({ kind }) => (kind as string) === 'fallback');
    // A contract that says nothing of itself, such as a helper, may take ether or not.
    this.hasReceive = model.rules.at(-1)?.size === 0 && built.some(({ kind }) => (kind as string) === 'receive');
    this.creations = [
      ...model.abi.filter(({ kind }) => kind === 'constructor'),
      ...model.abi
        .filter(
          ({ kind, name, signature }) => kind === 'function' && name === 'initialize' && !model.removed.has(signature),
        )
        .reverse(),
    ];
    const entrances = [this.builtConstructor, ...built.filter(({ kind }) => kind === 'function')];
    const present = this.creations.filter((creation) =>
      entrances.some((entrance) => this.creationFor(entrance) === creation),
    );
    this.creation = present[0] ?? this.creations[0];
    this.isSubject = placement.role?.testedWith === name;
  }

  /** The model's constructor or initializer that predicts what the build's does. Nothing stands for no constructor. */
  creationFor(entrance: AbiEntry | undefined): AbiEntry | undefined {
    if (entrance?.kind === 'function' && entrance.name !== 'initialize') return undefined;
    const types = entrance ? typesOf(entrance) : '()';
    return this.creations.find(
      (creation) =>
        typesOf(creation) === types && (types !== '()' || creation.kind === (entrance?.kind ?? 'constructor')),
    );
  }

  /** The label of the getter with that name that takes so many arguments. */
  getterFor(name: string, count: number): string {
    const first = this.functions.get(name);
    const fn =
      first?.inputs.length === count
        ? first
        : this.allFunctions.find((one) => one.name === name && one.inputs.length === count);
    return (fn ?? first)?.label ?? name;
  }
}
