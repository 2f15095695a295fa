/** Delivers messages between contracts, as the EVM would: it moves ether, finds the rule and collects logs. */
import { applyPatches, current, produceWithPatches } from 'immer';
import { type AbiEntry, type AbiFunction, allFit, type ContractEntry, declarationOf, type Parameter } from './abi.ts';
import { argumentsIn, encodeAnswer, encodeCall, selectorOf } from './coding.ts';
import type { LayeredRule } from './contract.ts';
import { findFunction, refusalToGuess } from './dispatch.ts';
import { leastLengthFor } from './encoding.ts';
import type { Member } from './member.ts';
import { remembering } from './remembering.ts';
import { catching, ModelError, NotModelled, Revert, revertWithoutData } from './revert.ts';
import { known, type System } from './system.ts';
import { tap } from './tap.ts';
import type { Transaction } from './transaction.ts';
import { type Address, type Answer, type Hex, LAST_PRECOMPILE, type Value } from './values.ts';
import { codeAt, stateOf, type World } from './world.ts';

export interface Log {
  readonly event: ContractEntry;
  readonly args: readonly Value[];
}

/** A message that was sent, with those that it sent in turn. */
export interface Message {
  readonly from: Address;
  readonly to: Address;
  /** Nothing for plain ether, an address without code, or an unknown selector. */
  readonly fn: AbiFunction | undefined;
  readonly args: readonly Value[];
  /** The name of the error if it reverted, which is empty for a revert without data. */
  readonly error: string | undefined;
  readonly inner: readonly Message[];
}

/** Takes note of the first time still to come that a view has asked about. Its answer may differ from then on. */
export interface Deadline {
  time: bigint | undefined;
}

type Sent = { -readonly [Field in keyof Message]: Message[Field] } & { inner: Sent[] };

/** What all the frames of a transaction share. */
interface Context {
  readonly system: System;
  readonly world: World;
  readonly logs: Log[];
  readonly deadline: Deadline | undefined;
}

/** Far deeper than any real operation, and shallow enough for gas forwarding not to matter. */
const MAX_DEPTH = 64;
const ECRECOVER: Address = '0x0000000000000000000000000000000000000001';

const FRAME = Symbol('frame');
const NO_RULES: ReadonlyMap<string, LayeredRule> = new Map();

/** The prototype of `tx.this` and `tx.super`: one method for each rule. */
const methodsOf = remembering((rules: ReadonlyMap<string, LayeredRule>): object => {
  const methods = Array.from(rules, ([name, rule]) => [
    name,
    function (this: { [FRAME]: Frame }, ...args: Value[]): Answer {
      return this[FRAME].follow(rule, args);
    },
  ]);
  return Object.fromEntries(methods) as object;
});

/** One contract's view of a transaction, while it handles one message. */
export class Frame {
  /** The frame of the account that sends a transaction. Its one inner message is the transaction. */
  static origin(system: System, world: World, account: Address, deadline?: Deadline): Frame {
    return new Frame({ system, world, logs: [], deadline }, account, message(account, account), 0n, 0);
  }

  /** Calls a view function of a frozen world, from nobody in particular. */
  static view(world: World, fn: AbiFunction, args: readonly Value[], deadline?: Deadline): Answer {
    return Frame.origin(world.system, world, fn.address, deadline).run(fn, args);
  }

  /** Runs a contract's constructor or initializer on a draft, whether or not its build can be called that way. */
  static create(draft: World, member: Member, creation: AbiEntry, args: readonly Value[], from: Address): void {
    const context = { system: draft.system, world: draft, logs: [], deadline: undefined };
    const frame = new Frame(context, member.address, message(from, member.address), 0n, 0);
    frame.follow(frame.ruleFor(creation.kind === 'constructor' ? 'construct' : creation.name) as LayeredRule, args);
  }

  private readonly member: Member;

  /** @param level The layer of the description whose rule is running. */
  private constructor(
    private readonly context: Context,
    readonly self: Address,
    readonly message: Sent,
    readonly value: bigint,
    private readonly depth: number,
    private readonly level = 0,
  ) {
    // A transaction's sender runs no code, and to ask a draft whether it has any is slow.
    this.member = (depth === 0 ? context.system.at(self) : codeAt(context.world, self, context.system)) as Member;
  }

  get world(): World {
    return this.context.world;
  }

  get logs(): readonly Log[] {
    return this.context.logs;
  }

  get state(): object {
    return stateOf(this.world, this.member);
  }

  get sender(): Address {
    return this.message.from;
  }

  get signature(): string {
    return this.message.fn?.signature ?? '';
  }

