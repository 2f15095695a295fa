/**
 * Tries the values that the bytecode singles out: those that it compares an input with, and its constants. All that is
 * learnt stays within one sequence, which so remains a function of its seed and its index.
 */
import type { Random } from '../../model/core/generate/random.ts';
import { type Flow, made, type Scenario, type Script, waitUntil } from '../../model/core/generate/scenario.ts';
import { leavesIn } from '../../model/core/generate/state-values.ts';
import type { ValueKind } from '../../model/core/generate/stories.ts';
import type { Member } from '../../model/core/member.ts';
import { flatten } from '../../model/core/messages.ts';
import type { Prediction } from '../../model/core/predict.ts';
import type { Call } from '../../model/core/steps.ts';
import {
  type Address,
  DAYS,
  type Hex,
  LAST_PRECOMPILE,
  MAX_UINT,
  toAddress,
  toBytes32,
} from '../../model/core/values.ts';
import { isReady, LAST_BLOCK, stateOf, type World } from '../../model/core/world.ts';
import { type Clue, cluesIn, type Input, inputsWith, selectorIn } from './clues.ts';
import { type Comparison, Comparisons, type Lookup } from './comparisons.ts';
import { type Dictionary, isNamespaced } from './constants.ts';
import { generatorsOf } from './mix.ts';
import { keyBehind } from './names.ts';

const CENTURY = 36_500n * DAYS;
/** How many clues a sequence follows: of constants, of other values for the time, the block or the origin, and of the rest. */
const CLUES = { constant: 6, surrounding: 2, other: 1 };
/** A refusal follows soon upon the comparison that caused it. */
const LAST_COMPARISONS = 4;

const KEY_NAMES = ['tokenId', 'type', 'role', 'account', 'token', 'predecessor'];

type Kind = Input['kind'] | 'duration';

/** What a constant may be meant as, going by its looks. */
function kindsOf(value: bigint, now: bigint): Kind[] {
  if (value >> 160n > 0n) return BigInt.asUintN(224, value) === 0n ? ['selector'] : ['word', 'word', 'number'];
  if (value >> 128n > 0n) return ['account', 'account', 'sender'];
  return [
    'number',
    'number',
    ...(value > now && value < now + CENTURY ? (['time', 'time'] as const) : []),
    ...(value >> 32n === 0n
      ? value >> 20n > 0n
        ? (['selector', 'block'] as const)
        : (['chainId', 'account'] as const)
      : []),
    ...(value % 60n === 0n && value < CENTURY ? (['duration'] as const) : []),
  ];
}

export class SpecialValues {
  /** Accounts that the bytecode knows. Some calls are tried from them first. */
  private readonly strangers: Address[] = [];
  private readonly earlier: Call[] = [];
  private readonly watched = new Set<string>();
  private readonly visits = new Map<number, number>();
  /** The slots of those that have been asked. */
  private readonly mappings = new Set<bigint>();
  private readonly followed = new Set<string>();
  private readonly pending: Flow[] = [];
  private readonly left = { ...CLUES };
  private latest: { world: World; call: Call; comparisons: readonly Comparison[] } | undefined;
  /** One check may stand behind another, so every call is watched while a clue is followed. */
  private isFollowing = false;
  private readonly start: World;
  private readonly curiosity: number;
  private readonly unknownContracts: Set<bigint>;

  /** @param again Tries a function that the model lacks again. */
  constructor(
    private readonly scenario: Scenario,
    private readonly random: Random,
    private readonly dictionary: Dictionary,
    private readonly again: (call: Call) => Script,
  ) {
    this.start = scenario.world;
    this.curiosity = random.pick([0.2, 0.7]);
    this.unknownContracts = new Set(dictionary.unknownContracts.map(BigInt));
  }

  selectorsOf({ name }: Member): Hex[] {
    const values = this.dictionary.constants.get(name)?.unexplained ?? [];
    return values
      .filter((value) => value >> 20n > 0n && (value >> 32n === 0n || BigInt.asUintN(224, value) === 0n))
      .map(selectorIn);
  }

  /** Nothing if the call is not to be watched, which would slow it down. */
  watch(call: Call, prediction: Prediction | undefined): Comparisons | undefined {
    if (!this.watches(call, prediction)) return undefined;
    return new Comparisons(this.scenario.world, prediction && !this.isFollowing ? this.visits : undefined);
  }

  private watches(call: Call, prediction: Prediction | undefined): boolean {
    if (call.gas !== undefined) return false;
    if (prediction?.message === undefined) return true;
    const { outcome, changes, message } = prediction;
    if (message.inner.length === 0 && !this.scenario.system.at(message.to)?.placement.role?.testedWith) return false;
    // A build may support further interfaces, and the model would be wrong about their ids.
    if (flatten(message).some(({ fn }) => fn?.name === 'supportsInterface')) return false;
    if (this.isFollowing) return true;
    const key = call.call + (outcome.ok ? changes.length : outcome.error);
    if (!this.random.chance(this.watched.has(key) ? this.curiosity / 20 : this.curiosity)) return false;
    this.watched.add(key);
    return true;
  }

