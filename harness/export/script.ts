// @ts-nocheck
/** Walks the model through a trace, and writes each step as a Solidity function that takes it and checks it. */
import type { Deadline } from '../../model/core/messages.ts';
import { predict, type Prediction, receiptOf, withVariant } from '../../model/core/predict.ts';
import { NotModelled } from '../../model/core/revert.ts';
import { type Call, calldataOf, functionOf, isCall, targetOf } from '../../model/core/steps.ts';
import type { World } from '../../model/core/world.ts';
import { deployedWorld, genesis } from '../../model/deuss/genesis.ts';
import { DEPLOYMENT, type Divergence } from '../lockstep/divergence.ts';
import { budgetOf } from '../lockstep/gas.ts';
import { type Target, upgradedVariant, variantOf } from '../lockstep/target.ts';
import { InapplicableStep } from '../lockstep/tester.ts';
import type { Fact } from '../observe/fact.ts';
import { Facts } from '../observe/facts.ts';
import { showing, survey } from '../observe/watch.ts';
import { describeStep } from '../trace/describe.ts';
import type { Trace, TraceStep } from '../trace/trace.ts';
import { expectFact, expectLogs, expectOutcome } from './assertions.ts';
import { addressExpression, calldataExpression } from './expressions.ts';
import { block, comment, stringLiteral } from './text.ts';

export interface Routine {
  readonly name: string;
  readonly lines: readonly string[];
}

export interface Script {
  /** What follows deployment, up to the trace's first step. */
  readonly start: readonly Routine[];
  readonly steps: readonly Routine[];
  readonly finalState: Routine;
}

/** @param stage Begins the message if an assertion fails. */
function routine(name: string, stage: string, comments: readonly string[], body: readonly string[]): Routine {
  return {
    name,
    lines: [...comments.map(comment), ...block(`function ${name}() internal during(${stringLiteral(stage)})`, body)],
  };
}

function send(step: Call, prediction: Prediction, before: World): string[] {
  const { outcome } = prediction;
  const [fn, to] = [functionOf(step), targetOf(step)];
  const receipt = receiptOf(fn, outcome);
  const args = [
    addressExpression(step.from),
    addressExpression(to),
    step.value,
    budgetOf(calldataOf(step), prediction, before).gas,
    calldataExpression(to, calldataOf(step)),
  ];
  // The logs of an initialization are not specified.
  const logs = outcome.ok && fn?.name !== 'initialize' ? expectLogs(outcome.logs, receipt.logs) : [];
  return [`Result memory result = send(${args.join(', ')});`, expectOutcome(fn, receipt), ...logs];
}

function actionOf(step: TraceStep, prediction: Prediction, before: World): string[] {
  if (isCall(step)) return send(step, prediction, before);
  const { timestamp, blockNumber } = prediction.world;
  return 'wait' in step ? [`vm.warp(${timestamp});`, `vm.roll(${blockNumber});`] : ['upgrade();'];
}

/**
 * @param divergence Where the given build fails. It only adds queries: every answer is the model's.
 * @throws InapplicableStep
 */
export function scriptOf({ setup, steps }: Trace, target: Target, divergence: Divergence | undefined): Script {
  const facts = new Facts();
  let world: World = deployedWorld(setup, variantOf(target.build));
  const watched = new Set<Fact>(survey(facts, world));
  const deadlines = new Map<Fact, bigint>();
  const differing = divergence?.queries.map(({ kind, args }) => facts.get(kind, args)) ?? [];

  function check(shown: readonly Fact[]): string[] {
    for (const fact of shown) {
      const deadline: Deadline = { time: undefined };
      fact.predict(world, deadline);
      if (deadline.time === undefined) deadlines.delete(fact);
      else deadlines.set(fact, deadline.time);
      watched.add(fact);
    }
    return [...new Set(shown)].map((fact) => expectFact(fact, world));
  }

  function take(name: string, stage: string, step: TraceStep, fails: boolean): Routine {
    const before = world;
    const prediction = predict(before, step);
    world = 'upgrade' in step ? withVariant(before, upgradedVariant(target)) : prediction.world;
    const changed = prediction.changes.flatMap((change) => showing(facts, change, before, world));
    // The answers that a wait changes, or brings to within a second of changing.
    const due = 'wait' in step ? [...deadlines].filter(([, time]) => time <= world.timestamp + 1n) : [];
    const shown = [...(fails ? differing : []), ...changed, ...due.map(([fact]) => fact)];
    const body = [...actionOf(step, prediction, before), ...check(shown)];
    const comments = [describeStep(step), ...(step.note === undefined ? [] : [`Note: ${step.note}`])];
    return routine(name, isCall(step) ? `${stage}, ${step.call}` : stage, comments, body);
  }

  const atDeployment = divergence?.during === DEPLOYMENT ? check(differing) : [];
  const start = [
    ...(atDeployment.length > 0 ? [routine('deployedState', 'deployment', [], atDeployment)] : []),
    ...genesis(setup).map((step, i) =>
      take(`genesis${i + 1}`, `genesis ${i + 1}`, step, divergence?.during === describeStep(step)),
    ),
  ];
  const taken = steps.map((step, i) => {
    try {
      return take(`step${i + 1}`, `step ${i + 1}`, step, divergence?.step === i + 1);
    } catch (error) {
      throw error instanceof NotModelled ? new InapplicableStep(i + 1, error.message) : error;
    }
  });
  const why = 'Everything that is watched, so that a write which the model does not predict still shows.';
  return { start, steps: taken, finalState: routine('finalState', 'after the last step', [why], check([...watched])) };
}
