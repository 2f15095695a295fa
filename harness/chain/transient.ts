/** Carries transient storage from one call to the next, so that they can be compared one by one and still share a transaction. */
import type { EVMInterface } from '@ethereumjs/evm';

/** By address and key. */
export type TransientValues = Map<string, Map<string, Uint8Array>>;

export class TransientStorageTap {
  /** What the latest call left behind, if anything. */
  left: TransientValues | undefined;
  private readonly storage: { _storage: TransientValues; clear(): void };

  constructor(evm: EVMInterface) {
    const storage = (this.storage = (
      evm as unknown as { transientStorage: TransientStorageTap['storage'] }
    ).transientStorage);
    const clear = storage.clear.bind(storage);
    storage.clear = () => {
      if (storage._storage.size === 0) return;
      this.left = storage._storage;
      clear();
    };
  }

  /** Has the next call start with the values. */
  fill(values: TransientValues | undefined): void {
    this.left = undefined;
    if (values) this.storage._storage = structuredClone(values);
  }
}
