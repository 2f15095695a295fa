/** Walks the model through a trace, and writes each step as a Solidity function that takes it and checks it. */
import { predict, type Prediction, receiptOf } from '../../model/core/predict.ts';
import { NotModelled } from '../../model/core/revert.ts';
import { type Call, calldataOf, functionOf, isCall, isScheduledUpgrade, targetOf } from '../../model/core/steps.ts';
import type { Address } from '../../model/core/values.ts';
import { withSystem, type World } from '../../model/core/world.ts';
import { ORDINARY } from '../chain/budget.ts';
import { upgradeCall, upgrades } from '../deploy/beacons.ts';
import type { Deployment } from '../deploy/deploy.ts';
import type { Implementation } from '../deploy/deployer.ts';
import { Acceptor } from '../lockstep/accept.ts';
import { initializes } from '../lockstep/compare.ts';
import { DEPLOYMENT } from '../lockstep/divergence.ts';
import { budgetOf } from '../lockstep/gas.ts';
import type { StepResult } from '../lockstep/session.ts';
import { InapplicableStep } from '../lockstep/tester.ts';
import type { Fact } from '../observe/fact.ts';
import { Facts } from '../observe/facts.ts';
import { namedInLogs, showingChanges, watchedFromStart } from '../observe/watch.ts';
import { describeStep } from '../trace/describe.ts';
import type { TraceStep } from '../trace/trace.ts';
import { Assertions } from './assertions.ts';
import { addressLiteral, type Expressions, hexLiteral } from './expressions.ts';
import type { Replayed } from './replayed.ts';
import { callsTo, END, type Routine, routine } from './routine.ts';
import { StateChecks } from './state-checks.ts';
import { block, comment } from './text.ts';
import { Tolerance } from './tolerance.ts';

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
const OUT_OF_STEP =
  'fail("the call ends as the config accepts, but this file was written for a build where it does not. Export it again");';

interface Occasion {
  readonly name: string;
  readonly stage: string;
  readonly result: StepResult | undefined;
  /** It is the step that the given build fails at. */
  readonly fails: boolean;
}

class Walk {
  readonly longChecks: Routine[] = [];
  private hasStarted = false;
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
    this.hasStarted = true;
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

  mayBeTakenBack(step: TraceStep): boolean {
    const { accept } = this.replayed.target;
    if (!isCall(step) || accept.length === 0) return false;
    return new Tolerance(accept, step, predict(this.world, step), undefined).mayBeTakenBack;
  }

  take(written: TraceStep, occasion: Occasion): Routine {
    const { name, stage, result, fails } = occasion;
    const { world: before, facts } = this;
    const step = isScheduledUpgrade(written) ? upgradeCall(written, before, this.upgrades) : written;
    const comments = [
      describeStep(before.system, written),
      ...(written.note === undefined ? [] : [`Note: ${written.note}`]),
    ];
    if (result?.accepted === 'outcome')
      return routine(name, stage, comments, [
        comment('Left out: the config accepts how it ends, so a run takes it back.'),
      ]);

    const prediction = predict(before, step);
    const world = (this.world = upgrades(written, prediction)
      ? withSystem(prediction.world, this.replayed.target.upgraded)
      : prediction.world);
    facts.system = world.system;
    const logged = initializes(prediction) ? namedInLogs(world, result?.execution?.receipt.logs ?? []) : [];
    const changed = facts.all([...showingChanges(prediction.changes, before, world), ...logged]);
    const due = 'wait' in step ? this.checks.due(world) : [];
    const shown = [...(fails ? this.differing() : []), ...this.checks.changed(before, world, changed), ...due];
    const action = isCall(step)
      ? this.send(step, prediction, before, occasion, step === written ? [] : this.upgrades)
      : this.pass(step);
    const title = isCall(step) ? `${stage}, ${step.call}` : stage;
    const checks = this.shortened(name, title, this.checks.afterStep(world, shown));
    return routine(name, title, comments, [...action, ...checks]);
  }

  private differing(): Fact[] {
    return this.facts.all(this.replayed.divergence?.queries ?? []);
  }

  private get acceptor(): Acceptor {
    return new Acceptor(this.replayed.target.accept, this.world.system, {});
  }

  private shortened(name: string, stage: string, checks: readonly string[]): readonly string[] {
    if (!this.hasStarted || checks.length <= MAX_CHECKS_IN_PLACE) return checks;
    const rest = routine(`${name}Continued`, stage, [], checks.slice(MAX_CHECKS_IN_PLACE / 2));
    this.longChecks.push(rest);
    return [...checks.slice(0, MAX_CHECKS_IN_PLACE / 2), ...callsTo([rest])];
  }

