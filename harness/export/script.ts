/** Walks the model through a trace, and writes each step as a Solidity function that takes it and checks it. */
import { predict, predictIfRuled } from '../../model/core/predict.ts';
import { NotModelled } from '../../model/core/revert.ts';
import { earlyFailureOf, isCall, isScheduledUpgrade, type Step } from '../../model/core/steps.ts';
import type { Address } from '../../model/core/values.ts';
import { withSystem, type World } from '../../model/core/world.ts';
import { upgradeCall, upgrades } from '../deploy/beacons.ts';
import type { Deployment } from '../deploy/deploy.ts';
import type { Implementation } from '../deploy/deployer.ts';
import { initializes } from '../lockstep/compare.ts';
import { DEPLOYMENT } from '../lockstep/divergence.ts';
import type { Session } from '../lockstep/session.ts';
import { InapplicableStep } from '../lockstep/tester.ts';
import type { Fact } from '../observe/fact.ts';
import { Facts } from '../observe/facts.ts';
import { namedInLogs, showingChanges, watchedFromStart } from '../observe/watch.ts';
import { describeStep } from '../trace/describe.ts';
import type { TraceStep } from '../trace/trace.ts';
import { breachRoutine, changesIn } from './breach.ts';
import { callChecks, type PredictedCall } from './call-checks.ts';
import { addressLiteral, type Expressions } from './expressions.ts';
import type { Replayed } from './replayed.ts';
import { callsTo, type Routine, routine, UNLESS_ENDED } from './routine.ts';
import { mayBeRefused, Sending } from './sending.ts';
import { StateChecks } from './state-checks.ts';
import { comment } from './text.ts';
import { Tolerance } from './tolerance.ts';
import { byTransaction, type PlacedStep, placedSteps, stepsOfBreach, type Transaction } from './transactions.ts';

export interface Script {
  /** What follows deployment, up to the trace's first step. */
  readonly start: readonly Routine[];
  /** Asserts that the watched facts are as they were then. */
  readonly startingState: Routine;
  readonly steps: readonly Routine[];
  readonly finalState: Routine;
  /** The lists of assertions that those two call. */
  readonly longChecks: readonly Routine[];
}

/** More assertions than this, as after an initializer, would bury the steps. */
const MAX_CHECKS_IN_PLACE = 24;
const LAST_STAGE = 'after the last step';

const atStep = <T>(number: number, action: () => T): T => {
  try {
    return action();
  } catch (error) {
    throw error instanceof NotModelled ? new InapplicableStep(number, error.message) : error;
  }
};

/** A step that the model has taken. */
interface Walked {
  readonly name: string;
  readonly stage: string;
  readonly comments: readonly string[];
  /** What comes before a call, or all that another step does. */
  readonly lines: readonly string[];
  readonly call: PredictedCall | undefined;
  readonly shown: readonly Fact[];
}

class Walk {
  readonly longChecks: Routine[] = [];
  private phase: 'genesis' | 'step' = 'genesis';
  private readonly sending: Sending;
  private readonly facts: Facts;
  private readonly checks: StateChecks;
  private readonly upgrades: readonly Implementation[];
  private world: World;

  constructor(
    private readonly replayed: Replayed,
    private readonly expressions: Expressions,
    { world, logs, implementations }: Deployment,
  ) {
    this.upgrades = implementations.filter(({ isUpgrade }) => isUpgrade);
    this.world = world;
    this.sending = new Sending(expressions);
    this.facts = new Facts(world.system);
    this.checks = new StateChecks(replayed.target.accept, expressions);
    this.checks.watch(world, this.facts.all([...watchedFromStart(world), ...namedInLogs(world, logs)]));
  }

  /** Those that differ on the given build. It only adds queries: every answer is the model's. */
  checkDiffering(): string[] {
    return this.checks.afterStep(this.world, this.differing());
  }

  /** Ends the setting up. */
  startingState(): Routine {
    this.phase = 'step';
    const comments = ['All else that a run watches is as it was before the first step.'];
    return routine('expectRestUnchanged', LAST_STAGE, comments, [
      'isCheckingRest = true;',
      ...this.checks.start(this.world),
      'isCheckingRest = false;',
    ]);
  }

  finalState(comments: readonly string[]): Routine {
    const checks = this.shortened('finalState', LAST_STAGE, this.checks.end(this.world));
    return routine('finalState', LAST_STAGE, comments, [...checks, 'expectRestUnchanged();']);
  }

