/** The assertions about a call's outcome and logs, with the ways out that the config and the trace allow. */
import { type Prediction, receiptOf } from '../../model/core/predict.ts';
import { functionOf } from '../../model/core/steps.ts';
import type { Address } from '../../model/core/values.ts';
import { type Acceptance, Acceptor } from '../lockstep/accept.ts';
import { initializes } from '../lockstep/compare.ts';
import { Assertions } from './assertions.ts';
import { type Expressions, hexLiteral } from './expressions.ts';
import type { Taken } from './replayed.ts';
import { END } from './routine.ts';
import { mayBeRefused, type Sent } from './sending.ts';
import { block, comment } from './text.ts';
import { Tolerance } from './tolerance.ts';

const OUT_OF_STEP =
  'fail("the call may end like this, but the test was written for a build where it does not. Export it again");';

export interface PredictedCall extends Sent {
  readonly prediction: Prediction;
  readonly result: Taken | undefined;
  readonly fails: boolean;
  /** Those that it is meant to point at new implementations. */
  readonly beacons: readonly Address[];
}

export interface CallChecks {
  readonly before: readonly string[];
  /** They look at `result`. */
  readonly after: readonly string[];
}

/** @param isAlone It is a transaction of its own, so it can be taken back. */
export function callChecks(
  { step, before, prediction, result, fails, beacons, isExact }: PredictedCall,
  isAlone: boolean,
  accept: readonly Acceptance[],
  expressions: Expressions,
): CallChecks {
  const [{ system }, { outcome }] = [before, prediction];
  const fn = functionOf(system, step);
  if (fn?.view && step.value === 0n && new Acceptor(accept, system, {}).getter({ kind: fn.label, args: step.args }))
    return { before: [], after: [comment('The config accepts any answer.')] };

  const tolerance = new Tolerance(accept, step, prediction, result);
  const assertions = new Assertions(system, expressions);
  const receipt = receiptOf(fn, prediction);
  const { outcomes } = tolerance;
  const takesBack = isAlone && outcomes.some(({ revertData }) => revertData === undefined);
  // Once the chain and the model have parted, the values that follow are no longer the model's.
  const parted = [fails ? END : OUT_OF_STEP, 'return;'];
  const whenReverted = prediction.changes.length === 0 ? ['return;'] : parted;
  return {
    before: takesBack ? ['uint256 snapshot = vm.snapshotState();'] : [],
    after: [
      ...(mayBeRefused(before, step) && !isExact
        ? [comment('The decoder may refuse a dirty item.'), ...block('if (!result.ok)', whenReverted)]
        : []),
      ...outcomes.flatMap(({ revertData, reason }) => [
        comment(`Accepted: ${reason}`),
        ...(revertData === undefined
          ? block('if (result.ok)', takesBack ? ['vm.revertToStateAndDelete(snapshot);', 'return;'] : parted)
          : block(`if (revertsWith(result, ${hexLiteral(revertData)}))`, whenReverted)),
      ]),
      assertions.outcome(fn, receipt),
      ...(outcome.ok && !initializes(prediction)
        ? assertions.logs(outcome.logs, receipt.logs, tolerance, beacons)
        : []),
    ],
  };
}
