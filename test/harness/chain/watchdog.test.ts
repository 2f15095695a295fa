import { expect } from 'chai';
import { budgetFor } from '../../../harness/chain/budget.ts';
import { Watchdog } from '../../../harness/chain/watchdog.ts';

const CALLS = 10_000;
const BYTES = 128 * CALLS;
const SLOT_GAS = 22_100;
const budget = budgetFor(BYTES, CALLS);

/** The share of the budget's gas that is used before the rounds are cut off, if they are. */
function cutOffAt(rounds: number, gasPerRound: number, round: (watchdog: Watchdog) => void): number | undefined {
  const [watchdog, frame] = [new Watchdog(), {}];
  watchdog.begin(budget);
  for (let i = 0; i < rounds; i++) {
    round(watchdog);
    try {
      watchdog.noteJump(frame, budget.gas - i * gasPerRound);
    } catch {
      return (i * gasPerRound) / budget.gas;
    }
  }
  return undefined;
}

describe('the watchdog, in a batch that no block could hold', () => {
  it('soon ends one that loops for long at every call', () => {
    expect(cutOffAt(CALLS, 3_000_000, (watchdog) => watchdog.noteCall())).to.be.below(0.1);
  });

  it('lets every call use its share of the gas', () => {
    expect(cutOffAt(CALLS, budget.gas / CALLS, (watchdog) => watchdog.noteCall())).to.equal(undefined);
  });

  it('ends a loop that fills storage', () => {
    expect(cutOffAt(budget.gas / SLOT_GAS, SLOT_GAS, (watchdog) => watchdog.noteNewSlot())).to.be.below(0.3);
  });

  it('lets all of its data be stored', () => {
    expect(cutOffAt(BYTES / 32, SLOT_GAS, (watchdog) => watchdog.noteNewSlot())).to.equal(undefined);
  });
});
