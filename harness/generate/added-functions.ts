/** Calls to the functions that only the build has, and to its fallbacks. The chain's answers guide them, as the model cannot. */
import { fits } from '../../model/core/abi.ts';
import { type AddedCalls, type Examples, takingBack } from '../../model/core/generate/added.ts';
import { mutate } from '../../model/core/generate/mutate.ts';
import { type Ending, type Scenario, type Script, waitUntil } from '../../model/core/generate/scenario.ts';
import { tryPredict } from '../../model/core/predict.ts';
import type { Call } from '../../model/core/steps.ts';
import { type Address, DAYS, type Value } from '../../model/core/values.ts';
import { isReady } from '../../model/core/world.ts';
import { affinity, type Lender } from './borrowing.ts';
import { Drafts, type Lenders } from './drafts.ts';
import { type Entrance, entrancesOf, labelOf, mayWrite } from './entrances.ts';
import type { SpecialValues } from './special-values.ts';

interface Attempt {
  readonly entrance: Entrance;
  readonly call: Call;
  readonly lenders: Lenders;
}

const WORD = { type: 'bytes32' };
const TRIES = 6;
const RECENT = 24;
/** How often a call that suits an added function well is followed up. */
const EAGERNESS = 0.04;

/** About what it costs to read one more slot. */
const ONE_MORE_CHECK = 1500n;

const errorOf = ({ error }: Ending): string => error.slice(0, 10);

export class AddedFunctions implements AddedCalls {
  private readonly lenders: Lender[] = [];
  private readonly drafts: Drafts;
  private readonly effective = new Map<Entrance, Call>();
  /** Those that every actor has tried. */
  private readonly canvassed = new Set<Entrance>();
  /** Each function with the call that it has been tried beside. */
  private readonly pairs = new Set<string>();
  private readonly refusals = new Map<string, Attempt>();
  /** How often each function has changed something. */
  private readonly changes = new Map<string, number>();
  private justMade: Lender | undefined;
  private readonly tried = new Set<Entrance>();

  constructor(
    private readonly scenario: Scenario,
    private readonly specialValues: SpecialValues,
  ) {
    this.drafts = new Drafts(scenario, (member) => specialValues.selectorsOf(member));
  }

  like(examples: readonly Examples[]): Call | undefined {
    const match = this.matchFor(examples);
    return match && this.drafts.draft(...match);
  }

  *tryLike(examples: readonly Examples[]): Script {
    const match = this.matchFor(examples);
    if (match) yield* this.attempt(...match);
  }

  effectiveOn(contract: string): Call[] {
    return [...this.effective].filter(([{ member }]) => member.name === contract).map(([, call]) => call);
  }

  /** Powers have been handed out, so whoever holds them may now get through the function that the call is to. */
  *again(call: Call): Script {
    const entrance = this.entrances().find((one) => labelOf(one) === call.call);
    if (entrance === undefined || this.lenders.length === 0) return;
    this.canvassed.delete(entrance);
    for (let i = 0; i < 3; i++) yield* this.attempt(entrance, this.withOthers(entrance, this.lenderFor(entrance)));
  }

  /** Perhaps tries some of them in place of a call that is about to be made. The model's state stays as it is, but for the time. */
  *beside(lender: Lender): Script {
    const { scenario } = this;
    const { random } = scenario;
    const entrances = this.entrances();
    if (entrances.length === 0 || (lender.prediction.message?.fn === undefined && lender.call.value === 0n)) return;
    if (this.justMade) yield* this.retry(this.justMade.call);
    // What the last call has put in place is as much worth trying as what the next one is about.
    const options = [lender, ...(this.justMade ? [this.justMade] : [])].flatMap((one) =>
      entrances.map((entrance) => {
        const pair = `${entrance.fn?.label} ${one.call.call} ${one === lender && one.prediction.outcome.ok}`;
        const weight = this.weightOf(entrance, one);
        return [this.pairs.has(pair) ? weight : weight * (1 + 4 * weight), { entrance, one, pair }] as const;
      }),
    );
    const total = options.reduce((sum, [weight]) => sum + weight, 0);
    if (random.chance(EAGERNESS * Math.min(total, 4))) {
      const { entrance, one, pair } = random.weighted(options);
      this.pairs.add(pair);
      yield* this.attempt(
        entrance,
        this.withOthers(entrance, random.chance(0.15) && this.lenders.length > 0 ? this.lenderFor(entrance) : one),
      );
    }
    this.justMade = lender.prediction.changes.length > 0 ? lender : undefined;
    if (this.justMade && this.lenders.push(lender) > RECENT) this.lenders.shift();
  }

