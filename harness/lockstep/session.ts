/** The lockstep loop: one step on the model, the same step on the bytecode, and a comparison of everything. */
import type { Invariant } from '../../model/invariants/invariant.ts';
import { contractAt } from '../../model/names.ts';
import { predict, type Prediction, withVariant } from '../../model/predict.ts';
import { type Call, calldataOf, isCall, type Setup, targetOf } from '../../model/steps.ts';
import { toBytes32 } from '../../model/values.ts';
import type { World } from '../../model/world.ts';
import type { Chain, Execution } from '../chain/chain.ts';
import { type Implementation, switchBeacon } from '../chain/deploy.ts';
import type { Write } from '../chain/recorder.ts';
import type { Fact, Question } from '../observe/fact.ts';
import { Facts } from '../observe/facts.ts';
import { Observer } from '../observe/observer.ts';
import { namedIn, showing } from '../observe/questions.ts';
import type { TraceStep } from '../trace/trace.ts';
import { firstWrongOutcome, onlySuspect } from './blame.ts';
import { isToSubject, type ObservedCall, observedCall } from './calls.ts';
import { compareOutcome, type Finding, initializes } from './compare.ts';
import { DEPLOYMENT, type Divergence } from './divergence.ts';
import { budgetOf } from './gas.ts';
import { Judge } from './judge.ts';
import { type Rereading, StateCheck } from './state-check.ts';
import { count, type Tally, tallyCalls } from './tally.ts';
import { type Target, upgradedVariant } from './target.ts';

export const UNEXPLAINED_WRITE = 'unexplained write';

export interface StepOptions {
  readonly tally: Tally;
  /** The model's prediction, if the generator has made it already. */
  readonly prediction?: Prediction | undefined;
  /** `full` by default. `state` evaluates no invariants. `outcome` compares only outcome and logs. */
  readonly check?: 'outcome' | 'state' | 'full';
  /** By default, as the target says. */
  readonly rereading?: Rereading | undefined;
  /** Further facts to compare. */
  readonly also?: readonly Question[] | undefined;
  /** When it aborts, the step throws its reason, even in mid-transaction. The session must then be rewound. */
  readonly signal?: AbortSignal | undefined;
}

export interface StepResult {
  readonly before: World;
  readonly prediction: Prediction;
  readonly execution: Execution | undefined;
  readonly state: StateCheck;
  readonly divergence: Divergence | undefined;
}

export class Session {
  readonly facts = new Facts();
  readonly observer: Observer;
  private readonly judge: Judge;
  private stepsTaken = 0;
  private markedWorld: World;

  constructor(
    readonly chain: Chain,
    private readonly target: Target,
    private readonly implementations: readonly Implementation[],
    invariants: readonly Invariant[],
    setup: Setup,
    /** The model's state. */
    public world: World,
  ) {
    this.observer = new Observer(chain);
    this.judge = new Judge(invariants, setup);
    this.markedWorld = world;
  }

  /** Makes the present state the one that `rewind` returns to. */
  async mark(): Promise<void> {
    await this.chain.mark();
    this.observer.mark();
    this.facts.keepAll();
    this.markedWorld = this.world;
    this.stepsTaken = 0;
  }

  async rewind(): Promise<void> {
    await this.chain.rewind();
    this.observer.rewind();
    this.facts.forgetRecent();
    this.judge.forgetHistory();
    this.world = this.markedWorld;
    this.stepsTaken = 0;
  }

  /** Stops watching facts that are known to differ, so that a search can go on past them. */
  ignore(questions: readonly Question[]): void {
    for (const { kind, args } of questions) this.observer.forget(this.facts.get(kind, args));
  }

  /** Compares facts as they are now, and watches them from now on. */
  async compare(facts: Iterable<Fact>): Promise<Divergence | undefined> {
    const state = new StateCheck(this.observer, this.facts, this.world, [], 'changed');
    await state.include(facts);
    return this.diagnose(state, state.findings(), [], undefined, undefined);
  }

