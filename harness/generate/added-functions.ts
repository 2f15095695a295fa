/** Calls to the functions that only the build has, and to its fallbacks. The chain's answers guide them, as the model cannot. */
import type { AbiFunction } from '../../model/core/abi.ts';
import { someBytes } from '../../model/core/generate/boundaries.ts';
import { mutate } from '../../model/core/generate/mutate.ts';
import { type Scenario, type Script, waitUntil } from '../../model/core/generate/scenario.ts';
import type { Member } from '../../model/core/member.ts';
import { remembering } from '../../model/core/remembering.ts';
import { type Call, calldataOf } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import { type Address, DAYS, type Hex, type Value } from '../../model/core/values.ts';
import { isReady } from '../../model/core/world.ts';
import { affinity, Borrower, type Lender } from './borrowing.ts';

/** A function, or else the fallback. */
interface Entrance {
  readonly member: Member;
  readonly fn: AbiFunction | undefined;
}

interface Attempt {
  readonly entrance: Entrance;
  readonly call: Call;
  readonly lender: Lender;
}

const TRIES = 6;
const RECENT = 24;
/** How often a call that suits an added function well is followed up. */
const EAGERNESS = 0.06;

const entrancesOf = remembering(
  (system: System): Entrance[] =>
    [...system.members.values()]
      .filter(({ hasGuarantees }) => hasGuarantees)
      .flatMap((member) => [
        ...member.allFunctions.filter(({ status }) => status === 'unmodelled').map((fn) => ({ member, fn })),
        ...(member.hasFallback ? [{ member, fn: undefined }] : []),
      ]),
  8,
);

export class AddedFunctions {
  private readonly lenders: Lender[] = [];
  /** Who last got through each. */
  private readonly senders = new Map<Entrance, Address>();
  /** Each function with the call that it has been tried beside. */
  private readonly pairs = new Set<string>();
  private readonly refusals = new Map<string, Attempt>();
  /** How often each function has changed something. */
  private readonly changes = new Map<string, number>();
  private justMade: Lender | undefined;
  private readonly tried = new Set<Entrance>();

  /** @param selectors Those that a contract's bytecode holds, beside the ones in its ABI. */
  constructor(
    private readonly scenario: Scenario,
    private readonly selectors: (member: Member) => readonly Hex[],
  ) {}

