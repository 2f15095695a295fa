/** Puts what a step did into words. */
import type { Receipt } from '../../model/core/coding.ts';
import { receiptOf } from '../../model/core/predict.ts';
import { functionOf, isCall, type Step } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import { toAddress } from '../../model/core/values.ts';
import { netWrites } from '../chain/recorder.ts';
import { type ObservedCall, observedCall } from '../lockstep/calls.ts';
import { isCodeChange } from '../lockstep/effects.ts';
import type { StepResult } from '../lockstep/session.ts';
import { contrast, type Fact } from '../observe/fact.ts';
import { describeAddress, describeCalldata, describeLog, describeOutcome, describeStep } from '../trace/describe.ts';
import { Nicknames } from './nicknames.ts';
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

function changesIn(
  { before, prediction, execution, state }: StepResult,
  standing: ReadonlyMap<Fact, string>,
): StepAccount['changes'] {
  const { system } = before;
  const redundant = system.observations.flatMap(([, observation]) => observation.redundant ?? []);
  const readings = (fact: Fact): string[] => {
    const [was, model] = [fact.predict(before), fact.predict(state.expected)];
    if (prediction) return model === undefined ? [] : [was ?? model, model, state.actual(fact)];
    const start = standing.get(fact) ?? was;
    return start === undefined ? [] : [start, start, state.actual(fact)];
  };
  const fields = [...state.compared]
    .filter((fact) => !redundant.includes(fact.kind) || (prediction && state.mismatches.includes(fact)))
    .flatMap((fact) => contrast(fact, readings(fact)))
    .map(({ field, values: [was = '', model = '', bytecode = ''] }) => ({ field, before: was, model, bytecode }));
  const upgrades = netWrites(prediction ? [] : (execution?.writes ?? [])).filter(isCodeChange);
  const place = (word: bigint): string => describeAddress(system, toAddress(BigInt.asUintN(160, word)));
  return [
    ...upgrades.map(({ slot, previous, next }) => ({
      field: `the code of ${describeAddress(system, slot.address)}`,
      before: place(previous),
      model: place(previous),
      bytecode: place(next),
    })),
    ...fields,
  ];
}

function effectsOf(step: Step, result: StepResult, standing: ReadonlyMap<Fact, string>): Omit<StepAccount, 'step'> {
  const { before, prediction, execution } = result;
  const { system } = before;
  const changes = changesIn(result, standing);
  if (!isCall(step) || execution === undefined) return { calls: [], changes };

  const fn = functionOf(system, step);
  const side = (receipt: Receipt): SideAccount => ({
    outcome: describeOutcome(system, fn, receipt),
    logs: capped(
      receipt.logs.map((log) => describeLog(system, log)),
      (count) => `and ${count} more logs`,
    ),
  });
  return {
    ...(!prediction && { unpredicted: true }),
    // A call that may fail whole, and did, is as the model says.
    model: prediction
      ? side(result.failedEarly ? execution.receipt : receiptOf(fn, prediction))
      : { outcome: 'has no rule', logs: [] },
    bytecode: side(execution.receipt),
    calls: callsOf(system, execution.calls[0]?.inner.map((frame) => observedCall(system, frame)) ?? []),
    changes,
  };
}

/** Gives the accounts of one trace's steps, which must come in order. */
export class Narrator {
  readonly nicknames = new Nicknames();
  /** What steps without a rule have left standing. The model does not follow them, so it cannot say. */
  private readonly standing = new Map<Fact, string>();

  constructor(private readonly firstSystem: System) {}

  /** @param result Without it, the account only names the step. */
  accountOf(step: Step, result?: StepResult): StepAccount {
    const system = result?.before.system ?? this.firstSystem;
    const id = this.nicknames.learn(system, step, result?.execution);
    const effects = result ? effectsOf(step, result, this.standing) : { calls: [], changes: [] };
    if (result?.prediction && !('wait' in step)) this.standing.clear();
    else if (result && !result.prediction)
      for (const fact of result.state.compared) this.standing.set(fact, result.state.actual(fact));
    return this.nicknames.applyTo({ step: describeStep(system, step), ...(id && { id }), ...effects });
  }
}
