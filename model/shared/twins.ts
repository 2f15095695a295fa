/** A key that is narrowed at either end falls together with one of its twins, so a write to it would show there too. */
import { type Bytes32, toBytes32 } from '../core/values.ts';

export const highTwin = (key: bigint): bigint => key ^ (1n << 255n);
export const twins = (word: Bytes32): Bytes32[] => [highTwin(BigInt(word)), BigInt(word) ^ 1n].map(toBytes32);
