/**
 * Which facts a test asserts, and where. A step asserts those that it changes. The hundreds that a trace leaves alone
 * are asserted at its end, by a function that all tests in one world share.
 */
import type { Deadline } from '../../model/core/messages.ts';
import { isReady, type World } from '../../model/core/world.ts';
import { type Acceptance, Acceptor } from '../lockstep/accept.ts';
import type { Fact } from '../observe/fact.ts';
import { Assertions } from './assertions.ts';
import type { Expressions } from './expressions.ts';
import { probesLeftOut } from './sources.ts';
import { stringLiteral } from './text.ts';

const initialized = (world: World): number =>
  [...world.system.members.values()].filter((member) => isReady(world, member)).length;

export class StateChecks {
  /** For each watched fact, the answer that it was last known to have. */
  private readonly known = new Map<Fact, string | undefined>();
  private readonly deadlines = new Map<Fact, bigint>();
  private atStart: ReadonlyMap<Fact, string | undefined> = new Map();
  /** The names of the facts that the steps assert, which the shared function then passes over. */
  private readonly restated = new Set<string>();
  /** Those asserted since the latest step. */
  private fresh = new Set<Fact>();

  constructor(
    private readonly accept: readonly Acceptance[],
    private readonly expressions: Expressions,
  ) {}

  get watched(): Fact[] {
    return [...this.known.keys()];
  }

  covers(world: World, fact: Fact): boolean {
    return this.expected(world, fact) !== undefined;
  }

  /** Has the end of the trace assert these facts, and all the others, whatever the last step does. */
  leaveToEnd(world: World, facts: readonly Fact[]): void {
    this.watch(world, facts);
    this.fresh.clear();
  }

  watch(world: World, facts: readonly Fact[]): void {
    for (const fact of facts) this.known.set(fact, this.expected(world, fact));
  }

  /** The facts whose answers a wait has changed, or brought to within a second of changing. */
  due({ timestamp }: World): Fact[] {
    return [...this.deadlines].flatMap(([fact, time]) => (time <= timestamp + 1n ? [fact] : []));
  }

  /** Those of the facts whose answers have changed. The others are watched too, and wait for the end. */
  changed(before: World, after: World, facts: readonly Fact[]): Fact[] {
    const unwatched = facts.filter((fact) => !this.known.has(fact));
    // Until a contract is initialized, the model does not say what its getters answer.
    if (initialized(before) === initialized(after)) this.watch(before, unwatched);
    return facts.filter((fact) => this.known.get(fact) !== this.expected(after, fact));
  }

  afterStep(world: World, facts: readonly Fact[]): string[] {
    this.fresh = new Set(facts);
    this.watch(world, facts);
    for (const fact of facts) this.restated.add(fact.name());
    return this.assert(world, [...this.fresh]);
  }

  /** The body of the shared function. */
  start(world: World): string[] {
    const facts = this.watched;
    this.watch(world, facts);
    this.atStart = new Map(this.known);
    this.restated.clear();
    return this.assert(world, facts);
  }

  /** What neither the last step nor the shared function asserts. */
  end(world: World): string[] {
    const isShared = (fact: Fact): boolean =>
      this.atStart.has(fact) &&
      this.atStart.get(fact) === this.expected(world, fact) &&
      !this.restated.has(fact.name());
    const lost = [...this.atStart].filter(
      ([fact, was]) => was !== undefined && this.expected(world, fact) === undefined,
    );
    const rest = this.watched.filter((fact) => !this.fresh.has(fact) && !isShared(fact));
    return [...lost.map(([fact]) => `passOver(${stringLiteral(fact.name())});`), ...this.assert(world, rest)];
  }

  private assert(world: World, facts: readonly Fact[]): string[] {
    const assertions = new Assertions(world.system, this.expressions);
    return facts.flatMap((fact) => {
      const expected = this.expected(world, fact);
      return expected === undefined ? [] : [assertions.fact(fact, expected)];
    });
  }

  /** Nothing for a fact that the test does not check. */
  private expected(world: World, fact: Fact): string | undefined {
    const { system } = world;
    if (new Acceptor(this.accept, system, {}).getter(fact) || probesLeftOut(system).includes(fact.kind))
      return undefined;
    const deadline: Deadline = { time: undefined };
    const expected = fact.predict(world, deadline);
    if (deadline.time === undefined) this.deadlines.delete(fact);
    else this.deadlines.set(fact, deadline.time);
    return expected;
  }
}
