import { Address } from '@ethereumjs/util';
import { addresses } from '../../model/names.ts';
import type { Hex } from '../../model/values.ts';

export function toHex(bytes: Uint8Array): Hex {
  return `0x${Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('hex')}`;
}

export function toBytes(hex: Hex): Uint8Array {
  return Buffer.from(hex.slice(2), 'hex');
}

export function toBigInt(bytes: Uint8Array): bigint {
  return bytes.length === 0 ? 0n : BigInt(toHex(bytes));
}

export function toAddress(value: bigint): Hex {
  return `0x${value.toString(16).padStart(40, '0')}`;
}

/** An address that remembers its hex, which is what state is looked up by. */
class KnownAddress extends Address {
  constructor(readonly hex: Hex) {
    super(toBytes(hex));
  }
}

const named = new Map(Object.values(addresses).map((hex): [Hex, KnownAddress] => [hex, new KnownAddress(hex)]));

export function evmAddress(hex: Hex): Address {
  return named.get(hex) ?? new KnownAddress(hex);
}

export function hexOf(address: Address): Hex {
  return address instanceof KnownAddress ? address.hex : toHex(address.bytes);
}
