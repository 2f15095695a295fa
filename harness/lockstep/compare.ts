/** Compares the outcome and the logs of a call. */
import type { AbiFunction } from '../../model/core/abi.ts';
import { type RawLog, type Receipt, sameLog } from '../../model/core/coding.ts';
import { flatten } from '../../model/core/messages.ts';
import { type Prediction, receiptOf, tryPredict } from '../../model/core/predict.ts';
import { type Call, functionOf } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import { withSystem, type World } from '../../model/core/world.ts';
import { describeLog, describeOutcome } from '../trace/describe.ts';
import type { Receipts } from './accept.ts';
import type { FieldDifference } from './divergence.ts';

/** A difference, with the kind of thing that it is about. */
export interface Finding extends FieldDifference {
  readonly symptom: string;
}

const MAX_LOGS_SHOWN = 8;

export function sameOutcome(a: Receipt, b: Receipt): boolean {
  return a.ok === b.ok && a.data === b.data && a.halt === b.halt;
}

function sameLogOrNone(a: RawLog | undefined, b: RawLog | undefined): boolean {
  return a && b ? sameLog(a, b) : a === b;
}

export function sameReceipt(a: Receipt, b: Receipt): boolean {
  return (
    sameOutcome(a, b) && a.logs.length === b.logs.length && a.logs.every((log, i) => sameLogOrNone(log, b.logs[i]))
  );
}

function eventIn(system: System, log: RawLog | undefined): string {
  const member = log && system.at(log.address);
  return `${member?.name ?? 'unknown'}.${member?.events.get(log?.topics[0] ?? '')?.name ?? 'unknown'}`;
}

/** Compares an outcome and its logs three ways: the model's, the bytecode's, and any that the trace expects. */
export function compareReceipts(
  system: System,
  fn: AbiFunction | undefined,
  { model, bytecode }: Receipts,
  recording?: Receipt,
): Finding[] {
  const others = recording ? [bytecode, recording] : [bytecode];
  if (others.every((other) => sameReceipt(model, other))) return [];

  const finding = (field: string, symptom: string, show: (receipt: Receipt) => string): Finding => ({
    field,
    symptom,
    model: show(model),
    bytecode: show(bytecode),
    ...(recording && { recording: show(recording) }),
  });
  const findings: Finding[] = [];
  if (!others.every((other) => sameOutcome(model, other))) {
    const symptom = model.ok ? 'wrong answer' : 'wrong revert data';
    findings.push(finding('outcome', symptom, (receipt) => describeOutcome(system, fn, receipt)));
  }
  // Where one side reverted, the other's logs add nothing.
  if (others.some((other) => other.ok !== model.ok)) return findings;
  const length = Math.max(...[model, ...others].map(({ logs }) => logs.length));
  for (let i = 0; i < length && findings.length < MAX_LOGS_SHOWN; i++) {
    if (others.every((other) => sameLogOrNone(model.logs[i], other.logs[i]))) continue;
    const show = ({ logs: { [i]: log } }: Receipt): string => (log ? describeLog(system, log) : 'none');
    findings.push(finding(`log ${i + 1}`, `${eventIn(system, model.logs[i] ?? bytecode.logs[i])} log`, show));
  }
  return findings;
}

/** The logs of an initialization are not specified. */
export function initializes({ message }: Prediction): boolean {
  return (
    message !== undefined && flatten(message).some(({ fn, error }) => fn?.name === 'initialize' && error === undefined)
  );
}

/** What the call would do in the same state under other rules, if they cover it. */
export function predictionUnder(system: System, before: World, step: Call): Prediction | undefined {
  const isKnown = system.functions.has(step.call) || system.addresses.has(step.call);
  return isKnown ? tryPredict(withSystem(before, system), step) : undefined;
}

export function receiptUnder(system: System, before: World, step: Call): Receipt | undefined {
  const prediction = predictionUnder(system, before, step);
  return prediction && receiptOf(functionOf(system, step), prediction);
}
