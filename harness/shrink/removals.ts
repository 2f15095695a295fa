/** Shorter versions of a trace. */
import { predict, type Prediction } from '../../model/predict.ts';
import { isCall, type Step } from '../../model/steps.ts';
import type { World } from '../../model/world.ts';
import { mapLeaves, rewrite } from './rewrite.ts';

/** The model's account of each step. */
export function predictAll(world: World, steps: readonly Step[]): Prediction[] {
  const predictions: Prediction[] = [];
  for (const step of steps) predictions.push(predict(predictions.at(-1)?.world ?? world, step));
  return predictions;
}

/** Without the steps that change nothing, other than the last. */
export function withoutIdleSteps(steps: readonly Step[], predictions: readonly Prediction[]): Step[] {
  return steps.filter((step, i) => i === steps.length - 1 || !isCall(step) || predictions[i]?.changes.length !== 0);
}

/** Without a run of steps: first with later escrow ids lowered by the escrows that the run created, then as they are. */
export function* without(
  steps: readonly Step[],
  lastIds: readonly bigint[],
  start: number,
  end: number,
): Generator<Step[]> {
  const [head, tail] = [steps.slice(0, start), steps.slice(end)];
  const [before = 0n, after = 0n] = [lastIds[start - 1], lastIds[end - 1]];
  if (after > before) {
    const renumbered = rewrite(tail, (invocation) =>
      mapLeaves(invocation, (id, { name }) => {
        if (name !== 'escrowId' || typeof id !== 'bigint' || id <= before) return id;
        return id > after ? id - (after - before) : before;
      }),
    );
    yield [...head, ...renumbered];
  }
  yield [...head, ...tail];
}

/** Two steps may undo each other, or two waits may add up, so that neither can go alone. */
export function* withoutPairs(steps: readonly Step[]): Generator<Step[]> {
  for (const [i, first] of steps.entries()) {
    for (const [j, second] of steps.entries()) {
      if (j <= i) continue;
      if ('wait' in first && 'wait' in second) {
        const merged = { wait: first.wait + second.wait };
        yield steps.with(j, merged).toSpliced(i, 1);
        yield steps.with(i, merged).toSpliced(j, 1);
      }
      if (j < steps.length - 1) yield steps.filter((_, k) => k !== i && k !== j);
    }
  }
}
