import { expect } from 'chai';
import { sameReceipt } from '../../../harness/lockstep/compare.ts';
import { findTraces, readTrace } from '../../../harness/trace/read.ts';
import { deuss, predict, startingWorld } from '../../../model/index.ts';
import { receiptOf } from '../../../model/core/predict.ts';
import { functionOf } from '../../../model/core/steps.ts';

describe('the model alone', () => {
  it("gives the real contracts' answer to every recorded call", () => {
    let compared = 0;
    for (const file of findTraces(['test/recordings'])) {
      const { setup, steps } = readTrace(deuss, file);
      let world = startingWorld(setup);
      for (const [i, step] of steps.entries()) {
        const prediction = predict(world, step);
        world = prediction.world;
        if (step.expect === undefined) continue;
        expect(
          sameReceipt(receiptOf(functionOf(deuss, step), prediction), step.expect),
          `${file}, step ${i + 1}`,
        ).to.equal(true);
        compared++;
      }
    }
    expect(compared).to.equal(22_837);
  });
});
