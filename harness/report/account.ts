/** Puts what a step did into words. */
import type { Receipt } from '../../model/abi/coding.ts';
import { receiptOf } from '../../model/predict.ts';
import { functionOf, isCall, type Step } from '../../model/steps.ts';
import { type ObservedCall, observedCall } from '../lockstep/calls.ts';
import type { StepResult } from '../lockstep/session.ts';
import { contrast } from '../observe/fact.ts';
import { describeCalldata, describeLog, describeOutcome, describeStep } from './describe.ts';
import type { CallAccount, SideAccount, StepAccount } from './report.ts';

/** Getters that repeat what another one shows. They are listed only where the two sides differ. */
const REPETITIVE = /^(escrow\.(escrows|previewNextEscrowId|isAuthorizedModule)|timelock\.isOperation\w*)$/;
/** A contract that loops can make any number of calls and logs. */
const MAX_ITEMS = 300;

function capped<T>(items: readonly T[], more: (count: number) => T): T[] {
  return items.length > MAX_ITEMS ? [...items.slice(0, MAX_ITEMS), more(items.length - MAX_ITEMS)] : [...items];
}

function callsOf(calls: readonly ObservedCall[]): CallAccount[] {
  const accounts = calls.map(({ fn, inner, frame: { to, data, value, ok, output } }) => {
    const call = `${describeCalldata(to, data)}${value > 0n ? ` with ${value} wei` : ''}`;
    return { call, outcome: describeOutcome(fn, { ok, data: output, logs: [] }), inner: callsOf(inner) };
  });
  return capped(accounts, (count) => ({ call: `and ${count} more calls`, outcome: '', inner: [] }));
}

export function accountOf(step: Step, { before, prediction, execution, state }: StepResult): StepAccount {
  const changes = [...state.compared]
    .filter((fact) => !REPETITIVE.test(fact.kind) || state.mismatches.includes(fact))
    .flatMap((fact) => contrast(fact, [fact.predict(before), fact.predict(prediction.world), state.actual(fact)]))
    .map(({ field, values: [was = '', model = '', bytecode = ''] }) => ({ field, before: was, model, bytecode }));
  if (!isCall(step) || execution === undefined) return { step: describeStep(step), calls: [], changes };

  const fn = functionOf(step);
  const side = (receipt: Receipt): SideAccount => ({
    outcome: describeOutcome(fn, receipt),
    logs: capped(receipt.logs.map(describeLog), (count) => `and ${count} more logs`),
  });
  return {
    step: describeStep(step),
    model: side(receiptOf(fn, prediction.outcome)),
    bytecode: side(execution.receipt),
    calls: callsOf(execution.calls[0]?.inner.map(observedCall) ?? []),
    changes,
  };
}
