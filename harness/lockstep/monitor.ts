/** Stands between a tester and its work, to watch the bytecode run. It changes no verdict. */
import type { Query } from '../../model/core/observation.ts';
import type { Chain } from '../chain/chain.ts';
import type { Deployment } from '../deploy/deploy.ts';
import type { TraceStep } from '../trace/trace.ts';
import type { Divergence } from './divergence.ts';
import type { Session, StepOptions, StepResult } from './session.ts';
import type { Tally } from './tally.ts';

export interface Monitor {
  deploy(chain: Chain, deploy: () => Promise<Deployment>): Promise<Deployment>;
  /** Compares the state that the deployment left. */
  compare(session: Session, queries: readonly Query[], tally: Tally): Promise<Divergence | undefined>;
  step(session: Session, step: TraceStep, options: StepOptions): Promise<StepResult>;
}

export const UNMONITORED: Monitor = {
  deploy: (_chain, deploy) => deploy(),
  compare: (session, queries, tally) => session.compare(queries, tally),
  step: (session, step, options) => session.step(step, options),
};
