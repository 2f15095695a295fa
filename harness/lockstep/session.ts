/** The lockstep loop: one step on the model, the same step on the bytecode, and a comparison of everything. */
import type { Invariant } from '../../model/core/invariant.ts';
import type { Member } from '../../model/core/member.ts';
import type { Query } from '../../model/core/observation.ts';
import { NotModelled } from '../../model/core/revert.ts';
import { predict, predictIfRuled, type Prediction } from '../../model/core/predict.ts';
import {
  type Call,
  calldataOf,
  earlyFailureOf,
  isCall,
  isScheduledUpgrade,
  type Setup,
  targetOf,
  type Wait,
} from '../../model/core/steps.ts';
import { toBytes32 } from '../../model/core/values.ts';
import { withSystem, type World } from '../../model/core/world.ts';
import { ORDINARY } from '../chain/budget.ts';
import type { Chain, Execution } from '../chain/chain.ts';
import type { Write } from '../chain/recorder.ts';
import type { Tracer } from '../chain/tracer.ts';
import { switchBeacon, upgradeCall, upgrades, withoutBeaconLogs } from '../deploy/beacons.ts';
import type { Implementation } from '../deploy/deployer.ts';
import { Facts } from '../observe/facts.ts';
import { Observer } from '../observe/observer.ts';
import { namedInLogs, showingChanges } from '../observe/watch.ts';
import type { TraceStep } from '../trace/trace.ts';
import { Acceptor } from './accept.ts';
import { type CallCheck, checkCall } from './call-check.ts';
import { type Finding, initializes } from './compare.ts';
import { diagnose } from './diagnose.ts';
import { DEPLOYMENT, type Divergence, UNEXPLAINED_WRITE } from './divergence.ts';
import { Excursion } from './excursion.ts';
import { budgetOf } from './gas.ts';
import { type Breach, InvariantCheck } from './invariant-check.ts';
import { type Rereading, StateCheck } from './state-check.ts';
import { count, type Tally, tallyOutcomes } from './tally.ts';
import type { Target } from './target.ts';

export interface StepOptions {
  readonly tally: Tally;
  /** The model's prediction, if the generator has made it already. */
  readonly prediction?: Prediction | undefined;
  /** `full` by default. `state` evaluates no invariants. `outcome` compares only outcome and logs. */
  readonly check?: 'outcome' | 'state' | 'full';
  /** By default, as the target says. */
  readonly rereading?: Rereading | undefined;
  /** Further queries to compare. */
  readonly also?: readonly Query[] | undefined;
  /** Watches the step's own transaction, and none of the getters. */
  readonly tracer?: Tracer | undefined;
  /** When it aborts, the step throws its reason, even in mid-transaction. The session must then be rewound. */
  readonly signal?: AbortSignal | undefined;
}

export interface StepResult {
  readonly before: World;
  /** Nothing if the model has no rule for the call. It was then judged by guarantees, and taken back. */
  readonly prediction: Prediction | undefined;
  readonly execution: Execution | undefined;
  readonly state: StateCheck;
  readonly divergence: Divergence | undefined;
  /** How much of the call was accepted without agreeing. With its `outcome`, the step was taken back on both sides. */
  readonly accepted?: CallCheck['accepted'];
  /** It failed whole, as a call with a gas limit or a dirty item may, so the model has not moved either. */
  readonly failedEarly?: boolean;
}

