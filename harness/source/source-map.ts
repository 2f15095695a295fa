/** Solc's source maps: for each instruction of some code, the bytes of source that it was compiled from. */

/** Byte offsets in a source file. The end is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface MappedInstruction extends Span {
  readonly pc: number;
  readonly op: number;
  /** The compiler's number for the file. */
  readonly sourceId: number;
  /** `i` for a jump into a function, `o` for one out of it. */
  readonly jump: string;
  /** Where a jump goes, if the instruction before it pushes that. */
  readonly target: number | undefined;
}

export const OP = {
  STOP: 0x00,
  CALLDATALOAD: 0x35,
  POP: 0x50,
  SSTORE: 0x55,
  JUMP: 0x56,
  JUMPI: 0x57,
  JUMPDEST: 0x5b,
  PUSH0: 0x5f,
  PUSH32: 0x7f,
  LOG0: 0xa0,
  LOG4: 0xa4,
  CREATE: 0xf0,
  CALL: 0xf1,
  CALLCODE: 0xf2,
  RETURN: 0xf3,
  DELEGATECALL: 0xf4,
  CREATE2: 0xf5,
  STATICCALL: 0xfa,
  REVERT: 0xfd,
  INVALID: 0xfe,
  SELFDESTRUCT: 0xff,
} as const;

export const contains = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;

export const isSameSpan = (a: Span, b: Span): boolean => a.start === b.start && a.end === b.end;

export const halts = (op: number): boolean => op === OP.STOP || op === OP.RETURN || op >= OP.REVERT;

/** It only jumps, or arranges the stack. An optimizer moves and shares these freely, so they say little of what ran. */
export const isPlumbing = (op: number): boolean =>
  op === OP.POP || op === OP.JUMP || op === OP.JUMPDEST || (op >= OP.PUSH0 && op < OP.LOG0);

/** Each entry is `start:length:file:jump:depth`, and a field that is left out is as in the entry before. */
export function decodeSourceMap(code: Uint8Array, sourceMap: string): MappedInstruction[] {
  const instructions: MappedInstruction[] = [];
  let fields = ['0', '0', '-1', '-'];
  let pushed: number | undefined;
  let pc = 0;
  for (const entry of sourceMap.split(';')) {
    const op = code[pc];
    if (op === undefined) break;
    const given = entry.split(':');
    fields = fields.map((earlier, i) => given[i] || earlier);
    const [start = 0, length = 0, sourceId = -1] = fields.map(Number);
    const target = op === OP.JUMP || op === OP.JUMPI ? pushed : undefined;
    instructions.push({ pc, op, start, end: start + length, sourceId, jump: fields[3] ?? '-', target });
    const size = op > OP.PUSH0 && op <= OP.PUSH32 ? op - OP.PUSH0 : 0;
    pushed = size > 0 ? code.subarray(pc + 1, pc + 1 + size).reduce((word, byte) => word * 256 + byte, 0) : undefined;
    pc += 1 + size;
  }
  return instructions;
}
