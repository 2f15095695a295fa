/** The JSON Schema of a trace, for editors. It is built from the tables that the reader uses, which checks more. */
import { arrayOf, type Parameter } from '../../model/core/abi.ts';
import type { Member } from '../../model/core/member.ts';
import type { System } from '../../model/core/system.ts';
import { CALL_OPTIONS, FORMAT, KEYS, LIMITS, PATTERNS, TOPICS, WAIT_OPTIONS } from './format.ts';

type Schema = Readonly<Record<string, unknown>>;

const STRING: Schema = { type: 'string' };
const LIST: Schema = { type: 'array' };

function ref(name: string): Schema {
  return { $ref: `#/definitions/${name}` };
}

function matching(pattern: RegExp): Schema {
  return { type: 'string', pattern: pattern.source };
}

function object<Key extends string>(
  descriptions: Record<Key, string>,
  schemas: Record<NoInfer<Key>, Schema>,
  required: readonly NoInfer<Key>[],
): Schema {
  // Draft 7 ignores whatever stands beside a `$ref`.
  const properties = Object.entries<Schema>(schemas).map(([key, schema]) => [
    key,
    { description: descriptions[key as Key], ...('$ref' in schema ? { allOf: [schema] } : schema) },
  ]);
  return { type: 'object', properties: Object.fromEntries(properties), required, additionalProperties: false };
}

/** Picks the alternative by its marking key, which gives an editor better messages than `anyOf` does. */
function ifHas(key: string, then: Schema, otherwise: Schema): Schema {
  return { if: { type: 'object', properties: { [key]: true }, required: [key] }, then, else: otherwise };
}

function valueSchema(parameter: Parameter): Schema {
  const item = arrayOf(parameter)?.item;
  if (item) return { ...LIST, items: valueSchema(item), maxItems: LIMITS.items };
  if (parameter.components) return tuple(parameter.components);
  return ref(parameter.type.startsWith('uint') ? 'uint' : parameter.type);
}

function schemasOf<Key extends string>(types: Record<Key, Parameter>): Record<Key, Schema> {
  const schemas = Object.entries<Parameter>(types).map(([key, parameter]) => [key, valueSchema(parameter)]);
  return Object.fromEntries(schemas) as Record<Key, Schema>;
}

function tuple(parameters: readonly Parameter[]): Schema {
  if (parameters.length === 0) return { ...LIST, maxItems: 0 };
  return { ...LIST, items: parameters.map(valueSchema), minItems: parameters.length, additionalItems: false };
}

/** For each name that `key` can hold, what else the object must satisfy. Names with the same demands share a rule. */
function rulesBy(key: string, demands: readonly (readonly [name: string, demand: Schema])[]): Schema[] {
  const namesByDemand = new Map<string, string[]>();
  for (const [name, demand] of demands) {
    const text = JSON.stringify(demand);
    namesByDemand.set(text, [...(namesByDemand.get(text) ?? []), name]);
  }
  return [...namesByDemand].map(([text, names]) => ({
    if: { properties: { [key]: { enum: names } }, required: [key] },
    then: JSON.parse(text) as Schema,
  }));
}

function takes(parameters: readonly Parameter[]): Schema {
  return { properties: { args: tuple(parameters) }, ...(parameters.length > 0 && { required: ['args'] }) };
}

function gives(parameters: readonly Parameter[]): Schema {
  const returns = { anyOf: [tuple(parameters), ref('hex')] };
  return { properties: { expect: { type: 'object', properties: { returns } } } };
}

const valueDefinitions = ({ constants, addresses }: System): Record<string, Schema> => ({
  constant: { enum: [...constants.keys()] },
  string: STRING,
  hex: matching(PATTERNS.bytes),
  address: { anyOf: [{ enum: [...addresses.keys()] }, matching(PATTERNS.address)] },
  uint: {
    anyOf: [
      ref('constant'),
      matching(PATTERNS.uint),
      { type: 'integer', minimum: 0, maximum: Number.MAX_SAFE_INTEGER },
    ],
  },
  bool: { type: 'boolean' },
  bytes4: matching(PATTERNS.bytes4),
  bytes32: { anyOf: [ref('constant'), matching(PATTERNS.bytes32)] },
  bytes: { if: { type: 'object' }, then: ref('payload'), else: ref('hex') },
});

