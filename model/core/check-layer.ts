/** Finds the mistakes in a description or an extension. A config is run without being type-checked. */
import { type AbiEntry, parseEntry } from './abi.ts';
import type { Contract } from './contract.ts';
import type { AnyLayer } from './description.ts';
import { checkInvariants } from './invariant.ts';
import { ModelError } from './revert.ts';
import { suggestion } from './suggestion.ts';

const COMMON = [
  'abi',
  'state',
  'optional',
  'rules',
  'invariants',
  'observation',
  'generators',
  'shrinking',
  'reverts',
  'alwaysReverts',
];
const OF_DESCRIPTIONS = [...COMMON, 'traits', 'variants', 'unsupported'];
const OF_EXTENSIONS = [...COMMON, 'without', 'events', 'errors'];
const OF_GENERATORS = [
  ...['arguments', 'values', 'flows', 'derive', 'builders', 'handlers', 'besideHandlers', 'marathons', 'tour'],
  ...['stories', 'survey', 'initialize', 'share', 'pools', 'kindOfCaller', 'situation'],
];
const OF_OBSERVATIONS = [
  ...['watch', 'afterInitialLog', 'afterOthersChange', 'probes', 'probesInSolidity', 'totals', 'redundant'],
  ...['keyedBy', 'readings', 'details', 'remember'],
];

function refuse(place: string, cause: string): never {
  throw new ModelError(`${place}: ${cause}`);
}

function requireKnown(place: string, kind: string, names: Iterable<string>, choices: readonly string[]): void {
  for (const name of names)
    if (!choices.includes(name)) refuse(place, `unknown ${kind} "${name}"${suggestion(name, choices)}`);
}

function checkDeclaration(declaration: string, index: number): void {
  try {
    if (['function', 'event', 'error', 'constructor'].includes(parseEntry(declaration).kind)) return;
  } catch {
    // The parser's message points to its own documentation, and does not say what is wrong.
  }
  const example =
    'such as "function pay(address to) returns (bool)", "event Paid(address indexed to)" or "error Late()"';
  refuse(`abi[${index}]`, `${JSON.stringify(declaration)} is not a declaration ${example}`);
}

function checkGenerators(generators: AnyLayer['generators'] = {}): void {
  requireKnown('generators', 'key', Object.keys(generators), OF_GENERATORS);
  const flows: unknown = generators.flows ?? [];
  const isWeighted = (one: unknown): boolean => Array.isArray(one) && one[0] >= 0 && typeof one[1] === 'function';
  if (!Array.isArray(flows) || !flows.every(isWeighted)) refuse('generators.flows', 'must be a list of [weight, flow]');
  for (const [name, given] of Object.entries<unknown>(generators.arguments ?? {}))
    if (typeof given !== 'function' && !('generate' in Object(given)))
      refuse(`generators.arguments.${name}`, 'must be a fast-check arbitrary, or a function that gives one');
}

function checkForm(layer: AnyLayer, isExtension: boolean): void {
  const place = isExtension ? 'extend' : 'defineContract';
  if (typeof layer !== 'object' || layer === null) refuse(place, 'takes an object');
  const method = Object.entries(layer).find(
    ([key, value]) => typeof value === 'function' && !OF_DESCRIPTIONS.includes(key),
  );
  if (method) refuse(place, `${method[0]} must be written inside "rules: { … }"`);
  requireKnown(place, 'key', Object.keys(layer), isExtension ? OF_EXTENSIONS : OF_DESCRIPTIONS);
  checkGenerators(layer.generators);
  requireKnown('observation', 'key', Object.keys(layer.observation ?? {}), OF_OBSERVATIONS);
  for (const [name, errors] of Object.entries(layer.reverts ?? {}))
    if (!Array.isArray(errors)) refuse(`reverts.${name}`, 'must be a list');
  for (const key of ['abi', 'optional', 'without', 'alwaysReverts'] as const)
    if (!Array.isArray(layer[key] ?? [])) refuse(key, 'must be a list');
  layer.abi?.forEach(checkDeclaration);
  checkInvariants(layer.invariants ?? []);
  for (const table of ['rules', 'events', 'errors'] as const) {
    for (const [name, rule] of Object.entries(layer[table] ?? {}))
      if (typeof rule !== 'function') refuse(`${table}.${name}`, 'must be a function');
  }
  for (const [name, field] of Object.entries(layer.state ?? {})) {
    if (typeof field !== 'object' || field === null || !('initial' in field) || field.shownBy === undefined)
      refuse(`state.${name}`, 'must be { initial, shownBy }, where shownBy names its getter, or is [] if it has none');
    if (![field.shownBy].flat().every((showing) => ['string', 'function'].includes(typeof showing)))
      refuse(`state.${name}.shownBy`, "must be a getter's name, a function, or a list of those");
    if (field.initial instanceof Map || field.initial instanceof Set)
      refuse(`state.${name}.initial`, 'must be a Mapping, such as new Mapping(0n), in place of a Map or a Set');
    if (typeof field.initial === 'number') refuse(`state.${name}.initial`, `must be a bigint: ${field.initial}n`);
  }
}

function checkNames(layer: AnyLayer, base: Contract | undefined, contract: Contract): void {
  const names = (of: Contract | undefined, test: (entry: AbiEntry) => boolean): string[] =>
    (of?.abi ?? []).filter(test).map(({ name }) => name);
  const functions = names(contract, ({ kind }) => kind === 'function');
  const rules = [...(contract.rules.at(-1)?.keys() ?? [])];
  const own = (layer.abi ?? []).map(parseEntry).filter(({ kind }) => kind === 'function' || kind === 'constructor');
  const needed = own.map(({ kind, name }) => (kind === 'constructor' ? 'construct' : name));
  const inherited = [...(base?.rules.at(-1)?.keys() ?? [])];
  if (base)
    requireKnown('rules', 'function', Object.keys(layer.rules ?? {}), [
      ...new Set([...needed, ...inherited, 'receive']),
    ]);
  for (const [name, { shownBy }] of Object.entries(layer.state ?? {})) {
    const getters = [shownBy].flat().filter((showing) => typeof showing === 'string');
    requireKnown(
      `state.${name}.shownBy`,
      'getter',
      getters,
      names(contract, ({ view }) => view),
    );
  }
  for (const name of needed) if (!rules.includes(name)) refuse('rules', `${name} is in the ABI, but has no rule`);
  requireKnown(
    'events',
    'event',
    Object.keys(layer.events ?? {}),
    names(base, ({ kind }) => kind === 'event'),
  );
  requireKnown(
    'errors',
    'error',
    Object.keys(layer.errors ?? {}),
    names(base, ({ kind }) => kind === 'error'),
  );
  const signatures = contract.abi.filter(({ kind }) => kind === 'function').map(({ signature }) => signature);
  for (const key of ['optional', 'without'] as const)
    requireKnown(key, 'function', layer[key] ?? [], [...functions, ...signatures]);
  requireKnown('alwaysReverts', 'function', layer.alwaysReverts ?? [], functions);
  requireKnown('generators.arguments', 'function', Object.keys(layer.generators?.arguments ?? {}), functions);
}

/** @throws ModelError */
export function checkLayer<Result extends Contract>(
  layer: unknown,
  base: Contract | undefined,
  stack: (layer: AnyLayer) => Result,
): Result {
  checkForm(layer as AnyLayer, base !== undefined);
  const contract = stack(layer as AnyLayer);
  checkNames(layer as AnyLayer, base, contract);
  return contract;
}
