/** Searches for failures on this thread, and on a pool of further ones. */
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { MessageChannel } from 'node:worker_threads';
import { Tinypool } from 'tinypool';
import type { Meter } from '../coverage/meter.ts';
import { identityOf } from '../lockstep/divergence.ts';
import { addTally, emptyTally, type Tally } from '../lockstep/tally.ts';
import { dataOf } from '../lockstep/target.ts';
import type { Tester } from '../lockstep/tester.ts';
import { packageRoot } from '../package-root.ts';
import { type Found, fuzz, gravest, mildLast, type Plan, type SequenceResult } from './fuzz.ts';
import { Schedule } from './schedule.ts';
import type { Assignment, Farewell } from './worker.ts';

export interface Progress {
  readonly steps: number;
  readonly seconds: number;
  readonly failures: number;
}

export interface SearchOptions {
  readonly seconds: number;
  readonly sequences: number;
  readonly workers: number;
  /** The config that each further thread loads. */
  readonly configFile?: string | undefined;
  /** Takes the coverage of every thread. */
  readonly meter?: Meter | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

export interface SearchResult {
  readonly tally: Tally;
  readonly seconds: number;
  /** The earliest of each distinct failure, in order. */
  readonly found: Found[];
  /** What ended the search after it had found something. With nothing found, a crash is thrown. */
  readonly crash: Error | undefined;
}

/** Settles once the worker has reported everything. One that ends without saying so has crashed. */
function assign(
  pool: Tinypool,
  assignment: Omit<Assignment, 'port'>,
  report: (result: SequenceResult) => void,
): Promise<Farewell> {
  const { port1, port2 } = new MessageChannel();
  return new Promise<Farewell>((resolve, reject) => {
    const crash = (cause?: unknown): void => reject(new Error('a worker crashed', { cause }));
    port1.on('message', (message: SequenceResult | Farewell) =>
      'tally' in message ? report(message) : resolve(message),
    );
    // The pool's error says more, so it gets a moment to arrive first.
    port1.on('close', () => setTimeout(crash, 100));
    pool.run({ ...assignment, port: port2 }, { transferList: [port2] }).catch(crash);
  }).finally(() => port1.close());
}

export async function search(tester: Tester, plan: Plan, options: SearchOptions): Promise<SearchResult> {
  const { workers, configFile, meter, signal, onProgress } = options;
  const schedule = Schedule.create(options.seconds, signal?.aborted ? 0 : options.sequences, workers);
  const stop = (): void => schedule.endAt(0);
  const tally = emptyTally();
  const earliest = new Map<string, Found>();
  let seconds = 0;

  function report({ tally: part, found }: SequenceResult): void {
    addTally(tally, part);
    seconds = schedule.seconds;
    for (const one of found) {
      const identity = `${identityOf(one.divergence)} ${one.divergence.isMild === true}`;
      if (one.index < (earliest.get(identity)?.index ?? Infinity)) earliest.set(identity, one);
    }
    onProgress?.({ steps: tally.steps, seconds, failures: earliest.size });
  }

  const helpers = workers - 1;
  const filename = pathToFileURL(path.join(packageRoot, 'dist', 'harness', 'search', 'worker.js')).href;
  const pool = helpers > 0 ? new Tinypool({ filename, minThreads: helpers, maxThreads: helpers }) : undefined;
  const crashes: Error[] = [];
  const crash = (error: unknown): void => {
    crashes.push(error instanceof Error ? error : new Error(String(error)));
    stop();
  };
  pool?.on('error', (cause) => crash(new Error('a worker crashed', { cause })));
  signal?.addEventListener('abort', stop);
  try {
    const assignment = {
      target: dataOf(tester.target),
      configFile,
      plan,
      cells: schedule.cells,
      patterns: meter?.patterns,
    };
    const onFarewell = ({ measurements }: Farewell): void => measurements && meter?.add(measurements);
    const threads = pool
      ? Array.from({ length: helpers }, () => assign(pool, assignment, report).then(onFarewell, crash))
      : [];
    await Promise.all([
      fuzz(tester, plan, schedule, report, { signal, monitor: meter?.monitor }).catch(crash),
      ...threads,
    ]);
  } finally {
    signal?.removeEventListener('abort', stop);
    // The pool waits for every thread to exit, and would wait for ever on one that has exited already.
    const destroyed = pool?.destroy();
    if (crashes.length === 0) await destroyed;
  }
  if (crashes[0] && earliest.size === 0) throw crashes[0];

  const found = [...earliest.values()].sort((a, b) => a.index - b.index);
  return { tally, seconds, found: plan.keepGoing ? mildLast(found) : gravest(found), crash: crashes[0] };
}
