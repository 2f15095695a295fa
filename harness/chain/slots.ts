import type { Address } from '../../model/values.ts';

/** An account's ether balance and the block's clock are tracked as if they were storage, under these keys. */
export const ETHER = -1n;
export const CLOCK = -2n;

/** One word of state. There is one object per address and key, so slots compare by identity. */
export interface Slot {
  readonly address: Address;
  readonly key: bigint;
  /** Where the flat state keeps the word. The plain path leaves it unused. */
  value: bigint;
}

export class Slots {
  private readonly byAddress = new Map<Address, Map<bigint, Slot>>();
  private recent: Slot[] = [];

  at(address: Address, key: bigint): Slot {
    let slots = this.byAddress.get(address);
    if (slots === undefined) this.byAddress.set(address, (slots = new Map<bigint, Slot>()));
    let slot = slots.get(key);
    if (slot === undefined) {
      slots.set(key, (slot = { address, key, value: 0n }));
      this.recent.push(slot);
    }
    return slot;
  }

  keepAll(): void {
    this.recent = [];
  }

  /** Drops the slots first seen since `keepAll`, so that memory stays flat over many sequences. */
  forgetRecent(): void {
    for (const { address, key } of this.recent) {
      const slots = this.byAddress.get(address);
      if (slots?.delete(key) && slots.size === 0) this.byAddress.delete(address);
    }
    this.recent = [];
  }
}
