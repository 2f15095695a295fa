/** Notes what the EVM does, for either engine: a transaction's calls and writes, or the slots that a getter reads. */
import type { ExecResult, Message } from '@ethereumjs/evm';
import { type Address, type Hex, ZERO_ADDRESS } from '../../model/values.ts';
import { hexOf, toHex } from './bytes.ts';
import { type Slot, Slots } from './slots.ts';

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
  recording: Recording | undefined;
  reads: Slot[] | undefined;
  /** Why the call that ended last halted, if it neither returned nor reverted. */
  halt: string | undefined;
  private readonly open: CallFrame[] = [];
  private readonly delegations: boolean[] = [];
  private delegateHalt: string | undefined;

  read(slot: Slot): void {
    if (this.reads !== undefined && !this.reads.includes(slot)) this.reads.push(slot);
  }

  wrote(slot: Slot, previous: bigint, next: bigint): void {
    if (previous !== next) this.recording?.writes.push({ slot, previous, next });
  }

  enter(message: Message): void {
    this.delegations.push(message.delegatecall);
    this.delegateHalt = undefined;
    if (this.recording === undefined) return;
    const siblings = this.open.at(-1)?.inner ?? this.recording.calls;
    const start = this.recording.writes.length;
    const { delegatecall, caller, to, data, value } = message;
    const frame: CallFrame = {
      from: delegatecall ? ZERO_ADDRESS : hexOf(caller),
      to: delegatecall || to === undefined ? ZERO_ADDRESS : hexOf(to),
      data: delegatecall || to === undefined ? '0x' : toHex(data),
      value,
      ok: false,
      output: '0x',
      start,
      end: start,
      inner: delegatecall ? siblings : [],
    };
    if (!delegatecall) siblings.push(frame);
    this.open.push(frame);
  }

  leave(result: ExecResult): void {
    this.noteHalt(result);
    const frame = this.open.pop();
    if (this.recording === undefined || frame === undefined) return;
    const { writes } = this.recording;
    frame.ok = result.exceptionError === undefined;
    frame.output = toHex(result.returnValue);
    if (!frame.ok && writes.length > frame.start) {
      for (const { slot, previous, next } of netWrites(writes.slice(frame.start))) this.wrote(slot, next, previous);
    }
    frame.end = writes.length;
  }

  /** A proxy passes its implementation's halt on as an empty revert, and running out of gas must not pass for one. */
  private noteHalt({ exceptionError, returnValue }: ExecResult): void {
    const passedOn = returnValue.length === 0 ? this.delegateHalt : undefined;
    // The rest of an invalid jump's message is a code hash.
    this.halt = exceptionError?.error === 'revert' ? passedOn : exceptionError?.error.replace(/ at .*/, '');
    this.delegateHalt = this.delegations.pop() ? this.halt : undefined;
  }
}