  get balance(): bigint {
    return this.world.ether.get(this.self);
  }

  get now(): bigint {
    const { timestamp } = this.world;
    this.hasReached(timestamp + 1n);
    return timestamp;
  }

  get this(): object {
    return this.bound(this.member.model.rules.at(-1));
  }

  get super(): object {
    return this.bound(this.member.model.rules[this.level - 1]);
  }

  hasReached(time: bigint): boolean {
    const { deadline, world } = this.context;
    if (world.timestamp >= time) return true;
    if (deadline && (deadline.time === undefined || time < deadline.time)) deadline.time = time;
    return false;
  }

  emit(name: string, ...args: Value[]): void {
    if (this.isHandled('events', name, args)) return;
    const event = known(this.member.events, name, 'event');
    this.context.logs.push({ event, args: this.checked(event.inputs, args, `emit('${name}') takes`) });
  }

  revert(name: string, ...args: Value[]): never {
    if (this.isHandled('errors', name, args)) throw new ModelError(`${this.member.name}: errors.${name} must revert`);
    const error = known(this.member.errors, name, 'error');
    throw new Revert(error, this.checked(error.inputs, args, `revert('${name}') takes`));
  }

  call(to: Address, signature: string, ...args: Value[]): Answer {
    this.requireHelperRule(to, signature);
    return this.callWithValue(to, 0n, signature, args);
  }

  callWithValue(to: Address, value: bigint, signature: string, args: readonly Value[]): Answer {
    if (!isSilentEcrecover(to, args)) refusePrecompile(to);
    return this.deliver(to, value, (callee) =>
      callee.member === undefined ? revertWithoutData() : callee.run(callee.find(signature), args),
    );
  }

  /** Calls a function with calldata that its decoder refuses. */
  callMalformed({ address, signature }: AbiFunction, value: bigint): never {
    return this.deliver(address, value, (callee) => {
      callee.message.fn = callee.find(signature);
      revertWithoutData();
    });
  }

  send(to: Address, value: bigint, data: Hex = '0x'): Hex {
    refusePrecompile(to);
    return this.deliver(to, value, (callee) => (callee.member === undefined ? '0x' : callee.take(data)));
  }

  attempt(to: Address, data: Hex, value = 0n): Hex | Revert {
    // The call works on a draft of its own, which is copied into ours only if it succeeds.
    const logs: Log[] = [];
    let answer: Hex = '0x';
    return catching(() => {
      const [, changes] = produceWithPatches(current<object>(this.world), (draft) => {
        const world = draft as World;
        const frame = new Frame({ ...this.context, world, logs }, this.self, this.message, this.value, this.depth);
        answer = frame.send(to, value, data);
      });
      applyPatches(this.world, changes);
      this.context.logs.push(...logs);
      return answer;
    });
  }

  /** Runs a rule of this contract, as part of the same message. */
  follow({ rule, level }: LayeredRule, args: readonly Value[]): Answer {
    const { context, self, message, value, depth } = this;
    const frame = level === this.level ? this : new Frame(context, self, message, value, depth, level);
    return tap ? tap.follow(rule, frame, args) : rule(frame as unknown as Transaction, ...args);
  }

  /** A search skips what is not modelled. If a user's rule relies on a helper, it would skip every call to that rule. */
  private requireHelperRule(to: Address, signature: string): void {
    const callee = this.context.system.at(to);
    if (callee?.placement.role?.testedWith !== '') return;
    const { model, placement } = this.member;
    const isUsers = placement.bundled === undefined || this.level >= model.layers.length - model.extensions.length;
    const fn = callee.functions.get(signature);
    if (isUsers && fn?.status === 'unmodelled' && !this.message.args.flat().includes(to))
      throw new ModelError(`a rule calls ${fn.label}, which has no rule; give it one in helpers.${callee.name}.model`);
  }

  private bound(rules = NO_RULES): object {
    const methods = Object.create(methodsOf(rules)) as { [FRAME]: Frame };
    methods[FRAME] = this;
    return methods;
  }

  /** Hands an event or an error to the nearest extension that has something else in its place. */
  private isHandled(table: 'events' | 'errors', name: string, args: readonly Value[]): boolean {
    const { layers } = this.member.model;
    for (let level = this.level + 1; level < layers.length; level++) {
      const rule = layers[level]?.[table]?.[name];
      if (rule === undefined) continue;
      this.follow({ rule, level }, args);
      return true;
    }
    return false;
  }

