/** The library's own state manager. It only tells the recorder what passes through. */
import { Caches, MerkleStateManager } from '@ethereumjs/statemanager';
import type { Account, Address } from '@ethereumjs/util';
import { hexOf, toBigInt } from './bytes.ts';
import { hashToWord } from './fast/words.ts';
import type { Dependencies, Recorder } from './recorder.ts';
import { CODE, ETHER, type Slot } from './slots.ts';

const [PUSH1, PUSH32] = [0x60, 0x7f];
/** BALANCE, EXTCODEHASH and SELFBALANCE. */
const LOOKS_AT_ETHER = [0x31, 0x3f, 0x47];

function canSeeEther(code: Uint8Array): boolean {
  for (let at = 0; at < code.length; at++) {
    const op = code[at] as number;
    if (LOOKS_AT_ETHER.includes(op)) return true;
    if (op >= PUSH1 && op <= PUSH32) at += op - PUSH1 + 1;
  }
  return false;
}

export class MerkleState extends MerkleStateManager {
  private readonly seeingEther = new WeakMap<Uint8Array, boolean>();
  /** The EVM loads each account that it calls. Only code that can look at ether makes an answer depend on that. */
  private etherMattersTo: Dependencies | undefined;
  private loaded = new Set<Slot>();
  private loadedFor: Dependencies | undefined;

  constructor(private readonly recorder: Recorder) {
    super({ caches: new Caches() });
  }

  private slot(address: Address, key: bigint): Slot {
    return this.recorder.slots.at(hexOf(address), key);
  }

  override async getStorage(address: Address, key: Uint8Array): Promise<Uint8Array> {
    this.recorder.read(this.slot(address, toBigInt(key)));
    return super.getStorage(address, key);
  }

  override async putStorage(address: Address, key: Uint8Array, value: Uint8Array): Promise<void> {
    const previous = toBigInt(await super.getStorage(address, key));
    this.recorder.wrote(this.slot(address, toBigInt(key)), previous, toBigInt(value));
    await super.putStorage(address, key, value);
  }

  override async getAccount(address: Address): Promise<Account | undefined> {
    const { dependencies } = this.recorder;
    if (dependencies) {
      if (this.loadedFor !== dependencies) [this.loaded, this.loadedFor] = [new Set(), dependencies];
      this.loaded.add(this.slot(address, ETHER));
      if (this.etherMattersTo === dependencies) this.recorder.read(this.slot(address, ETHER));
    }
    return super.getAccount(address);
  }

  override async putAccount(address: Address, account: Account | undefined): Promise<void> {
    const previous = await super.getAccount(address);
    this.recorder.wrote(this.slot(address, ETHER), previous?.balance ?? 0n, account?.balance ?? 0n);
    await super.putAccount(address, account);
  }

  override async getCode(address: Address): Promise<Uint8Array> {
    const code = await super.getCode(address);
    const { dependencies } = this.recorder;
    if (dependencies === undefined) return code;
    this.recorder.read(this.slot(address, CODE));
    if (!this.seeingEther.has(code)) this.seeingEther.set(code, canSeeEther(code));
    if (this.seeingEther.get(code) && this.etherMattersTo !== dependencies) {
      this.etherMattersTo = dependencies;
      if (this.loadedFor === dependencies) for (const slot of this.loaded) this.recorder.read(slot);
    }
    return code;
  }

  override async putCode(address: Address, code: Uint8Array): Promise<void> {
    const slot = this.slot(address, CODE);
    if (this.recorder.recording) this.recorder.wrote(slot, 0n, hashToWord(code));
    await super.putCode(address, code);
  }
}
