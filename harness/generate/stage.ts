/** What a move has to work with: the model's present state, the dice, and what this sequence has touched so far. */
import { BOND_ID, TEST_MODULE_TYPE } from '../../model/genesis.ts';
import { accounts, addresses, constants, contracts, senders } from '../../model/names.ts';
import type { Call, Step } from '../../model/steps.ts';
import { type Address, type Bytes32, MAX_UINT, min, toBytes32, type Value } from '../../model/values.ts';
import type { World } from '../../model/world.ts';
import { twin, twinWord, wide } from './boundaries.ts';
import type { Dice } from './dice.ts';

export type Suite = 'escrow' | 'timelock' | 'all';

/** A call that is only worth the EVM's time if it reaches something new. */
export interface Candidate {
  readonly candidate: Call;
}

/** Yields steps, and sees the state after each one. */
export type Script<Result = void> = Generator<Step | Candidate, Result, void>;
export type Move = (stage: Stage) => Script;

/** Yields whatever must happen first, then returns a call that is right for the state, without making it. */
export type Recipe = (stage: Stage) => Script<Call | undefined>;

export interface Operation {
  readonly id: Bytes32;
  /** The first five arguments of `schedule` or `scheduleBatch`. */
  readonly args: readonly Value[];
}

/** Everyone who can make a call: the senders directly, and the puppet on their orders. */
export const ACTORS: readonly Address[] = [...senders, contracts.puppet];
export const EVERYONE: readonly Address[] = Object.values(addresses);
export const PEOPLE: readonly Address[] = Object.values(accounts).filter((account) => account !== accounts.zero);

export class Stage {
  /** The contract that is to make the call being prepared, if it is to be a nested one. */
  actor: Address | undefined;
  /** The call being prepared may overstep its limits. */
  bold = false;
  /** Operations that have been thought of. The model's state says what became of each. */
  readonly operations: Operation[] = [];
  /** The calls made so far. */
  readonly history: Call[] = [];

  // Each sequence draws on a few values and their look-alikes, so that they meet often.
  readonly tokenIds: readonly bigint[];
  readonly bondIds: readonly bigint[];
  readonly moduleTypes: readonly Bytes32[];
  readonly salts: readonly Bytes32[];
  /** How often a number is a wide one. */
  readonly wideness: number;

  constructor(
    readonly dice: Dice,
    readonly suite: Suite,
    public world: World,
  ) {
    const { MARKETPLACE, ORDERBOOK_MARKETPLACE } = constants;
    const oddTypes = [twinWord(dice, TEST_MODULE_TYPE), toBytes32(dice.pick([1n, 1n, 1n << 255n, MAX_UINT]))];
    this.wideness = dice.pick([0.1, 0.25, 0.6]);
    this.tokenIds = [1n, 1n, twin(dice, 1n), dice.pick([0n, 0n, 2n, BOND_ID, wide(dice), MAX_UINT])];
    this.bondIds = [BOND_ID, BOND_ID, BOND_ID, twin(dice, BOND_ID), dice.pick([0n, 1n, BOND_ID + 1n, MAX_UINT])];
    this.moduleTypes = [TEST_MODULE_TYPE, TEST_MODULE_TYPE, MARKETPLACE, ORDERBOOK_MARKETPLACE, ...oddTypes];
    this.salts = [0n, 0n, 1n, 2n, twin(dice, 0n), twin(dice, 1n), dice.between(0n, MAX_UINT)].map(toBytes32);
  }

  /** One of the actors that pass the test. If a nested call is being prepared, only its maker will do. */
  someone(test: (actor: Address) => boolean): Address | undefined {
    return this.dice.maybe((this.actor ? [this.actor] : ACTORS).filter(test));
  }

  /** An amount from 1 to the limit, most often at either end. A bold one may be just outside. */
  upTo(limit: bigint): bigint {
    const { dice } = this;
    if (this.bold && dice.chance(0.4)) return min(limit + 1n, MAX_UINT);
    if (limit <= 1n) return 1n;
    return dice.weighted<() => bigint>([
      [4, () => limit],
      [1, () => 1n],
      [1, () => limit - 1n],
      [2, () => dice.between(1n, limit)],
      [1, () => dice.between(1n, min(limit, 9n))],
      // What is paid, or what is left, is zero in all its low bits.
      [limit > 256n ? 2 : 0, () => (dice.chance(0.5) ? limit - topBit(limit) || limit : topBit(limit))],
    ])();
  }

  /** Runs a recipe for the given maker, or boldly. */
  *prepare(
    recipe: Recipe,
    { actor, bold = false }: { actor?: Address | undefined; bold?: boolean },
  ): Script<Call | undefined> {
    const outer = { actor: this.actor, bold: this.bold };
    Object.assign(this, { actor, bold });
    try {
      return yield* recipe(this);
    } finally {
      Object.assign(this, outer);
    }
  }
}

function topBit(value: bigint): bigint {
  return 1n << BigInt(value.toString(2).length - 1);
}

/** A recipe that needs no preparation. */
export function simply(make: (stage: Stage) => Call | undefined): Recipe {
  return function* (stage) {
    yield* [];
    return make(stage);
  };
}
