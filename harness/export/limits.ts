/** The failures that an exported test would not show. */
import { type RawLog, sameLog } from '../../model/core/coding.ts';
import { receiptOf } from '../../model/core/predict.ts';
import { type Call, functionOf, isCall } from '../../model/core/steps.ts';
import { InputError } from '../errors.ts';
import { Acceptor } from '../lockstep/accept.ts';
import { checkCall } from '../lockstep/call-check.ts';
import { sameOutcome, sameReceipt } from '../lockstep/compare.ts';
import {
  DEPLOYMENT,
  type FieldDifference,
  type Divergence,
  identityOf,
  UNEXPLAINED_WRITE,
} from '../lockstep/divergence.ts';
import type { StepResult } from '../lockstep/session.ts';
import { OPEN_IMPLEMENTATION } from '../lockstep/start.ts';
import type { Target } from '../lockstep/target.ts';
import { describeStep } from '../trace/describe.ts';
import type { Replayed } from './replayed.ts';
import { probesLeftOut } from './sources.ts';
import { Tolerance } from './tolerance.ts';
import { placedSteps, stepsOfBreach } from './transactions.ts';

const MAX_CHAIN_ID = 2n ** 64n - 1n;
const HALT = 'the call halts where the model reverts without data, which look the same in forge';
const STRAY_WRITE = 'a write that only --strict-writes sees';

const isHaltForEmptyRevert = ({ model, bytecode }: FieldDifference): boolean =>
  model === 'reverts without data' && bytecode.startsWith('halts');

/** Whether the actual logs are the expected ones, given where others may be skipped. */
function fitsWithGaps(
  expected: readonly RawLog[],
  actual: readonly RawLog[],
  maySkip: (log: RawLog, next: RawLog | undefined) => boolean,
): boolean {
  // How many of the expected logs the actual ones so far can stand for.
  let counts = [0];
  for (const log of actual) {
    const further = counts.flatMap((count) => {
      const next = expected[count];
      return [...(maySkip(log, next) ? [count] : []), ...(next && sameLog(log, next) ? [count + 1] : [])];
    });
    counts = [...new Set(further)];
  }
  return counts.includes(expected.length);
}

/** True if the test sees the call differ. Otherwise why it does not, or false if the call agrees. */
function judgeCall({ accept }: Target, step: Call, result: StepResult): boolean | string {
  const { before, prediction, execution } = result;
  if (execution === undefined || prediction === undefined) return false;
  const { model, bytecode } = checkCall(
    step,
    before,
    prediction,
    execution,
    new Acceptor(accept, before.system, {}),
  ).receipts;
  if (sameReceipt(model, bytecode)) return false;
  const tolerance = new Tolerance(accept, step, prediction, result);
  if (!sameOutcome(model, bytecode)) {
    if (sameOutcome(model, { ...bytecode, halt: undefined })) return HALT;
    const isAccepted = tolerance.outcomes.some(({ revertData }) =>
      revertData === undefined
        ? bytecode.ok
        : !bytecode.ok && (revertData === '0x' ? bytecode.data === '0x' : bytecode.data.startsWith(revertData)),
    );
    return !isAccepted || 'to forge, the call ends in a way that the config accepts';
  }
  const { outcome } = prediction;
  const reports = receiptOf(functionOf(before.system, step), prediction).logs.filter(
    (_, i) => outcome.ok && outcome.logs[i] && tolerance.isFailureReport(outcome.logs[i]),
  );
  const undone = tolerance.undoneEmitters;
  const maySkip = (log: RawLog, next: RawLog | undefined): boolean =>
    undone.includes(log.address) || reports.some((report) => next && sameLog(report, next));
  return (
    !fitsWithGaps(model.logs, bytecode.logs, maySkip) ||
    'an extra log could be that of a call that reverts, and forge also records the logs of such a call'
  );
}

function judgeFailingCall(
  { trace, target, started, genesis, results }: Replayed,
  { step, during }: Divergence,
): boolean | string {
  const position = started.genesis?.findIndex((one) => describeStep(target.system, one) === during) ?? -1;
  const [taken, result] =
    step > 0 ? [trace.steps[step - 1], results[step - 1]] : [started.genesis?.[position], genesis[position]];
  return taken && result && isCall(taken) ? judgeCall(target, taken, result) : false;
}

