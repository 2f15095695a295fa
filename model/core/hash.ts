import * as Hash from 'ox/Hash';
import { rememberingShort } from './remembering.ts';
import type { Bytes32, Hex } from './values.ts';

/** The model, the invariants and the bytecode all hash the same operations, so the answers are kept. */
export const keccak256: (data: Hex) => Bytes32 = rememberingShort((data: Hex) =>
  Hash.keccak256(Buffer.from(data.slice(2), 'hex'), { as: 'Hex' }),
);
