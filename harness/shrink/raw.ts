/** Raw calldata has no ABI, so it is taken for a selector and some words. */
import { type Call, isCall, type Step } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import { toBytes32 } from '../../model/core/values.ts';
import { mapLeaves, rewrite } from './rewrite.ts';

const isRaw = (system: System, step: Step): step is Call =>
  isCall(step) && step.trailing !== undefined && system.addresses.has(step.call);

function withWords(step: Call, change: (word: bigint, place: number) => bigint): Call {
  const data = step.trailing ?? '0x';
  const words = data
    .slice(10)
    .replace(/.{64}/g, (word, at: number) => toBytes32(change(BigInt(`0x${word}`), at / 64)).slice(2));
  return { ...step, trailing: `0x${data.slice(2, 10)}${words}` };
}

/** Changes the words of raw calldata, and the numbers for added functions that no hint knows for ids. */
export function withUnknownNumbers(system: System, steps: readonly Step[], change: (number: bigint) => bigint): Step[] {
  return rewrite(system, steps, (call) =>
    mapLeaves(call, (leaf, { name = '' }) => {
      const isKnown =
        call.fn.status !== 'unmodelled' || system.shrinking.some(({ counter }) => counter?.isId(name, call));
      return typeof leaf === 'bigint' && !isKnown ? change(leaf) : leaf;
    }),
  ).map((step) => (isRaw(system, step) ? withWords(step, change) : step));
}

/** With one word of raw calldata replaced by a small number or a plain account, unless it is one. */
export function* withPlainerWords(system: System, steps: readonly Step[]): Generator<Step[]> {
  const plain = [0n, 1n, 2n, ...system.definition.plainAccounts.slice(0, 1).map(BigInt)];
  for (const [i, step] of steps.entries()) {
    if (!isRaw(system, step)) continue;
    for (let place = 0; place < 8; place++)
      for (const [rank, simpler] of plain.entries())
        yield steps.with(
          i,
          withWords(step, (word, at) => (at === place && !plain.slice(0, rank).includes(word) ? simpler : word)),
        );
  }
}
