/** The ways of sending a call that must not matter. They cost no extra step, so each sequence sends many of its calls so. */
import type { AbiFunction } from '../../model/core/abi.ts';
import { canBeDirty, leastLengthFor } from '../../model/core/encoding.ts';
import { isDynamic } from '../../model/core/parameters.ts';
import { someBytes } from '../../model/core/generate/boundaries.ts';
import { mutate } from '../../model/core/generate/mutate.ts';
import type { Random } from '../../model/core/generate/random.ts';
import { made, type Scenario, type Script } from '../../model/core/generate/scenario.ts';
import type { Member } from '../../model/core/member.ts';
import type { Prediction } from '../../model/core/predict.ts';
import { type Call, functionOf, type Wait } from '../../model/core/steps.ts';
import type { Address, Hex, Value } from '../../model/core/values.ts';
import { LAST_BLOCK } from '../../model/core/world.ts';
import type { Dictionary, Facility } from './constants.ts';
import { generatorsOf } from './mix.ts';

/** Ethereum's, some of the busiest others, two test chains, and the edges of some widths. */
const CHAIN_IDS = [1n, 10n, 56n, 137n, 324n, 8453n, 31_337n, 42_161n, 11_155_111n, 2n ** 32n + 1n, 2n ** 63n - 1n];

/** A spread that adds a key gives each object a hidden class of its own, which slows all that reads it. */
export const sentWith = (call: Call, options: Partial<Call>): Call => Object.assign({}, call, options);

export class Habits {
  private readonly joining: number;
  private readonly relaying: number;
  private readonly padding: number;
  private readonly forking: number;
  private readonly malforming: number;
  private readonly squeezing: number;
  /** Who last made each call with success, and so is worth passing oneself off as. */
  private readonly entitled = new Map<string, Address>();
  private readonly tried = new Set<string>();
  private followsCall = false;

  constructor(
    private readonly scenario: Scenario,
    private readonly random: Random,
    private readonly dictionary: Dictionary,
  ) {
    const members = scenario.system.testedWith(scenario.subjects.map(({ name }) => name));
    const isUsed = (facility: Facility): boolean => members.some(({ name }) => this.uses(name, facility));
    this.joining = random.pick(isUsed('transient storage') ? [0.4, 0.95, 1, 1] : [0, 0, 0.4, 0.95]);
    this.relaying = random.pick(isUsed('origin') ? [0.6, 0.9] : [0, 0.2, 0.6]);
    this.padding = random.pick([0, 0.2, 0.6]);
    this.forking = random.pick([0, 0, 0.3]);
    this.malforming = random.pick([0, 0.15, 0.3]);
    this.squeezing = random.pick(isUsed('gas') ? [0, 0.3, 0.6] : [0, 0, 0, 0, 0.3]);
  }

  /** Some sequences take place on an old chain. */
  *prelude(): Script {
    const { random } = this;
    if (random.chance(0.25)) yield { wait: 12n, blocks: random.pick([21_000_000n, 2n ** 32n, 2n ** 32n, 2n ** 40n]) };
  }

  /** What a call has left in transient storage may let through one that should be refused: itself, or an earlier one. */
  *echoes(call: Call): Script {
    const { random, scenario } = this;
    const contract = this.testedFunctionOf(call)?.contract;
    if (contract === undefined || !this.uses(contract, 'transient storage') || !random.chance(0.4)) return;
    const earlier = scenario.history.slice(-60).filter((one) => this.testedFunctionOf(one)?.contract === contract);
    const others = random.times(3, () => ({ ...(random.maybe(earlier) ?? call), from: call.from }));
    for (const echo of [
      call,
      { ...call, from: scenario.system.definition.outsider },
      mutate(scenario, call),
      ...others,
    ])
      yield { ...echo, origin: undefined, sameTransaction: true };
  }

  /** Blocks need not keep pace with the time. */
  timed(step: Wait): Wait {
    const { random } = this;
    if (step.blocks !== undefined || (step.chainId ?? step.tokenAt) !== undefined || !random.chance(2 * this.forking))
      return step;
    const { blockNumber } = this.scenario.world;
    const toEdge = (1n << random.pick([8n, 16n, 24n, 32n, 40n])) - blockNumber;
    const blocks = random.pick([0n, step.wait / 12n, step.wait / 12n, 257n, toEdge > 0n ? toEdge : 2n]);
    return blockNumber + blocks > LAST_BLOCK / 2n ? step : { ...step, blocks };
  }

