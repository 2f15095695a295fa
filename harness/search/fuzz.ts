/** One thread's share of a search: it takes the next sequence, runs it, reports it, and goes on until told to stop. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { setupKey, type Step } from '../../model/core/steps.ts';
import { type Dictionary, dictionaryOf } from '../generate/constants.ts';
import { type SequenceId, setupFor } from '../generate/plan.ts';
import type { Feedback } from '../generate/player.ts';
import { generate } from '../generate/sequence.ts';
import { type Divergence, identityOf } from '../lockstep/divergence.ts';
import { type Monitor, UNMONITORED } from '../lockstep/monitor.ts';
import type { Session, StepOptions } from '../lockstep/session.ts';
import { count, emptyTally, type Tally } from '../lockstep/tally.ts';
import { STEPS_PER_TURN, type Tester, unlessAborted } from '../lockstep/tester.ts';
import type { Counterexample } from '../shrink/shrink.ts';
import type { Trace } from '../trace/trace.ts';
import type { Schedule } from './schedule.ts';

/** A wrong error may be the lesser symptom of a missing check, so this many sequences look for a worse one. */
const AFTER_MILD = 4;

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

interface Watching {
  readonly signal?: AbortSignal | undefined;
  readonly monitor?: Monitor | undefined;
}

const dictionaries = new WeakMap<Session, Dictionary>();

async function dictionaryFor(session: Session): Promise<Dictionary> {
  const dictionary =
    dictionaries.get(session) ??
    dictionaryOf(session.world.system, await session.testedCode(), await session.chain.contracts());
  dictionaries.set(session, dictionary);
  return dictionary;
}

/**
 * Generates a sequence and takes it, step by step, up to the first that diverges.
 * @param steps Where the steps are put as they are taken.
 * @param onMild If given, a mild failure is handed to it, and its step is left out of the rest of the sequence.
 */
export async function takeSequence(
  session: Session,
  id: SequenceId,
  steps: Step[],
  { monitor = UNMONITORED, ...options }: StepOptions & Watching,
  mayGoOn = (): boolean => true,
  onMild?: (divergence: Divergence) => void,
): Promise<Divergence | undefined> {
  const { handlers, notModelled } = options.tally;
  const sequence = generate(id, session.world, handlers, notModelled, await dictionaryFor(session));
  let feedback: Feedback | undefined;
  for (let next = sequence.next(); !next.done && mayGoOn(); next = sequence.next(feedback)) {
    const { step, prediction, tracer } = next.value;
    steps.push(step);
    // A spread would give each of these a hidden class of its own.
    const { divergence, execution } = await monitor.step(
      session,
      step,
      Object.assign({}, options, { prediction, tracer }),
    );
    feedback = { world: session.world, execution };
    if (divergence) {
      const placed = { ...divergence, step: steps.length };
      if (!onMild || !divergence.isMild) return placed;
      onMild(placed);
      steps.pop();
    }
    if (steps.length % STEPS_PER_TURN === 0) await nextTurn();
  }
  return undefined;
}

async function runSequence(
  tester: Tester,
  { keepGoing, ...id }: Plan & SequenceId,
  schedule: Schedule,
  { tally, found }: SequenceResult,
  { signal, monitor }: Watching,
): Promise<void> {
  const steps: Step[] = [];
  const trace: Trace = { setup: setupFor(tester.target.system, id), steps };
  schedule.excuse(await tester.prepare(trace.setup, signal));
  const { findings, session, refusal } = await tester.start(trace.setup, signal);
  count(tally.setups, setupKey(trace.setup));
  if (refusal?.isPredicted === false) count(tally.refusals, refusal.message);
  found.push(...findings.map((divergence) => ({ index: id.index, trace: { ...trace, steps: [] }, divergence })));
  if (session === undefined || (found.length > 0 && !keepGoing)) return;

  function onMild(divergence: Divergence): void {
    if (found.some((earlier) => identityOf(earlier.divergence) === identityOf(divergence))) return;
    found.push({ index: id.index, trace: { ...trace, steps: [...steps] }, divergence });
  }
  // New sequences repeat each other too little for remembered answers to pay.
  const divergence = await session.chain.withoutMemory(() =>
    takeSequence(session, id, steps, { tally, signal, monitor }, () => schedule.allows(id.index), onMild),
  );
  if (divergence) found.push({ index: id.index, trace, divergence });
}

export async function fuzz(
  tester: Tester,
  plan: Plan,
  schedule: Schedule,
  report: (result: SequenceResult) => void,
  watching: Watching = {},
): Promise<void> {
  const { signal } = watching;
  const usual = await unlessAborted(signal, () => tester.start(tester.target.system.usualSetup, signal));
  schedule.begin();
  for (let index = schedule.take(); schedule.allows(index); index = schedule.take()) {
    const result: SequenceResult = { tally: { ...emptyTally(), sequences: 1 }, found: [] };
    await unlessAborted(signal, () => runSequence(tester, { ...plan, index }, schedule, result, watching));
    // Earlier sequences still finish, so that the first failure is the same with any number of workers.
    const isMild = result.found.every(({ divergence }) => divergence.isMild);
    if (result.found.length > 0 && !(plan.keepGoing && usual?.session))
      schedule.endAt(isMild ? index + AFTER_MILD : index);
    report(result);
    await nextTurn();
  }
}

export function mildLast(found: readonly Found[]): Found[] {
  return found.toSorted((a, b) => Number(a.divergence.isMild === true) - Number(b.divergence.isMild === true));
}

/** The one failure to report, of those in order: the first, or a worse one soon after it. */
export function gravest(found: readonly Found[]): Found[] {
  const soon = found.filter(({ index }) => index < (found[0]?.index ?? 0) + AFTER_MILD);
  return mildLast(soon).slice(0, 1);
}
