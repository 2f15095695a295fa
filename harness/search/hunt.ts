/** One thread's share of a search: it takes the next sequence, runs it, reports it, and goes on until told to stop. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { DEFAULT_SETUP, type Step } from '../../model/steps.ts';
import { generate, type SequenceId, setupFor } from '../generate/sequence.ts';
import { emptyTally, type Tally } from '../lockstep/tally.ts';
import { upgradedVariant } from '../lockstep/target.ts';
import { STEPS_PER_TURN, type Tester, unlessAborted } from '../lockstep/tester.ts';
import type { Counterexample } from '../shrink/shrink.ts';
import type { Trace } from '../trace/trace.ts';
import type { Schedule } from './schedule.ts';

export interface Plan extends Omit<SequenceId, 'index'> {
  readonly keepGoing: boolean;
}

export interface Found extends Counterexample {
  readonly index: number;
}

export interface SequenceResult {
  readonly tally: Tally;
  /** What was wrong with the starting world, and then the step that diverged. */
  readonly found: Found[];
}

async function runSequence(
  tester: Tester,
  { keepGoing, ...id }: Plan & SequenceId,
  schedule: Schedule,
  { tally, found }: SequenceResult,
  signal: AbortSignal | undefined,
): Promise<void> {
  const steps: Step[] = [];
  const trace: Trace = { setup: setupFor(id), steps };
  schedule.excuse(await tester.prepare(trace.setup, signal));
  const { findings, session } = await tester.start(trace.setup, signal);
  found.push(...findings.map((divergence) => ({ index: id.index, trace: { ...trace, steps: [] }, divergence })));
  if (session === undefined || (found.length > 0 && !keepGoing)) return;

  for (const { step, prediction } of generate(id, session.world, tally.handlers, upgradedVariant(tester.target))) {
    if (!schedule.allows(id.index)) break;
    steps.push(step);
    const { divergence } = await session.step(step, { tally, prediction, signal });
    if (divergence) return void found.push({ index: id.index, trace, divergence });
    if (steps.length % STEPS_PER_TURN === 0) await nextTurn();
  }
}

export async function hunt(
  tester: Tester,
  plan: Plan,
  schedule: Schedule,
  report: (result: SequenceResult) => void,
  signal?: AbortSignal,
): Promise<void> {
  const usual = await unlessAborted(signal, () => tester.start(DEFAULT_SETUP, signal));
  schedule.begin();
  for (let index = schedule.take(); schedule.allows(index); index = schedule.take()) {
    const result = { tally: { ...emptyTally(), sequences: 1 }, found: [] };
    await unlessAborted(signal, () => runSequence(tester, { ...plan, index }, schedule, result, signal));
    // Earlier sequences still finish, so that the first failure is the same with any number of workers.
    if (result.found.length > 0 && !(plan.keepGoing && usual?.session)) schedule.endAt(index);
    report(result);
    await nextTurn();
  }
}