  noteChange(call: Call): void {
    this.earlier.push(call);
  }

  noteCreated(address: Address): void {
    this.unknownContracts.add(BigInt(address));
  }

  learn(world: World, call: Call, { made: comparisons, keys }: Comparisons): void {
    this.latest = { world, call, comparisons };
    for (const lookup of keys) this.noteLookup(lookup, world, call);
    // A sum that is checked for overflow is no clue, and there are many of them.
    const wantsVariables = this.left.other > 0 && this.random.chance(0.1);
    const sources = { dictionary: this.dictionary, earlier: this.earlier, wantsVariables };
    for (const clue of this.random.shuffled(cluesIn(comparisons, world, call, sources))) {
      const { value, input, isConstant } = clue;
      const key = `${value} ${input.kind} ${input.name}`;
      const isSurrounding = input.with === undefined;
      const budget = isConstant ? 'constant' : isSurrounding ? 'surrounding' : 'other';
      if (this.followed.has(key) || this.left[budget] === 0) continue;
      this.followed.add(key);
      if (
        budget === 'surrounding' &&
        input.kind === 'time' &&
        [world, this.scenario.world].some((one) => this.isInState(one, value))
      )
        continue;
      if (budget === 'other' && ((clue.isOrder && this.random.chance(0.5)) || this.isInPlay(value))) continue;
      this.left[budget]--;
      this.pending.push(() => this.follow(clue, call));
    }
  }

  /** To look up a constant is to compare it with every key that was ever stored. */
  private noteLookup({ member, key: plain, slot }: Lookup, world: World, call: Call): void {
    const constants = this.dictionary.constants.get(member.name);
    if (constants === undefined || !isReady(this.start, member)) return;
    const isMapping =
      slot < 0x400n || (isNamespaced(slot) && [slot, slot - (slot % 256n)].some((one) => constants.all.has(one)));
    if (isMapping) this.mappings.add(slot);
    const folded = !isMapping && constants.all.has(slot) ? keyBehind(slot, this.mappings) : undefined;
    const key = folded ?? plain;
    if (key <= 0xffn || (folded === undefined && !constants.all.has(key)) || this.followed.has(`${key}`)) return;
    this.followed.add(`${key}`);
    const isInUse =
      leavesIn(stateOf(this.start, member)).includes(toBytes32(key)) ||
      inputsWith(key, world, [...this.earlier, call]).length > 0;
    if (!isInUse) this.pending.push(() => this.tellAll(key, member, call));
  }

  /** The call that has just been refused, with an input set to what it was last compared with. That may be the time. */
  *wayPastRefusal(call: Call): Script<Call | undefined> {
    const { latest, random, scenario } = this;
    if (latest?.call.args !== call.args) return undefined;
    const last = latest.comparisons.slice(-LAST_COMPARISONS);
    const sources = { dictionary: this.dictionary, earlier: [], wantsVariables: true };
    const clue = random.maybe(cluesIn(last, latest.world, call, sources));
    if (clue === undefined || this.unknownContracts.has(clue.value)) return undefined;
    const value = clue.value + (clue.isOrder ? random.pick([-1n, 0n, 1n]) : 0n);
    if (clue.input.kind !== 'time') return clue.input.with?.(value);
    if (value < scenario.world.timestamp + CENTURY) yield* waitUntil(scenario, value + 1n);
    return call;
  }

  /** The model's own flows go to the times that its state holds. */
  private isInState(world: World, time: bigint): boolean {
    const { subjects } = this.scenario;
    return world.system
      .testedWith(subjects.map(({ name }) => name))
      .some((member) => leavesIn(stateOf(world, member)).includes(time));
  }

  private isInPlay(value: bigint): boolean {
    const { system, world } = this.scenario;
    const name = system.constantNameOf(value) ?? system.nameOf(toAddress(value));
    return name !== undefined || inputsWith(value, world, this.earlier).length > 0;
  }

  /** A valid call from an account that the bytecode knows, which may be a back door or a trusted forwarder. */
  *beside(call: Call): Script {
    const { random } = this;
    const from = this.strangers.length > 0 && random.chance(0.3) ? random.pick(this.strangers) : undefined;
    if (from) yield* this.fromStranger(from, call, call.from);
  }

