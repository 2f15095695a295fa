/** A system is all that the harness runs: named accounts, contracts in their places, and how the world begins. */
import * as ContractAddress from 'ox/ContractAddress';
import type { AbiEntry, AbiFunction, ContractEntry } from './abi.ts';
import { decodeCall, selectorOf } from './coding.ts';
import { type Contract, lastOfEach } from './contract.ts';
import type { AnyLayer, Compiled } from './description.ts';
import type { Weighted } from './generate/random.ts';
import type { Flow, Scenario, Script } from './generate/scenario.ts';
import type { Invariant } from './invariant.ts';
import { Member, type Placement } from './member.ts';
import type { Observation, Probe } from './observation.ts';
import { remembering } from './remembering.ts';
import { errorName, ModelError } from './revert.ts';
import type { ShrinkingHints } from './shrinking.ts';
import type { Call, ScheduledUpgrade, Setup } from './steps.ts';
import { suggestion } from './suggestion.ts';
import { type Address, type Hex, ZERO_ADDRESS } from './values.ts';
import type { World } from './world.ts';

/** A contract that owns the beacons, and upgrades them by an operation that must be scheduled first. */
export interface Upgrader {
  readonly contract: string;
  /** The call that a step stands for, given each beacon and what it is to be sent. */
  callFor(step: ScheduledUpgrade, world: World, beacons: readonly Address[], payloads: readonly Hex[]): Call;
  /** Tries to upgrade, and lets a flow run while the operation waits. */
  flow(scenario: Scenario, meanwhile: Flow): Script;
}

export interface SystemDefinition {
  /** Accounts have no code. All but the zero address have ether. */
  readonly accounts: Readonly<Record<string, Address>>;
  /** An account without any powers. */
  readonly outsider: Address;
  /** The accounts that the starting world gives powers and tokens to. A shrunk trace prefers them, in this order. */
  readonly plainAccounts: readonly Address[];
  /** Words that traces may write by name. */
  readonly constants?: Readonly<Record<string, Hex>>;
  readonly contracts: Readonly<Record<string, Placement>>;
  /** The switches of a trace's `setup`, each with what it means. All are on by default. */
  readonly switches?: Readonly<Record<string, string>>;
  /** The switches that a random sequence turns off. */
  switchesFor?(index: number, subjects: readonly string[]): Partial<Setup>;
  /** The steps that follow deployment. */
  genesis?(setup: Setup, deployed: World): readonly Call[];
  /** Flows for sequences that test several contracts together. */
  readonly jointFlows?: Weighted<Flow>;
  readonly upgrader?: Upgrader;
  /** The token that a step can put at any address. It must have no state of its own. */
  readonly movableToken?: string;
  /** Beside those of the contracts. One takes the place of theirs with the same ID. */
  readonly invariants?: readonly Invariant[];
}

