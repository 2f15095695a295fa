/** The ways in which a build may be meant to be deployed, going by its ABI and the config. */
import { type AbiEntry, type AbiFunction, allFit, type Parameter } from '../../model/core/abi.ts';
import { lastOfEach } from '../../model/core/contract.ts';
import { aroundCreation } from '../../model/core/generate/thresholds.ts';
import type { DeploymentOptions, Member } from '../../model/core/member.ts';
import { remembering } from '../../model/core/remembering.ts';
import type { Setup } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import type { Value } from '../../model/core/values.ts';
import { blankWorld } from '../../model/core/world.ts';
import type { Artifact } from '../build/build.ts';
import { FieldError, isObject, unknownName, within } from '../trace/fields.ts';
import { Reader, readValues } from '../trace/read-values.ts';
import { guesses, variations } from './guesses.ts';

export interface Way {
  readonly proxy: NonNullable<DeploymentOptions['proxy']>;
  readonly constructorArgs: readonly Value[];
  readonly initializer?: { readonly fn: AbiFunction; readonly args: readonly Value[] } | undefined;
  /** The model's constructor or initializer, if it has this one. */
  readonly creation?: { readonly entry: AbiEntry; readonly args: readonly Value[] } | undefined;
  /** Where the arguments come from: the user, the system's usual ones, or a guess. */
  readonly source: 'given' | 'usual' | 'guess';
}

/** What gives a contract its first values: an initializer, or else the constructor. */
type Entrance = AbiFunction | undefined;

const INITIALIZER = /^_*init(iali[sz]e\w*)?$/i;

const optionsOf = (member: Member): DeploymentOptions => member.placement.deployment ?? {};
const constructorInputs = (member: Member): readonly Parameter[] => member.builtConstructor?.inputs ?? [];
export const placeOf = (member: Member): string => optionsOf(member).place ?? member.name;

function initializersOf(member: Member): AbiFunction[] {
  const found = member.allFunctions.filter(
    ({ name, view, status }) => !view && status !== 'absent' && INITIALIZER.test(name),
  );
  const rank = (fn: AbiFunction): number => {
    const creation = member.creationFor(fn);
    return creation ? member.creations.indexOf(creation) : member.creations.length + Number(fn.name !== 'initialize');
  };
  return found.sort((a, b) => rank(a) - rank(b));
}

function named(member: Member, initializer: string, field: string): AbiFunction {
  const present = member.allFunctions.filter(({ status, view }) => status !== 'absent' && !view);
  const matches = present.filter(({ name, signature }) => name === initializer || signature === initializer);
  const count = optionsOf(member).args?.length;
  const fn = matches.find(({ inputs }) => inputs.length === count) ?? matches.at(-1);
  if (fn === undefined)
    throw unknownName(
      'function',
      initializer,
      field,
      present.map(({ name }) => name),
    );
  return fn;
}

/** The likeliest first. */
function entrancesOf(member: Member, setup?: Setup): Entrance[] {
  const { initializer, args } = optionsOf(member);
  const chosen = setup?.initializers?.[member.name];
  if (chosen !== undefined) return [within('setup', () => named(member, chosen, `initializers.${member.name}`))];
  if (initializer !== undefined)
    return [
      initializer === false ? undefined : within(placeOf(member), () => named(member, initializer, 'initializer')),
    ];
  const { builtConstructor, builtEvents } = member;
  const takesArguments = constructorInputs(member).length > 0;
  if (takesArguments && member.creationFor(builtConstructor)) return [undefined];
  const isInitializable =
    [...builtEvents.values()].some(({ name }) => name === 'Initialized') ||
    member.builtErrors.includes('InvalidInitialization');
  const initializers = takesArguments && !isInitializable ? [] : initializersOf(member);
  const fitting = initializers.filter(({ inputs }) => inputs.length === args?.length);
  if (fitting.length > 0) return fitting;
  return initializers.some((fn) => member.creationFor(fn)) ? initializers : [...initializers, undefined];
}

/** A UUPS contract can upgrade itself only behind an ERC-1967 proxy, but an upgrade step needs a beacon. */
function proxyFor(member: Member, entrance: Entrance, isUpgraded: boolean): Way['proxy'] {
  const usual = member.functions.has('proxiableUUID') && !isUpgraded ? 'erc1967' : 'beacon';
  return optionsOf(member).proxy ?? (entrance ? usual : 'none');
}

export const isBehindBeacon = (member: Member): boolean => proxyFor(member, entrancesOf(member)[0], true) === 'beacon';

/** The model's constructor or initializer that the build is deployed through, unless its state is to be read. */
export function usualCreation(member: Member): AbiEntry | undefined {
  return optionsOf(member).start === 'read'
    ? undefined
    : member.creationFor(entrancesOf(member)[0] ?? member.builtConstructor);
}

/** The initializers that a build has beside the one that it is usually deployed with. */
export function otherInitializers(member: Member): AbiFunction[] {
  return optionsOf(member).args
    ? []
    : entrancesOf(member)
        .slice(1)
        .filter((fn) => fn !== undefined);
}

/** An older version's constructor takes just the first of the arguments. */
function cutTo({ inputs }: AbiEntry, args: readonly Value[] | undefined): Value[] | undefined {
  const first = args?.slice(0, inputs.length);
  return first && inputs.length > 0 && allFit(inputs, first) ? first : undefined;
}