  /** Those that the sequence has not come to, so that even a short run calls them all. */
  *remaining(): Script {
    const { random } = this.scenario;
    const left = random.shuffled(this.entrances().filter((entrance) => !this.tried.has(entrance)));
    for (const entrance of this.lenders.length > 0 ? left.slice(0, 8) : [])
      yield* this.attempt(entrance, this.withOthers(entrance, this.lenderFor(entrance)));
  }

  /** The latest for each reason, and for each thing that a call names. */
  private noteRefusal(attempt: Attempt): void {
    const key = `${attempt.call.call} ${this.scenario.latest.error} ${this.thingsIn(attempt.call).join()}`;
    this.refusals.delete(key);
    this.refusals.set(key, attempt);
    if (this.refusals.size > RECENT) this.refusals.delete(this.refusals.keys().next().value as string);
  }

  /** A refused call is tried again when something that it names has changed. */
  private *retry(change: Call): Script {
    const { scenario } = this;
    const { random } = scenario;
    const times = (this.changes.get(change.call) ?? 0) + 1;
    this.changes.set(change.call, times);
    if (!random.chance(2 / times)) return;
    const named = this.thingsIn(change);
    const related = [...this.refusals.values()].filter(({ call }) =>
      this.thingsIn(call).some((one) => named.includes(one)),
    );
    for (const { entrance, call, lenders } of random.shuffled(related).slice(0, 2)) {
      yield call;
      if (scenario.latest.ok) yield* this.explore(entrance, call, lenders);
    }
  }

  /** The tokens, operations and roles that a call names. */
  private thingsIn({ args }: Call): Value[] {
    const { system } = this.scenario;
    return args
      .flat()
      .filter((arg) => typeof arg === 'string' && (fits(WORD, arg) ? BigInt(arg) > 1n : system.at(arg as Address)));
  }

  private entrances(): Entrance[] {
    const { system, world, subjects } = this.scenario;
    return entrancesOf(system).filter(
      ({ member }) => subjects.some(({ name }) => name === member.placement.role?.testedWith) && isReady(world, member),
    );
  }

  private weightOf({ fn }: Entrance, { call, prediction }: Lender): number {
    if (fn?.view) return 0.005;
    return (fn ? affinity(this.scenario, fn, call) : 0.3) * (prediction.outcome.ok ? 1 : 0.35);
  }

  private lenderFor(entrance: Entrance): Lender {
    return this.scenario.random.weighted(this.lenders.map((lender) => [this.weightOf(entrance, lender), lender]));
  }

  private matchFor(examples: readonly Examples[]): [Entrance, Lenders] | undefined {
    const { scenario } = this;
    const options = this.entrances()
      .filter(mayWrite)
      .flatMap((entrance) =>
        examples.map((calls) => {
          const weight = entrance.fn ? affinity(scenario, entrance.fn, calls[0] as Call) : 0.5;
          return [weight, [entrance, calls]] as const;
        }),
      );
    if (options.length === 0) return undefined;
    const [entrance, calls] = scenario.random.weighted(options);
    const [first, ...others] = calls.flatMap((call) => {
      const prediction = tryPredict(scenario.world, call);
      return prediction ? { call, prediction } : [];
    });
    // A batch may take an item that is given twice for two.
    return first && [entrance, [first, ...scenario.random.pick([others, others, others, [first], []])]];
  }

  /** A batch may check only one of its items, so some are those of other callers. */
  private withOthers(entrance: Entrance, lender: Lender): Lenders {
    const { random, system } = this.scenario;
    const alike = this.lenders.filter(({ call }) => call.call === lender.call.call);
    const others = this.lenders.filter(
      ({ call }) =>
        call.from !== lender.call.from && system.functions.get(call.call)?.contract === entrance.member.name,
    );
    const further = random.times(
      random.pick([0, 1, 1, 2]),
      () => random.maybe(random.pick([alike, others, others, []])) ?? lender,
    );
    return [lender, ...further];
  }

