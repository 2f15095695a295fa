import type { Address } from '../../model/core/values.ts';

/** An account's ether, nonce and code hash are tracked as if they were storage, under these keys. */
export const ETHER = -1n;
export const NONCE = -2n;
export const CODE = -3n;

/** One word of state. There is one object per address and key, so slots compare by identity. */
export interface Slot {
  readonly address: Address;
  readonly key: bigint;
  /** The number of the last inspection that read it. */
  readIn: number;
  /** The rest is the fast engine's: the word itself, the last transaction that warmed it, and its value before that. */
  value: bigint;
  warmIn: number;
  original: bigint;
}

export const isStorage = ({ key }: Slot): boolean => key >= 0n;

export class Slots {
  private readonly byAddress = new Map<Address, Map<bigint, Slot>>();
  private recent: Slot[] = [];

  at(address: Address, key: bigint): Slot {
    let slots = this.byAddress.get(address);
    if (slots === undefined) this.byAddress.set(address, (slots = new Map<bigint, Slot>()));
    let slot = slots.get(key);
    if (slot === undefined) {
      slots.set(key, (slot = { address, key, readIn: 0, value: 0n, warmIn: 0, original: 0n }));
      this.recent.push(slot);
    }
    return slot;
  }

  of(address: Address): Slot[] {
    return [...(this.byAddress.get(address)?.values() ?? [])];
  }

  addresses(): Address[] {
    return [...this.byAddress.keys()];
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
