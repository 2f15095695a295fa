/** Delivers messages between contracts, as the EVM would: it moves ether, finds the function and collects logs. */
import { applyPatches, current, produceWithPatches } from 'immer';
import { type AbiFunction, type ContractEntry, type EventName, eventsOf, known } from './abi/catalog.ts';
import { decodeCall, encodeAnswer, selectorOf } from './abi/coding.ts';
import { implementations } from './contracts/index.ts';
import { findFunction } from './dispatch.ts';
import { contractAt, type ContractName, contracts } from './names.ts';
import { catching, NotModelled, Revert, revertWithoutData } from './revert.ts';
import type { Transaction } from './transaction.ts';
import type { Address, Answer, Hex, Value } from './values.ts';
import type { World } from './world.ts';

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

type Implementation = (tx: Transaction, ...args: Value[]) => Answer;
type Sent = { -readonly [Field in keyof Message]: Message[Field] } & { inner: Sent[] };

/** Far deeper than any real operation, and shallow enough for gas forwarding not to matter. */
const MAX_DEPTH = 64;
const ECRECOVER: Address = '0x0000000000000000000000000000000000000001';
const LAST_PRECOMPILE: Address = '0x00000000000000000000000000000000000001ff';

/** One contract's view of a transaction, while it handles one message. */
export class Frame implements Transaction {
  /** The frame of the account that sends a transaction. Its one inner message is the transaction. */
  static origin(world: World, account: Address): Frame {
    return new Frame(world, account, account, [], [], 0);
  }

  private constructor(
    readonly world: World,
    readonly sender: Address,
    readonly self: Address,
    readonly logs: Log[],
    readonly sent: Sent[],
    private readonly depth: number,
    private readonly deadline?: Deadline,
  ) {}

  hasReached(time: bigint): boolean {
    const { deadline } = this;
    if (this.world.timestamp >= time) return true;
    if (deadline && (deadline.time === undefined || time < deadline.time)) deadline.time = time;
    return false;
  }

  emit(event: EventName, ...args: Value[]): void {
    const contract = contractAt(this.self);
    if (contract !== undefined) this.logs.push({ event: known(eventsOf[contract], event), args });
  }

  call(to: Address, signature: string, ...args: Value[]): Answer {
    return this.callWithValue(to, 0n, signature, args);
  }

  callWithValue(to: Address, value: bigint, signature: string, args: readonly Value[]): Answer {
    if (!isSilentEcrecover(to, args)) refusePrecompile(to);
    return this.deliver(to, value, (callee, contract, message) => {
      if (contract === undefined) revertWithoutData();
      return callee.run(findFunction(this.world, contract, signature), args, value, message);
    });
  }

  send(to: Address, value: bigint, data: Hex): Hex {
    refusePrecompile(to);
    return this.deliver(to, value, (callee, contract, message) => {
      if (contract === undefined) return '0x';
      if (data === '0x') {
        (implementationOf(contract, 'receive') ?? revertWithoutData)(callee);
        return '0x';
      }
      const fn = findFunction(this.world, contract, selectorOf(data));
      const args = decodeCall(fn, data);
      if (args === undefined)
        throw new NotModelled(`the calldata for ${fn.label} is not the exact encoding of its arguments`);
      return encodeAnswer(fn, callee.run(fn, args, value, message));
    });
  }

  attempt(to: Address, data: Hex): Hex | Revert {
    // The call works on a draft of its own, which is copied into ours only if it succeeds.
    const logs: Log[] = [];
    let answer: Hex = '0x';
    return catching(() => {
      const [, changes] = produceWithPatches(current(this.world), (draft: World) => {
        answer = new Frame(draft, this.sender, this.self, logs, this.sent, this.depth).send(to, 0n, data);
      });
      applyPatches(this.world, changes);
      this.logs.push(...logs);
      return answer;
    });
  }

  private deliver<T>(
    to: Address,
    value: bigint,
    handle: (callee: Frame, contract: ContractName | undefined, message: Sent) => T,
  ): T {
    const contract = contractAt(to);
    if (this.depth >= MAX_DEPTH) throw new NotModelled(`calls nest more than ${MAX_DEPTH} deep`);
    if (value > 0n) this.pay(to, value);

    const message: Sent = { from: this.self, to, fn: undefined, args: [], error: undefined, inner: [] };
    this.sent.push(message);
    const callee = new Frame(this.world, this.self, to, this.logs, message.inner, this.depth + 1, this.deadline);
    const result = catching(() => handle(callee, contract, message));
    if (!(result instanceof Revert)) return result;
    message.error = result.error;
    throw result;
  }

  private pay(to: Address, value: bigint): void {
    const { ether } = this.world;
    const balance = ether.get(this.self);
    if (balance < value) revertWithoutData();
    ether.set(this.self, balance - value);
    ether.set(to, ether.get(to) + value);
  }

  private run(fn: AbiFunction, args: readonly Value[], value: bigint, message: Sent): Answer {
    message.fn = fn;
    message.args = args;
    if (value > 0n && !fn.payable) revertWithoutData();
    return invoke(this, fn, args);
  }

  /** Calls a view function of a frozen world, from nobody in particular. */
  static view(world: World, fn: AbiFunction, args: readonly Value[], deadline?: Deadline): Answer {
    return invoke(new Frame(world, contracts[fn.contract], contracts[fn.contract], [], [], 0, deadline), fn, args);
  }
}

function implementationOf(contract: ContractName, name: string): Implementation | undefined {
  return (implementations[contract] as unknown as Record<string, Implementation | undefined>)[name];
}

function invoke(tx: Transaction, fn: AbiFunction, args: readonly Value[]): Answer {
  const implementation = implementationOf(fn.contract, fn.name);
  if (implementation === undefined) throw new Error(`${fn.label} is declared but has no model`);
  return implementation(tx, ...args);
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
