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

const hashOf = remembering((latin1: string) => readWord(viewOf(Hash.keccak256(Buffer.from(latin1, 'latin1'))), 0));
const SHORT = 256;

/** Keccak-256. Contracts hash the same mapping keys over and over, so the answers for short inputs are kept. */
export function hashToWord(bytes: Uint8Array): bigint {
  if (bytes.length > SHORT) return readWord(viewOf(Hash.keccak256(bytes)), 0);
  return hashOf(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1'));
}
