/** The fast path's state: plain maps with an undo log, in place of a trie that is copied at every call. */
import { SimpleStateManager } from '@ethereumjs/statemanager';
import { Account, type Address, bigIntToUnpaddedBytes } from '@ethereumjs/util';
import * as Hash from 'ox/Hash';
import type { Address as AddressHex } from '../../model/values.ts';
import { hexOf, toBigInt } from './bytes.ts';
import type { Recorder } from './recorder.ts';
import { ETHER, type Slot } from './slots.ts';

const NO_CODE = new Uint8Array();

export class FlatState extends SimpleStateManager {
  private readonly accounts = new Map<AddressHex, Account>();
  private readonly codes = new Map<AddressHex, Uint8Array>();
  private readonly undo: (() => void)[] = [];
  private readonly checkpoints: number[] = [];

  constructor(private readonly recorder: Recorder) {
    super();
  }

  load(address: AddressHex, key: bigint): Slot {
    const slot = this.recorder.slots.at(address, key);
    this.recorder.read(slot);
    return slot;
  }

  codeAt(address: AddressHex): Uint8Array {
    return this.codes.get(address) ?? NO_CODE;
  }

  /** A copy, because the EVM changes the accounts that it is given. */
  accountAt(address: AddressHex): Account | undefined {
    const account = this.accounts.get(address);
    return account && new Account(account.nonce, account.balance, account.storageRoot, account.codeHash);
  }

  begin(): void {
    this.checkpoints.push(this.undo.length);
  }

  end(keep: boolean): void {
    const length = this.checkpoints.pop() ?? 0;
    if (!keep) while (this.undo.length > length) this.undo.pop()?.();
    if (this.checkpoints.length === 0) this.undo.length = 0;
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
    return this.accountAt(hexOf(address));
  }

  override async putAccount(address: Address, account?: Account): Promise<void> {
    const hex = hexOf(address);
    this.replace(this.accounts, hex, account);
    this.store(this.recorder.slots.at(hex, ETHER), account?.balance ?? 0n);
  }

  override async deleteAccount(address: Address): Promise<void> {
    await this.putAccount(address, undefined);
  }

  override async getCode(address: Address): Promise<Uint8Array> {
    return this.codeAt(hexOf(address));
  }

  override async putCode(address: Address, code: Uint8Array): Promise<void> {
    this.replace(this.codes, hexOf(address), code);
    await this.modifyAccountFields(address, { codeHash: Hash.keccak256(code) });
  }

  override async getStorage(address: Address, key: Uint8Array): Promise<Uint8Array> {
    return bigIntToUnpaddedBytes(this.load(hexOf(address), toBigInt(key)).value);
  }

  override async putStorage(address: Address, key: Uint8Array, value: Uint8Array): Promise<void> {
    this.store(this.recorder.slots.at(hexOf(address), toBigInt(key)), toBigInt(value));
  }

  store(slot: Slot, value: bigint): void {
    const previous = slot.value;
    if (value === previous) return;
    this.undo.push(() => (slot.value = previous));
    slot.value = value;
    this.recorder.wrote(slot, previous, value);
  }

  private replace<T>(table: Map<AddressHex, T>, address: AddressHex, value: T | undefined): void {
    const set = (entry: T | undefined): unknown =>
      entry === undefined ? table.delete(address) : table.set(address, entry);
    const previous = table.get(address);
    this.undo.push(() => set(previous));
    set(value);
  }
}
