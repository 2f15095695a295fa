import { generate, setupFor } from '../../harness/generate/sequence.ts';
import type { Suite } from '../../model/core/generate/scenario.ts';
import { startingWorld } from '../../model/deuss/genesis.ts';

/** A generated sequence, with the model's state before each step. */
export function sequence(seed: number, index: number, suite: Suite = 'all') {
  const id = { seed, index, suite, upgrades: false };
  const setup = setupFor(id);
  const start = startingWorld(setup);
  const planned = [...generate(id, start)].map((entry, i, all) => ({
    ...entry,
    before: all[i - 1]?.prediction.world ?? start,
  }));
  return { setup, planned, steps: planned.map(({ step }) => step) };
}
