import { Address } from '@ethereumjs/util';
import { remembering } from '../../model/core/remembering.ts';
import { type Hex, toAddress } from '../../model/core/values.ts';

export function toHex(bytes: Uint8Array): Hex {
  if (bytes.length === 0) return '0x';
  const buffer = bytes instanceof Buffer ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return `0x${buffer.toString('hex')}`;
}

export function toBytes(hex: Hex): Uint8Array {
  return Buffer.from(hex.slice(2), 'hex');
}

export function toBigInt(bytes: Uint8Array): bigint {
  return bytes.length === 0 ? 0n : BigInt(toHex(bytes));
}

/** An address that remembers its hex, which state is looked up by, and its form on the stack. */
export class KnownAddress extends Address {
  readonly word: bigint;

  constructor(readonly hex: Hex) {
    super(toBytes(hex));
    this.word = BigInt(hex);
  }
}

export const evmAddress = remembering((hex: Hex) => new KnownAddress(hex));

/** The address in the low bits of a word. */
export const addressIn = remembering((word: bigint) => evmAddress(toAddress(BigInt.asUintN(160, word))));

export function known(address: Address): KnownAddress {
  return address instanceof KnownAddress ? address : evmAddress(toHex(address.bytes));
}

export const hexOf = (address: Address): Hex => known(address).hex;
