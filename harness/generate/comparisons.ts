/** Watches a call for what the tested contracts compare and look up, and for which of the block's values they look at. */
import type { Member } from '../../model/core/member.ts';
import type { System } from '../../model/core/system.ts';
import { MAX_UINT } from '../../model/core/values.ts';
import { toBigInt } from '../chain/bytes.ts';
import type { Instruction, Tracer } from '../chain/tracer.ts';

const [ADD, SUB, LT, SGT, EQ, ISZERO, XOR, JUMPI, PUSH1, PUSH3] = [
  0x01, 0x03, 0x10, 0x13, 0x14, 0x15, 0x18, 0x57, 0x60, 0x62,
];
const SURROUNDINGS = new Map<number, Surrounding>([
  [0x32, 'origin'],
  [0x42, 'time'],
  [0x43, 'block'],
  [0x46, 'chainId'],
]);
const KECCAK256 = 0x20;
const MAX_COMPARISONS = 400;

export type Surrounding = 'origin' | 'time' | 'block' | 'chainId';

export interface Comparison {
  readonly member: Member;
  readonly operands: readonly [bigint, bigint];
  /** It asks which is the greater, and not whether they are equal. */
  readonly isOrder: boolean;
  /** What the contract had looked at by then. */
  readonly seen: readonly Surrounding[];
}

/** The optimizer tests for equality by whether a difference is zero. */
function isTested({ code, pc }: Instruction): boolean {
  const next = code[pc + 1] as number;
  return next === ISZERO || (next >= PUSH1 && next <= PUSH3 && code[pc + 3 + next - PUSH1] === JUMPI);
}

export class Comparisons {
  readonly made: Comparison[] = [];
  /** What it has looked up in its mappings. */
  readonly keys: { readonly member: Member; readonly key: bigint }[] = [];
  private seen: readonly Surrounding[] = [];

  constructor(private readonly system: System) {}

  readonly tracer: Tracer = (instruction) => {
    const { op } = instruction;
    if (op > 0x46) return;
    if (op === KECCAK256) return this.noteKey(instruction);
    const isOrder = op >= LT && op <= SGT;
    const surrounding = op > XOR ? SURROUNDINGS.get(op) : undefined;
    if (!(isOrder || surrounding || op === EQ || ((op === SUB || op === XOR || op === ADD) && isTested(instruction))))
      return;
    const member = this.system.at(instruction.address);
    if (!member?.placement.role?.testedWith || this.made.length >= MAX_COMPARISONS) return;
    if (surrounding) {
      if (!this.seen.includes(surrounding)) this.seen = [...this.seen, surrounding];
      return;
    }
    const [a, b] = [instruction.peek(0), instruction.peek(1)];
    const operands =
      op !== ADD ? ([a, b] as const) : a > b ? ([-a & MAX_UINT, b] as const) : ([a, -b & MAX_UINT] as const);
    if (operands[0] !== operands[1]) this.made.push({ member, operands, isOrder, seen: this.seen });
  };

  private noteKey(instruction: Instruction): void {
    const member = this.system.at(instruction.address);
    if (member?.placement.role?.testedWith && instruction.peek(1) === 64n && this.keys.length < MAX_COMPARISONS)
      this.keys.push({ member, key: toBigInt(instruction.read(Number(instruction.peek(0)), 32)) });
  }
}
