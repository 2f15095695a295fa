/** 256-bit words in byte arrays, without the detour through hex text that @ethereumjs/util takes. */
import * as Hash from 'ox/Hash';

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

const hashes = new Map<string, bigint>();
const MAX_HASHES = 20_000;

/** Keccak-256. Contracts hash the same mapping keys over and over, so recent answers are kept. */
export function hashToWord(bytes: Uint8Array): bigint {
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
  let word = hashes.get(text);
  if (word === undefined) {
    if (hashes.size >= MAX_HASHES) hashes.clear();
    hashes.set(text, (word = readWord(viewOf(Hash.keccak256(bytes)), 0)));
  }
  return word;
}
