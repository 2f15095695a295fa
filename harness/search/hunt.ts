/** One thread's share of a search: it takes the next sequence, runs it, reports it, and goes on until told to stop. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { DEFAULT_SETUP, type Step } from '../../model/steps.ts';
import { generate, type SequenceId, setupFor } from '../generate/sequence.ts';
import { Session } from '../lockstep/session.ts';
import { emptyTally, type Tally } from '../lockstep/tally.ts';
import { upgradedVariant } from '../lockstep/target.ts';
import { STEPS_PER_TURN, type Tester } from '../lockstep/tester.ts';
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
  readonly found: Found | undefined;
}

async function runSequence(tester: Tester, id: SequenceId, schedule: Schedule): Promise<SequenceResult> {
  const tally = { ...emptyTally(), sequences: 1 };
  const steps: Step[] = [];
  const trace: Trace = { setup: setupFor(id), steps };
  schedule.excuse(await tester.prepare(trace.setup));
  const session = await tester.session(trace.setup);
  if (!(session instanceof Session)) return { tally, found: { index: id.index, trace, divergence: session } };

  for (const { step, prediction } of generate(id, session.world, tally.handlers, upgradedVariant(tester.target))) {
    if (!schedule.allows(id.index)) break;
    steps.push(step);
    const { divergence } = await session.step(step, { tally, prediction, check: tester.check });
    if (divergence) return { tally, found: { index: id.index, trace, divergence } };
    if (steps.length % STEPS_PER_TURN === 0 || tester.target.engine === 'plain') await nextTurn();
  }
  return { tally, found: undefined };
}

export async function hunt(
  tester: Tester,
  plan: Plan,
  schedule: Schedule,
  report: (result: SequenceResult) => void,
): Promise<void> {
  await tester.prepare(DEFAULT_SETUP);
  schedule.begin();
  for (let index = schedule.take(); schedule.allows(index); index = schedule.take()) {
    const result = await runSequence(tester, { ...plan, index }, schedule);
    // Earlier sequences still finish, so that the first failure is the same with any number of workers.
    if (result.found && (!plan.keepGoing || result.found.divergence.step === 0)) schedule.endAt(index);
    report(result);
    await nextTurn();
  }
}