export class Session {
  readonly facts: Facts;
  readonly observer: Observer;
  private readonly invariantCheck: InvariantCheck;
  private readonly excursion: Excursion;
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
    this.facts = new Facts(world.system);
    this.observer = new Observer(chain, world.system);
    this.invariantCheck = new InvariantCheck(invariants, setup);
    this.excursion = new Excursion(this.observer, this.facts, this.invariantCheck);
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
    this.invariantCheck.forgetHistory();
    this.excursion.end();
    this.world = this.markedWorld;
    this.facts.system = this.world.system;
    this.stepsTaken = 0;
  }

  /** The deployed code of each contract that a build can replace, with that of its upgrade if it has one. */
  async testedCode(): Promise<Map<Member, Uint8Array[]>> {
    const codes = new Map<Member, Uint8Array[]>();
    for (const member of this.world.system.members.values()) {
      if (!member.placement.role?.testedWith) continue;
      const behindProxy = this.implementations.filter(({ contract }) => contract === member.name);
      const places = behindProxy.length > 0 ? behindProxy : [member];
      codes.set(member, await Promise.all(places.map(({ address }) => this.chain.codeAt(address))));
    }
    return codes;
  }

  /** Stops watching facts that are known to differ, so that a search can go on past them. */
  ignore(queries: readonly Query[]): void {
    for (const fact of this.facts.all(queries)) this.observer.forget(fact);
  }

  /** Compares queries as they are now, and watches them from now on. */
  async compare(queries: readonly Query[], tally: Tally): Promise<Divergence | undefined> {
    const state = new StateCheck(this.observer, this.facts, this.world, [], 'changed', this.acceptor(tally));
    await state.include(this.facts.all(queries));
    return diagnose({ step: 0, during: DEPLOYMENT, state, findings: state.findings(), breaches: [] });
  }

  /** @throws NotModelled before the bytecode runs, if the model does not cover the step. */
  async step(written: TraceStep, options: StepOptions): Promise<StepResult> {
    const isScheduled = isScheduledUpgrade(written);
    const step = isScheduled ? upgradeCall(written, this.world, this.implementations) : written;
    const prediction = isScheduled
      ? predict(this.world, step)
      : (options.prediction ?? predictIfRuled(this.world, step));
    const { tally, check = 'full', also = [], signal, tracer } = options;
    const { rereading = this.target.reread && check === 'full' ? 'all' : 'changed' } = options;
    const { facts, world: before } = this;
    const acceptor = this.acceptor(tally);
    this.chain.signal = signal;
    this.stepsTaken++;
    if (prediction === undefined) {
      const send = (own: Tracer): Promise<Execution> =>
        this.send(step as Call, undefined, (instruction) => {
          own(instruction);
          tracer?.(instruction);
        });
      const circumstances = { number: this.stepsTaken, world: before, tally, acceptor, rereading, send };
      return { before, prediction, ...(await this.excursion.take(step as Call, circumstances)) };
    }

    if (!('wait' in step)) this.excursion.end();
    const sent = isCall(step) ? await this.send(step, prediction, tracer) : undefined;
    const execution = sent && isScheduled ? withoutBeaconLogs(sent, this.implementations) : sent;
    const earlyFailure = isCall(step) ? earlyFailureOf(before.system, step) : undefined;
    const unmoved = (): StepResult => {
      const state = new StateCheck(this.observer, facts, before, [], 'changed', acceptor);
      return { before, prediction, execution, state, divergence: undefined };
    };
    if (earlyFailure === 'may' && execution?.receipt.ok === false && written.expect?.ok !== true) {
      tally.steps++;
      return { ...unmoved(), failedEarly: true };
    }
    const call = isCall(step) && execution ? checkCall(step, before, prediction, execution, acceptor) : undefined;
    const accepted = call?.accepted;
    if (execution && accepted === 'outcome') {
      await this.chain.undo(execution.writes);
      return { ...unmoved(), accepted };
    }

    this.world = prediction.world;
    if ('wait' in step) this.chain.wait(step.wait, step.blocks, step.chainId);
    const writes = execution?.writes ?? ('wait' in step ? await this.placeToken(step) : await this.switchBeacons());
    if (upgrades(written, prediction)) this.followUpgrade(tally);
    const isInitializing = initializes(prediction);
    const state = new StateCheck(this.observer, facts, this.world, writes, rereading, acceptor);
    await state.refresh('wait' in step ? this.observer.due() : []);
    if (check !== 'outcome') {
      const { changes } = prediction;
      if (changes.length > 0) await state.include(facts.all(showingChanges(changes, before, this.world)));
      if (execution && isInitializing) await state.include(facts.all(namedInLogs(this.world, execution.receipt.logs)));
    }
    if (also.length > 0) await state.include(facts.all(also));

    const findings = [...(call?.findings ?? [])];
    let breaches: Breach[] = [];
    if (call && isCall(step)) {
      const checked = { call: call.observed, args: step.args, state, before, followsExtension: call.followsExtension };
      breaches = await this.invariantCheck.review(
        checked,
        check === 'full' && earlyFailure !== 'must' ? tally.invariants : undefined,
      );
      breaches = breaches.filter((breach) => !acceptor.invariant(breach.id, breach.call));
      tally.steps++;
      tallyOutcomes(tally, before.system, step, call.observed);
      if (check !== 'outcome' && state.isComplete && !isInitializing)
        findings.push(...this.noteUnexplained(tally, step, state.unexplainedWrites()));
    }
    findings.push(...state.findings());
    // If the timelock did as it should, what differs after it has upgraded is down to the second build.
    const isUpgradeAtFault = upgrades(written, prediction) && call?.findings.length === 0;
    const during = 'wait' in step ? 'wait' : 'upgrade';
    const divergence = diagnose({
      step: this.stepsTaken,
      during: isUpgradeAtFault ? during : (call ?? during),
      state,
      findings,
      breaches,
    });
    return { before, prediction, execution, state, divergence, accepted };
  }

  private acceptor(tally: Tally): Acceptor {
    return new Acceptor(this.target.accept, this.world.system, tally.accepted);
  }

  private send(step: Call, prediction: Prediction | undefined, tracer: Tracer | undefined): Promise<Execution> {
    const before = this.world;
    const data = calldataOf(before.system, step);
    return this.chain.transact({
      from: step.from,
      to: targetOf(before.system, step),
      data,
      value: step.value,
      budget: step.gas === undefined ? budgetOf(data, prediction, before) : { ...ORDINARY, gas: Number(step.gas) },
      origin: step.origin,
      sameTransaction: step.sameTransaction,
      tracer,
    });
  }

  private async placeToken({ tokenAt }: Wait): Promise<Write[]> {
    if (tokenAt === undefined) return [];
    const { system } = this.world;
    if ((await this.chain.codeAt(tokenAt)).length > 0) throw new NotModelled(`this build has code at ${tokenAt}`);
    return [await this.chain.copyCode(system.member(system.definition.movableToken ?? '').address, tokenAt)];
  }

  private async switchBeacons(): Promise<Write[]> {
    const writes: Write[] = [];
    for (const implementation of this.implementations.filter(({ isUpgrade }) => isUpgrade))
      writes.push(...(await switchBeacon(this.chain, this.world.system, implementation)).writes);
    return writes;
  }

  private followUpgrade(tally: Tally): void {
    tally.upgrades++;
    this.world = withSystem(this.world, this.target.upgraded);
    this.facts.system = this.target.upgraded;
  }

  private noteUnexplained(tally: Tally, step: Call, writes: readonly Write[]): Finding[] {
    if (writes.length > 0) count(tally.unexplainedWrites, step.call, writes.length);
    const { system } = this.world;
    return (this.target.strictWrites ? writes : []).map(({ slot, previous, next }) => ({
      field: `${system.nameOf(slot.address)} slot ${toBytes32(slot.key)}`,
      model: `stays 0x${previous.toString(16)}, or shows in a getter`,
      bytecode: `0x${next.toString(16)}`,
      symptom: `${system.nameOf(slot.address)} ${UNEXPLAINED_WRITE}`,
    }));
  }
}
