/** Notes what the EVM does, for either engine: a transaction's calls and writes, or what a getter depends on. */
import type { Message } from '@ethereumjs/evm';
import { type Address, type Hex, ZERO_ADDRESS } from '../../model/core/values.ts';
import { hexOf, toHex } from './bytes.ts';
import { type Slot, Slots } from './slots.ts';
import type { Tracer } from './tracer.ts';
import { Watchdog } from './watchdog.ts';

export interface Write {
  readonly slot: Slot;
  readonly previous: bigint;
  readonly next: bigint;
}

/** A call that the bytecode made. A delegate call is part of its caller, so proxies and libraries do not show. */
export interface CallFrame {
  readonly from: Address;
  readonly to: Address;
  readonly data: Hex;
  readonly value: bigint;
  readonly isStatic: boolean;
  /** It creates a contract, and `to` is the zero address. */
  readonly creates: boolean;
  ok: boolean;
  output: Hex;
  /** How many of the transaction's writes came before the call began, and before it had ended. */
  readonly start: number;
  end: number;
  readonly inner: CallFrame[];
}

export interface Recording {
  readonly calls: CallFrame[];
  /** In order. A revert shows as further writes that put the old values back, so any moment can be rebuilt. */
  readonly writes: Write[];
}

/** An answer stands for as long as these stay as they are. */
export interface Dependencies {
  readonly slots: Slot[];
  /** The first time at which the answer may differ. Nothing if it never looked at the clock. */
  expiry: bigint | undefined;
}

/** The expiry of an answer that any wait may change. */
export const NEXT_BLOCK = 0n;

export type Call = Pick<Message, 'caller' | 'to' | 'data' | 'value' | 'delegatecall' | 'isStatic'>;

interface OpenCall {
  readonly isDelegated: boolean;
  readonly start: number;
  readonly frame: CallFrame | undefined;
  /** Where the calls that it makes are listed. */
  readonly inner: CallFrame[] | undefined;
}

/** Each slot's first and last value among the writes. */
export function netWrites(writes: readonly Write[]): Write[] {
  const net = new Map<Slot, Write>();
  for (const write of writes) {
    const earlier = net.get(write.slot);
    net.set(write.slot, earlier ? { slot: write.slot, previous: earlier.previous, next: write.next } : write);
  }
  return [...net.values()].filter(({ previous, next }) => previous !== next);
}

export class Recorder {
  readonly slots = new Slots();
  readonly watchdog = new Watchdog();
  /** A proxy asks its beacon at every call, which is no part of what the contract does. */
  readonly beacons = new Set<Address>();
  /** The code of the proxies that Lockstep deployed. */
  readonly proxies = new WeakSet<Uint8Array>();
  recording: Recording | undefined;
  tracer: Tracer | undefined;
  dependencies: Dependencies | undefined;
  /** Why the call that ended last halted, if it neither returned nor reverted. */
  halt: string | undefined;
  private inspections = 0;
  private readonly open: OpenCall[] = [];
  private delegateHalt: string | undefined;

  beginInspection(): Dependencies {
    this.inspections++;
    return (this.dependencies = { slots: [], expiry: undefined });
  }

  read(slot: Slot): void {
    if (this.dependencies === undefined || slot.readIn === this.inspections) return;
    slot.readIn = this.inspections;
    this.dependencies.slots.push(slot);
  }

  expireAt(time: bigint): void {
    const { dependencies } = this;
    if (dependencies && (dependencies.expiry === undefined || time < dependencies.expiry)) dependencies.expiry = time;
  }

  /** Outside any call, the only write is to the sender's nonce, which is left out. */
  wrote(slot: Slot, previous: bigint, next: bigint): void {
    if (previous === next || this.open.length === 0) return;
    if (previous === 0n) this.watchdog.noteNewSlot();
    this.recording?.writes.push({ slot, previous, next });
  }

  enter({ caller, to, data, value, delegatecall, isStatic }: Call): void {
    this.delegateHalt = undefined;
    if (!delegatecall && !isStatic) this.watchdog.noteCall();
    const siblings = this.open.length === 0 ? this.recording?.calls : this.open.at(-1)?.inner;
    const start = this.recording?.writes.length ?? 0;
    let frame: CallFrame | undefined;
    if (siblings && !delegatecall && !(isStatic && to && this.beacons.has(hexOf(to)))) {
      frame = {
        from: hexOf(caller),
        to: to ? hexOf(to) : ZERO_ADDRESS,
        data: to ? toHex(data) : '0x',
        value,
        isStatic,
        creates: to === undefined,
        ok: false,
        output: '0x',
        start,
        end: start,
        inner: [],
      };
      siblings.push(frame);
    }
    this.open.push({ isDelegated: delegatecall, start, frame, inner: frame?.inner ?? siblings });
  }

  /** @param error The EVM's word for why the call failed, if it did. */
  leave(error: string | undefined, output: Uint8Array): void {
    const { isDelegated, start, frame } = this.open.at(-1) as OpenCall;
    // A proxy passes its implementation's halt on as an empty revert, and running out of gas must not pass for one.
    const passedOn = output.length === 0 ? this.delegateHalt : undefined;
    // The rest of an invalid jump's message is a code hash.
    this.halt = error === 'revert' ? passedOn : error?.replace(/ at .*/, '');
    this.delegateHalt = isDelegated ? this.halt : undefined;

    const writes = this.recording?.writes;
    if (writes && error !== undefined && writes.length > start) {
      for (const { slot, previous, next } of netWrites(writes.slice(start)))
        writes.push({ slot, previous: next, next: previous });
    }
    if (frame) {
      frame.ok = error === undefined;
      frame.output = toHex(output);
      frame.end = writes?.length ?? 0;
    }
    this.open.pop();
  }
}
