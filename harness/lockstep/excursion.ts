/**
 * Takes the steps that the model has no rule for. The model cannot follow them, so each runs on trial: it is judged by
 * invariants and guarantees, and then taken back. Its changes are kept on the side, and are there for the next such
 * step, until a call comes that the model predicts.
 */
import { flatten } from '../../model/core/messages.ts';
import type { Query } from '../../model/core/observation.ts';
import { type Call, functionOf } from '../../model/core/steps.ts';
import type { World } from '../../model/core/world.ts';
import type { Execution } from '../chain/chain.ts';
import { type CallFrame, netWrites, type Write } from '../chain/recorder.ts';
import { CODE, isStorage } from '../chain/slots.ts';
import type { Tracer } from '../chain/tracer.ts';
import type { Facts } from '../observe/facts.ts';
import type { Observer } from '../observe/observer.ts';
import { totalsOf } from '../observe/totals.ts';
import type { TraceStep } from '../trace/trace.ts';
import { Acceptor } from './accept.ts';
import { isUnruled, labelOfCall, observedCall } from './calls.ts';
import { compareReceipts } from './compare.ts';
import { diagnose } from './diagnose.ts';
import type { Divergence } from './divergence.ts';
import { isCodeChange, lastingCalls } from './effects.ts';
import { Footprint } from './footprint.ts';
import type { InvariantCheck } from './invariant-check.ts';
import { type Rereading, StateCheck } from './state-check.ts';
import { type Tally, tallyOutcomes } from './tally.ts';

export interface Circumstances {
  /** The step's place in its trace, from 1. */
  readonly number: number;
  readonly world: World;
  readonly tally: Tally;
  readonly acceptor: Acceptor;
  readonly rereading: Rereading;
  send(tracer: Tracer): Promise<Execution>;
}

export interface Judgement {
  readonly execution: Execution;
  readonly state: StateCheck;
  readonly divergence: Divergence | undefined;
}

/** A counter that has gone wild must not have every record up to it read. */
const MAX_NEW_RECORDS = 1000n;

export class Excursion {
  private writes: readonly Write[] = [];
  private calls: readonly Pick<CallFrame, 'from' | 'to' | 'data'>[] = [];
  private isUnderWay = false;

  constructor(
    private readonly observer: Observer,
    private readonly facts: Facts,
    private readonly invariantCheck: InvariantCheck,
  ) {}

  end(): void {
    if (!this.isUnderWay) return;
    [this.writes, this.calls, this.isUnderWay] = [[], [], false];
    this.observer.chain.endTransaction();
  }

  take(step: Call & TraceStep, circumstances: Circumstances): Promise<Judgement> {
    this.isUnderWay = true;
    return this.observer.trial(() => this.judge(step, circumstances));
  }

  private async judge(step: Call & TraceStep, circumstances: Circumstances): Promise<Judgement> {
    const { number, world, tally, acceptor, rereading } = circumstances;
    const { system } = world;
    const { chain } = this.observer;
    await chain.redo(this.writes);
    await this.look(world, this.writes, 'changed');
    const footprint = new Footprint(system);
    const execution = await circumstances.send(footprint.tracer);
    const writes = netWrites(execution.writes);
    const replacesCode = writes.some(isCodeChange);
    if (replacesCode) await chain.undo(writes);
    const state = await this.look(world, replacesCode ? [] : execution.writes, rereading);
    if (!replacesCode) await state.include(this.facts.all(this.keyedQueries(world, writes, footprint)));
    await this.includeNewRecords(state);

    const call = observedCall(system, execution.calls[0] as CallFrame);
    const unruled = flatten(call).filter((one) => isUnruled(system, one));
    const culprit = labelOfCall(system, unruled.findLast(({ error }) => error === undefined) ?? unruled[0] ?? call);
    const evidence = { execution, footprint, state, earlier: this.calls };
    const broken = await this.invariantCheck.reviewUnpredicted(
      call,
      step.args,
      evidence,
      replacesCode,
      tally.invariants,
    );
    const breaches = broken.filter((id) => !acceptor.invariant(id, culprit)).map((id) => ({ id, call: culprit }));
    tally.unpredicted++;
    tallyOutcomes(tally, system, step, call);
    state.keepReadings();

    // New code cannot be put back, and what follows an accepted breach must not be blamed for it.
    if (replacesCode || broken.length > 0 || writes.some(({ slot }) => slot.key === CODE)) this.end();
    else if (writes.length > 0) {
      this.writes = netWrites([...this.writes, ...writes]);
      this.calls = [...this.calls, ...lastingCalls(execution.calls)];
    }
    const { receipt } = execution;
    const findings = compareReceipts(
      system,
      functionOf(system, step),
      { model: receipt, bytecode: receipt },
      step.expect,
    ).map((finding) => ({ ...finding, model: 'has no rule' }));
    const divergence =
      findings.length + breaches.length > 0
        ? diagnose({ step: number, during: culprit ?? step.call, state, findings, breaches, isUnpredicted: true })
        : undefined;
    return { execution, state, divergence };
  }

  /** The model has not moved, so what differs from it is what has changed. Nothing is wrong in that. */
  private async look(world: World, writes: readonly Write[], rereading: Rereading): Promise<StateCheck> {
    const state = new StateCheck(
      this.observer,
      this.facts,
      world,
      writes,
      rereading,
      new Acceptor([], world.system, {}),
    );
    await state.refresh([]);
    return state;
  }

  private keyedQueries(world: World, writes: readonly Write[], footprint: Footprint): Query[] {
    const unread = writes.filter(({ slot }) => isStorage(slot) && this.observer.readersOf(slot).size === 0);
    return world.system.observations.flatMap(([{ address }, { keyedBy }]) =>
      keyedBy && unread.some(({ slot }) => slot.address === address)
        ? footprint.keysOf(address).flatMap((keys) => keyedBy(keys, world))
        : [],
    );
  }

  /** A total is right only while every record is watched. */
  private async includeNewRecords(state: StateCheck): Promise<void> {
    for (const { record, last } of totalsOf(state.expected.system).values()) {
      const counter = this.observer.entry(this.facts.get(last, []))?.answer.value;
      const known = BigInt(this.facts.get(last, []).predict(state.expected) ?? 0);
      if (typeof counter !== 'bigint') continue;
      for (let id = known + 1n; id <= counter && id <= known + MAX_NEW_RECORDS; id++)
        await state.include([this.facts.get(record, [id])]);
    }
  }
}
