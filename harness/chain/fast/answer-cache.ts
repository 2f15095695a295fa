/**
 * Answers to questions about state, across replays. The EVM is deterministic, so a question that finds the same
 * values in the slots that it reads gives the same answer. Each question's answers form a tree with a level per read.
 */
import type { Address } from '../../../model/core/values.ts';
import type { Inspection } from '../chain.ts';
import type { Slot, Slots } from '../slots.ts';

/** A read, and what follows from one value that it may find. Most reads only ever find one, which needs no table. */
interface Read {
  readonly address: Address;
  readonly key: bigint;
  readonly value: bigint;
  readonly next: Node;
  others: Map<bigint, Node> | undefined;
}

type Node = Read | { readonly answer: unknown };

const after = (read: Read, value: bigint): Node | undefined =>
  value === read.value ? read.next : read.others?.get(value);

const MAX_ANSWERS = 20_000;

export class AnswerCache {
  private readonly questions = new Map<string, Node>();
  private size = 0;

  constructor(private readonly slots: Slots) {}

  find<T>(question: string, earlier: ReadonlyMap<Slot, bigint> | undefined): Inspection<T> | undefined {
    const slots: Slot[] = [];
    let node = this.questions.get(question);
    while (node !== undefined && 'next' in node) {
      const slot = this.slots.at(node.address, node.key);
      slots.push(slot);
      node = after(node, earlier?.get(slot) ?? slot.value);
    }
    return node && { answer: node.answer as T, slots, expiry: undefined };
  }

  keep(question: string, { answer, slots, expiry }: Inspection<unknown>): void {
    if (expiry !== undefined) return;
    if (++this.size > MAX_ANSWERS) {
      this.questions.clear();
      this.size = 0;
    }
    const pathFrom = (start: number): Node =>
      slots
        .slice(start)
        .reduceRight<Node>((next, { address, key, value }) => ({ address, key, value, next, others: undefined }), {
          answer,
        });
    let node = this.questions.get(question);
    if (node === undefined) return void this.questions.set(question, pathFrom(0));
    for (const [i, { value }] of slots.entries()) {
      if (!('next' in node)) return;
      const read: Read = node;
      node = after(read, value);
      if (node === undefined) return void (read.others ??= new Map()).set(value, pathFrom(i + 1));
    }
  }
}
