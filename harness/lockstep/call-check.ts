/** Judges how a step's call ended, and what it logged. */
import type { Receipt } from '../../model/core/coding.ts';
import { flatten, type Message } from '../../model/core/messages.ts';
import { type Prediction, receiptOf } from '../../model/core/predict.ts';
import { type Call, functionOf } from '../../model/core/steps.ts';
import type { World } from '../../model/core/world.ts';
import type { Execution } from '../chain/chain.ts';
import type { CallFrame } from '../chain/recorder.ts';
import type { TraceStep } from '../trace/trace.ts';
import type { Acceptor, Receipts } from './accept.ts';
import { type ObservedCall, observedCall } from './calls.ts';
import {
  compareReceipts,
  type Finding,
  initializes,
  predictionUnder,
  receiptUnder,
  sameOutcome,
  sameReceipt,
} from './compare.ts';
import { type CallPair, firstWrongOutcome } from './culprit.ts';

export interface CallCheck {
  readonly observed: ObservedCall;
  readonly predicted: Message;
  /** Without what is accepted or not specified. */
  readonly receipts: Receipts;
  readonly findings: readonly Finding[];
  readonly accepted: 'outcome' | 'logs' | undefined;
  /** Whether it ended as the model says, but not as the model would say without the user's extensions. */
  followsExtension(): boolean;
}

/** The innermost call that ended in another way. Where only the data differs, that is the step's own. */
export function wrongCallIn(
  { system }: World,
  { observed, predicted, receipts }: Omit<CallCheck, 'findings' | 'accepted' | 'followsExtension'>,
): CallPair | undefined {
  const root = { model: predicted, bytecode: observed };
  return firstWrongOutcome(system, root) ?? (sameOutcome(receipts.model, receipts.bytecode) ? undefined : root);
}

const errorsIn = (message: Message): string => JSON.stringify(flatten(message).map(({ error }) => error));

export function checkCall(
  step: Call & TraceStep,
  before: World,
  prediction: Prediction,
  execution: Execution,
  acceptor: Acceptor,
): CallCheck {
  const { system } = before;
  const fn = functionOf(system, step);
  const ignoresLogs = initializes(prediction);
  const comparable = (receipt: Receipt): Receipt => (ignoresLogs ? { ...receipt, logs: [] } : receipt);
  const isAs = (receipt: Receipt, other: Receipt | undefined): boolean =>
    other !== undefined && sameReceipt(receipt, comparable(other));
  const observed = observedCall(system, execution.calls[0] as CallFrame);
  const predicted = prediction.message as Message;
  const model = comparable(receiptOf(fn, prediction));
  let receipts = { model, bytecode: comparable(execution.receipt) };
  let accepted: CallCheck['accepted'];

  if (!sameReceipt(model, receipts.bytecode)) {
    const wrong = wrongCallIn(before, { observed, predicted, receipts });
    const isAcceptedAnswer = (): boolean =>
      fn?.view === true && step.value === 0n && acceptor.getter({ kind: fn.label, args: step.args });
    if (wrong && (acceptor.outcome(wrong) || isAcceptedAnswer())) accepted = 'outcome';
    else if (model.ok && receipts.bytecode.ok) {
      receipts = acceptor.logs(observed, receipts);
      if (sameReceipt(receipts.model, receipts.bytecode)) accepted = 'logs';
    }
  }

  let recorded = step.expect && comparable(step.expect);
  // A recording of one correct build holds for the others. One of this very build holds where its difference is accepted.
  if (
    recorded &&
    !sameReceipt(recorded, model) &&
    (isAs(recorded, receiptUnder(system.reference, before, step)) || (accepted && isAs(recorded, execution.receipt)))
  )
    recorded = undefined;
  else if (recorded && accepted && sameReceipt(recorded, model)) recorded = undefined;
  if (recorded && accepted === 'outcome') accepted = undefined;

  const findings = accepted === 'outcome' ? [] : compareReceipts(system, fn, receipts, recorded);
  const isExtended = (): boolean => [...system.members.values()].some((member) => member.model.extensions.length > 0);
  const followsExtension = (): boolean => {
    if (findings.length > 0 || !isExtended()) return false;
    const other = predictionUnder(system.unextended, before, step);
    // An inner call's revert may be swallowed, and leave no mark on the receipt.
    return !other || !isAs(model, receiptOf(fn, other)) || errorsIn(predicted) !== errorsIn(other.message as Message);
  };
  return { observed, predicted, receipts, findings, accepted, followsExtension };
}
