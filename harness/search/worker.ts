/** The entry point of a worker thread. Code cannot be sent to it, so it loads the bundled system and the config itself. */
import type { MessagePort } from 'node:worker_threads';
import { bundle } from '../bundle.ts';
import { configIn, targetWith } from '../commands/project.ts';
import type { TargetData } from '../lockstep/target.ts';
import { Tester } from '../lockstep/tester.ts';
import { fuzz, type Plan } from './fuzz.ts';
import { Schedule } from './schedule.ts';

export interface Assignment {
  readonly target: TargetData;
  readonly configFile: string | undefined;
  readonly plan: Plan;
  readonly cells: BigInt64Array;
  /** Takes each sequence's result, and then null. */
  readonly port: MessagePort;
}

export default async function work({ target, configFile, plan, cells, port }: Assignment): Promise<void> {
  const tester = new Tester(targetWith(await configIn(configFile, bundle), target));
  await fuzz(tester, plan, new Schedule(cells), (result) => port.postMessage(result));
  port.postMessage(null);
}
