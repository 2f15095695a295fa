import type { Shape } from './abi-types.ts';
import type { Revert } from './revert.ts';
import type { Address, Answer, Hex, Value } from './values.ts';
import type { World } from './world.ts';

type ArgsAt<Table, Name extends keyof Table> = Table[Name] extends infer Args extends unknown[] ? Args : never;

/** What a rule can see and do. Contracts reach each other only by sending messages through it. */
export interface Transaction<Own extends Shape = Shape, Inherited = Own['rules']> {
  /** A draft of this contract's state. Writes to it are kept only if the call succeeds. */
  readonly state: Own['state'];
  /** A draft of the whole world. */
  readonly world: World;
  /** `msg.sender` */
  readonly sender: Address;
  /** `address(this)` */
  readonly self: Address;
  /** `msg.value` */
  readonly value: bigint;
  /** `block.timestamp` */
  readonly now: bigint;
  /** `address(this).balance` */
  readonly balance: bigint;
  /** The signature of the function that was called, which tells overloads apart. */
  readonly signature: string;
  /** This contract's rules, as the last extension has them: a call to a `virtual` function. */
  readonly this: Own['rules'];
  /** The rules as they were before this extension: Solidity's `super`. */
  readonly super: Inherited;

  /** `block.timestamp >= time`. A view that asks this, and not for `now`, need not be compared at every wait. */
  hasReached(time: bigint): boolean;
  emit<Name extends keyof Own['events']>(event: Name, ...args: ArgsAt<Own['events'], Name>): void;
  /** For `require(false, 'text')`, the error is `Error`. */
  revert<Name extends keyof Own['errors']>(error: Name, ...args: ArgsAt<Own['errors'], Name>): never;
  /** Solidity's `Contract(to).f(args)`. Whatever has that signature answers; no code there is an empty revert. */
  call(to: Address, signature: string, ...args: Value[]): Answer;
  /** Solidity's `to.call{value}(data)`, with a failure passed up. An address without code accepts anything. */
  send(to: Address, value: bigint, data?: Hex): Hex;
  /** As `send`, but a failure is undone and handed back. */
  attempt(to: Address, data: Hex, value?: bigint): Hex | Revert;
}
