/** The fast engine's state: one word per slot and an undo log, in place of a trie that is copied at every call. */
import { SimpleStateManager } from '@ethereumjs/statemanager';
import { Account, type Address, bigIntToUnpaddedBytes, KECCAK256_NULL, KECCAK256_RLP } from '@ethereumjs/util';
import { type Address as AddressHex, toBytes32 } from '../../../model/core/values.ts';
import { hexOf, toBigInt, toBytes } from '../bytes.ts';
import type { Recorder } from '../recorder.ts';
import { CODE, ETHER, isStorage, NONCE, type Slot } from '../slots.ts';
import { hashToWord } from './words.ts';

interface Code {
  readonly bytes: Uint8Array;
  readonly hash: Uint8Array;
}

/** A slot as it was when an opcode touched it. */
export interface Access extends Pick<Slot, 'address' | 'key' | 'value'> {
  readonly wasWarm: boolean;
}

const ALWAYS = Infinity;
const MAX_CODES = 1000;
const NO_CODE: Code = { bytes: new Uint8Array(), hash: KECCAK256_NULL };

const recentCode = new Map<bigint, Code>();

/** The same object on every chain, so that each deployment of a build shares what is worked out about its code. */
function codeFor(hash: bigint, bytes: Uint8Array): Code {
  if (recentCode.size >= MAX_CODES) recentCode.clear();
  const code = recentCode.get(hash) ?? { bytes, hash: toBytes(toBytes32(hash)) };
  recentCode.set(hash, code);
  return code;
}

export class FlatState extends SimpleStateManager {
  /** Where each access is listed, while that is wanted. */
  accesses: Access[] | undefined;
  /** By the hash that an account's code slot holds. */
  private readonly codes = new Map<bigint, Code>();
  /** Code that was deployed outside any checkpoint. Nothing can take it away, so no answer needs to depend on it. */
  private readonly lasting = new Map<Slot, bigint>();
  /** Each changed slot with its old value, or with nothing if it was only warmed. */
  private readonly undoSlots: Slot[] = [];
  private readonly undoValues: (bigint | undefined)[] = [];
  private readonly checkpoints: number[] = [];
  private transaction = 1;

  constructor(private readonly recorder: Recorder) {
    super();
  }

  load(address: AddressHex, key: bigint): Slot {
    const slot = this.recorder.slots.at(address, key);
    this.recorder.read(slot);
    return slot;
  }

  store(slot: Slot, value: bigint): void {
    const previous = slot.value;
    if (value === previous) return;
    this.undoSlots.push(slot);
    this.undoValues.push(previous);
    slot.value = value;
    this.recorder.wrote(slot, previous, value);
  }

  /** Stands for the account as a whole: it is also the slot that says whether the address is warm. */
  codeSlot(address: AddressHex): Slot {
    return this.recorder.slots.at(address, CODE);
  }

  codeIn(slot: Slot): Code {
    if (this.lasting.get(slot) !== slot.value) this.recorder.read(slot);
    return this.codes.get(slot.value) ?? NO_CODE;
  }

  accountAt(address: AddressHex): Account {
    const { hash } = this.codeIn(this.codeSlot(address));
    return new Account(this.load(address, NONCE).value, this.load(address, ETHER).value, KECCAK256_RLP, hash);
  }

  /** Makes every slot cold. */
  beginTransaction(): void {
    this.transaction++;
  }

  isWarm(slot: Slot): boolean {
    return slot.warmIn >= this.transaction;
  }

  keepWarm(slot: Slot): void {
    slot.warmIn = ALWAYS;
  }

  /** A slot is warmed before it is first written, so this is also when its original value is known (EIP-2200). */
  warm(slot: Slot): void {
    const wasWarm = this.isWarm(slot);
    this.accesses?.push({ address: slot.address, key: slot.key, value: slot.value, wasWarm });
    if (wasWarm) return;
    slot.warmIn = this.transaction;
    slot.original = slot.value;
    this.undoSlots.push(slot);
    this.undoValues.push(undefined);
  }

  begin(): void {
    this.checkpoints.push(this.undoSlots.length);
  }

  end(keep: boolean): void {
    const { undoSlots, undoValues } = this;
    const length = this.checkpoints.pop() ?? 0;
    while (!keep && undoSlots.length > length) {
      const slot = undoSlots.pop() as Slot;
      const value = undoValues.pop();
      if (value === undefined) slot.warmIn = 0;
      else slot.value = value;
    }
    if (this.checkpoints.length > 0) return;
    for (const slot of undoSlots) if (slot.key === CODE && slot.value !== 0n) this.lasting.set(slot, slot.value);
    undoSlots.length = undoValues.length = 0;
  }

  /** Drops the code that no account has any more, so that memory stays flat over many sequences. */
  forgetCode(): void {
    if (this.codes.size < MAX_CODES) return;
    const needed = new Set(this.lasting.values());
    for (const hash of this.codes.keys()) if (!needed.has(hash)) this.codes.delete(hash);
  }

  override async checkpoint(): Promise<void> {
    this.begin();
  }

  override async commit(): Promise<void> {
    this.end(true);
  }

  override async revert(): Promise<void> {
    this.end(false);
  }

  override async getAccount(address: Address): Promise<Account | undefined> {
    const account = this.accountAt(hexOf(address));
    return account.isEmpty() ? undefined : account;
  }

  override async putAccount(address: Address, account?: Account): Promise<void> {
    const { slots } = this.recorder;
    this.store(slots.at(hexOf(address), ETHER), account?.balance ?? 0n);
    this.store(slots.at(hexOf(address), NONCE), account?.nonce ?? 0n);
  }

  override async deleteAccount(address: Address): Promise<void> {
    for (const slot of this.recorder.slots.of(hexOf(address))) this.store(slot, 0n);
  }

  override async clearStorage(address: Address): Promise<void> {
    for (const slot of this.recorder.slots.of(hexOf(address)).filter(isStorage)) this.store(slot, 0n);
  }

  override async getCode(address: Address): Promise<Uint8Array> {
    return this.codeIn(this.codeSlot(hexOf(address))).bytes;
  }

  override async putCode(address: Address, bytes: Uint8Array): Promise<void> {
    const hash = bytes.length === 0 ? 0n : hashToWord(bytes);
    if (hash !== 0n && !this.codes.has(hash)) this.codes.set(hash, codeFor(hash, bytes));
    this.store(this.codeSlot(hexOf(address)), hash);
  }

  override async getStorage(address: Address, key: Uint8Array): Promise<Uint8Array> {
    return bigIntToUnpaddedBytes(this.load(hexOf(address), toBigInt(key)).value);
  }

  override async putStorage(address: Address, key: Uint8Array, value: Uint8Array): Promise<void> {
    this.store(this.recorder.slots.at(hexOf(address), toBigInt(key)), toBigInt(value));
  }
}
