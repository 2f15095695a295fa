/**
 * Answers to questions about state, across sequences. The EVM is deterministic, so a question that finds the same
 * values in the slots that it reads gives the same answer. Each question's answers form a tree with a level per read.
 */
import type { Address } from '../../../model/core/values.ts';
import type { Inspection } from '../chain.ts';
import type { Slot, Slots } from '../slots.ts';

type Node =
  { readonly answer: unknown } | { readonly address: Address; readonly key: bigint; readonly next: Map<bigint, Node> };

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
      node = node.next.get(earlier?.get(slot) ?? slot.value);
    }
    return node && { answer: node.answer as T, slots, expiry: undefined };
  }

  keep(question: string, { answer, slots, expiry }: Inspection<unknown>): void {
    if (expiry !== undefined) return;
    if (++this.size > MAX_ANSWERS) {
      this.questions.clear();
      this.size = 0;
    }
    let level: Map<string | bigint, Node> = this.questions;
    let branch: string | bigint = question;
    for (const { address, key, value } of slots) {
      const node: Node = level.get(branch) ?? { address, key, next: new Map() };
      if (!('next' in node)) return;
      level.set(branch, node);
      [level, branch] = [node.next, value];
    }
    level.set(branch, { answer });
  }
}