function variedArguments(system: System, member: Member, creation: AbiEntry): (readonly Value[])[] {
  const listed = (member.placement.otherArgs ?? []).flatMap((args) =>
    [cutTo(creation, args) ?? []].filter(({ length }) => length > 0),
  );
  if (listed.length > 0) return listed;
  const given = optionsOf(member).args && givenArguments(system, member, 'args', creation.inputs);
  // An argument that names a contract may have to be that one.
  const namesContract = (value: Value | undefined): boolean =>
    [value].flat(3).some((leaf) => system.at(leaf as `0x${string}`));
  return variations(system, creation.inputs).map((args) =>
    args.map((arg, i) => (given && namesContract(given[i]) ? (given[i] as Value) : arg)),
  );
}

/** Around the limits that a user's rules set. */
const argumentsAtLimits = remembering((member: Member) =>
  remembering((system: System): Value[][] => {
    const creation = usualCreation(member) as AbiEntry;
    const { args } = optionsOf(member);
    const usual = args
      ? givenArguments(system, member, 'args', creation.inputs)
      : (cutTo(creation, member.placement.args?.(system.usualSetup)) ?? guesses(system, creation.inputs)[0] ?? []);
    return aroundCreation(blankWorld(system), member, creation, usual);
  }),
);

/** Other arguments to deploy a contract with, if the model can predict what they do. */
export function otherArguments(system: System, member: Member): (readonly Value[])[] {
  const creation = usualCreation(member);
  if (creation === undefined || creation.inputs.length === 0) return [];
  const atLimits = member.model.derived.length > 0 ? argumentsAtLimits(member)(system) : [];
  const all = [...variedArguments(system, member, creation), ...atLimits];
  return lastOfEach(all, (args) => args.join(';'));
}

function givenArguments(
  system: System,
  member: Member,
  key: 'args' | 'constructorArgs',
  inputs: readonly Parameter[],
  taker = 'it',
): Value[] {
  return within(placeOf(member), () =>
    readValues(`${taker} takes`, inputs, optionsOf(member)[key], key, new Reader(system)),
  );
}

/** What hardhat-deploy recorded, if it fits. It writes a big number as an object. */
function recordedArguments(system: System, { args }: Artifact, inputs: readonly Parameter[]): Value[][] {
  const plain = (json: unknown): unknown =>
    Array.isArray(json)
      ? json.map(plain)
      : isObject(json)
        ? (json.hex ?? json._hex ?? Object.values(json).map(plain))
        : json;
  try {
    return args ? [readValues('', inputs, plain(args), 'args', new Reader(system))] : [];
  } catch (error) {
    if (error instanceof FieldError) return [];
    throw error;
  }
}

/** The arguments that may suit the constructor of an implementation, which takes no part in the starting state. */
export function implementationArguments(system: System, member: Member, artifact: Artifact): Value[][] {
  const inputs = constructorInputs(member);
  if (optionsOf(member).constructorArgs)
    return [givenArguments(system, member, 'constructorArgs', inputs, 'its constructor')];
  return [...recordedArguments(system, artifact, inputs), ...guesses(system, inputs)];
}

function* waysThrough(
  system: System,
  member: Member,
  artifact: Artifact,
  setup: Setup,
  entrance: Entrance,
  isUpgraded: boolean,
): Generator<Way> {
  const options = optionsOf(member);
  const inputs = entrance?.inputs ?? constructorInputs(member);
  const entry = options.start === 'read' ? undefined : member.creationFor(entrance ?? member.builtConstructor);
  const proxy = proxyFor(member, entrance, isUpgraded);
  const implementations = entrance ? implementationArguments(system, member, artifact) : [];
  const wayWith = (
    args: readonly Value[],
    source: Way['source'],
    constructorArgs = implementations[0] ?? args,
  ): Way => ({
    proxy,
    constructorArgs,
    initializer: entrance && { fn: entrance, args },
    creation: entry && { entry, args },
    source,
  });

  const varied = setup.deployWith?.[member.name];
  if (varied) return yield* entry && entry === member.creation ? [wayWith(varied, 'given')] : [];
  if (
    !setup.initialize &&
    entry &&
    entrance?.status === 'modelled' &&
    member.isSubject &&
    member.traits.awaitsInitializer
  )
    return yield { proxy, constructorArgs: implementations[0] ?? [], source: 'usual' };
  const isOther = setup.initializers?.[member.name] !== undefined;
  const taker = entrance?.signature ?? 'its constructor';
  const given = options.args && !isOther ? givenArguments(system, member, 'args', inputs, taker) : undefined;
  const usual = entry && cutTo(entry, member.placement.args?.(setup));
  const first = given ? wayWith(given, 'given') : usual && wayWith(usual, 'usual');
  if (first) yield first;
  const guessed = given
    ? []
    : [...(entrance ? [] : recordedArguments(system, artifact, inputs)), ...guesses(system, inputs)];
  for (const args of guessed) yield wayWith(args, 'guess');
  for (const constructorArgs of implementations.slice(1))
    yield wayWith(given ?? usual ?? guessed[0] ?? [], first?.source ?? 'guess', constructorArgs);
}

/** The ways to try, in order. */
export function* waysToDeploy(
  system: System,
  member: Member,
  artifact: Artifact,
  setup: Setup,
  isUpgraded = false,
): Generator<Way> {
  for (const entrance of entrancesOf(member, setup))
    yield* waysThrough(system, member, artifact, setup, entrance, isUpgraded);
}

/** A call to each initializer, to try on an implementation. */
export function initializerCalls(system: System, member: Member): NonNullable<Way['initializer']>[] {
  return entrancesOf(member).flatMap((fn, i) => {
    if (fn === undefined) return [];
    const given =
      i === 0 && optionsOf(member).args?.length === fn.inputs.length
        ? givenArguments(system, member, 'args', fn.inputs)
        : undefined;
    const args = given ?? cutTo(fn, member.placement.args?.(system.usualSetup)) ?? guesses(system, fn.inputs)[0] ?? [];
    return [{ fn, args }];
  });
}
