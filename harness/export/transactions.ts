/** Which of a trace's calls shared a transaction in the run, and which saw the changes of calls that have no rule. */
import { isCall, isScheduledUpgrade } from '../../model/core/steps.ts';
import type { Address } from '../../model/core/values.ts';
import { netWrites } from '../chain/recorder.ts';
import { CODE } from '../chain/slots.ts';
import { beaconOwnerIn } from '../deploy/beacons.ts';
import { isCodeChange } from '../lockstep/effects.ts';
import type { TraceStep } from '../trace/trace.ts';
import type { Replayed, Taken } from './replayed.ts';

/** Calls in one transaction have the same object. */
export interface Transaction {
  readonly origin: Address;
}

export interface PlacedStep {
  /** From 1. */
  readonly number: number;
  readonly written: TraceStep;
  /** Nothing if the run did not get this far. */
  readonly result: Taken | undefined;
  /** It is the step that the given build fails at. */
  readonly fails: boolean;
  /** Nothing unless it is a call. */
  readonly transaction: Transaction | undefined;
  /** For a call that the model has no rule for: the number of the first such call whose changes it sees. */
  readonly excursion?: number | undefined;
}

export const replacesCode = ({ execution }: Taken): boolean => netWrites(execution?.writes ?? []).some(isCodeChange);

const endsExcursion = (result: Taken): boolean =>
  result.usedAcceptance || replacesCode(result) || !!result.execution?.writes.some(({ slot }) => slot.key === CODE);

export function placedSteps({ trace, target, results, divergence }: Replayed): PlacedStep[] {
  let open: Transaction | undefined;
  let underWay: number | undefined;
  return trace.steps.map((written, i) => {
    const [number, result] = [i + 1, results[i]];
    const placed = { number, written, result, fails: divergence?.step === number, transaction: undefined };
    const hasNoRule = result !== undefined && result.prediction === undefined;
    if (underWay !== undefined && !hasNoRule && !('wait' in written)) open = underWay = undefined;
    if (!isCall(written) && !isScheduledUpgrade(written)) {
      open = 'wait' in written ? undefined : { origin: beaconOwnerIn(target.system) };
      return placed;
    }
    const { origin = written.from, sameTransaction = false } = isCall(written) ? written : {};
    const transaction = (open = sameTransaction && open ? open : { origin });
    const excursion = hasNoRule ? (underWay ??= number) : undefined;
    if (result?.accepted === 'outcome' || (hasNoRule && endsExcursion(result))) open = underWay = undefined;
    return { ...placed, transaction, excursion };
  });
}

/** The steps in order, with those of one transaction together. */
export function byTransaction(steps: readonly PlacedStep[]): PlacedStep[][] {
  const groups: PlacedStep[][] = [];
  for (const step of steps) {
    const last = groups.at(-1);
    if (last && step.transaction && last[0]?.transaction === step.transaction) last.push(step);
    else groups.push([step]);
  }
  return groups;
}

/**
 * The steps that lead up to a failing call which has no rule: from the start of the transaction in which its excursion
 * begins, and without the calls that failed. Empty for any other failure.
 */
export function stepsOfBreach(steps: readonly PlacedStep[]): PlacedStep[] {
  const failing = steps.find(({ fails }) => fails);
  if (failing?.excursion === undefined) return [];
  const first = steps.findIndex(({ transaction }) => transaction === steps[Number(failing.excursion) - 1]?.transaction);
  return steps
    .slice(first, failing.number)
    .filter(({ result, fails }) => fails || result?.execution?.receipt.ok !== false);
}
