/** Compares the outcome and the logs of a call. */
import { type AbiFunction, eventsOf } from '../../model/abi/catalog.ts';
import { type RawLog, type Receipt, sameLog } from '../../model/abi/coding.ts';
import { contractAt } from '../../model/names.ts';
import { predict, type Prediction, receiptOf, withVariant } from '../../model/predict.ts';
import { type Call, functionOf } from '../../model/steps.ts';
import { DEFAULT_VARIANT, type World } from '../../model/world.ts';
import { describeLog, describeOutcome } from '../report/describe.ts';
import type { TraceStep } from '../trace/trace.ts';
import { flatten } from './calls.ts';
import type { Difference } from './divergence.ts';

/** A difference, with the kind of thing that it is about. */
export interface Finding extends Difference {
  readonly symptom: string;
}

const MAX_LOGS_SHOWN = 8;

function sameOutcome(a: Receipt, b: Receipt): boolean {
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

function eventIn(log: RawLog | undefined): string {
  const contract = log && contractAt(log.address);
  return (contract && eventsOf[contract].get(log.topics[0] ?? '')?.label) ?? `${contract ?? 'unknown'}.unknown`;
}

function compareReceipts(
  fn: AbiFunction | undefined,
  model: Receipt,
  bytecode: Receipt,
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
    findings.push(finding('outcome', symptom, (receipt) => describeOutcome(fn, receipt)));
  }
  // Where one side reverted, the other's logs add nothing.
  if (others.some((other) => other.ok !== model.ok)) return findings;
  const length = Math.max(...[model, ...others].map(({ logs }) => logs.length));
  for (let i = 0; i < length && findings.length < MAX_LOGS_SHOWN; i++) {
    if (others.every((other) => sameLogOrNone(model.logs[i], other.logs[i]))) continue;
    const show = ({ logs }: Receipt): string => logs.slice(i, i + 1).map(describeLog)[0] ?? 'none';
    findings.push(finding(`log ${i + 1}`, `${eventIn(model.logs[i] ?? bytecode.logs[i])} log`, show));
  }
  return findings;
}

export function initializes({ message }: Prediction): boolean {
  return (
    message !== undefined && flatten(message).some(({ fn, error }) => fn?.name === 'initialize' && error === undefined)
  );
}

/** Compares a step's outcome and logs three ways: the model's, the bytecode's, and any that the trace expects. */
export function compareOutcome(
  step: Call & TraceStep,
  before: World,
  prediction: Prediction,
  actual: Receipt,
): Finding[] {
  const fn = functionOf(step);
  const predicted = receiptOf(fn, prediction.outcome);
  // The logs of an initialization are not specified.
  const ignoresLogs = initializes(prediction);
  const comparable = (receipt: Receipt): Receipt => (ignoresLogs ? { ...receipt, logs: [] } : receipt);
  let recorded = step.expect;
  if (recorded && !sameReceipt(recorded, predicted)) {
    // A recording of one correct timelock holds for the others.
    const usual = predict(withVariant(before, DEFAULT_VARIANT), step);
    if (sameReceipt(recorded, receiptOf(fn, usual.outcome))) recorded = undefined;
  }
  return compareReceipts(fn, comparable(predicted), comparable(actual), recorded && comparable(recorded));
}