  /** Whether a fixed build might take the step in a way of its own. */
  isUncertain(step: TraceStep): boolean {
    if (!isCall(step)) return false;
    const prediction = predictIfRuled(this.world, step);
    if (!prediction || step.sameTransaction || earlyFailureOf(this.world.system, step) === 'may') return true;
    return new Tolerance(this.replayed.target.accept, step, prediction, undefined).mayBeTakenBack;
  }

  /** @param group The steps of one transaction, or a step that is no call. */
  take(group: readonly PlacedStep[]): Routine[] {
    const taken = group.filter((placed) => this.whyLeftOut(placed) === undefined);
    const leftOut = group.flatMap((placed) => {
      const reason = this.whyLeftOut(placed);
      const { name, stage, comments } = this.headOf(placed);
      return reason === undefined ? [] : routine(name, stage, comments, [comment(reason)]);
    });
    const walked = taken.map((placed) => atStep(placed.number, () => this.walk(placed)));
    const origin = group[0]?.transaction?.origin as Address;
    const [first] = walked;
    if (first === undefined) return leftOut;
    return [walked.length === 1 ? this.alone(first, origin) : this.together(walked, origin), ...leftOut];
  }

  /** To be called once the model has taken all the steps. */
  async breach(steps: readonly PlacedStep[]): Promise<Routine> {
    const { checks, facts, world, replayed } = this;
    const found = await changesIn(steps, replayed.started.session as Session, checks.watched);
    const changes = found
      .map(({ fact, description }) => ({ fact: facts.get(fact.kind, fact.args), description }))
      .filter(({ fact }) => checks.covers(world, fact));
    checks.leaveToEnd(
      world,
      changes.map(({ fact }) => fact),
    );
    return breachRoutine(steps, replayed.divergence?.broken ?? [], changes, this.sending, this.upgrades);
  }

  private whyLeftOut({ number, written, result, excursion }: PlacedStep): string | undefined {
    if (excursion !== undefined) return 'Left out: the model has no rule for it, so a run takes it back.';
    if (result?.accepted === 'outcome') return 'Left out: the config accepts how it ends, so a run takes it back.';
    if (!result?.failedEarly || !isCall(written)) return undefined;
    // More gas would take a last step through, and no later step depends on its having failed.
    const isWorthMoreGas = number === this.replayed.trace.steps.length && !mayBeRefused(result.before, written);
    return isWorthMoreGas ? undefined : 'Left out: it fails early, as it may, and so changes nothing.';
  }

  private headOf({ number, written }: PlacedStep): Pick<Walked, 'name' | 'stage' | 'comments'> {
    const notes = written.note === undefined ? [] : [`Note: ${written.note}`];
    const comments = [describeStep(this.world.system, written), ...notes];
    return { name: `${this.phase}${number}`, stage: `${this.phase} ${number}`, comments };
  }

  private walk(placed: PlacedStep): Walked {
    const { written, result, fails } = placed;
    const { world: before, facts, checks } = this;
    const head = this.headOf(placed);
    const step = isScheduledUpgrade(written) ? upgradeCall(written, before, this.upgrades) : written;
    const prediction = predict(before, step);
    const world = (this.world = upgrades(written, prediction)
      ? withSystem(prediction.world, this.replayed.target.upgraded)
      : prediction.world);
    facts.system = world.system;
    const logged = initializes(prediction) ? namedInLogs(world, result?.execution?.receipt.logs ?? []) : [];
    const changed = facts.all([...showingChanges(prediction.changes, before, world), ...logged]);
    const due = 'wait' in step ? checks.due(world) : [];
    const shown = [...(fails ? this.differing() : []), ...checks.changed(before, world, changed), ...due];
    if (!isCall(step)) return { ...head, lines: this.pass(step), call: undefined, shown };

    const switched = step === written ? [] : this.upgrades;
    const beacons = switched.map(({ beacon }) => beacon as Address);
    const lines = switched.map(({ contract, address, beacon }) => {
      const place = this.expressions.address(before.system.member(contract).address);
      return `expectUpgradeAt(${place}, ${addressLiteral(beacon as Address)}, ${addressLiteral(address)});`;
    });
    const call = { step, before, prediction, result, fails, beacons, isExact: written.expect?.ok === true };
    return { ...head, stage: `${head.stage}, ${step.call}`, lines, call, shown };
  }

