/** Flows that take the escrow through the habits of the weird token, by every way in and out. */
import { type CallBuilder, made, type Scenario, type Script } from '../../core/generate/scenario.ts';
import { call, type Call } from '../../core/steps.ts';
import { type Address, MAX_UINT, min } from '../../core/values.ts';
import { type Asset, assetKey, ERC1155, ERC20, ERC6909, ERC721 } from '../../fixtures/assets.ts';
import { muchGas, setGasNeed } from '../../fixtures/puppet-calls.ts';
import { behave, calm } from '../../fixtures/weird-calls.ts';
import { accounts, contracts, users } from '../../names.ts';
import { aModule, helpingAdmin, listed } from './calls.ts';
import { burn, type Habit, habitsOf, type Parties } from './habits.ts';
import { movement, WAYS } from './hostile.ts';
import { approve, assetOf, balanceOf, mint, provide, surplusOf } from './tokens.ts';

const { erc721, erc1155, escrow, puppet, weird, weirdAlias } = contracts;

const STANDARDS = [ERC20, ERC20, ERC20, ERC6909, ERC1155, ERC721];
const PLENTY = 2n ** 120n;

/** A module and an ADMIN at work on one of the weird token's assets. */
class Desk implements Parties {
  readonly depositor: Address;
  readonly beneficiary: Address;
  /** The escrows that were made here, the oldest first. */
  private readonly ids: bigint[] = [];

  private constructor(
    private readonly scenario: Scenario,
    public asset: Asset,
    private readonly module: Address,
    private readonly admin: Address,
  ) {
    [this.depositor, this.beneficiary] = scenario.random.shuffled(users) as [Address, Address];
  }

  static *open(scenario: Scenario, type: bigint): Script<Desk> {
    const asset = { type, token: weird, id: type === ERC20 ? 0n : 1n + BigInt(scenario.history.length) };
    yield* calm(scenario.world);
    yield* listed(scenario, asset);
    const desk = new Desk(scenario, asset, yield* aModule(scenario), yield* helpingAdmin(scenario));
    if (type !== ERC721) yield* provide(scenario, asset, desk.depositor, 4n * PLENTY);
    yield* approve(scenario, asset, desk.depositor, MAX_UINT);
    return desk;
  }

  get isNft(): boolean {
    return this.asset.type === ERC721;
  }

  get live(): bigint[] {
    return this.ids.filter((id) => this.left(id) > 0n);
  }

  left(id: bigint): bigint {
    return this.scenario.world.escrow.escrows.get(id)?.amount ?? 0n;
  }

  /** Of any size, and seldom round in any number of decimals. */
  amount({ amounts }: Partial<Habit> = {}): bigint {
    const { random } = this.scenario;
    if (this.isNft) return 1n;
    return amounts ? random.pick(amounts) : random.between(2n, 10n ** random.pick([1n, 4n, 9n, 20n, 27n]));
  }

  /** The call, once the depositor has what it takes. An NFT is used again until it has moved. */
  *depositing(amount: bigint): Script<Call> {
    if (this.isNft) yield* this.nftFor(this.depositor);
    return call(this.module, 'escrow.createEscrow', amount, this.depositor, this.asset.token, this.asset.id);
  }

  /** Gives back the new escrow's id, if there is one. */
  *deposit(amount: bigint): Script<bigint | undefined> {
    const { lastId } = this.scenario.world.escrow;
    yield yield* this.depositing(amount);
    if (this.scenario.world.escrow.lastId === lastId) return undefined;
    this.ids.push(lastId + 1n);
    return lastId + 1n;
  }

  /** A claim if there is a beneficiary, and otherwise a withdrawal. */
  payout(id: bigint, amount: bigint, to?: Address): Call {
    const paid = min(amount, this.left(id));
    return to ? call(this.module, 'escrow.claim', id, paid, to) : call(this.module, 'escrow.withdraw', id, paid);
  }

  /** The call, once there is surplus. Sometimes it takes all of it. */
  *sweeping(amount: bigint, to: Address, mayAdd = true): Script<Call> {
    const { scenario } = this;
    const surplus = (): bigint => surplusOf(scenario.world, this.asset);
    if (this.isNft) yield* this.nftFor(escrow);
    else if (mayAdd && surplus() < amount) yield* this.rebase(this.owed + 3n * amount);
    const swept = surplus() > 0n && scenario.random.chance(0.2) ? surplus() : amount;
    return call(this.admin, 'escrow.sweep', ...assetKey(this.asset), swept, to);
  }

