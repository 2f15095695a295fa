import { List } from 'immutable';

type Checkpoint = readonly [block: bigint, value: bigint];

/** What a number was at the end of each block. It never changes: `with` gives a new one. */
export class Checkpoints {
  // Hidden, so that nothing that walks the state goes through the whole past.
  readonly #list: List<Checkpoint>;

  constructor(list = List<Checkpoint>()) {
    this.#list = list;
  }

  with(block: bigint, value: bigint): Checkpoints {
    const earlier = this.#list.last()?.[0] === block ? this.#list.pop() : this.#list;
    return new Checkpoints(earlier.push([block, value]));
  }

  at(block: bigint): bigint {
    let [low, high, value] = [0, this.#list.size, 0n];
    while (low < high) {
      const middle = (low + high) >> 1;
      const [since, then] = this.#list.get(middle) as Checkpoint;
      if (since > block) high = middle;
      else [low, value] = [middle + 1, then];
    }
    return value;
  }
}
