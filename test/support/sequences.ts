import { setupFor } from '../../harness/generate/plan.ts';
import { generate } from '../../harness/generate/sequence.ts';
import { deuss, startingWorld } from '../../model/index.ts';

/** A generated sequence, with the model's state before each step. */
export function sequence(seed: number, index: number, suite = 'all', handlers = {}) {
  const id = { seed, index, subjects: suite === 'all' ? ['escrow', 'timelock'] : [suite], upgrades: false };
  const setup = setupFor(deuss, id);
  // The asset manager's other arguments are there to be refused.
  if (setup.deployWith?.assets) return { setup, planned: [], steps: [] };
  const start = startingWorld(setup);
  const planned = [...generate(id, start, handlers)].map((entry, i, all) => ({
    ...entry,
    before: all[i - 1]?.prediction.world ?? start,
  }));
  return { setup, planned, steps: planned.map(({ step }) => step) };
}
