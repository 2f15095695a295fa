/** The entry point of a worker thread. Code cannot be sent to it, so it loads the bundled system and the config itself. */
import type { MessagePort } from 'node:worker_threads';
import { bundle } from '../bundle.ts';
import { configIn, targetWith } from '../commands/project.ts';
import { type Measurements, Meter } from '../coverage/meter.ts';
import type { TargetData } from '../lockstep/target.ts';
import { Tester } from '../lockstep/tester.ts';
import type { CodePattern } from '../source/patterns.ts';
import { fuzz, type Plan } from './fuzz.ts';
import { Schedule } from './schedule.ts';

export interface Assignment {
  readonly target: TargetData;
  readonly configFile: string | undefined;
  readonly plan: Plan;
  readonly cells: BigInt64Array;
  /** The code whose coverage is measured, if any is. */
  readonly patterns: readonly CodePattern[] | undefined;
  /** Takes each sequence's result, and then a `Farewell`. */
  readonly port: MessagePort;
}

export interface Farewell {
  readonly measurements: Measurements | undefined;
}

export default async function work({ target, configFile, plan, cells, patterns, port }: Assignment): Promise<void> {
  const meter = patterns && new Meter(patterns);
  const tester = new Tester(targetWith(await configIn(configFile, bundle), target), undefined, meter?.monitorOfStart);
  await fuzz(tester, plan, new Schedule(cells), (result) => port.postMessage(result), { monitor: meter?.monitor });
  port.postMessage({ measurements: meter?.measurements } satisfies Farewell);
}
