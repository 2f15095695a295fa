/** The escrow's two counters that have no getter, and how they are worked out. `probes.sol` does the same in forge. */
import { type AbiEntry, parseEntry } from '../core/abi.ts';
import { decodeCall, encodeCall, type Receipt, selectorOf } from '../core/coding.ts';
import type { Probe, Sandbox } from '../core/observation.ts';
import {
  type Address,
  type Hex,
  MAX_UINT,
  min,
  toAddress,
  toBytes32,
  type Value,
  ZERO_BYTES32,
} from '../core/values.ts';
import { type AssetKey, ERC721 } from '../fixtures/assets.ts';
import { contracts, TEST_MODULE_TYPE } from '../names.ts';
import { ADMIN } from '../shared/ownership.ts';
import { abi } from './abi.ts';

const { escrow, timelock } = contracts;

// A name stands for the first of its overloads.
const entries = new Map(
  abi
    .toReversed()
    .map(parseEntry)
    .map((entry) => [entry.name, entry]),
);
const entry = (name: string): AbiEntry => entries.get(name) as AbiEntry;
const calldata = (name: string, ...args: Value[]): Hex => encodeCall(entry(name), args);
const wordIn = ({ ok, data }: Receipt): bigint | undefined =>
  ok && data.length === ZERO_BYTES32.length ? BigInt(data) : undefined;

/** Code that answers every call with the word: PUSH32 word, PUSH0, MSTORE, PUSH1 32, PUSH0, RETURN. */
const answering = (word: bigint): Hex => `0x7f${toBytes32(word).slice(2)}5f5260205ff3`;
const HOLDS_EVERYTHING = answering(MAX_UINT);
const OWNS_EVERYTHING = answering(BigInt(escrow));

const mostOf = (type: Value | undefined): bigint => (type === ERC721 ? 1n : MAX_UINT);

/** With the token swapped for one that says the escrow holds all there can be, the surplus gives the reserve away. */
const reserve: Probe = {
  inputs: entry('getSweepableAmount').inputs,
  enumeration: ['NONE', 'ERC20', 'ERC721', 'ERC1155', 'ERC6909'],
  predict: (world, key) => min(world.escrow.reserved.get(...(key as AssetKey)), mostOf(key[0])),
  async read(sandbox, key) {
    const [type, token] = key as AssetKey;
    await sandbox.replaceCode(token, type === ERC721 ? OWNS_EVERYTHING : HOLDS_EVERYTHING);
    const receipt = await sandbox.view(escrow, calldata('getSweepableAmount', ...key));
    const surplus = wordIn(receipt);
    return surplus === undefined || surplus > mostOf(type)
      ? { fn: 'getSweepableAmount', receipt }
      : mostOf(type) - surplus;
  },
};

async function asAdmin(sandbox: Sandbox, data: Hex): Promise<Receipt> {
  const receipt = await sandbox.call(timelock, escrow, data);
  if (receipt.ok || selectorOf(receipt.data) === entry('EscrowManager__ModuleHasActiveEscrows').selector)
    return receipt;
  const owner = wordIn(await sandbox.view(escrow, calldata('owner'))) ?? 0n;
  await sandbox.call(toAddress(BigInt.asUintN(160, owner)), escrow, calldata('grantRoles', timelock, ADMIN));
  return sandbox.call(timelock, escrow, data);
}

/** `deactivateModule` reverts with the count, or succeeds if it is zero. */
const activeEscrows: Probe = {
  inputs: entry('moduleTypeOf').inputs,
  predict: (world, [module]) => world.escrow.active.get(module as Address),
  async read(sandbox, args) {
    const module = args[0] as Address;
    let type = toBytes32(wordIn(await sandbox.view(escrow, calldata('moduleTypeOf', module))) ?? 0n);
    if (type === ZERO_BYTES32) {
      type = TEST_MODULE_TYPE;
      const registration = await asAdmin(sandbox, calldata('registerModule', type, module));
      if (!registration.ok) return { fn: 'registerModule', receipt: registration };
    }
    const receipt = await asAdmin(sandbox, calldata('deactivateModule', type, module));
    if (receipt.ok) return 0n;
    const [named, active] = decodeCall(entry('EscrowManager__ModuleHasActiveEscrows'), receipt.data) ?? [];
    return named === module && typeof active === 'bigint' && active > 0n ? active : { fn: 'deactivateModule', receipt };
  },
};

export const probes = { reserve, activeEscrows };
