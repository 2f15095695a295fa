/** The facts of the trace format that the reader, the writer and the schema share. */
import type { Parameter } from '../../model/core/abi.ts';
import type { Encoding } from '../../model/core/encoding.ts';
import type { Sending } from '../../model/core/steps.ts';
import { MEBIBYTE } from '../files.ts';

export const VERSION = 1;
export const FORMAT = `lockstep-trace/${VERSION}`;

export const LIMITS = {
  fileBytes: 64 * MEBIBYTE,
  steps: 1_000_000,
  /** JSON lists and objects inside one another. */
  nesting: 64,
  /** JSON values in the whole file. */
  values: 10_000_000,
  /** Items in one array argument. */
  items: 10_000,
  /** Any one `bytes` value. */
  payloadBytes: MEBIBYTE,
  gas: 2 ** 24,
  /** A gap is repeated before each item of a list. */
  gapBytes: 1024,
  /** All that the reader encodes. A nested payload counts again at each level, as it is copied at each. */
  encodedBytes: 128 * MEBIBYTE,
} as const;

/** The keys of each kind of object, with what an editor shows for them. */
export const KEYS = {
  trace: {
    $schema: 'Where an editor finds this schema.',
    format: 'The version of the trace format.',
    title: 'What the trace shows.',
    invariants: 'The IDs of invariants of your own, without which the trace cannot pass.',
    setup: 'Options of the world that the trace starts in.',
    steps: 'The transactions, waits and upgrades, in order.',
  },
  setup: {
    initialize: 'The proxies of the tested contracts are initialized as they are deployed.',
    deployWith:
      "Other arguments for a contract's constructor or initializer. Genesis then leaves that contract as it is.",
    initializers: "The signature of an initializer of the build's own, to deploy a contract with.",
  },
  call: {
    from: 'The sender.',
    call: 'contract.function, or a bare name for empty calldata.',
    args: "The function's arguments.",
    value: 'Wei sent with the call.',
    gas: 'The gas for execution. The call may then fail, but only as a whole.',
    origin: 'tx.origin, if it is not the sender.',
    sameTransaction: "The call is part of the previous call's transaction, and sees its transient storage.",
    trailing: 'Bytes after the arguments. With a bare name, the whole calldata.',
    gap: 'Bytes of junk before each value that is reached through an offset.',
    dirty: 'The position, from 0, of an argument whose unused bits are set.',
    cut: 'The calldata ends after so many bytes.',
    expect: 'The outcome that the model and the bytecode must both give.',
    note: 'Free text.',
  },
  wait: {
    wait: 'Seconds to add to the clock.',
    blocks: 'What the block number grows by. One, by default.',
    chainId: "The chain's id from then on.",
    tokenAt: 'An empty address that becomes one more address of the weird ERC-20.',
    note: 'Free text.',
  },
  upgrade: {
    upgrade:
      'true points the beacons at the build given by --upgrade-to. With "schedule" and then "execute", the timelock does.',
    from: 'Who calls the timelock.',
    note: 'Free text.',
  },
  payload: { call: 'The function whose calldata this is.', args: "The function's arguments." },
  success: { returns: 'The returned values, or the raw return data in hex.', events: 'Every log, in order.' },
  failure: {
    reverts: 'The name of the error, "" for no data, or the raw data in hex.',
    args: "The error's arguments.",
  },
  event: { event: 'contract.Event', args: "The event's arguments, indexed or not, in order." },
  rawLog: { address: 'The contract that emits the log.', topics: 'Its topics.', data: 'Its data.' },
} as const;

/** How each type is written as a string, names apart. */
export const PATTERNS = {
  uint: /^([0-9]+|0[xX][0-9a-fA-F]+)$/,
  address: /^0[xX][0-9a-fA-F]{40}$/,
  bytes32: /^0[xX][0-9a-fA-F]{1,64}$/,
  bytes4: /^0[xX][0-9a-fA-F]{8}$/,
  int: /^(-?[0-9]+|0[xX][0-9a-fA-F]+)$/,
  bytes: /^0[xX][0-9a-fA-F]*$/,
} as const;

export const ADDRESS: Parameter = { type: 'address' };
export const UINT: Parameter = { type: 'uint256' };
export const BYTES: Parameter = { type: 'bytes' };

/** The optional keys of a call and of a wait, with their types. */
export const CALL_OPTIONS = {
  gas: UINT,
  origin: ADDRESS,
  sameTransaction: { type: 'bool' },
  trailing: BYTES,
  gap: UINT,
  dirty: UINT,
  cut: UINT,
} satisfies Record<keyof (Sending & Encoding), Parameter>;
export const WAIT_OPTIONS = { blocks: UINT, chainId: UINT, tokenAt: ADDRESS };

export const TOPICS: Parameter = { type: 'bytes32[]' };