  /** Leaves the escrow holding so much. */
  *rebase(balance: bigint): Script {
    const change = min(balance, MAX_UINT) - balanceOf(this.scenario.world, this.asset, escrow);
    if (change !== 0n) yield change > 0n ? mint(this.asset, escrow, change) : burn(this.asset, escrow, -change);
  }

  get owed(): bigint {
    return this.scenario.world.escrow.reserved.get(...assetKey(this.asset));
  }

  *adopt({ start }: Habit): Script {
    yield* calm(this.scenario.world, [start]);
    yield start;
    // The asset manager may read the metadata when a token is listed.
    if (start.call === 'weird.describe')
      yield call(accounts.admin, 'assets.setAsset', weird, this.asset.type, true, false);
  }

  /** With the token back to normal, whatever was refused must still be there to pay out. */
  *close(): Script {
    yield* calm(this.scenario.world);
    if (surplusOf(this.scenario.world, this.asset) < 0n) yield* this.rebase(this.owed);
    for (const id of this.live) yield this.payout(id, MAX_UINT);
  }

  private *nftFor(holder: Address): Script {
    const { world } = this.scenario;
    const isFree = ({ id }: Asset): boolean => world.escrow.reserved.get(ERC721, weird, id) === 0n;
    const recent = [0n, 1n, 2n].map((back) => ({ ...this.asset, id: this.asset.id - back }));
    const held = recent.find((nft) => isFree(nft) && balanceOf(world, nft, holder) === 1n);
    let { id } = this.asset;
    while (world.weird.lastReceivers.has(id)) id++;
    this.asset = held ?? { ...this.asset, id };
    if (!held) yield mint(this.asset, holder, 1n);
  }
}

/** Each habit starts under live escrows: a large one that is paid out in parts, and small ones that are paid whole. */
export function* habitsUnderEscrows(scenario: Scenario, type: bigint, count = Infinity): Script {
  const { random } = scenario;
  const desk = yield* Desk.open(scenario, type);
  const large = desk.isNft ? undefined : yield* desk.deposit(PLENTY);
  const small = (): bigint[] => desk.live.filter((id) => id !== large);
  for (const habit of habitsOf(random, desk).slice(0, count)) {
    const to = habit.beneficiary ?? desk.beneficiary;
    if (small().length === 0) {
      yield* calm(scenario.world);
      yield* desk.deposit(desk.amount(habit));
    }
    yield* desk.adopt(habit);
    const part = (): bigint => desk.amount(habit);
    if (habit.isShort) yield* desk.rebase(random.pick([desk.owed / 2n, part(), 1n]));
    yield* desk.deposit(part());
    if (large) for (const payee of random.shuffled([undefined, to])) yield desk.payout(large, part(), payee);
    const sweep = yield* desk.sweeping(part(), to, !habit.isShort);
    const tooMuch = surplusOf(scenario.world, desk.asset) + 1n;
    if (habit.start.call === 'weird.describe' && tooMuch > 1n && tooMuch <= MAX_UINT)
      yield { ...sweep, args: sweep.args.with(3, tooMuch) };
    yield sweep;
    // A refused payout leaves the escrow for the other way out.
    const [oldest] = small();
    for (const payee of random.shuffled([undefined, to]))
      if (oldest && desk.left(oldest) > 0n) yield desk.payout(oldest, MAX_UINT, payee);
    if (habit.isShort && large) {
      yield desk.payout(large, desk.left(large) / 2n, random.pick([undefined, to]));
      yield* desk.rebase(desk.owed);
    }
  }
  yield* desk.close();
}

/** Each habit meets an escrow that is the only one of its asset, with or without surplus, from its deposit to its end. */
export function* habitsOfLoneEscrow(scenario: Scenario, type: bigint, count = Infinity): Script {
  const { random } = scenario;
  const desk = yield* Desk.open(scenario, type);
  for (const habit of habitsOf(random, desk).slice(0, count)) {
    const to = habit.beneficiary ?? desk.beneficiary;
    if (!desk.isNft) yield* desk.rebase(desk.owed + random.pick([0n, desk.amount()]));
    yield* desk.adopt(habit);
    let id = yield* desk.deposit(desk.amount(habit));
    if (id === undefined) {
      yield* calm(scenario.world);
      id = yield* desk.deposit(desk.amount(habit));
      yield habit.start;
    }
    if (id === undefined) break;
    if (habit.isShort) yield* desk.rebase(desk.owed - 1n);
    if (!desk.isNft && random.chance(0.4)) yield desk.payout(id, 1n, random.pick([undefined, to]));
    for (const payee of random.shuffled([undefined, to]))
      if (desk.left(id) > 0n) yield desk.payout(id, MAX_UINT, payee);
    if (desk.left(id) > 0n) yield* desk.close();
  }
  yield* desk.close();
}