  /** Perhaps tries some of them in place of a call that is about to be made. The model's state stays as it is, but for the time. */
  *beside(lender: Lender): Script {
    const { scenario } = this;
    const { random } = scenario;
    const entrances = this.entrances();
    if (entrances.length === 0) return;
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
      yield* this.attempt(entrance, one);
    }
    this.justMade = lender.prediction.changes.length > 0 ? lender : undefined;
    if (this.justMade && this.lenders.push(lender) > RECENT) this.lenders.shift();
  }

  /** Those that the sequence has not come to, so that even a short run calls them all. */
  *remaining(): Script {
    const { random } = this.scenario;
    const left = random.shuffled(this.entrances().filter((entrance) => !this.tried.has(entrance)));
    for (const entrance of this.lenders.length > 0 ? left.slice(0, 8) : [])
      yield* this.attempt(entrance, this.lenderFor(entrance));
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
    for (const { entrance, call, lender } of random.shuffled(related).slice(0, 2)) {
      yield call;
      if (scenario.latest.ok) yield* this.explore(entrance, call, lender);
    }
  }

  /** The tokens, operations and roles that a call names. */
  private thingsIn({ args }: Call): Value[] {
    const { system } = this.scenario;
    return args
      .flat()
      .filter((arg) => typeof arg === 'string' && (arg.length === 66 ? BigInt(arg) > 1n : system.at(arg as Address)));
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

  /** Changes one thing at a time, and keeps what gets past a check. */
  private *attempt(entrance: Entrance, first: Lender, isFollowing = false): Script {
    const { scenario } = this;
    const { random } = scenario;
    this.tried.add(entrance);
    const lender = this.lenders.length > 0 && random.chance(0.15) ? this.lenderFor(entrance) : first;
    const errors = new Set<string>();
    let best = this.draft(entrance, lender);
    for (let call = best, tries = entrance.fn?.view ? 2 : TRIES; tries > 0; tries--) {
      yield call;
      const [ok, error] = [scenario.latest.ok, scenario.latest.error.slice(0, 10)];
      if (!ok && !isFollowing && !entrance.fn?.view) this.noteRefusal({ entrance, call, lender });
      if (ok) return isFollowing || entrance.fn?.view ? undefined : yield* this.explore(entrance, call, lender);
      if (!errors.has(error) || random.chance(0.3)) best = call;
      errors.add(error);
      call = this.varied(entrance, best, lender);
    }
  }

  /** What one caller may do is tried for others, with other values, and as the first of several such calls. */
  private *explore(entrance: Entrance, call: Call, lender: Lender): Script {
    const { scenario } = this;
    const { random, actors, system } = scenario;
    const { outsider } = system.definition;
    this.senders.set(entrance, call.from);
    if (scenario.latest.wrote && random.chance(0.6)) {
      if (random.chance(0.15))
        yield* waitUntil(scenario, scenario.world.timestamp + random.pick([1n, 3n, 31n, 400n]) * DAYS);
      if (random.chance(0.4)) yield call;
      const next = random.maybe(this.entrances().filter(({ member, fn }) => member === entrance.member && !fn?.view));
      const named = call.args.flat().filter((arg) => actors.includes(arg as Address)) as Address[];
      if (next)
        yield* this.attempt(
          next,
          { ...lender, call: { ...lender.call, from: random.pick([call.from, ...named]) } },
          true,
        );
    }
    const others = [outsider, random.pick(actors)]
      .filter((from) => from !== call.from)
      .map((from) => ({ ...call, from }));
    let hasWritten = true;
    for (const other of [...others, ...random.times(2, () => mutate(scenario, call))]) {
      // Any call that the model predicts takes their changes back.
      if (hasWritten) yield { from: outsider, call: system.nameOf(outsider) as string, args: [], value: 0n };
      yield other;
      hasWritten = scenario.latest.wrote;
    }
  }

  private draft(entrance: Entrance, lender: Lender): Call {
    const { random, system } = this.scenario;
    const { member, fn } = entrance;
    const from = random.pick([lender.call.from, lender.call.from, this.senders.get(entrance) ?? this.someSender()]);
    if (fn === undefined) {
      const data = calldataOf(system, lender.call);
      const selector = (random.chance(0.8) && random.maybe(this.selectors(member))) || someBytes(random).slice(0, 10);
      const trailing = `${selector}${random.pick([data.slice(10), data.slice(10), data.slice(2), ''])}` as Hex;
      return { from, call: member.name, args: [], value: random.pick([0n, 0n, 0n, 1n]), trailing };
    }
    const borrower = this.borrowerFor(entrance, lender);
    const value = fn.payable ? random.pick([0n, lender.call.value, lender.call.value, 1000n]) : 0n;
    return { from, call: fn.label, args: fn.inputs.map((input) => borrower.valueFor(input)), value };
  }

  private borrowerFor(entrance: Entrance, lender: Lender): Borrower {
    const { random } = this.scenario;
    const alike = this.lenders.filter(({ call }) => call.call === lender.call.call);
    // A batch may check only one of its items, so some are those of other callers.
    const others = this.lenders.filter(
      ({ call }) =>
        call.from !== lender.call.from &&
        this.scenario.system.functions.get(call.call)?.contract === entrance.member.name,
    );
    const further = random.times(
      random.pick([0, 1, 1, 2]),
      () => random.maybe(random.pick([alike, others, others, []])) ?? lender,
    );
    const lenders = [lender, ...further];
    return new Borrower(this.scenario, entrance.member.name, random.chance(0.8) ? lenders : lenders.toReversed());
  }

  private varied(entrance: Entrance, call: Call, lender: Lender): Call {
    const { random } = this.scenario;
    const inputs = entrance.fn?.inputs ?? [];
    if (random.chance(0.35)) return { ...call, from: this.someSender() };
    if (inputs.length === 0 || random.chance(0.4)) return { ...this.draft(entrance, lender), from: call.from };
    const place = random.below(inputs.length);
    const [borrower, input] = [this.borrowerFor(entrance, lender), inputs[place]];
    const value = input && (random.chance(0.5) ? borrower.valueFor(input) : borrower.anyValueFor(input));
    return { ...call, args: call.args.with(place, value as Value) };
  }

  private someSender(): Address {
    const { random, actors, system, subjects } = this.scenario;
    const selves = subjects.map(({ address }) => address).filter((address) => system.canSend(address));
    return random.pick(random.chance(0.6) ? [...system.definition.plainAccounts.slice(0, 3), ...selves] : actors);
  }
}
