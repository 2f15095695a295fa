/** A Solidity mapping. A write costs the same however many entries there are, which a plain object under immer does not. */
import { freeze, immerable } from 'immer';
import { Map as PersistentMap } from 'immutable';

export type Scalar = bigint | boolean | string;

/** The keys written so far, the latest first. The keys that a step wrote are found without comparing two tables. */
interface Written {
  readonly text: string;
  readonly earlier: Written | undefined;
}

/** A class, so that immer leaves it alone. */
class Contents<Key, Item> {
  constructor(
    readonly zero: Item,
    readonly entries: PersistentMap<string, readonly [Key, Item]>,
    readonly written: Written | undefined,
  ) {}
}

const hasSlash = (part: Scalar): boolean => typeof part === 'string' && part.includes('/');

export function keyText(key: readonly Scalar[]): string {
  if (key.length === 1) return `${key[0]}`;
  if (key.some(hasSlash)) return JSON.stringify(key.map(String)).replaceAll('/', '\\u002f');
  return key.length === 2 ? `${key[0]}/${key[1]}` : key.join('/');
}

/**
 * Solidity's `balances.get(holder)[id]` is `balances.get(holder, id)`. Like all of the model's state, a mapping can be
 * changed only through a draft.
 */
export class Mapping<Key extends readonly Scalar[], Item> {
  static readonly [immerable] = true;
  private contents: Contents<Key, Item>;

  /** @param zero What a key that was never set maps to. */
  constructor(zero: Item) {
    this.contents = new Contents<Key, Item>(zero, PersistentMap(), undefined);
  }

  get(...key: Key): Item {
    const { entries, zero } = this.contents;
    return entries.size === 0 ? zero : (entries.get(keyText(key))?.[1] ?? zero);
  }

  set(...keyAndItem: [...Key, Item]): void {
    const { zero, entries, written } = this.contents;
    const [key, item] = [keyAndItem.slice(0, -1) as unknown as Key, keyAndItem.at(-1) as Item];
    const text = keyText(key);
    if (entries.get(text)?.[1] === item) return;
    this.contents = new Contents(zero, entries.set(text, [key, freeze(item, true)]), { text, earlier: written });
  }

  /** Whether the key was ever set, if only to zero. */
  has(...key: Key): boolean {
    return this.contents.entries.has(keyText(key));
  }

  /** Every key that was ever set, with its item, in no particular order. */
  entries(): (readonly [Key, Item])[] {
    return [...this.contents.entries.values()];
  }

  /** The entries of the latest writes, the latest first. */
  latest(writes: number): (readonly [Key, Item])[] {
    const { entries, written } = this.contents;
    const latest: (readonly [Key, Item])[] = [];
    for (let write = written; write !== undefined && latest.length < writes; write = write.earlier)
      latest.push(entries.get(write.text) as readonly [Key, Item]);
    return latest;
  }

  /** The entries that differ from those of an earlier state of this mapping. */
  changedSince(earlier: Mapping<Key, Item>): (readonly [Key, Item])[] {
    const [{ entries, written }, old] = [this.contents, earlier.contents];
    const changed = new Map<string, readonly [Key, Item]>();
    for (let write = written; write !== undefined && write !== old.written; write = write.earlier) {
      const entry = entries.get(write.text) as readonly [Key, Item];
      if (entry[1] !== old.entries.get(write.text)?.[1]) changed.set(write.text, entry);
    }
    return [...changed.values()].reverse();
  }
}