/** The largest amount means the whole balance to the token, and only itself to the escrow. */
export function* maximumMeansAll(scenario: Scenario, type: bigint): Script {
  const desk = yield* Desk.open(scenario, type);
  const { asset, depositor } = desk;
  yield* desk.rebase(desk.owed);
  yield behave('maximum means all');
  yield* desk.deposit(MAX_UINT);
  yield mint(asset, depositor, MAX_UINT - balanceOf(scenario.world, asset, depositor));
  const id = yield* desk.deposit(MAX_UINT);
  if (id) {
    yield* desk.rebase(scenario.random.pick([MAX_UINT, desk.amount()]));
    yield desk.payout(id, MAX_UINT, scenario.random.pick([undefined, depositor]));
  }
  yield burn(asset, depositor, MAX_UINT);
  yield* desk.close();
}

/** The same balance is deposited, paid out and swept under both of the token's addresses, which have a reserve each. */
export function* twoAddresses(scenario: Scenario): Script {
  const { random } = scenario;
  const desk = yield* Desk.open(scenario, ERC20);
  const assets = random.shuffled([weird, weirdAlias]).map((token) => ({ ...desk.asset, token }));
  yield* listed(scenario, { ...desk.asset, token: weirdAlias });
  for (desk.asset of assets) yield* desk.deposit(desk.amount());
  for (const id of desk.live) yield desk.payout(id, 1n, random.pick([undefined, desk.beneficiary]));
  for (desk.asset of assets) yield yield* desk.sweeping(1n, desk.beneficiary);
  for (const id of desk.live) yield desk.payout(id, MAX_UINT, desk.beneficiary);
  yield* desk.rebase(desk.live.reduce((sum, id) => sum + desk.left(id), 0n));
  yield* desk.close();
}

/** A payout or a sweep to a receiver whose hook needs much gas. */
function* toHungryReceiver(scenario: Scenario, token: Address, way: (typeof WAYS)[number]): Script<Call | undefined> {
  const step = yield* movement(scenario, assetOf(scenario, token), way, puppet);
  yield setGasNeed(muchGas(scenario));
  return step;
}

export function* hungryReceivers(scenario: Scenario): Script {
  for (const token of [erc721, erc1155])
    yield* made(toHungryReceiver(scenario, token, scenario.random.pick(WAYS.slice(1))));
  yield setGasNeed(0n);
}

/** A valid deposit, payout or sweep in which the token or the receiver needs millions of gas. */
export const costlyCall: CallBuilder = function* (scenario) {
  const { random } = scenario;
  const way = random.pick(WAYS);
  if (way !== 'deposit' && random.chance(0.25))
    return yield* toHungryReceiver(scenario, random.pick([erc721, erc1155]), way);
  const desk = yield* Desk.open(scenario, random.pick(STANDARDS));
  yield behave('needs gas', muchGas(scenario));
  if (way === 'deposit') return yield* desk.depositing(desk.amount());
  if (way === 'sweep') return yield* desk.sweeping(desk.amount(), desk.beneficiary);
  const id = yield* desk.deposit(desk.amount());
  return id === undefined
    ? undefined
    : desk.payout(id, scenario.upTo(desk.left(id)), way === 'claim' ? desk.beneficiary : undefined);
};

export function someHabits(scenario: Scenario): Script {
  const { random } = scenario;
  return random.weighted<() => Script>([
    [4, () => habitsUnderEscrows(scenario, random.pick(STANDARDS), 3)],
    [4, () => habitsOfLoneEscrow(scenario, random.pick(STANDARDS), 3)],
    [1, () => maximumMeansAll(scenario, random.pick([ERC20, ERC1155, ERC6909]))],
    [1, () => twoAddresses(scenario)],
    [1, () => hungryReceivers(scenario)],
  ])();
}

/** Three turns take every standard through every habit. */
export function* everyHabit(scenario: Scenario, turn: number): Script {
  switch (turn % 3) {
    case 0:
      yield* maximumMeansAll(scenario, ERC20);
      yield* habitsUnderEscrows(scenario, ERC20);
      yield* twoAddresses(scenario);
      break;
    case 1:
      yield* maximumMeansAll(scenario, ERC6909);
      for (const type of [ERC6909, ERC721]) yield* habitsUnderEscrows(scenario, type);
      break;
    default:
      yield* habitsUnderEscrows(scenario, ERC1155);
      yield* habitsOfLoneEscrow(scenario, ERC20);
  }
  yield* hungryReceivers(scenario);
}
