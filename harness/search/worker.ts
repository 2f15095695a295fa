/** The entry point of a worker thread. */
import type { MessagePort } from 'node:worker_threads';
import { invariants } from '../../model/invariants/index.ts';
import type { Target } from '../lockstep/target.ts';
import { Tester } from '../lockstep/tester.ts';
import { hunt, type Plan } from './hunt.ts';
import { Schedule } from './schedule.ts';

export interface Assignment {
  readonly target: Target;
  readonly plan: Plan;
  readonly cells: BigInt64Array;
  /** Takes each sequence's result, and then null. */
  readonly port: MessagePort;
}

export default async function work({ target, plan, cells, port }: Assignment): Promise<void> {
  await hunt(new Tester(target, invariants), plan, new Schedule(cells), (result) => port.postMessage(result));
  port.postMessage(null);
}
