import type { EventName } from './abi/catalog.ts';
import type { Revert } from './revert.ts';
import type { Address, Answer, Hex, Value } from './values.ts';
import type { World } from './world.ts';

/** What a contract's function can see and do. Contracts reach each other only by sending messages through it. */
export interface Transaction {
  /** A draft of the whole world. Writes to it are kept only if the call succeeds. */
  readonly world: World;
  /** `msg.sender` */
  readonly sender: Address;
  /** `address(this)` */
  readonly self: Address;

  /** `block.timestamp >= time`. A view that asks this, and not for the time itself, need not be compared at every wait. */
  hasReached(time: bigint): boolean;
  emit(event: EventName, ...args: Value[]): void;
  /** Solidity's `Contract(to).f(args)`. Whatever has that signature answers; no code there is an empty revert. */
  call(to: Address, signature: string, ...args: Value[]): Answer;
  /** Solidity's `to.call{value}(data)`, with a failure passed up. An address without code accepts anything. */
  send(to: Address, value: bigint, data: Hex): Hex;
  /** As `send`, but a failure is undone and handed back. */
  attempt(to: Address, data: Hex): Hex | Revert;
}
