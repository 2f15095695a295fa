/** What a flow has to work with: the model's present state, a source of chance, and what this sequence has done so far. */
import type { Member } from '../member.ts';
import type { Call, Step } from '../steps.ts';
import type { System } from '../system.ts';
import { type Address, MAX_UINT, min } from '../values.ts';
import type { World } from '../world.ts';
import { type AddedCalls, NO_ADDED_CALLS } from './added.ts';
import type { Random } from './random.ts';
import { actorsIn } from './state-values.ts';

/** Real clocks have 64 bits. */
export const END_OF_TIME = 2n ** 64n - 1n;

/** A call that is only worth the EVM's time if it reaches something new. */
export interface Candidate {
  readonly candidate: Call;
}

/** Yields steps, and sees the state after each one. */
export type Script<Result = void> = Generator<Step | Candidate, Result, void>;
export type Flow = (scenario: Scenario) => Script;

/** Yields whatever must happen first, then returns a call that is right for the state, without making it. */
export type CallBuilder = (scenario: Scenario) => Script<Call | undefined>;

/** How a call ended on the chain. */
export interface Ending {
  readonly ok: boolean;
  /** Its revert data. */
  readonly error: string;
  readonly wrote: boolean;
  /** Of two refusals, the one that took more gas has come further. */
  readonly gas: bigint;
}

/** The values that one sequence draws on. Each contract's folder adds its own, and fills them in `pools`. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type, @typescript-eslint/no-unsafe-declaration-merging
export interface Scenario {}

// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging
export class Scenario {
  /** The contract that is to make the call being prepared, if it is to be a nested one. */
  actor: Address | undefined;
  /** The call being prepared may overstep its limits. */
  unclamped = false;
  /** How the latest step ended, for the flows that the model cannot guide. */
  latest: Ending = { ok: true, error: '', wrote: false, gas: 0n };
  added: AddedCalls = NO_ADDED_CALLS;
  /** The calls made so far. */
  readonly history: Call[] = [];
  /** Everyone who can make a call, directly or on orders. Accounts that the starting state names are among them. */
  readonly actors: readonly Address[];
  /** The actors, and every other account and contract. */
  readonly everyone: readonly Address[];
  /** How often a number is a wide one. */
  readonly wideness: number;

  constructor(
    readonly random: Random,
    /** The contracts under test. */
    readonly subjects: readonly Member[],
    public world: World,
  ) {
    this.wideness = random.pick([0.1, 0.25, 0.6]);
    this.actors = actorsIn(world, subjects);
    this.everyone = [...new Set([...this.actors, ...world.system.addresses.values()])];
    for (const { model } of world.system.members.values())
      for (const { generators } of model.layers) Object.assign(this, generators?.pools?.(random, world));
  }

  get system(): System {
    return this.world.system;
  }

  /** One of the actors that pass the test. If a nested call is being prepared, only its maker will do. */
  someone(test: (actor: Address) => boolean): Address | undefined {
    return this.random.maybe((this.actor ? [this.actor] : this.actors).filter(test));
  }

  /** An amount from 1 to the limit, most often at either end. An unclamped one may be just outside. */
  upTo(limit: bigint): bigint {
    const { random } = this;
    if (this.unclamped && random.chance(0.4)) return min(limit + 1n, MAX_UINT);
    if (limit <= 1n) return 1n;
    return random.weighted<() => bigint>([
      [4, () => limit],
      [1, () => 1n],
      [1, () => limit - 1n],
      [2, () => random.between(1n, limit)],
      [1, () => random.between(1n, min(limit, 9n))],
      // What is paid, or what is left, is zero in all its low bits.
      [limit > 256n ? 2 : 0, () => (random.chance(0.5) ? limit - topBit(limit) || limit : topBit(limit))],
    ])();
  }

  /** Runs a builder for the given maker, or without clamps. */
  *prepare(
    builder: CallBuilder,
    { actor, unclamped = false }: { actor?: Address | undefined; unclamped?: boolean },
  ): Script<Call | undefined> {
    const outer = { actor: this.actor, unclamped: this.unclamped };
    Object.assign(this, { actor, unclamped });
    try {
      return yield* builder(this);
    } finally {
      Object.assign(this, outer);
    }
  }
}

function topBit(value: bigint): bigint {
  return 1n << BigInt(value.toString(2).length - 1);
}

/** A builder that needs no preparation. */
export function withoutSetup(make: (scenario: Scenario) => Call | undefined): CallBuilder {
  return function* (scenario) {
    yield* [];
    return make(scenario);
  };
}

/** Makes the call that a builder returns. */
export function* made(builder: Script<Call | undefined>): Script {
  const step = yield* builder;
  if (step) yield step;
}

export function* waitUntil({ world }: Scenario, time: bigint): Script {
  if (time > world.timestamp && time <= END_OF_TIME) yield { wait: time - world.timestamp };
}