  /** Between two flows: follows the clues so far, and sometimes tries a constant that nothing has pointed to. */
  *interlude(): Script {
    const { random, scenario } = this;
    this.isFollowing = true;
    for (let flow; (flow = this.pending.shift());) yield* flow(scenario);
    this.isFollowing = false;
    if (!random.chance(0.04)) return;
    const members = scenario.system.testedWith(scenario.subjects.map(({ name }) => name));
    const values = members.flatMap(({ name }) => this.dictionary.constants.get(name)?.unexplained ?? []);
    // One that several contracts hold comes from a library.
    const weightOf = (value: bigint): number =>
      (scenario.system.constantNameOf(value) ? 0.1 : 1) / values.filter((other) => other === value).length ** 2;
    if (values.length === 0) return;
    const value = random.weighted(values.map((one) => [weightOf(one), one]));
    yield* this.use(value, random.pick(kindsOf(value, scenario.world.timestamp)), '');
  }

  private *follow({ value, input, isOrder, isStored, isConstant }: Clue, call: Call): Script {
    if (this.unknownContracts.has(value)) return;
    const nearby = (isOrder ? [value - 1n, value, value + 1n] : [value]).filter((word) => word <= MAX_UINT);
    for (const word of this.random.shuffled(nearby)) {
      const patched = input.with?.(word);
      if (patched) yield* isStored ? [patched, call] : [patched];
    }
    const chosen = input.with === undefined ? value : this.random.pick(nearby);
    if (isConstant || input.with === undefined || this.random.chance(0.3))
      yield* this.use(chosen, input.kind, input.name, call);
  }

  /** @param call The one that made the comparison. */
  private *use(value: bigint, kind: Kind, name: string, call?: Call): Script {
    const { random, scenario } = this;
    const { timestamp, blockNumber } = scenario.world;
    if (this.unknownContracts.has(value)) return;
    if (kind === 'sender' || kind === 'origin') {
      const stranger = toAddress(value);
      if (stranger <= LAST_PRECOMPILE) return;
      if (!scenario.system.at(stranger)) this.strangers.push(stranger);
      if (call) yield* this.fromStranger(stranger, call, random.pick(scenario.system.definition.plainAccounts));
      if (random.chance(0.5)) yield* this.tell('account', value, name);
    } else if (kind === 'chainId') yield* this.after({ wait: 0n, chainId: value }, call);
    else if (kind === 'block') {
      const block = value > blockNumber ? value + random.pick([0n, 0n, 0n, 1n]) : blockNumber + value;
      if (block < LAST_BLOCK / 2n) yield* this.after({ wait: 12n, blocks: block - blockNumber }, call);
    } else if (kind === 'time' || kind === 'duration') {
      const time = (kind === 'time' ? value : timestamp + value) + random.pick([0n, 0n, 1n]);
      if (time > timestamp + CENTURY) return;
      yield* waitUntil(scenario, time);
      yield* this.everyCall(call);
    } else yield* this.tell(kind, value, name);
  }

  private *fromStranger(stranger: Address, call: Call, entitled: Address): Script {
    const { system } = this.scenario;
    yield { ...call, from: stranger };
    if (call.args.length > 0) yield { ...call, from: stranger, trailing: entitled };
    if (!system.at(stranger))
      yield { ...call, from: system.definition.outsider, origin: stranger, sameTransaction: undefined };
  }

  private *after(step: { wait: bigint; blocks?: bigint; chainId?: bigint }, call: Call | undefined): Script {
    yield step;
    yield* this.everyCall(call);
  }

  /** The call again, if there is one, and some valid calls. */
  private *everyCall(call: Call | undefined): Script {
    const { random, scenario } = this;
    if (call) yield call;
    const builders = scenario.subjects.flatMap(generatorsOf).flatMap(({ builders = [] }) => builders);
    for (const builder of random.shuffled(builders).slice(0, 4))
      yield* made(scenario.prepare(builder, { unclamped: random.chance(0.3) }));
  }

  /** Every story of the contract in which the value could be a key. */
  private *tellAll(key: bigint, member: Member, call: Call): Script {
    const { scenario } = this;
    const kinds = key >> 160n === 0n && key >> 128n > 0n ? ['account'] : ['word', 'number'];
    const subject = scenario.subjects.filter(({ name }) => name === member.placement.role?.testedWith);
    for (const { kind, about, tell } of subject.flatMap(generatorsOf).flatMap(({ stories = [] }) => stories))
      if (kinds.includes(kind) && KEY_NAMES.some((name) => about.test(name)) && !this.unknownContracts.has(key))
        yield* tell(scenario, key);
    yield* this.again(call);
  }

  private *tell(kind: ValueKind, value: bigint, name: string): Script {
    const { random, scenario } = this;
    const members = scenario.system.testedWith(scenario.subjects.map((subject) => subject.name));
    const stories = members
      .flatMap(generatorsOf)
      .flatMap(({ stories = [] }) => stories.filter((story) => story.kind === kind));
    const apt = stories.filter(({ about }) => about.test(name));
    for (const story of apt.length > 0 ? apt : random.shuffled(stories).slice(0, 1))
      yield* story.tell(scenario, kind === 'selector' ? BigInt(selectorIn(value)) : value);
  }
}
