/** Shorter versions of a trace. */
import { isCall, type Step } from '../../model/core/steps.ts';
import type { World } from '../../model/core/world.ts';
import { withUnknownNumbers } from './raw.ts';
import { mapLeaves, rewrite } from './rewrite.ts';

/** Without the steps that change nothing, other than the last: first without those that were taken back too. */
export function withoutIdleSteps(
  steps: readonly Step[],
  idle: readonly boolean[],
  predicted: readonly boolean[],
): Step[][] {
  const keeping = (test: (i: number) => boolean): Step[] =>
    steps.filter((_, i) => i === steps.length - 1 || (!idle[i] && test(i)));
  const lastPredicted = steps.findLastIndex((step, i) => isCall(step) && predicted[i]);
  return [keeping((i) => i > lastPredicted || predicted[i] === true), keeping(() => true)];
}

/**
 * Without a run of steps: first with later ids lowered by as many as the run issued, then as they are.
 * @param worlds The model's state before each step.
 */
export function* without(
  steps: readonly Step[],
  worlds: readonly World[],
  start: number,
  end: number,
): Generator<Step[]> {
  const [head, tail] = [steps.slice(0, start), steps.slice(end)];
  const [first, last] = [worlds[start] as World, worlds[end] as World];
  for (const { counter } of first.system.shrinking) {
    const [before = 0n, after = 0n] = [counter?.last(first), counter?.last(last)];
    if (after <= before) continue;
    const lowered = (id: bigint): bigint => (id > after ? id - (after - before) : id > before ? before : id);
    const renumbered = rewrite(first.system, tail, (invocation) =>
      mapLeaves(invocation, (id, { name = '' }) =>
        typeof id === 'bigint' && counter?.isId(name, invocation) ? lowered(id) : id,
      ),
    );
    yield [...head, ...renumbered];
    // Where nothing says which numbers are ids, any that has been issued may be one.
    const latest = counter?.last(worlds.at(-1) as World) ?? 0n;
    yield [...head, ...withUnknownNumbers(first.system, renumbered, (id) => (id <= latest ? lowered(id) : id))];
  }
  yield [...head, ...tail];
}

/** Two steps may undo each other, or two waits may add up, so that neither can go alone. */
export function* withoutPairs(steps: readonly Step[]): Generator<Step[]> {
  for (const [i, first] of steps.entries()) {
    for (const [j, second] of steps.entries()) {
      if (j <= i) continue;
      if ('wait' in first && 'wait' in second) {
        const merged = { ...first, ...second, wait: first.wait + second.wait };
        yield steps.with(j, merged).toSpliced(i, 1);
        yield steps.with(i, merged).toSpliced(j, 1);
      }
      if (j < steps.length - 1) yield steps.filter((_, k) => k !== i && k !== j);
    }
  }
}