  private pass(step: TraceStep): string[] {
    const { timestamp, blockNumber, system } = this.world;
    if ('wait' in step) return [`vm.warp(${timestamp});`, `vm.roll(${blockNumber});`];
    return Object.keys(this.replayed.target.upgrade).map(
      (name) => `upgrade(${this.expressions.address(system.member(name).address)});`,
    );
  }

  /** @param switched The implementations that the call is meant to point beacons at. */
  private send(
    step: Call,
    prediction: Prediction,
    before: World,
    { result, fails }: Occasion,
    switched: readonly Implementation[],
  ): string[] {
    const [{ expressions }, { system }, { outcome }] = [this, before, prediction];
    const [fn, to, data] = [functionOf(system, step), targetOf(system, step), calldataOf(system, step)];
    if (fn?.view && step.value === 0n && this.acceptor.getter({ kind: fn.label, args: step.args }))
      return [comment('Left out: the config accepts any answer.')];

    const tolerance = new Tolerance(this.replayed.target.accept, step, prediction, result);
    const assertions = new Assertions(system, expressions);
    const receipt = receiptOf(fn, prediction);
    const { gas } = budgetOf(data, prediction, before);
    const args = [
      expressions.address(step.from),
      expressions.address(to),
      step.value,
      gas === ORDINARY.gas ? 'TX_GAS' : gas,
      expressions.calldata(to, data),
    ];
    const { outcomes } = tolerance;
    const maySucceed = outcomes.some(({ revertData }) => revertData === undefined);
    // Once a step that changes state is taken back, the values that follow are no longer the model's.
    const whenReverted = prediction.changes.length === 0 ? [] : [fails ? END : OUT_OF_STEP];
    const beacons = switched.map(({ beacon }) => beacon as Address);
    return [
      ...switched.map(({ contract, address }, i) => {
        const places = [
          expressions.address(system.member(contract).address),
          ...[beacons[i] as Address, address].map(addressLiteral),
        ];
        return `expectUpgradeAt(${places.join(', ')});`;
      }),
      ...(maySucceed ? ['uint256 snapshot = vm.snapshotState();'] : []),
      `Result memory result = send(${args.join(', ')});`,
      ...outcomes.flatMap(({ revertData, reason }) => [
        comment(`Accepted: ${reason}`),
        ...(revertData === undefined
          ? block('if (result.ok)', ['vm.revertToStateAndDelete(snapshot);', 'return;'])
          : block(`if (revertsWith(result, ${hexLiteral(revertData)}))`, [...whenReverted, 'return;'])),
      ]),
      assertions.outcome(fn, receipt),
      ...(outcome.ok && !initializes(prediction)
        ? assertions.logs(outcome.logs, receipt.logs, tolerance, beacons)
        : []),
    ];
  }
}

/** @throws InapplicableStep */
export function scriptOf(replayed: Replayed, deployment: Deployment, expressions: Expressions): Script {
  const { trace, target, started, divergence } = replayed;
  const walk = new Walk(replayed, expressions, deployment);
  const atDeployment = divergence?.during === DEPLOYMENT ? walk.checkDiffering() : [];
  const start = [
    ...(atDeployment.length > 0 ? [routine('deployedState', DEPLOYMENT, [], atDeployment)] : []),
    ...(started.genesis ?? []).map((step, i) => {
      const fails = divergence?.during === describeStep(target.system, step);
      return walk.take(step, {
        name: `genesis${i + 1}`,
        stage: `genesis ${i + 1}`,
        result: replayed.genesis[i],
        fails,
      });
    }),
  ];
  const startingState = walk.startingState();
  const steps: Routine[] = [];
  const comments: string[] = [];
  for (const [i, step] of trace.steps.entries()) {
    const number = i + 1;
    try {
      if (divergence && number > divergence.step && walk.mayBeTakenBack(step)) {
        comments.push(`The trace is cut before step ${number}, which a fixed build may end as the config accepts.`);
        break;
      }
      const [result, fails] = [replayed.results[i], divergence?.step === number];
      steps.push(walk.take(step, { name: `step${number}`, stage: `step ${number}`, result, fails }));
    } catch (error) {
      throw error instanceof NotModelled ? new InapplicableStep(number, error.message) : error;
    }
  }
  return { start, startingState, steps, finalState: walk.finalState(comments), longChecks: walk.longChecks };
}
