/**
 * The loop over a frame's opcodes. Nine in ten only move or compare words on the stack, and a call to their handler
 * would cost more than they do, so they are done in place. Where one would fail, its handler is left to say how.
 */
import type { Common } from '@ethereumjs/common';
import { MAX_UINT } from '../../../model/core/values.ts';
import type { Recorder } from '../recorder.ts';
import type { Frame } from './frame.ts';
import { charge, type OpcodeTable } from './opcodes.ts';

/** Why the loop hands a frame back. */
export const enum Stop {
  Ended,
  /** At a call, or at an opcode that the library must run. */
  WithoutHandler,
  ForPause,
}

const enum Op {
  ADD = 0x01,
  SUB = 0x03,
  LT = 0x10,
  GT = 0x11,
  EQ = 0x14,
  ISZERO = 0x15,
  AND = 0x16,
  POP = 0x50,
  JUMP = 0x56,
  JUMPI = 0x57,
  JUMPDEST = 0x5b,
  PUSH0 = 0x5f,
  DUP1 = 0x80,
  SWAP1 = 0x90,
  LOG0 = 0xa0,
}

const STACK_LIMIT = 1024;

export function runOpcodes(frame: Frame, { fees, handlers }: OpcodeTable, common: Common, recorder: Recorder): Stop {
  const { state } = frame;
  const { jumps: validJumps, pushes, targets } = frame.analysis;
  const { code, stack } = state;
  const words = stack['_store'];
  const { watchdog, tracer } = recorder;
  let { gas, clock } = frame;
  let pc = state.programCounter;
  let height = stack.length;
  // Most jumps follow the PUSH of their target, which saves converting it.
  let pushEnd = -1;
  let pushed = -1;
  while (pc < code.length) {
    const op = code[pc] as number;
    const fee = fees[op] as number;
    if (tracer !== undefined || clock !== undefined) {
      frame.moveTo(pc, height, gas);
      tracer?.(frame);
      clock?.step(op, stack);
    }

    if (gas < fee || height >= STACK_LIMIT) {
      // For the handler.
    } else if (op >= Op.PUSH0 && op < Op.LOG0) {
      // The height of the word that a DUP or a SWAP reaches.
      const reached = height - (op & 0x0f) - (op >= Op.SWAP1 ? 2 : 1);
      if (op < Op.DUP1 || reached >= 0) {
        if (op < Op.DUP1) {
          words[height++] = op === Op.PUSH0 ? 0n : (pushes[pc + 1] as bigint);
          pushed = targets[pc + 1] as number;
          pc += op - Op.PUSH0;
          pushEnd = pc + 1;
        } else if (op < Op.SWAP1) words[height++] = words[reached] as bigint;
        else {
          const top = words[height - 1] as bigint;
          words[height - 1] = words[reached] as bigint;
          words[reached] = top;
        }
        gas -= fee;
        pc++;
        continue;
      }
    } else if (op === Op.JUMPDEST) {
      gas -= fee;
      pc++;
      if (!watchdog.noteJump(frame, gas)) continue;
      frame.moveTo(pc, height, gas);
      return Stop.ForPause;
    } else if (op === Op.JUMP || op === Op.JUMPI) {
      const taken = op === Op.JUMP ? 1 : 2;
      if (height >= taken) {
        const jumps = op === Op.JUMP || words[height - 2] !== 0n;
        const next = !jumps ? pc + 1 : pushEnd === pc && pushed >= 0 ? pushed : Number(words[height - 1]);
        if (!jumps || (next < code.length && validJumps[next] === 1)) {
          height -= taken;
          gas -= fee;
          pc = next;
          continue;
        }
      }
    } else if (op === Op.POP || op === Op.ISZERO) {
      if (height >= 1) {
        if (op === Op.POP) height--;
        else words[height - 1] = words[height - 1] === 0n ? 1n : 0n;
        gas -= fee;
        pc++;
        continue;
      }
    } else if (op <= Op.AND && height >= 2) {
      const result = combined(op, words[height - 1] as bigint, words[height - 2] as bigint);
      if (result !== undefined) {
        words[--height - 1] = result;
        gas -= fee;
        pc++;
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
    pc = state.programCounter;
    height = stack.length;
  }
  frame.gas = gas;
  return Stop.Ended;
}

/** Nothing for any but the commonest operations. */
function combined(op: number, a: bigint, b: bigint): bigint | undefined {
  switch (op) {
    case Op.ADD: {
      const sum = a + b;
      return sum > MAX_UINT ? sum & MAX_UINT : sum;
    }
    case Op.SUB:
      return a >= b ? a - b : (a - b) & MAX_UINT;
    case Op.LT:
      return a < b ? 1n : 0n;
    case Op.GT:
      return a > b ? 1n : 0n;
    case Op.EQ:
      return a === b ? 1n : 0n;
    case Op.AND:
      return a & b;
    default:
      return undefined;
  }
}
