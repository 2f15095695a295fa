/** Writes a trace, one step to a line, with names wherever the world has them. */
import type { AbiFunction } from '../../model/core/abi.ts';
import type { RawLog, Receipt } from '../../model/core/coding.ts';
import { functionOf, isCall, isScheduledUpgrade, type Setup } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import { FORMAT, UINT } from './format.ts';
import { optionsOf } from './options.ts';
import { type Notation, recognizeLog, recognizeRevert, recognizeValues, spellAddress, Speller } from './spelling.ts';
import type { Trace, TraceStep } from './trace.ts';

const json: Notation<unknown> = {
  word: (text) => text,
  flag: (value) => value,
  integer: String,
  bytes: (data) => data,
  string: (text) => text,
  list: (items) => items,
  call: (call, args) => ({ call, args }),
};

function logJson(system: System, log: RawLog): object {
  const event = recognizeLog(system, log);
  if (!event || system.events.get(event.entry.label) !== event.entry)
    return { address: spellAddress(system, log.address), topics: log.topics, data: log.data };
  return { event: event.entry.label, args: new Speller(system, json).values(event.entry.inputs, event.args) };
}

function expectJson(system: System, fn: AbiFunction | undefined, { ok, data, logs }: Receipt): object {
  if (ok) {
    const outputs = fn?.outputs ?? [];
    const values = recognizeValues(outputs, data);
    return {
      returns: values ? new Speller(system, json).values(outputs, values) : data,
      events: logs.map((log) => logJson(system, log)),
    };
  }
  const error = recognizeRevert(system, data);
  if (!error) return { reverts: data === '0x' ? '' : data };
  // Two contracts may each have an error of one name.
  const { name, signature, selector } = error.entry;
  return {
    reverts: system.errors.get(name)?.selector === selector ? name : signature,
    args: new Speller(system, json).values(error.entry.inputs, error.args),
  };
}

/** Keys whose value is undefined are not written. */
function stepJson(system: System, step: TraceStep): object {
  const { note } = step;
  if (isScheduledUpgrade(step)) return { upgrade: step.upgrade, from: spellAddress(system, step.from), note };
  const options = Object.fromEntries(
    optionsOf(step).map(({ key, parameter, value }) => [key, new Speller(system, json).value(parameter, value)]),
  );
  if (!isCall(step)) return 'wait' in step ? { wait: String(step.wait), ...options, note } : { upgrade: true, note };
  const fn = functionOf(system, step);
  return {
    from: spellAddress(system, step.from),
    call: step.call,
    args: fn && new Speller(system, json).values(fn.inputs, step.args),
    value: step.value === 0n ? undefined : new Speller(system, json).value(UINT, step.value),
    ...options,
    expect: step.expect && expectJson(system, fn, step.expect),
    note,
  };
}

function setupJson(system: System, { deployWith = {}, initializers, ...switches }: Setup): object | undefined {
  const deployments = Object.entries(deployWith).map(([name, args]) => [
    name,
    new Speller(system, json).values(system.member(name).creation?.inputs ?? [], args),
  ]);
  const entries = [
    ...Object.entries(switches).filter(([, isOn]) => !isOn),
    ...(deployments.length > 0 ? [['deployWith', Object.fromEntries(deployments)]] : []),
    ...(initializers ? [['initializers', initializers]] : []),
  ];
  return entries.length === 0 ? undefined : Object.fromEntries(entries);
}

export function formatTrace(system: System, { title, invariants, setup, steps }: Trace): string {
  const head = JSON.stringify(
    { format: FORMAT, title, invariants, setup: setupJson(system, setup) },
    undefined,
    2,
  ).slice(0, -'\n}'.length);
  const lines = steps.map((step) => `    ${JSON.stringify(stepJson(system, step))}`);
  return `${head},\n  "steps": [\n${lines.join(',\n')}\n  ]\n}\n`;
}
