/** 256-bit words in byte arrays, without the detour through hex text that @ethereumjs/util takes. */
import * as Hash from 'ox/Hash';
import { remembering } from '../../../model/core/remembering.ts';

export function readWord(bytes: DataView, at: number): bigint {
  let start = at;
  // Most words are small, and every bigint operation allocates.
  while (start < at + 24 && bytes.getUint32(start) === 0 && bytes.getUint32(start + 4) === 0) start += 8;
  let word = bytes.getBigUint64(start);
  for (start += 8; start < at + 32; start += 8) word = (word << 64n) | bytes.getBigUint64(start);
  return word;
}

export function writeWord(bytes: DataView, at: number, word: bigint): void {
  let rest = word;
  for (let start = at + 24; start >= at; start -= 8) {
    bytes.setBigUint64(start, rest);
    if (rest !== 0n) rest >>= 64n;
  }
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

const keccak = (bytes: Uint8Array): bigint => readWord(viewOf(Hash.keccak256(bytes)), 0);
const hashOf = remembering((latin1: string) => keccak(Buffer.from(latin1, 'latin1')));
const SHORT = 1024;

/** Keccak-256. Contracts hash the same keys over and over, so the answers for short inputs are kept. */
export function hashToWord(bytes: Uint8Array, offset = 0, length = bytes.length): bigint {
  if (length === 0) return hashOf('');
  const input = Buffer.from(bytes.buffer, bytes.byteOffset + offset, length);
  return length > SHORT ? keccak(input) : hashOf(input.toString('latin1'));
}

const PLACE_BITS = 13;
const PAIR = 16;
const pairs = new Int32Array(PAIR << PLACE_BITS);
const pairHashes = new Array<bigint | undefined>(1 << PLACE_BITS).fill(undefined);

/** The same for two words, as a mapping hashes them. Each pair has one place in a table, so a look-up builds no text. */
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
  return (pairHashes[place] = hash ?? keccak(new Uint8Array(memory.buffer, memory.byteOffset + offset, 4 * PAIR)));
}