  private alone({ name, stage, comments, lines, call, shown }: Walked, origin: Address): Routine {
    const checks = call && callChecks(call, true, this.replayed.target.accept, this.expressions);
    const sent = checks
      ? [...checks.before, `Result memory result = ${this.sending.alone(origin, call)};`, ...checks.after]
      : [];
    return routine(name, stage, comments, [...lines, ...sent, ...this.stateAfter(name, stage, shown)]);
  }

  /** State is looked at only once the transaction is over, since a run's getters see no transient storage. */
  private together(walked: readonly Walked[], origin: Address): Routine {
    const calls = walked.map(({ call }) => call as PredictedCall);
    const judges = walked.map(({ name, stage, comments }, i) => {
      const { after } = callChecks(calls[i] as PredictedCall, false, this.replayed.target.accept, this.expressions);
      return routine(name, stage, comments, after, { parameter: 'Result memory result' });
    });
    const last = walked.at(-1) as Walked;
    const name = `${last.name}Transaction`;
    const shown = walked.flatMap((one) => one.shown);
    const whole = routine(
      name,
      last.stage,
      ['One transaction. Its calls are described and checked below.'],
      [
        ...walked.flatMap(({ lines }) => lines),
        ...this.sending.together(origin, calls),
        ...judges.flatMap((judge, i) => [`${judge.name}(results[${i}]);`, ...(judge.mayEnd ? [UNLESS_ENDED] : [])]),
        ...this.stateAfter(name, last.stage, shown),
      ],
    );
    return { ...whole, lines: [...whole.lines, ...judges.flatMap(({ lines }) => ['', ...lines])] };
  }

  private stateAfter(name: string, stage: string, facts: readonly Fact[]): readonly string[] {
    return this.shortened(name, stage, this.checks.afterStep(this.world, facts));
  }

  private differing(): Fact[] {
    return this.facts.all(this.replayed.divergence?.queries ?? []);
  }

  private shortened(name: string, stage: string, checks: readonly string[]): readonly string[] {
    if (this.phase === 'genesis' || checks.length <= MAX_CHECKS_IN_PLACE) return checks;
    const rest = routine(`${name}Continued`, stage, [], checks.slice(MAX_CHECKS_IN_PLACE / 2));
    this.longChecks.push(rest);
    return [...checks.slice(0, MAX_CHECKS_IN_PLACE / 2), ...callsTo([rest])];
  }

  private pass(step: Step): string[] {
    if ('wait' in step) return this.sending.wait(step, this.world);
    return Object.keys(this.replayed.target.upgrade).map(
      (name) => `upgrade(${this.expressions.address(this.world.system.member(name).address)});`,
    );
  }
}

function startOf({ target, started, genesis, divergence }: Replayed, walk: Walk): Routine[] {
  const atDeployment = divergence?.during === DEPLOYMENT ? walk.checkDiffering() : [];
  return [
    ...(atDeployment.length > 0 ? [routine('deployedState', DEPLOYMENT, [], atDeployment)] : []),
    ...(started.genesis ?? []).flatMap((written, i) => {
      const fails = divergence?.during === describeStep(target.system, written);
      const transaction: Transaction = { origin: written.from };
      return walk.take([{ number: i + 1, written, result: genesis[i], fails, transaction }]);
    }),
  ];
}

/** @throws InapplicableStep */
export async function scriptOf(replayed: Replayed, deployment: Deployment, expressions: Expressions): Promise<Script> {
  const { divergence } = replayed;
  const walk = new Walk(replayed, expressions, deployment);
  const start = startOf(replayed, walk);
  const startingState = walk.startingState();
  const placed = placedSteps(replayed);
  const breach = stepsOfBreach(placed);
  const failing = divergence?.step ?? placed.length;
  const steps: Routine[] = [];
  let breachAt = 0;
  for (const group of byTransaction(placed.slice(0, failing))) {
    if (group.includes(breach[0] as PlacedStep)) breachAt = steps.length;
    // The calls that have no rule are made by the breach's own function.
    steps.push(...walk.take(group.filter((step) => step.excursion === undefined || !breach.includes(step))));
  }
  if (breach.length > 0) steps.splice(breachAt, 0, await walk.breach(breach));

  const comments: string[] = [];
  for (const step of placed.slice(failing)) {
    if (breach.length > 0 || atStep(step.number, () => walk.isUncertain(step.written))) {
      comments.push(`The trace is cut before step ${step.number}, which a fixed build may end in more than one way.`);
      break;
    }
    steps.push(...walk.take([step]));
  }
  return { start, startingState, steps, finalState: walk.finalState(comments), longChecks: walk.longChecks };
}
