/** Watches a call for what the tested contracts compare and look up, and for which of the block's values they look at. */
import type { Member } from '../../model/core/member.ts';
import { type Address, MAX_UINT } from '../../model/core/values.ts';
import type { World } from '../../model/core/world.ts';
import { toBigInt } from '../chain/bytes.ts';
import type { Instruction, Tracer } from '../chain/tracer.ts';
import { isOffset } from './constants.ts';

const [ADD, SUB, DIV, MOD, LT, SGT, EQ, ISZERO, XOR, SHR, JUMPI, PUSH1, PUSH3, PUSH4, DUP1] = [
  0x01, 0x03, 0x04, 0x06, 0x10, 0x13, 0x14, 0x15, 0x18, 0x1c, 0x57, 0x60, 0x62, 0x63, 0x80,
];
const SURROUNDINGS = new Map<number, Surrounding>([
  [0x32, 'origin'],
  [0x42, 'time'],
  [0x43, 'block'],
  [0x46, 'chainId'],
]);
const KECCAK256 = 0x20;
const IS_WATCHED = Uint8Array.from({ length: 256 }, (_, op) =>
  Number([ADD, SUB, DIV, MOD, EQ, XOR, SHR, KECCAK256].includes(op) || (op >= LT && op <= SGT) || SURROUNDINGS.has(op)),
);
const MAX_COMPARISONS = 400;
/** By then, a comparison has told what it can. */
const MAX_VISITS = 6;
export const SELECTOR_SHIFT = 224n;
const LONGEST_OFFSET = 2n ** 64n - 1n;

export type Surrounding = 'origin' | 'time' | 'block' | 'chainId';

export interface Comparison {
  readonly member: Member;
  readonly operands: readonly [bigint, bigint];
  /** It asks which is the greater, and not whether they are equal. */
  readonly isOrder: boolean;
  /** What the contract had looked at by then. */
  readonly seen: readonly Surrounding[];
  /** It is worked back from a comparison of the first operand's quotient or the like with this number. */
  readonly literal?: bigint;
}

export interface Lookup {
  readonly member: Member;
  readonly key: bigint;
  /** That of the mapping. */
  readonly slot: bigint;
}

/** A number that was worked out from another. */
interface Derivation {
  readonly result: bigint;
  /** What it came from, each with what that would have to be for a wanted result. */
  origins(wanted: bigint): (readonly [bigint, bigint])[];
}

/** The optimizer tests for equality by whether a difference is zero. */
function isTested({ code, pc }: Instruction): boolean {
  const next = code[pc + 1] as number;
  return next === ISZERO || (next >= PUSH1 && next <= PUSH3 && code[pc + 3 + next - PUSH1] === JUMPI);
}

/** Most comparisons are the compiler's: of the selector in the dispatcher, and of offsets and lengths in the decoder. */
function isRoutine(
  { code, pc }: Instruction,
  member: Member,
  [a, b]: readonly [bigint, bigint],
  isOrder: boolean,
): boolean {
  if (isOrder && (a === LONGEST_OFFSET || b === LONGEST_OFFSET || (isOffset(a) && isOffset(b)))) return true;
  return (
    code[pc - 6] === DUP1 && code[pc - 5] === PUSH4 && member.functions.has(`0x${a.toString(16).padStart(8, '0')}`)
  );
}

export class Comparisons {
  readonly made: Comparison[] = [];
  /** What it has looked up in its mappings. */
  readonly keys: Lookup[] = [];
  private seen: readonly Surrounding[] = [];
  private derivation: Derivation | undefined;

  private readonly places = new Set<number>();

  /** @param visits In how many of the sequence's calls each place in the code has been watched. */
  constructor(
    private readonly world: World,
    private readonly visits = new Map<number, number>(),
  ) {}