  private checked(parameters: readonly Parameter[], values: readonly Value[], subject: string): readonly Value[] {
    if (allFit(parameters, values)) return values;
    const given = values.map((value) => (typeof value === 'bigint' ? `${value}n` : String(value))).join(', ');
    const place = this.message.fn?.label ?? this.member.name;
    throw new ModelError(`${place}: ${subject} (${declarationOf(parameters)}), but the rule gave (${given})`);
  }

  private deliver<T>(to: Address, value: bigint, handle: (callee: Frame) => T): T {
    if (this.depth >= MAX_DEPTH) throw new NotModelled(`calls nest more than ${MAX_DEPTH} deep`);
    if (value > 0n) this.pay(to, value);

    const sent = message(this.self, to);
    this.message.inner.push(sent);
    const result = catching(() => handle(new Frame(this.context, to, sent, value, this.depth + 1)));
    if (!(result instanceof Revert)) return result;
    sent.error = result.error;
    throw result;
  }

  private pay(to: Address, value: bigint): void {
    const { ether } = this.world;
    const balance = ether.get(this.self);
    if (balance < value) revertWithoutData();
    ether.set(this.self, balance - value);
    ether.set(to, ether.get(to) + value);
  }

  private find(wanted: string, isOrdered = this.depth === 1): AbiFunction {
    return findFunction(this.context.system, this.world, this.member, wanted, isOrdered);
  }

  /** Its calldata was chosen by whoever sent the transaction. */
  private get isOrdered(): boolean {
    return this.depth === 1 || this.context.system.at(this.sender)?.traits.relays === true;
  }

  private ruleFor(name: string): LayeredRule | undefined {
    return this.member.model.rules.at(-1)?.get(name);
  }

  private take(data: Hex): Hex {
    if (data === '0x') {
      const receive = this.ruleFor('receive');
      if (receive === undefined && (this.member.hasFallback || this.member.hasReceive))
        throw refusalToGuess(
          this.world,
          this.member,
          this.isOrdered,
          `the model does not say whether ${this.member.name} takes ether`,
        );
      this.follow(receive ?? revertWithoutData(), []);
      return '0x';
    }
    const fallback = this.member.functions.has(selectorOf(data)) ? undefined : this.ruleFor('fallback');
    if (fallback) return (this.follow(fallback, [data]) as Hex | undefined) ?? '0x';
    const fn = this.find(selectorOf(data), this.isOrdered);
    this.message.fn = fn;
    if (data.length / 2 - 1 < leastLengthFor(fn)) revertWithoutData();
    // Whatever follows the arguments is ignored.
    const args = argumentsIn(fn, data);
    if (args === undefined || !data.startsWith(encodeCall(fn, args)))
      throw new NotModelled(`the calldata for ${fn.label} is not the exact encoding of its arguments`);
    return encodeAnswer(fn, this.run(fn, args));
  }

  private run(fn: AbiFunction, args: readonly Value[]): Answer {
    this.message.fn = fn;
    this.message.args = args;
    // Solidity refuses ether, and an integer that is too wide for its parameter, before any of the function runs.
    if ((this.value > 0n && !fn.payable) || !allFit(fn.inputs, args)) revertWithoutData();
    const answer = this.follow(this.ruleFor(fn.name) as LayeredRule, args);
    if (this.member.traits.misbehaves) return answer;
    if ((answer as unknown) instanceof Promise) throw new ModelError(`${fn.label}: a rule cannot be async`);
    if (fn.outputs.length === 0) return undefined;
    this.checked(
      fn.outputs,
      (fn.outputs.length > 1 && Array.isArray(answer) ? answer : [answer]) as Value[],
      'it returns',
    );
    return answer;
  }
}

function message(from: Address, to: Address): Sent {
  return { from, to, fn: undefined, args: [], error: undefined, inner: [] };
}

function refusePrecompile(address: Address): void {
  if (address >= ECRECOVER && address <= LAST_PRECOMPILE) throw new NotModelled(`${address} may be a precompile`);
}

/**
 * The first address after zero is a boundary value worth having. Its precompile answers nothing, like an account
 * without code, unless the second word of its input is 27 or 28. Behind a selector, that takes a second argument of 2^32 or more.
 */
function isSilentEcrecover(address: Address, [, second = 0n]: readonly Value[]): boolean {
  return address === ECRECOVER && typeof second === 'bigint' && second < 2n ** 32n;
}

/** Every call in a tree, in the order in which they end. */
export function flatten<Call extends { readonly inner: readonly Call[] }>(call: Call, into: Call[] = []): Call[] {
  for (const inner of call.inner) flatten(inner, into);
  into.push(call);
  return into;
}
