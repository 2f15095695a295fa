/** What running the trace on the given build has shown, which is all that a test is written from. */
import type { Setup } from '../../model/core/steps.ts';
import { START_TIME } from '../../model/core/world.ts';
import { Chain } from '../chain/chain.ts';
import { deploy } from '../deploy/deploy.ts';
import type { Divergence } from '../lockstep/divergence.ts';
import { Session, type StepResult } from '../lockstep/session.ts';
import type { Start } from '../lockstep/start.ts';
import { emptyTally } from '../lockstep/tally.ts';
import type { Target } from '../lockstep/target.ts';
import type { Trace } from '../trace/trace.ts';

export interface Taken extends StepResult {
  /** An entry of the config's `accept` came up. */
  readonly usedAcceptance?: boolean;
}

export interface Replayed {
  readonly file: string;
  readonly trace: Trace;
  readonly target: Target;
  readonly started: Start;
  /** Empty if all of them agree with the model exactly. */
  readonly genesis: readonly StepResult[];
  /** The trace's steps, as far as they were taken. */
  readonly results: readonly Taken[];
  /** How the target fails the trace, if it does. */
  readonly divergence: Divergence | undefined;
}

/** A start keeps no results of its steps, so they are taken again if any of them may have differed. */
export async function genesisResults(
  target: Target,
  setup: Setup,
  { genesis, isOnlyIntended, findings, accepted }: Start,
  signal: AbortSignal | undefined,
): Promise<StepResult[]> {
  if (genesis === undefined || isOnlyIntended || findings.length + Object.keys(accepted).length === 0) return [];
  const chain = await Chain.create(target.engine, START_TIME);
  chain.signal = signal;
  const { implementations, world } = await deploy(chain, target, setup);
  const session = new Session(chain, target, implementations, [], setup, world);
  const results: StepResult[] = [];
  for (const step of genesis) results.push(await session.step(step, { tally: emptyTally(), check: 'outcome', signal }));
  return results;
}