function stepDefinitions(system: System): Record<string, Schema> {
  const senders = [...system.addresses].filter(([, address]) => system.canSend(address)).map(([name]) => name);
  const callables = [
    ...Array.from(system.functions, ([label, fn]) => ({ ...fn, label })),
    ...Array.from(system.addresses.keys(), (label) => ({ label, inputs: [], outputs: [] })),
  ];
  const from = { anyOf: [{ enum: senders }, matching(PATTERNS.address)] };
  const call = ref('callable');
  return {
    callable: { enum: callables.map(({ label }) => label) },
    invocation: {
      type: 'object',
      allOf: rulesBy(
        'call',
        callables.map(({ label, inputs }) => [label, takes(inputs)]),
      ),
    },
    payload: { ...object(KEYS.payload, { call, args: LIST }, ['call']), allOf: [ref('invocation')] },
    call: {
      ...object(
        KEYS.call,
        { from, call, args: LIST, value: ref('uint'), ...schemasOf(CALL_OPTIONS), expect: ref('expect'), note: STRING },
        ['from', 'call'],
      ),
      allOf: [
        ref('invocation'),
        ...rulesBy(
          'call',
          callables.map(({ label, outputs }) => [label, gives(outputs)]),
        ),
      ],
    },
    wait: object(KEYS.wait, { wait: ref('uint'), ...schemasOf(WAIT_OPTIONS), note: STRING }, ['wait']),
    upgrade: {
      ...object(KEYS.upgrade, { upgrade: { enum: [true, 'schedule', 'execute'] }, from, note: STRING }, ['upgrade']),
      ...ifHas('from', { properties: { upgrade: { type: 'string' } } }, { properties: { upgrade: { const: true } } }),
    },
    step: ifHas('wait', ref('wait'), ifHas('upgrade', ref('upgrade'), ref('call'))),
  };
}

function expectDefinitions(system: System): Record<string, Schema> {
  const [errors, events] = [[...new Set(system.errors.values())], [...new Set(system.events.values())]];
  const reverts = { anyOf: [{ enum: ['', ...errors.map(({ name }) => name)] }, ref('hex')] };
  const logs = { ...LIST, items: ifHas('topics', ref('rawLog'), ref('event')) };
  return {
    expect: ifHas('reverts', ref('failure'), ref('success')),
    success: object(KEYS.success, { returns: { anyOf: [LIST, ref('hex')] }, events: logs }, ['returns']),
    failure: {
      ...object(KEYS.failure, { reverts, args: LIST }, ['reverts']),
      allOf: rulesBy('reverts', [['', takes([])], ...errors.map(({ name, inputs }) => [name, takes(inputs)] as const)]),
    },
    event: {
      ...object(KEYS.event, { event: { enum: events.map(({ label }) => label) }, args: LIST }, ['event']),
      allOf: rulesBy(
        'event',
        events.map(({ label, inputs }) => [label, takes(inputs)]),
      ),
    },
    rawLog: object(KEYS.rawLog, { address: ref('address'), topics: valueSchema(TOPICS), data: ref('hex') }, [
      'address',
      'topics',
      'data',
    ]),
  };
}

export function traceJsonSchema(system: System): Schema {
  const options = Object.entries(system.usualSetup).map(([key, value]) => [key, { type: 'boolean', default: value }]);
  const tested = system.testedWith(system.subjects.map(({ name }) => name));
  const perSubject = (describe: (name: string) => string, schemaOf: (subject: Member) => Schema): Schema =>
    object(
      Object.fromEntries(tested.map(({ name }) => [name, describe(name)])),
      Object.fromEntries(tested.map((subject) => [subject.name, schemaOf(subject)])),
      [],
    );
  const deployWith = perSubject(
    (name) => `The arguments of ${name}.initialize.`,
    ({ creation }) => tuple(creation?.inputs ?? []),
  );
  const initializers = perSubject(
    (name) => `An initializer of the ${name}.`,
    () => STRING,
  );
  const fields = {
    $schema: STRING,
    format: { const: FORMAT },
    title: STRING,
    invariants: { ...LIST, items: STRING },
    setup: object(
      { ...system.definition.switches, ...KEYS.setup },
      { ...Object.fromEntries(options), deployWith, initializers },
      [],
    ),
    steps: { ...LIST, items: ref('step'), minItems: 1, maxItems: LIMITS.steps },
  };
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Lockstep trace',
    ...object(KEYS.trace, fields, ['format', 'steps']),
    definitions: { ...stepDefinitions(system), ...expectDefinitions(system), ...valueDefinitions(system) },
  };
}
