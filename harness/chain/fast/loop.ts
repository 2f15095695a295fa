/**
 * The loop over a frame's opcodes. Nine in ten only move or compare words on the stack, and a call to their handler
 * would cost more than they do, so they are done in place. Where one would fail, its handler is left to say how.
 */
import type { Common } from '@ethereumjs/common';
import { MAX_UINT } from '../../../model/core/values.ts';
import type { Recorder } from '../recorder.ts';
import type { Tracer } from '../tracer.ts';
import { destinationAt, NOWHERE } from './analysis.ts';
import type { Frame } from './frame.ts';
import { charge, type OpcodeTable } from './opcodes.ts';

/** Why the loop hands a frame back. */
export const enum Stop {
  Ended,
  /** At a call, or at an opcode that the library must run. */
  WithoutHandler,
  ForPause,
}

const enum Kind {
  Push,
  Dup,
  Swap,
  JumpDest,
  Pop,
  Jump,
  JumpIf,
  IsZero,
  Add,
  Sub,
  Less,
  Greater,
  Equal,
  And,
}

const [PUSH0, DUP1, SWAP1] = [0x5f, 0x80, 0x90];
const STACK_LIMIT = 1024;

/** By opcode: what is done in place, and how many words that needs. The rest need more than any stack has. */
const kinds = new Uint8Array(256);
const needs = new Int32Array(256).fill(STACK_LIMIT);

function inPlace(op: number, kind: Kind, words: number): void {
  kinds[op] = kind;
  needs[op] = words;
}

for (let i = 0; i <= 32; i++) inPlace(PUSH0 + i, Kind.Push, 0);
for (let i = 0; i < 16; i++) inPlace(DUP1 + i, Kind.Dup, i + 1);
for (let i = 0; i < 16; i++) inPlace(SWAP1 + i, Kind.Swap, i + 2);
inPlace(0x01, Kind.Add, 2);
inPlace(0x03, Kind.Sub, 2);
inPlace(0x10, Kind.Less, 2);
inPlace(0x11, Kind.Greater, 2);
inPlace(0x14, Kind.Equal, 2);
inPlace(0x15, Kind.IsZero, 1);
inPlace(0x16, Kind.And, 2);
inPlace(0x50, Kind.Pop, 1);
inPlace(0x56, Kind.Jump, 1);
inPlace(0x57, Kind.JumpIf, 2);
inPlace(0x5b, Kind.JumpDest, 0);

const EVERY_OPCODE = new Uint8Array(256).fill(1);

function watchedIn({ clock, inProxy, address }: Frame, tracer: Tracer | undefined): Uint8Array | undefined {
  if (clock || (tracer && !tracer.focus)) return EVERY_OPCODE;
  return !inProxy && tracer?.focus?.covers(address) ? tracer.focus.opcodes : undefined;
}

export function runOpcodes(frame: Frame, { fees, handlers }: OpcodeTable, common: Common, recorder: Recorder): Stop {
  const { state } = frame;
  const { ops, jumps, pushes, targets } = frame.analysis;
  const { stack } = state;
  const words = stack['_store'];
  const { watchdog, tracer } = recorder;
  let { gas, clock } = frame;
  let watched = watchedIn(frame, tracer);
  let pc = state.programCounter;
  let height = stack.length;
  while (pc < ops.length) {
    const op = ops[pc] as number;
    const fee = fees[op] as number;
    const needed = needs[op] as number;
    if (watched !== undefined && watched[op] === 1) {
      frame.moveTo(pc, height, gas);
      tracer?.(frame);
      clock?.step(op, stack);
    }

    if (gas >= fee && height >= needed && height < STACK_LIMIT) {
      const kind = kinds[op] as Kind;
      let next = pc + 1;
      switch (kind) {
        case Kind.Push:
          words[height++] = pushes[next] as bigint;
          next += op - PUSH0;
          break;
        case Kind.Dup:
          words[height] = words[height - needed] as bigint;
          height++;
          break;
        case Kind.Swap: {
          const top = words[height - 1] as bigint;
          words[height - 1] = words[height - needed] as bigint;
          words[height - needed] = top;
          break;
        }
        case Kind.JumpDest:
          if (!watchdog.noteJump(frame, gas - fee)) break;
          frame.moveTo(next, height, gas - fee);
          return Stop.ForPause;
        case Kind.Pop:
          height--;
          break;
        case Kind.Jump:
        case Kind.JumpIf:
          if (kind === Kind.Jump || words[height - 2] !== 0n) {
            next = targets[pc] as number;
            if (next === NOWHERE) next = destinationAt(jumps, words[height - 1] as bigint);
          }
          if (next !== NOWHERE) height -= needed;
          break;
        case Kind.IsZero:
          words[height - 1] = words[height - 1] === 0n ? 1n : 0n;
          break;
        default:
          height--;
          words[height - 1] = combined(kind, words[height] as bigint, words[height - 1] as bigint);
      }
      if (next !== NOWHERE) {
        gas -= fee;
        pc = next;
        continue;
      }
    }

    frame.moveTo(pc, height, gas);
    const handler = handlers[op];
    if (handler === undefined) return Stop.WithoutHandler;
    charge(frame, fee);
    state.programCounter++;
    handler(state, common, frame);
    ({ gas, clock } = frame);
    if (clock !== undefined) watched = EVERY_OPCODE;
    pc = state.programCounter;
    height = stack['_len'];
  }
  frame.gas = gas;
  return Stop.Ended;
}

function combined(kind: Kind, a: bigint, b: bigint): bigint {
  switch (kind) {
    case Kind.Add: {
      const sum = a + b;
      return sum > MAX_UINT ? sum & MAX_UINT : sum;
    }
    case Kind.Sub:
      return a >= b ? a - b : (a - b) & MAX_UINT;
    case Kind.Less:
      return a < b ? 1n : 0n;
    case Kind.Greater:
      return a > b ? 1n : 0n;
    case Kind.Equal:
      return a === b ? 1n : 0n;
    default:
      return a & b;
  }
}
