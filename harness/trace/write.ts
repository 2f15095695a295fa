/** Writes a trace, one step to a line, with names wherever the world has them. */
import { type AbiFunction, functionsByLabel, known } from '../../model/abi/catalog.ts';
import type { RawLog, Receipt } from '../../model/abi/coding.ts';
import { DEFAULT_SETUP, functionOf, isCall, type Setup } from '../../model/steps.ts';
import { FORMAT, UINT } from './format.ts';
import {
  type Notation,
  recognizeLog,
  recognizeRevert,
  recognizeValues,
  spellAddress,
  spellValue,
  spellValues,
} from './spelling.ts';
import type { Trace, TraceStep } from './trace.ts';

const json: Notation<unknown> = {
  word: (text) => text,
  flag: (value) => value,
  integer: String,
  bytes: (data) => data,
  list: (items) => items,
  call: (call, args) => ({ call, args }),
};

function logJson(log: RawLog): object {
  const event = recognizeLog(log);
  if (!event) return { address: spellAddress(log.address), topics: log.topics, data: log.data };
  return { event: event.entry.label, args: spellValues(json, event.entry.inputs, event.args) };
}

function expectJson(fn: AbiFunction | undefined, { ok, data, logs }: Receipt): object {
  if (ok) {
    const outputs = fn?.outputs ?? [];
    const values = recognizeValues(outputs, data);
    return { returns: values ? spellValues(json, outputs, values) : data, events: logs.map(logJson) };
  }
  const error = recognizeRevert(data);
  if (!error) return { reverts: data === '0x' ? '' : data };
  return { reverts: error.entry.name, args: spellValues(json, error.entry.inputs, error.args) };
}

/** Keys whose value is undefined are not written. */
function stepJson(step: TraceStep): object {
  const { note } = step;
  if (!isCall(step)) return 'wait' in step ? { wait: String(step.wait), note } : { upgrade: true, note };
  const fn = functionOf(step);
  return {
    from: spellAddress(step.from),
    call: step.call,
    args: fn && spellValues(json, fn.inputs, step.args),
    value: step.value === 0n ? undefined : spellValue(json, UINT, step.value),
    expect: step.expect && expectJson(fn, step.expect),
    note,
  };
}

function setupJson({ deployWith = {}, ...options }: Setup): object | undefined {
  const changed = Object.entries(options).filter(([key, value]) => value !== DEFAULT_SETUP[key as keyof Setup]);
  const deployments = Object.entries(deployWith).map(([contract, args]) => [
    contract,
    spellValues(json, known(functionsByLabel, `${contract}.initialize`).inputs, args),
  ]);
  const entries = [...changed, ...(deployments.length > 0 ? [['deployWith', Object.fromEntries(deployments)]] : [])];
  return entries.length === 0 ? undefined : Object.fromEntries(entries);
}

export function formatTrace({ title, invariants, setup, steps }: Trace): string {
  const head = JSON.stringify({ format: FORMAT, title, invariants, setup: setupJson(setup) }, undefined, 2).slice(
    0,
    -'\n}'.length,
  );
  const lines = steps.map((step) => `    ${JSON.stringify(stepJson(step))}`);
  return `${head},\n  "steps": [\n${lines.join(',\n')}\n  ]\n}\n`;
}
