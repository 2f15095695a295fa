/** Random values, calls and outcomes over the whole bundled system. */
import fc from 'fast-check';
import type { Trace, TraceStep } from '../../../harness/trace/trace.ts';
import { type AbiFunction, type Parameter } from '../../../model/core/abi.ts';
import { encode, encodeCall, encodeLog, type RawLog, type Receipt } from '../../../model/core/coding.ts';
import { type Hex, toBytes32, type Value } from '../../../model/core/values.ts';
import { deuss } from '../../../model/deuss/index.ts';
import { constants } from '../../../model/names.ts';

const members = [...deuss.members.values()];
export const functions = members.flatMap(({ allFunctions }) => allFunctions);
const events = members.flatMap(({ allEvents }) => allEvents);
const errors = [...new Set(deuss.errors.values())];
const addresses = Object.fromEntries(deuss.addresses);

export function hex(minLength: number, maxLength = minLength): fc.Arbitrary<Hex> {
  return fc
    .uint8Array({ minLength, maxLength, size: 'max' })
    .map((bytes): Hex => `0x${Buffer.from(bytes).toString('hex')}`);
}

const text = fc.string({ unit: 'binary' });
const word = fc.oneof(
  fc.bigInt(0n, 300n),
  fc.bigInt(0n, 2n ** 256n - 1n),
  fc.constantFrom(...Object.values(constants)).map(BigInt),
);
const address = fc.oneof(fc.constantFrom<Hex>(...Object.values(addresses)), hex(20));

/** Data that is right, or has bytes added, or has its last word replaced. */
function sometimesSpoilt(data: fc.Arbitrary<Hex>): fc.Arbitrary<Hex> {
  return fc.oneof(
    { weight: 4, arbitrary: data },
    fc.tuple(data, hex(1, 40)).map(([head, tail]): Hex => `${head}${tail.slice(2)}`),
    fc.tuple(data, word).map(([head, last]) => `0x${head.slice(2, -64)}${toBytes32(last).slice(2)}` as Hex),
    hex(0, 70),
  );
}

function payload(depth: number): fc.Arbitrary<Hex> {
  if (depth > 2) return hex(0, 8);
  const calldata = fc
    .constantFrom(...functions)
    .chain((fn) => values(fn.inputs, depth + 1).map((args) => encodeCall(fn, args)));
  return sometimesSpoilt(calldata);
}

function value({ type, components }: Parameter, depth: number): fc.Arbitrary<Value> {
  if (type.endsWith('[]')) return fc.array(value({ type: type.slice(0, -2) }, depth), { maxLength: 3 });
  if (components) return values(components, depth);
  if (type === 'uint8') return fc.bigInt(0n, 255n);
  if (type === 'string') return text;
  if (type === 'bytes') return payload(depth);
  return { address, bool: fc.boolean(), bytes4: hex(4), bytes32: word.map(toBytes32) }[type] ?? word;
}

export function values(parameters: readonly Parameter[], depth = 0): fc.Arbitrary<Value[]> {
  return fc.tuple(...parameters.map((parameter) => value(parameter, depth)));
}

export const log: fc.Arbitrary<RawLog> = fc.oneof(
  fc
    .constantFrom(...events)
    .chain((event) => values(event.inputs).map((args) => encodeLog(event.address, event, args)))
    .chain((exact) => sometimesSpoilt(fc.constant(exact.data)).map((data) => ({ ...exact, data }))),
  fc.record({ address, topics: fc.array(hex(32), { maxLength: 4 }), data: hex(0, 200) }, { noNullPrototype: true }),
);

export function receipt(fn: AbiFunction | undefined): fc.Arbitrary<Receipt> {
  const outputs = fn?.outputs ?? [];
  const answer = sometimesSpoilt(values(outputs).map((list) => encode(outputs, list)));
  const revert = sometimesSpoilt(
    fc.constantFrom(...errors).chain((error) => values(error.inputs).map((args) => encodeCall(error, args))),
  );
  return fc.oneof(
    fc.tuple(answer, fc.array(log, { maxLength: 2 })).map(([data, logs]) => ({ ok: true, data, logs })),
    revert.map((data) => ({ ok: false, data, logs: [] })),
  );
}

function callOf(call: string, fn?: AbiFunction): fc.Arbitrary<TraceStep> {
  const fields = {
    from: address.filter((account) => deuss.canSend(account)),
    call: fc.constant(call),
    args: values(fn?.inputs ?? []),
    value: word,
  };
  return fc.record({ ...fields, expect: receipt(fn), note: text }, { requiredKeys: ['from', 'call', 'args', 'value'] });
}

const call = fc.oneof(
  { weight: 9, arbitrary: fc.constantFrom(...functions).chain((fn) => callOf(fn.label, fn)) },
  fc.constantFrom(...Object.keys(addresses)).chain((name) => callOf(name)),
);
const step = fc.oneof(
  call,
  call,
  fc.record({ wait: fc.bigInt(0n, 2n ** 60n) }),
  fc.constant({ upgrade: true } as const),
);

export const trace: fc.Arbitrary<Trace> = fc.record(
  {
    title: text,
    setup: fc.record({ protectEscrow: fc.boolean(), setAssetManager: fc.boolean(), initialize: fc.boolean() }),
    steps: fc.tuple(fc.array(step, { maxLength: 3 }), call).map(([steps, last]) => [...steps, last]),
  },
  { requiredKeys: ['setup', 'steps'] },
);
