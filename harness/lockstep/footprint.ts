/** What can be learnt of a call only by watching it run: the keys that it hashes, and whose code it borrows. */
import type { Keys } from '../../model/core/observation.ts';
import type { System } from '../../model/core/system.ts';
import { type Address, toAddress } from '../../model/core/values.ts';
import { toBigInt } from '../chain/bytes.ts';
import type { Tracer } from '../chain/tracer.ts';

const [KECCAK256, CALLCODE, DELEGATECALL] = [0x20, 0xf2, 0xf4];
const [WORD, ADDRESS_BYTES] = [32, 20];
/** Getters are asked about every combination of them, so they are taken a few at a time. */
const MAX_KEYS = 8;

const isAddressLike = (word: bigint): boolean => word < 1n << 160n && (word > 0xffffn || word <= 1n);

export class Footprint {
  /** The contracts that made a delegate call to another contract of the system. */
  readonly borrowers = new Set<Address>();
  private readonly hashed = new Map<Address, bigint[]>();

  constructor(private readonly system: System) {}

  readonly tracer: Tracer = (instruction) => {
    const { op } = instruction;
    if (op === KECCAK256) {
      this.noteHash(instruction.address, instruction.read(Number(instruction.peek(0)), Number(instruction.peek(1))));
    } else if (op === DELEGATECALL || op === CALLCODE) {
      const lender = toAddress(BigInt.asUintN(160, instruction.peek(1)));
      if (lender !== instruction.address && this.system.at(lender)) this.borrowers.add(instruction.address);
    }
  };

  /** Each is a few of the keys that the contract hashed, in their order, so that those of one mapping come together. */
  keysOf(contract: Address): Keys[] {
    const all = this.hashed.get(contract) ?? [];
    const groups = Array.from({ length: Math.ceil(all.length / (MAX_KEYS / 2)) }, (_, i) =>
      all.slice((i * MAX_KEYS) / 2, (i * MAX_KEYS) / 2 + MAX_KEYS),
    );
    return groups.slice(-64).map((group) => {
      const words = [...new Set(group)];
      const accounts = words.filter(isAddressLike).map(toAddress);
      return { accounts, words: words.filter((word) => word <= 0xffffn || !this.system.nameOf(toAddress(word))) };
    });
  }

  /** Solidity hashes a key and then a slot. Solady packs an address and a seed into one word. */
  private noteHash(contract: Address, data: Uint8Array): void {
    if (data.length < WORD || data.length > 4 * WORD) return;
    const keys = this.hashed.get(contract) ?? [];
    this.hashed.set(contract, keys);
    if (data.length === WORD) keys.push(toBigInt(data.subarray(0, ADDRESS_BYTES)));
    for (let at = 0; at + WORD <= data.length - (data.length === 2 * WORD ? WORD : 0); at += WORD)
      keys.push(toBigInt(data.subarray(at, at + WORD)));
  }
}
