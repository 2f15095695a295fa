/** 256-bit words in byte arrays, without the detour through hex text that @ethereumjs/util takes. */
import * as Hash from 'ox/Hash';
import { keccak256 } from '../../../model/core/hash.ts';
import { toHex } from '../bytes.ts';

export function readWord(bytes: DataView, at: number): bigint {
  let start = at;
  // Most words are small, and every bigint operation allocates.
  while (start < at + 24 && bytes.getUint32(start) === 0 && bytes.getUint32(start + 4) === 0) start += 8;
  let word = bytes.getBigUint64(start);
  for (start += 8; start < at + 32; start += 8) word = (word << 64n) | bytes.getBigUint64(start);
  return word;
}

const ONE_LIMB = 1n << 64n;

export function writeWord(bytes: DataView, at: number, word: bigint): void {
  let start = at + 24;
  let rest = word;
  for (; rest >= ONE_LIMB; start -= 8, rest >>= 64n) bytes.setBigUint64(start, rest);
  bytes.setBigUint64(start, rest);
  for (start -= 8; start >= at; start -= 8) bytes.setBigUint64(start, 0n);
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export const hashToWord = (bytes: Uint8Array): bigint => BigInt(keccak256(toHex(bytes)));

const PLACE_BITS = 13;
const PAIR = 16;
const pairs = new Int32Array(PAIR << PLACE_BITS);
const pairHashes = new Array<bigint | undefined>(1 << PLACE_BITS).fill(undefined);

/** Mappings hash the same two words over and over. Each pair has one place in a table, so a look-up builds no text. */
export function hashPair(memory: DataView, offset: number): bigint {
  let mixed = 0;
  for (let i = 0; i < PAIR; i++)
    mixed = Math.imul(mixed ^ (mixed >>> 15) ^ memory.getInt32(offset + 4 * i), 0x9e3779b1);
  const place = mixed >>> (32 - PLACE_BITS);
  let hash = pairHashes[place];
  for (let i = 0; i < PAIR; i++) {
    const part = memory.getInt32(offset + 4 * i);
    if (pairs[PAIR * place + i] !== part) hash = undefined;
    pairs[PAIR * place + i] = part;
  }
  hash ??= readWord(viewOf(Hash.keccak256(new Uint8Array(memory.buffer, memory.byteOffset + offset, 4 * PAIR))), 0);
  return (pairHashes[place] = hash);
}