  /** Changes one thing at a time, and keeps what gets past a check. */
  private *attempt(entrance: Entrance, lenders: Lenders, isFollowing = false): Script {
    const { scenario, drafts } = this;
    const { random } = scenario;
    this.tried.add(entrance);
    const errors = new Set<string>();
    let [best, furthest] = [drafts.draft(entrance, lenders), 0n];
    for (let call = best, tries = mayWrite(entrance) ? TRIES : 2; tries > 0; tries--) {
      yield call;
      if (!mayWrite(entrance) && scenario.latest.ok) return;
      if (!scenario.latest.ok && tries === TRIES - 1 && !isFollowing && this.wantsCanvassing(entrance))
        best = call = yield* this.canvass(entrance, call);
      const { latest } = scenario;
      if (latest.ok) return isFollowing ? undefined : yield* this.explore(entrance, call, lenders);
      if (!isFollowing && mayWrite(entrance)) this.noteRefusal({ entrance, call, lenders });
      const gas = scenario.system.canSend(call.from) ? latest.gas : furthest;
      if (gas > furthest || (!errors.has(errorOf(latest)) && gas + ONE_MORE_CHECK > furthest) || random.chance(0.15))
        [best, furthest] = [call, gas];
      errors.add(errorOf(latest));
      const way = best === call && random.chance(0.7) ? yield* this.specialValues.wayPastRefusal(call) : undefined;
      call = way ?? drafts.varied(entrance, best, lenders);
    }
  }

  private wantsCanvassing(entrance: Entrance): boolean {
    const again = this.drafts.knowsSender(entrance) ? 0.02 : 0.15;
    return !this.canvassed.has(entrance) || this.scenario.random.chance(again);
  }

  /**
   * Every actor makes a refused call, to learn who gets further than a stranger.
   * @returns the call from one of those, which is the last one made.
   */
  private *canvass(entrance: Entrance, call: Call): Script<Call> {
    const { scenario } = this;
    const { random, system } = scenario;
    const { outsider } = system.definition;
    this.canvassed.add(entrance);
    const further: Address[] = [];
    let refusal: Ending | undefined;
    for (const from of [outsider, ...random.shuffled(scenario.actors.filter((actor) => actor !== outsider))]) {
      yield { ...call, from };
      const { latest } = scenario;
      if (latest.ok) return { ...call, from };
      refusal ??= latest;
      if (errorOf(latest) !== errorOf(refusal) || (system.canSend(from) && latest.gas > refusal.gas + ONE_MORE_CHECK))
        further.push(from);
    }
    this.drafts.noteSenders(entrance, further);
    const chosen = { ...call, from: random.maybe(further) ?? call.from };
    yield chosen;
    return chosen;
  }

  /** What one caller may do is tried for others, with other values, and as the first of several such calls. */
  private *explore(entrance: Entrance, call: Call, lenders: Lenders): Script {
    const { scenario, drafts } = this;
    const { random, actors, system } = scenario;
    const { outsider } = system.definition;
    drafts.noteSuccess(entrance, call);
    if (scenario.latest.wrote) this.effective.set(entrance, call);
    const named = call.args.flat().filter((arg) => actors.includes(arg as Address)) as Address[];
    if (scenario.latest.wrote && random.chance(0.6)) {
      if (random.chance(0.15))
        yield* waitUntil(scenario, scenario.world.timestamp + random.pick([1n, 3n, 31n, 400n]) * DAYS);
      if (random.chance(0.4)) yield call;
      const next = random.maybe(this.entrances().filter((one) => one.member === entrance.member && mayWrite(one)));
      const [lender, ...others] = lenders;
      const from = random.pick([call.from, outsider, ...named]);
      if (next) yield* this.attempt(next, [{ ...lender, call: { ...lender.call, from } }, ...others], true);
    }
    const others = [outsider, random.pick(actors)]
      .filter((from) => from !== call.from)
      .map((from) => ({ ...call, from }));
    let hasWritten = true;
    for (const other of [
      ...others,
      mutate(scenario, call),
      ...random.times(2, () => drafts.varied(entrance, call, lenders)),
    ]) {
      if (hasWritten) yield takingBack(scenario);
      yield other;
      hasWritten = scenario.latest.wrote;
      if (hasWritten && !this.effective.has(entrance)) this.effective.set(entrance, other);
    }
  }
}