  readonly tracer: Tracer = Object.assign((instruction: Instruction) => this.watch(instruction), {
    focus: { opcodes: IS_WATCHED, covers: (address: Address) => this.testedAt(address) !== undefined },
  });

  private testedAt(address: Address): Member | undefined {
    const member = this.world.system.at(address);
    return member?.placement.role?.testedWith ? member : undefined;
  }

  private watch(instruction: Instruction): void {
    const { op } = instruction;
    if (IS_WATCHED[op] === 0 || instruction.inProxy) return;
    if (op === KECCAK256) return this.noteKey(instruction);
    const isOrder = op >= LT && op <= SGT;
    const surrounding = op > XOR ? SURROUNDINGS.get(op) : undefined;
    const compares = isOrder || op === EQ || ((op === SUB || op === XOR || op === ADD) && isTested(instruction));
    const derives = op === DIV || op === MOD || op === XOR || op === SHR || (op === SUB && this.seen.length > 0);
    if (!(compares || derives || surrounding)) return;
    const member = this.testedAt(instruction.address);
    if (!member || this.made.length >= MAX_COMPARISONS) return;
    if (surrounding) {
      if (!this.seen.includes(surrounding)) this.seen = [...this.seen, surrounding];
      return;
    }
    if (this.isFamiliar(instruction)) return;
    const [a, b] = [instruction.peek(0), instruction.peek(1)];
    if (!compares) return this.noteDerivation(member, op, a, b);
    const operands =
      op !== ADD ? ([a, b] as const) : a > b ? ([-a & MAX_UINT, b] as const) : ([a, -b & MAX_UINT] as const);
    if (operands[0] === operands[1]) return;
    const { derivation, seen } = this;
    if (!isRoutine(instruction, member, operands, isOrder)) this.made.push({ member, operands, isOrder, seen });
    if (derivation === undefined || !operands.includes(derivation.result)) return;
    const literal = operands[0] === derivation.result ? operands[1] : operands[0];
    for (const origin of derivation.origins(literal))
      this.made.push({ member, operands: origin, isOrder, seen, literal });
  }

  private isFamiliar({ code, pc }: Instruction): boolean {
    const place = code.length * 2 ** 16 + pc;
    const visits = this.visits.get(place) ?? 0;
    if (visits >= MAX_VISITS) return true;
    if (!this.places.has(place)) this.visits.set(place, visits + 1);
    this.places.add(place);
    return false;
  }

  private noteDerivation(member: Member, op: number, a: bigint, b: bigint): void {
    if (op === XOR)
      this.derivation = {
        result: a ^ b,
        origins: (wanted) => [
          [a, wanted ^ b],
          [b, wanted ^ a],
        ],
      };
    else if (op === SHR) {
      if (a < SELECTOR_SHIFT)
        this.derivation = { result: b >> a, origins: (wanted) => [[b, (wanted << a) | BigInt.asUintN(Number(a), b)]] };
    } else if (op === SUB) {
      // The time, or the number of blocks, since some moment.
      if (a === this.world.timestamp || a === this.world.blockNumber)
        this.derivation = { result: a - b, origins: (wanted) => [[a, wanted + b]] };
    } else if (b < 2n) return;
    else if (op === DIV) this.derivation = { result: a / b, origins: (wanted) => [[a, wanted * b]] };
    else {
      const multiple = a - (a % b) + b;
      this.derivation = { result: a % b, origins: (wanted) => [[a, multiple + wanted]] };
      this.made.push({ member, operands: [a, multiple], isOrder: false, seen: this.seen, literal: b });
    }
  }

  private noteKey(instruction: Instruction): void {
    const member = this.testedAt(instruction.address);
    if (!member || instruction.peek(1) !== 64n || this.keys.length >= MAX_COMPARISONS) return;
    const at = Number(instruction.peek(0));
    this.keys.push({ member, key: toBigInt(instruction.read(at, 32)), slot: toBigInt(instruction.read(at + 32, 32)) });
  }
}
