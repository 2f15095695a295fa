/** Checks what a config names against the build: the entries of `accept`, and the functions that invariants are on. */
import type { Invariant } from '../../model/core/invariant.ts';
import type { System } from '../../model/core/system.ts';
import type { Acceptance } from '../lockstep/accept.ts';
import { asList, asString, FieldError, type JsonObject, kindOf, mismatch, unknownName } from '../trace/fields.ts';
import { ADDRESS } from '../trace/format.ts';
import { Reader, readValues } from '../trace/read-values.ts';
import { checkKeys } from './resolve.ts';

const OF_CALLS = { call: '', when: '', reason: '' };
const KINDS = {
  event: { event: '', ...OF_CALLS },
  missingEvent: { missingEvent: '', ...OF_CALLS },
  changedEvent: { changedEvent: '', ...OF_CALLS },
  error: { error: '', ...OF_CALLS },
  missingError: { missingError: '', ...OF_CALLS },
  getter: { getter: '', args: '', reason: '' },
  invariant: { invariant: '', call: '', reason: '' },
  deployment: { deployment: '', reason: '' },
};

const labelsIn = (system: System): string[] => [
  ...new Set(Array.from(system.functions.values(), ({ label }) => label)),
];

function requireOneOf(kind: string, name: string, field: string, choices: readonly string[]): void {
  if (!choices.includes(name)) throw unknownName(kind, name, field, new Set(choices));
}

function asFunction(json: unknown, field: string): void {
  if (typeof json !== 'function') throw mismatch(json, field, 'a function');
}

/** @param systems The build's, and the second build's. An entry may name what either has. */
export function readAcceptance(
  json: unknown,
  field: string,
  systems: readonly [System, System],
  invariants: readonly Invariant[],
): Acceptance {
  const kind = kindOf(json, field, KINDS);
  const entry = json as JsonObject;
  checkKeys(entry, field, {
    ...Object.fromEntries(Object.keys(KINDS[kind]).map((key) => [key, asString])),
    when: asFunction,
    args: asList,
  });
  if (/^[\s…]*$/.test(asString(entry.reason, `${field}.reason`)))
    throw new FieldError(`${field}.reason`, 'must say why the difference is right');
  const name = asString(entry[kind], `${field}.${kind}`);
  const [system] = systems;
  const callables = systems.flatMap((one) => [...labelsIn(one), ...one.addresses.keys()]);
  if ('when' in KINDS[kind] || entry.call !== undefined)
    requireOneOf('function', asString(entry.call, `${field}.call`), `${field}.call`, callables);

  // What the build's ABI lacks goes by its selector, and a `require` by its message.
  const isNamed = !/^(0x|Error\("|$)|\.0x/.test(name);
  const events = systems.flatMap((one) =>
    [...one.events.values()].flatMap((event) => [event.name, `${event.contract}.${event.name}`]),
  );
  const errors = systems
    .flatMap((one) => Array.from(one.errors.values(), (error) => error.name))
    .filter((error) => error !== 'Error');
  if (/event/i.test(kind) && isNamed) requireOneOf('event', name, `${field}.${kind}`, events);
  if (/error/i.test(kind) && isNamed) requireOneOf('error', name, `${field}.${kind}`, errors);
  if (kind === 'invariant')
    requireOneOf(
      'invariant',
      name,
      `${field}.invariant`,
      invariants.map(({ id }) => id),
    );
  if (kind !== 'getter') return entry as Acceptance;

  const getters = labelsIn(system).filter((label) => system.functions.get(label)?.view);
  requireOneOf('getter', name, `${field}.getter`, [...getters, ...system.probes.keys(), 'ether']);
  const { inputs = [ADDRESS] } = system.functions.get(name) ?? system.probes.get(name) ?? {};
  return (
    entry.args === undefined
      ? entry
      : { ...entry, args: readValues(`${name} takes`, inputs, entry.args, `${field}.args`, new Reader(system)) }
  ) as Acceptance;
}

/** An invariant on a function that does not exist would never be evaluated. */
export function checkSubjects(invariants: readonly Invariant[], systems: readonly System[]): void {
  const labels = systems.flatMap(labelsIn);
  for (const { id, on = [] } of invariants)
    for (const label of on) requireOneOf('function', label, `invariant ${id}: on`, labels);
}