  /** Between two flows. */
  *interlude(): Script {
    const { random } = this;
    if (random.chance(this.forking / 4)) yield { wait: random.pick([0n, 12n]), chainId: random.pick(CHAIN_IDS) };
    const subject = random.maybe(this.scenario.subjects.filter(({ name }) => this.uses(name, 'transient storage')));
    if (subject && random.chance(0.25)) yield* this.aroundChanges(subject);
  }

  /** One function is called between calls of others, so that what it has kept for the transaction goes stale. */
  private *aroundChanges(subject: Member): Script {
    const builders = new Set(generatorsOf(subject).flatMap(({ builders = [] }) => builders));
    const [repeated, ...others] = this.random.shuffled([...builders]);
    if (repeated === undefined) return;
    for (const builder of [repeated, ...others.slice(0, 4).flatMap((other) => [other, repeated])])
      yield* made(this.scenario.prepare(builder, { unclamped: builder === repeated && this.random.chance(0.5) }));
  }

  noteWait(): void {
    this.followsCall = false;
  }

  /** @param isValid Whether the model says that it succeeds. */
  sent(call: Call, isValid: boolean): Call {
    const { random } = this;
    const { actors, system } = this.scenario;
    const entitled = (isValid ? undefined : this.entitled.get(call.call)) ?? random.pick(actors);
    if (isValid) this.entitled.set(call.call, call.from);
    let sent = call;
    if (call.origin === undefined && !call.sameTransaction) {
      if (this.followsCall && random.chance(this.joining)) sent = sentWith(sent, { sameTransaction: true });
      else if (random.chance(this.relaying) && !system.at(entitled) && entitled !== call.from)
        sent = sentWith(sent, { origin: entitled });
    }
    this.followsCall = true;
    const fn = this.testedFunctionOf(call);
    if (fn === undefined || (call.trailing ?? call.dirty ?? call.cut) !== undefined || !random.chance(this.padding))
      return sent;
    const padded = fn.inputs.findIndex(
      (input, i) => input.type === 'bytes' && canBeDirty(input, call.args[i] as Value),
    );
    if (padded >= 0 && random.chance(0.2)) return sentWith(sent, { dirty: BigInt(padded) });
    if (fn.inputs.some(isDynamic) && random.chance(0.5))
      return sentWith(sent, { gap: random.pick([32n, 32n, 64n, 1n, 7n]) });
    // A forwarder appends the sender's address.
    const asWord: Hex = `0x${entitled.slice(2).padStart(64, '0')}`;
    return sentWith(sent, { trailing: random.pick([entitled, entitled, asWord, someBytes(random)]) });
  }

  /** Versions of a valid call that the decoder must refuse. */
  *malformed(call: Call): Script {
    const { random } = this;
    const fn = this.testedFunctionOf(call);
    // Before 0.8, Solidity's decoder cleans what is dirty. The bundled contracts need a later one.
    if (
      !fn ||
      !this.scenario.system.member(fn.contract).placement.bundled ||
      !this.isFirst('malformed', call, this.malforming)
    )
      return;
    for (const [i, input] of fn.inputs.entries())
      if (!input.type.startsWith('bytes[') && input.type !== 'bytes' && canBeDirty(input, call.args[i] as Value))
        yield { ...call, dirty: BigInt(i) };
    if (fn.inputs.length > 0) yield { ...call, cut: BigInt(leastLengthFor(fn) - random.pick([1, 1, 32])) };
  }

  /** Whether to make a call under a rising gas limit: a valid one, or one that another contract must be asked to refuse. */
  squeezes(call: Call, { outcome, message }: Prediction): boolean {
    const fn = this.testedFunctionOf(call);
    if (fn === undefined) return false;
    if (outcome.ok) return !fn.view && this.isFirst('squeezed', call, this.squeezing);
    const isPassedOn = outcome.error !== '' && message?.inner.at(-1)?.error !== undefined;
    return isPassedOn && this.isFirst(`squeezed ${outcome.error}`, call, fn.view ? 0.5 : this.squeezing);
  }

  private uses(contract: string, facility: Facility): boolean {
    return this.dictionary.constants.get(contract)?.facilities.has(facility) === true;
  }

  private isFirst(habit: string, { call }: Call, chance: number): boolean {
    if (chance === 0 || !this.random.chance(chance) || this.tried.has(habit + call)) return false;
    this.tried.add(habit + call);
    return true;
  }

  private testedFunctionOf(call: Call): AbiFunction | undefined {
    const { system } = this.scenario;
    const fn = functionOf(system, call);
    return fn && system.member(fn.contract).placement.role?.testedWith ? fn : undefined;
  }
}
