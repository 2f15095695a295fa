/** A step's state diff. */
import type { Patch } from 'immer';
import { keyText, Mapping, type Scalar } from './mapping.ts';
import type { World } from './world.ts';

/** For an entry of a mapping, the path ends in the key as text, and `op` is `add` the first time that it is set. */
export interface Change extends Patch {
  readonly key?: readonly Scalar[];
}

const at = (world: World, path: Patch['path']): unknown =>
  path.reduce<unknown>((part, name) => (part as Record<string, unknown> | undefined)?.[name], world);

/** To immer, a mapping changes as a whole. Such a patch becomes one change for each entry. */
export function changesBetween(before: World, after: World, patches: readonly Patch[]): Change[] {
  const changes: Change[] = [];
  for (const patch of patches) {
    const path = patch.path.slice(0, -1);
    const old = at(before, path);
    const mapping = at(after, path);
    if (!(old instanceof Mapping && mapping instanceof Mapping)) changes.push(patch);
    else
      for (const [key, value] of (mapping as Mapping<Scalar[], unknown>).changedSince(old))
        changes.push({ op: old.has(...key) ? 'replace' : 'add', path: [...path, keyText(key)], value, key });
  }
  return changes;
}
