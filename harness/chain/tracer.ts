/** Watching a transaction opcode by opcode, on either engine. */
import type { Address } from '../../model/core/values.ts';

/** An opcode that is about to run. The object may be used again for the next one, so a tracer must not keep it. */
export interface Instruction {
  readonly op: number;
  readonly pc: number;
  /** The same object for as long as an account has this code. */
  readonly code: Uint8Array;
  /** Whose storage it works on. */
  readonly address: Address;
  /** 0 for the transaction's own call. A delegate call counts. */
  readonly depth: number;
  /** The code is that of a proxy which Lockstep deployed. */
  readonly inProxy: boolean;
  /** A word of the stack, counted from 0 at the top. Zero if there is none. */
  peek(position: number): bigint;
  /** Memory, as far as it has been used. */
  read(offset: number, length: number): Uint8Array;
}

/** What a tracer looks at. It ignores the rest itself, and all of Lockstep's proxies, so an engine need not show it those. */
export interface Focus {
  /** By opcode, 1 or 0. */
  readonly opcodes: Uint8Array;
  covers(address: Address): boolean;
}

export interface Tracer {
  (instruction: Instruction): void;
  readonly focus?: Focus;
}
