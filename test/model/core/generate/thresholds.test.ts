import { expect } from 'chai';
import { derivedBuilders } from '../../../../model/core/generate/derived.ts';
import { atThresholds } from '../../../../model/core/generate/thresholds.ts';
import { START_TIME } from '../../../../model/core/world.ts';
import { defineContract } from '../../../../model/index.ts';
import { play, scenarioIn, worldOf } from '../alone.ts';

/** The calls made around the thresholds of a function that reverts unless the test is met. */
function callsAround(declaration, isAllowed, tries = 16) {
  const world = worldOf(
    defineContract({
      abi: [declaration, 'error No()'],
      rules: { f: (tx, ...args) => isAllowed(tx, ...args) || tx.revert('No') },
    }),
  );
  const flow = atThresholds(derivedBuilders(world.system.member('it')));
  return Array.from({ length: tries }, (_, index) => play(scenarioIn(world, index), flow)).flat();
}

function expectBothSides(calls, read, { allowed, refused }) {
  expect(calls.map((call) => [read(call), call.ok])).to.deep.include.members([
    [allowed, true],
    [refused, false],
  ]);
}

describe('the search for thresholds', () => {
  it('finds a ceiling that only the rule knows', () => {
    const calls = callsAround('function f(address to, uint256 amount)', (_, _to, amount) => amount <= 987_654_321n);
    expectBothSides(calls, ({ args }) => args[1], { allowed: 987_654_321n, refused: 987_654_322n });
  });

  it('finds a ceiling of a million tokens of 18 decimals', () => {
    const calls = callsAround('function f(uint256 amount)', (_, amount) => amount <= 10n ** 24n, 200);
    expectBothSides(calls, ({ args }) => args[0], { allowed: 10n ** 24n, refused: 10n ** 24n + 1n });
  });

  it('finds a floor below zero', () => {
    const calls = callsAround('function f(int32 offset)', (_, offset) => offset >= -54_321n);
    expectBothSides(calls, ({ args }) => args[0], { allowed: -54_321n, refused: -54_322n });
  });

  it('finds a least payment', () => {
    const calls = callsAround('function f() payable', ({ value }) => value >= 7_654_321n);
    expectBothSides(calls, ({ value }) => value, { allowed: 7_654_321n, refused: 7_654_320n });
  });

  it('finds a deadline', () => {
    const deadline = START_TIME + 1_234_567n;
    const calls = callsAround('function f()', ({ now }) => now <= deadline);
    expectBothSides(calls, ({ time }) => time, { allowed: deadline, refused: deadline + 1n });
  });
});
