/** Puts what a step did into words. */
import type { Receipt } from '../../model/core/coding.ts';
import { receiptOf } from '../../model/core/predict.ts';
import { functionOf, isCall, type Step } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import { type ObservedCall, observedCall } from '../lockstep/calls.ts';
import type { StepResult } from '../lockstep/session.ts';
import { contrast } from '../observe/fact.ts';
import { describeCalldata, describeLog, describeOutcome, describeStep } from '../trace/describe.ts';
import type { CallAccount, SideAccount, StepAccount } from './report.ts';

/** A contract that loops can make any number of calls and logs. */
const MAX_ITEMS = 300;

function capped<T>(items: readonly T[], more: (count: number) => T): T[] {
  return items.length > MAX_ITEMS ? [...items.slice(0, MAX_ITEMS), more(items.length - MAX_ITEMS)] : [...items];
}

function callsOf(system: System, calls: readonly ObservedCall[]): CallAccount[] {
  const accounts = calls.map(({ fn, inner, frame: { to, data, value, ok, output } }) => {
    const call = `${describeCalldata(system, to, data)}${value > 0n ? ` with ${value} wei` : ''}`;
    return {
      call,
      outcome: describeOutcome(system, fn, { ok, data: output, logs: [] }),
      inner: callsOf(system, inner),
    };
  });
  return capped(accounts, (count) => ({ call: `and ${count} more calls`, outcome: '', inner: [] }));
}

export function accountOf(step: Step, { before, prediction, execution, state }: StepResult): StepAccount {
  const { system } = before;
  const redundant = system.observations.flatMap(([, observation]) => observation.redundant ?? []);
  const changes = [...state.compared]
    .filter((fact) => !redundant.includes(fact.kind) || state.mismatches.includes(fact))
    .flatMap((fact) => {
      const [was, model] = [fact.predict(before), fact.predict(state.expected)];
      return model === undefined ? [] : contrast(fact, [was ?? model, model, state.actual(fact)]);
    })
    .map(({ field, values: [was = '', model = '', bytecode = ''] }) => ({ field, before: was, model, bytecode }));
  if (!isCall(step) || execution === undefined) return { step: describeStep(system, step), calls: [], changes };

  const fn = functionOf(system, step);
  const side = (receipt: Receipt): SideAccount => ({
    outcome: describeOutcome(system, fn, receipt),
    logs: capped(
      receipt.logs.map((log) => describeLog(system, log)),
      (count) => `and ${count} more logs`,
    ),
  });
  return {
    step: describeStep(system, step),
    model: prediction ? side(receiptOf(fn, prediction)) : { outcome: 'has no rule', logs: [] },
    bytecode: side(execution.receipt),
    calls: callsOf(system, execution.calls[0]?.inner.map((frame) => observedCall(system, frame)) ?? []),
    changes,
  };
}
