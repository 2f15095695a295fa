/** One thread's share of a search: it takes the next sequence, runs it, reports it, and goes on until told to stop. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { setupKey, type Step } from '../../model/core/steps.ts';
import { type SequenceId, setupFor } from '../generate/plan.ts';
import { generate } from '../generate/sequence.ts';
import type { Divergence } from '../lockstep/divergence.ts';
import type { Session, StepOptions } from '../lockstep/session.ts';
import { count, emptyTally, type Tally } from '../lockstep/tally.ts';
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

/**
 * Generates a sequence and takes it, step by step, up to the first that diverges.
 * @param steps Where the steps are put as they are taken.
 */
export async function takeSequence(
  session: Session,
  id: SequenceId,
  steps: Step[],
  options: StepOptions,
  mayGoOn = (): boolean => true,
): Promise<Divergence | undefined> {
  const sequence = generate(id, session.world, options.tally.handlers, options.tally.notModelled);
  for (let next = sequence.next(); !next.done && mayGoOn(); next = sequence.next(session.world)) {
    const { step, prediction } = next.value;
    steps.push(step);
    const { divergence } = await session.step(step, { ...options, prediction });
    if (divergence) return divergence;
    if (steps.length % STEPS_PER_TURN === 0) await nextTurn();
  }
  return undefined;
}

async function runSequence(
  tester: Tester,
  { keepGoing, ...id }: Plan & SequenceId,
  schedule: Schedule,
  { tally, found }: SequenceResult,
  signal: AbortSignal | undefined,
): Promise<void> {
  const steps: Step[] = [];
  const trace: Trace = { setup: setupFor(tester.target.system, id), steps };
  schedule.excuse(await tester.prepare(trace.setup, signal));
  const { findings, session, refusal } = await tester.start(trace.setup, signal);
  count(tally.setups, setupKey(trace.setup));
  if (refusal?.isPredicted === false) count(tally.refusals, refusal.message);
  found.push(...findings.map((divergence) => ({ index: id.index, trace: { ...trace, steps: [] }, divergence })));
  if (session === undefined || (found.length > 0 && !keepGoing)) return;

  const divergence = await takeSequence(session, id, steps, { tally, signal }, () => schedule.allows(id.index));
  if (divergence) found.push({ index: id.index, trace, divergence });
}

export async function fuzz(
  tester: Tester,
  plan: Plan,
  schedule: Schedule,
  report: (result: SequenceResult) => void,
  signal?: AbortSignal,
): Promise<void> {
  const usual = await unlessAborted(signal, () => tester.start(tester.target.system.usualSetup, signal));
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