function blindSpotOf(replayed: Replayed, divergence: Divergence): string | undefined {
  const { during, queries, differences, broken, symptoms } = divergence;
  if (during === DEPLOYMENT && queries.length === 0) {
    const { isOnlyIntended, deployment } = replayed.started;
    if ((isOnlyIntended && deployment) || symptoms.some((symptom) => symptom.endsWith(OPEN_IMPLEMENTATION)))
      return undefined;
    return `it fails a check of the deployment that the test does not make (${identityOf(divergence)})`;
  }
  const last = divergence.step > 0 ? replayed.results.at(-1) : undefined;
  if (last && last.prediction === undefined) {
    if (broken.length === 0) return 'the model has no rule for the call, and only its "expect" disagrees';
    return last.execution?.receipt.ok
      ? undefined
      : `the model has no rule for the call, which breaks ${broken.join(', ')} by reverting`;
  }
  const call = judgeFailingCall(replayed, divergence);
  if (call === true) return undefined;
  const leftOut = probesLeftOut(replayed.target.system);
  const isAbout = ({ field }: FieldDifference, kind: string): boolean => field.startsWith(kind.replace(/\(.*/, ''));
  const asked = queries.filter(({ kind }) => !leftOut.includes(kind));
  const halts = differences.filter((one) => isHaltForEmptyRevert(one) && asked.some(({ kind }) => isAbout(one, kind)));
  if (asked.length > halts.length) return undefined;
  if (call !== false) return call;
  if (asked.length > 0) return HALT;
  if (queries[0]) return `only the probe ${queries[0].kind} differs, and probesInSolidity has no function for it`;
  if (symptoms.some((symptom) => symptom.endsWith(UNEXPLAINED_WRITE))) return `it fails for ${STRAY_WRITE}`;
  const cause = differences.length > 0 ? 'its "expect" disagrees with both' : `it breaks ${broken.join(', ')} on both`;
  return `the model and the bytecode agree, and ${cause}`;
}

/** For a trace on which the bytecode agrees with the model: the check that it was saved for failing, if any. */
function otherCheckOf({ trace: { invariants, title }, results }: Replayed): string | undefined {
  const last = results.at(-1);
  if (last && last.prediction === undefined)
    return 'its last call, for which the model has no rule, keeps every guarantee on this build';
  if (invariants) return `it was saved for breaking an invariant of your own (${invariants.join(', ')})`;
  return title?.endsWith(UNEXPLAINED_WRITE) ? `it was saved for ${STRAY_WRITE}` : undefined;
}

function refusal(place: string, cause: string): InputError {
  return new InputError(`${place}: ${cause}. An exported test cannot show that, so keep the trace and replay it.`);
}

function requireSendable(replayed: Replayed): void {
  const steps = placedSteps(replayed);
  const breach = stepsOfBreach(steps);
  for (const [i, step] of steps.entries()) {
    const { written, transaction, fails } = step;
    const place = `${replayed.file}: step ${i + 1}`;
    if ('wait' in written && (written.chainId ?? 0n) > MAX_CHAIN_ID)
      throw refusal(place, `the chain id is above ${MAX_CHAIN_ID}, the greatest that forge has`);
    const isLater = transaction !== undefined && transaction === steps[i - 1]?.transaction;
    if (isLater && isCall(written) && written.gas !== undefined && (fails || breach.includes(step)))
      throw refusal(place, 'the call has a gas limit, but would cost less in forge, after others in its transaction');
  }
}

/** The test compares the bytecode with the model, so it would pass a trace that fails for any other reason. */
export function requireReproducible(replayed: Replayed): void {
  const { file, started, divergence } = replayed;
  requireSendable(replayed);
  const obstacle = started.findings.find((finding) => finding !== divergence && finding.during !== DEPLOYMENT);
  const cause =
    obstacle && divergence?.during !== DEPLOYMENT
      ? `the test would stop sooner, at another failure (${identityOf(obstacle)})`
      : divergence
        ? blindSpotOf(replayed, divergence)
        : otherCheckOf(replayed);
  if (cause !== undefined) throw refusal(divergence?.step ? `${file}: step ${divergence.step}` : file, cause);
}