  /** @throws NotModelled before the bytecode runs, if the model does not cover the step. */
  async step(step: TraceStep, options: StepOptions): Promise<StepResult> {
    const { tally, prediction = predict(this.world, step), check = 'full', also = [], signal } = options;
    const { rereading = this.target.reread && check === 'full' ? 'all' : 'changed' } = options;
    this.chain.signal = signal;
    const before = this.world;
    this.world = prediction.world;
    this.stepsTaken++;
    const execution = isCall(step) ? await this.send(step, prediction, before) : undefined;
    if ('wait' in step) this.chain.wait(step.wait);
    const writes = 'upgrade' in step ? await this.upgrade(tally) : (execution?.writes ?? []);
    const findings = isCall(step) && execution ? compareOutcome(step, before, prediction, execution.receipt) : [];

    const state = new StateCheck(this.observer, this.facts, this.world, writes, rereading);
    await state.refresh('wait' in step ? this.observer.due() : []);
    if (check !== 'outcome') {
      for (const change of prediction.changes) await state.include(showing(this.facts, change, before, this.world));
      if (execution && initializes(prediction)) await state.include(namedIn(this.facts, execution.receipt.logs));
    }
    if (also.length > 0) await state.include(also.map(({ kind, args }) => this.facts.get(kind, args)));

    const [frame] = execution?.calls ?? [];
    const call = frame && observedCall(frame);
    let broken: string[] = [];
    if (call && isCall(step)) {
      // Until it is initialized, the escrow's getters are not specified.
      const evaluates = check === 'full' && (before.escrow.initialized || isToSubject(call));
      const scene = { call, args: step.args, state };
      broken = await this.judge.review(scene, evaluates ? tally.invariants : undefined);
      tallyCalls(tally, step, call);
      if (check !== 'outcome' && state.isComplete && !initializes(prediction))
        findings.push(...this.noteUnexplained(tally, step, state.unexplainedWrites()));
    }
    findings.push(...state.findings());
    return {
      before,
      prediction,
      execution,
      state,
      divergence: this.diagnose(state, findings, broken, prediction, call ?? step),
    };
  }

  private send(step: Call, prediction: Prediction, before: World): Promise<Execution> {
    const data = calldataOf(step);
    return this.chain.transact({
      from: step.from,
      to: targetOf(step),
      data,
      value: step.value,
      budget: budgetOf(data, prediction, before),
    });
  }

  private async upgrade(tally: Tally): Promise<Write[]> {
    tally.upgrades++;
    const writes: Write[] = [];
    for (const implementation of this.implementations) {
      if (implementation.isUpgrade) writes.push(...(await switchBeacon(this.chain, implementation)).writes);
    }
    this.world = withVariant(this.world, upgradedVariant(this.target));
    return writes;
  }

  private noteUnexplained(tally: Tally, step: Call, writes: readonly Write[]): Finding[] {
    if (writes.length > 0) count(tally.unexplainedWrites, step.call, writes.length);
    return (this.target.strictWrites ? writes : []).map(({ slot, previous, next }) => ({
      field: `${contractAt(slot.address)} slot ${toBytes32(slot.key)}`,
      model: `stays 0x${previous.toString(16)}, or shows in a getter`,
      bytecode: `0x${next.toString(16)}`,
      symptom: `${contractAt(slot.address)} ${UNEXPLAINED_WRITE}`,
    }));
  }

  private diagnose(
    state: StateCheck,
    findings: readonly Finding[],
    broken: readonly string[],
    prediction: Prediction | undefined,
    actual: ObservedCall | TraceStep | undefined,
  ): Divergence | undefined {
    if (findings.length === 0 && state.mismatches.length === 0 && broken.length === 0) return undefined;
    const call = actual && 'frame' in actual ? actual : undefined;
    const wrong = call && prediction?.message && firstWrongOutcome(prediction.message, call);
    const symptoms = [
      ...new Set([...(wrong ? [wrong.symptom] : []), ...findings.map(({ symptom }) => symptom), ...broken]),
    ];
    const otherStep = actual === undefined ? DEPLOYMENT : 'wait' in actual ? 'wait' : 'upgrade';
    return {
      step: this.stepsTaken,
      differences: findings.map(({ symptom: _symptom, ...difference }) => difference),
      broken,
      culprit: wrong ? wrong.culprit : call ? onlySuspect(call, symptoms[0] ?? '') : otherStep,
      symptoms,
      questions: state.mismatches.map(({ kind, args }) => ({ kind, args })),
    };
  }
}
