/** Compares the outcome and the logs of a call, and names what is at fault. */
import { type AbiFunction, eventsOf } from '../../model/abi/catalog.ts';
import { type RawLog, type Receipt, sameLog } from '../../model/abi/coding.ts';
import type { InnerCall } from '../../model/invariants/invariant.ts';
import { contractAt, contracts } from '../../model/names.ts';
import { describeLog, describeOutcome } from '../report/describe.ts';
import { flatten, isRelayed, isToSubject } from './calls.ts';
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
  return sameOutcome(a, b) && a.logs.length === b.logs.length && a.logs.every((log, i) => sameLogOrNone(log, b.logs[i]));
}

function eventIn(log: RawLog | undefined): string {
  const contract = log && contractAt(log.address);
  return (contract && eventsOf[contract].get(log.topics[0] ?? '')?.label) ?? `${contract ?? 'unknown'}.unknown`;
}

export function compareReceipts(fn: AbiFunction | undefined, model: Receipt, bytecode: Receipt, recording?: Receipt): Finding[] {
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

function ordersIn(root: InnerCall): InnerCall[] {
  return flatten(root).filter((call) => call === root || (isRelayed(call) && isToSubject(call)));
}

const outcomeName = (error: string | undefined): string => (error === undefined ? 'success' : error || 'an empty revert');

/** The first call, however deeply nested, that ends differently on the two sides. */
export function firstWrongOutcome(model: InnerCall, bytecode: InnerCall): { culprit: string | undefined; symptom: string } | undefined {
  const actual = ordersIn(bytecode);
  const expected = ordersIn(model);
  // A wrong outcome cuts one side short, so calls are paired by their order among those to the same function.
  for (const call of expected) {
    const position = call === model ? actual.indexOf(bytecode) : actual.findIndex((other) => other !== bytecode && other.fn === call.fn);
    const [other] = position < 0 ? [] : actual.splice(position, 1);
    if (other === undefined || other.error === call.error) continue;
    const symptom = call.error === undefined ? `unexpected ${outcomeName(other.error)}` : `missing ${outcomeName(call.error)}`;
    return { culprit: call.fn?.label ?? contractAt(call.to), symptom };
  }
  return undefined;
}

/** The one function of the contract with the symptom that the step ran, if there is just one. */
export function onlySuspect(bytecode: InnerCall, symptom: string): string | undefined {
  const contract = /^(timelock|ether|TL-)/.test(symptom) ? contracts.timelock : contracts.escrow;
  const calls = ordersIn(bytecode).filter((call) => call.to === contract && call.fn?.view === false);
  const suspects = new Set(calls.map((call) => call.fn?.label));
  if (suspects.size > 1) return undefined;
  return [...suspects][0] ?? bytecode.fn?.label ?? contractAt(bytecode.to);
}