/** Looks up something that a description names, so that a miss is a mistake in it. */
export function known<T>(table: ReadonlyMap<string, T>, name: string, kind = 'function'): T {
  const entry = table.get(name);
  if (entry !== undefined) return entry;
  const choices = [...table.keys()].filter((key) => !/^0x|\(/.test(key));
  throw new ModelError(`unknown ${kind} "${name}"${suggestion(name, choices)}`);
}

const firstCreationOf = remembering(
  (from: Address) => ContractAddress.fromCreate({ from, nonce: 0n }).toLowerCase() as Address,
);

function indexBy<T>(entries: readonly T[], keysOf: (entry: T) => string[]): ReadonlyMap<string, T> {
  const index = new Map<string, T>();
  for (const entry of entries) for (const key of keysOf(entry)) if (!index.has(key)) index.set(key, entry);
  return index;
}

const labelsOf = ({ label, contract, signature }: ContractEntry): string[] => [label, `${contract}.${signature}`];

export class System {
  readonly members: ReadonlyMap<string, Member>;
  /** The contracts that are tested for their own sake. */
  readonly subjects: readonly Member[];
  /** Every account and contract. */
  readonly addresses: ReadonlyMap<string, Address>;
  readonly constants: ReadonlyMap<string, Hex>;
  /** The accounts, without the zero address. */
  readonly people: readonly Address[];
  /** By label, and by contract and signature. */
  readonly functions: ReadonlyMap<string, AbiFunction>;
  readonly events: ReadonlyMap<string, ContractEntry>;
  /** By name, signature and selector. */
  readonly errors: ReadonlyMap<string, AbiEntry>;
  readonly invariants: readonly Invariant[];
  readonly observations: readonly (readonly [Member, Observation])[];
  readonly probes: ReadonlyMap<string, Probe & { readonly member: Member }>;
  readonly shrinking: readonly ShrinkingHints[];
  readonly usualSetup: Setup;
  private readonly byAddress: ReadonlyMap<string, Member>;
  private readonly bySelector: ReadonlyMap<string, AbiFunction>;
  private readonly names: ReadonlyMap<Address, string>;
  private readonly constantNames: ReadonlyMap<bigint, string>;
  private readonly relatives = new Map<string, System>();

  /** @param builds The compiled contracts that the descriptions are fitted to. */
  constructor(
    readonly definition: SystemDefinition,
    private readonly builds: Readonly<Record<string, Compiled | undefined>> = {},
    fit = (model: Contract, build: Compiled | undefined): [Contract, Compiled?] => [
      build ? model.fittedTo(build) : model,
      build,
    ],
  ) {
    const members = Object.entries(definition.contracts).map(([name, placement]) => {
      const [model, build] = fit(placement.model, builds[name]);
      return new Member(name, firstCreationOf(placement.deployer), placement, model, build);
    });
    const functions = members.flatMap(({ allFunctions }) => allFunctions);
    const layers = members.flatMap((member) => member.model.layers.map((layer): [Member, AnyLayer] => [member, layer]));
    this.members = indexBy(members, ({ name }) => [name]);
    this.byAddress = indexBy(members, ({ address }) => [address]);
    this.subjects = members.filter(({ isSubject }) => isSubject);
    this.addresses = new Map([
      ...Object.entries(definition.accounts),
      ...members.map(({ name, address }) => [name, address] as const),
    ]);
    this.names = new Map(Array.from(this.addresses, ([name, address]) => [address, name]));
    this.constants = new Map(Object.entries(definition.constants ?? {}));
    this.constantNames = new Map(Array.from(this.constants, ([name, word]) => [BigInt(word), name]));
    this.people = Object.values(definition.accounts).filter((account) => account !== ZERO_ADDRESS);
    this.functions = indexBy(functions, labelsOf);
    this.bySelector = indexBy(
      [...functions.filter(({ status }) => status !== 'unmodelled'), ...functions],
      ({ selector }) => [selector],
    );
    this.events = indexBy(
      members.flatMap(({ allEvents }) => allEvents),
      labelsOf,
    );
    this.errors = indexBy(
      members.flatMap(({ allErrors }) => allErrors),
      ({ name, signature, selector }) => [name, signature, selector],
    );
    this.invariants = lastOfEach(
      [...members.flatMap(({ model }) => model.invariants), ...(definition.invariants ?? [])],
      ({ id }) => id,
    );
    this.observations = layers.flatMap(([member, { observation }]) =>
      observation ? [[member, observation] as const] : [],
    );
    this.probes = new Map(
      this.observations.flatMap(([member, { probes = {} }]) =>
        Object.entries(probes).map(([name, probe]) => [name, { ...probe, member }]),
      ),
    );
    this.shrinking = layers.flatMap(([, { shrinking }]) => shrinking ?? []);
    const switches = Object.keys(definition.switches ?? {}).map((name) => [name, true]);
    this.usualSetup = { ...Object.fromEntries(switches), initialize: true } as Setup;
  }

  fittedTo(builds: Readonly<Record<string, Compiled | undefined>>): System {
    return new System(this.definition, builds);
  }

  /** What recordings are written for: the builds' versions, without the small ways in which correct builds differ. */
  get reference(): System {
    return this.relative('reference', (model, build) => [
      build ? model.fittedTo(build, ({ cosmetic }) => !cosmetic) : model,
    ]);
  }

  /** The contracts before a user extended them. */
  get unextended(): System {
    return this.relative('unextended', (model, build) => [
      (build ? model.fittedTo(build) : model).withoutExtensions(),
      build,
    ]);
  }

  withoutExtensionsOf(members: readonly Member[]): System {
    const plain = members.map(({ name, placement }) => [
      name,
      { ...placement, model: placement.model.withoutExtensions() },
    ]);
    const contracts = { ...this.definition.contracts, ...Object.fromEntries(plain) } as SystemDefinition['contracts'];
    return new System({ ...this.definition, contracts }, this.builds);
  }

  member(name: string): Member {
    return known(this.members, name, 'contract');
  }

  /** The contracts that are tested with these: themselves, and those that support them. */
  testedWith(subjects: readonly string[]): Member[] {
    return [...this.members.values()].filter(({ placement }) => subjects.includes(placement.role?.testedWith ?? ''));
  }

  /** Whether the build has a function that the model knows. */
  has(label: string): boolean {
    return this.functions.get(label)?.status === 'modelled';
  }

  /** The contract at an address, or nothing if the address has no code. */
  at(address: Address): Member | undefined {
    return this.byAddress.get(address);
  }

  nameOf(address: Address): string | undefined {
    return this.names.get(address);
  }

  constantNameOf(value: bigint): string | undefined {
    return this.constantNames.get(value);
  }

  /** Any address without code can send a transaction, apart from zero. */
  canSend(address: Address): boolean {
    const member = this.at(address);
    return member ? member.traits.canSend === true : address !== ZERO_ADDRESS;
  }

  /** The function that calldata names. Contracts share selectors, so the one that it is sent to has the first claim. */
  functionIn(data: Hex, to?: Address): AbiFunction | undefined {
    const selector = selectorOf(data);
    return (to && this.at(to)?.functions.get(selector)) ?? this.bySelector.get(selector);
  }

  /** The name of the error in revert data: empty if there is no data, and the selector if the error is unknown. */
  errorIn(data: Hex): string {
    const error = this.errors.get(selectorOf(data));
    if (error === undefined) return data === '0x' ? '' : selectorOf(data);
    return errorName(error, (error.name === 'Error' && decodeCall(error, data)) || []);
  }

  /** The contract that an invariant belongs to, unless it is one of the system's own. */
  ownerOf(id: string): Member | undefined {
    return [...this.members.values()].find(({ model }) => model.invariants.some((invariant) => invariant.id === id));
  }

  private relative(name: string, fit: (model: Contract, build: Compiled | undefined) => [Contract, Compiled?]): System {
    const system = this.relatives.get(name) ?? new System(this.definition, this.builds, fit);
    this.relatives.set(name, system);
    return system;
  }
}

export function defineSystem(definition: SystemDefinition): System {
  return new System(definition);
}
