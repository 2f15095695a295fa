/** Counts what runs on one thread, and decides which calls count. */
import type { Query } from '../../model/core/observation.ts';
import { type Setup, setupKey } from '../../model/core/steps.ts';
import type { Chain } from '../chain/chain.ts';
import type { Tracer } from '../chain/tracer.ts';
import { type Deployment, FaultyDeployment, RefusedDeployment } from '../deploy/deploy.ts';
import type { Divergence } from '../lockstep/divergence.ts';
import type { Monitor } from '../lockstep/monitor.ts';
import type { Session, StepOptions, StepResult } from '../lockstep/session.ts';
import type { Tally } from '../lockstep/tally.ts';
import type { Fact } from '../observe/fact.ts';
import type { CodePattern } from '../source/patterns.ts';
import { halts, OP } from '../source/source-map.ts';
import type { TraceStep } from '../trace/trace.ts';
import { addHits, Counter, type Hits } from './hits.ts';

/** Plain data, so that a worker can send it. */
export interface Measurements {
  /** By the key of the setup. Each thread sets up the same worlds again, and they count once. */
  readonly starts: Map<string, Hits>;
  readonly steps: Hits;
  /** What ran in steps that were not compared with a prediction. */
  readonly uncompared: Hits;
}

/** The model foretold the call, and the bytecode was held to that. */
const isCompared = ({ prediction, accepted, failedEarly }: StepResult): boolean =>
  prediction !== undefined && accepted !== 'outcome' && !failedEarly;

class CountingMonitor implements Monitor {
  constructor(
    private readonly counter: Counter,
    private readonly compared: Hits,
    private readonly uncompared: Hits,
  ) {}

  /** A transaction that fails was only an attempt at finding the arguments, unless the model had a say in that. */
  async deploy(chain: Chain, deploy: () => Promise<Deployment>): Promise<Deployment> {
    const { counter, compared } = this;
    const failed: Hits = new Map();
    const tracer: Tracer = (instruction) => {
      const { depth, pc, op } = instruction;
      if (depth === 0 && pc === 0) counter.settle();
      counter.tracer(instruction);
      if (depth === 0 && halts(op)) counter.settle(op === OP.REVERT || op === OP.INVALID ? failed : compared);
    };
    try {
      return await chain.tracing(tracer, deploy);
    } catch (error) {
      if (error instanceof RefusedDeployment ? error.isPredicted : error instanceof FaultyDeployment)
        addHits(compared, failed);
      throw error;
    }
  }

  async compare(session: Session, queries: readonly Query[], tally: Tally): Promise<Divergence | undefined> {
    const divergence = await session.compare(queries, tally);
    await this.countGetters(session, new Set(session.facts.all(queries)), []);
    return divergence;
  }

  async step(session: Session, step: TraceStep, options: StepOptions): Promise<StepResult> {
    const { counter } = this;
    const { tracer: other } = options;
    const tracer: Tracer = other
      ? (instruction) => {
          counter.tracer(instruction);
          other(instruction);
        }
      : counter.tracer;
    counter.settle();
    const result = await session.step(step, { ...options, tracer });
    counter.settle(isCompared(result) ? this.compared : this.uncompared);
    if (isCompared(result)) await this.countGetters(session, result.state.compared, result.state.mismatches);
    return result;
  }

  /** Their answers may have come from a cache, so they are run again. A probe is no getter: it checks one number of much that it runs. */
  private async countGetters(session: Session, facts: Iterable<Fact>, mismatches: readonly Fact[]): Promise<void> {
    const { chain, world, observer } = session;
    const { system } = world;
    this.counter.settle();
    await chain.tracing(this.counter.tracer, async () => {
      for (const fact of facts) {
        const fn = system.functions.get(fact.kind);
        if (fn === undefined || !system.member(fn.contract).placement.role) continue;
        const expected = fact.predict(world);
        // One that differs and is no mismatch was accepted.
        if (expected !== undefined && (expected === observer.entry(fact)?.answer.text || mismatches.includes(fact)))
          await fact.read(chain);
      }
    });
    this.counter.settle(this.compared);
  }
}

export class Meter {
  readonly measurements: Measurements = { starts: new Map(), steps: new Map(), uncompared: new Map() };
  /** For the steps of sequences and traces. */
  readonly monitor: Monitor;
  private readonly counter: Counter;

  constructor(readonly patterns: readonly CodePattern[]) {
    this.counter = new Counter(patterns);
    this.monitor = new CountingMonitor(this.counter, this.measurements.steps, this.measurements.uncompared);
  }

  readonly monitorOfStart = (setup: Setup): Monitor => {
    const hits: Hits = new Map();
    this.measurements.starts.set(setupKey(setup), hits);
    return new CountingMonitor(this.counter, hits, this.measurements.uncompared);
  };

  /** Takes in what another thread measured. */
  add({ starts, steps, uncompared }: Measurements): void {
    for (const [key, hits] of starts) this.measurements.starts.set(key, hits);
    addHits(this.measurements.steps, steps);
    addHits(this.measurements.uncompared, uncompared);
  }

  get compared(): Hits {
    const total = new Map(this.measurements.steps);
    for (const hits of this.measurements.starts.values()) addHits(total, hits);
    return total;
  }
}
