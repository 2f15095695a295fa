/** Versions of a trace with fewer unusual things in it: gas limits, origins, odd calldata, shared transactions, forks. */
import { isCall, type Step } from '../../model/core/steps.ts';
import { CALL_OPTIONS, WAIT_OPTIONS } from '../trace/format.ts';

const KEYS = Object.keys({ ...CALL_OPTIONS, ...WAIT_OPTIONS });

/** A call under a gas limit that failed would go through without it, so `gas` goes only once such calls have. */
const HARMLESS = ['origin', 'sameTransaction', 'trailing', 'gap'];

function without(step: Step, keys: readonly string[]): Step {
  return Object.fromEntries(Object.entries(step).filter(([key]) => !keys.includes(key))) as Step;
}

export function withoutOptions(steps: readonly Step[]): Step[] {
  return steps.map((step) => without(step, HARMLESS));
}

function* plainerValues(step: Step): Generator<Step> {
  if (!isCall(step)) return;
  const { trailing, gap } = step;
  if (gap !== undefined && gap !== 32n) yield { ...step, gap: 32n };
  for (const bytes of [1, 4, 20, 32, 36, 68, 100])
    if (trailing && trailing.length > 2 + 2 * bytes)
      yield { ...step, trailing: `0x${trailing.slice(2, 2 + 2 * bytes)}` };
}

/** Each kind of option goes from all steps, from all but the last, and then from each step alone. */
export function* withFewerOptions(steps: readonly Step[], oneByOne: boolean): Generator<Step[]> {
  const present = KEYS.filter((key) => steps.some((step) => key in step));
  for (const key of present) {
    yield steps.map((step) => without(step, [key]));
    yield steps.map((step, i) => (i < steps.length - 1 ? without(step, [key]) : step));
  }
  for (const [i, step] of oneByOne ? steps.entries() : []) {
    for (const key of present) if (key in step) yield steps.with(i, without(step, [key]));
    for (const plainer of plainerValues(step)) yield steps.with(i, plainer);
  }
}
