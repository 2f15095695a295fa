import { expect } from 'chai';
import fc from 'fast-check';
import { loadBuild } from '../../../harness/build/load.ts';
import { netWrites } from '../../../harness/chain/recorder.ts';
import { emptyTally } from '../../../harness/lockstep/tally.ts';
import { Tester } from '../../../harness/lockstep/tester.ts';
import { DEFAULT_SETUP, invariants } from '../../../model/index.ts';
import { bugBuild } from '../../support/builds.ts';
import { sequence } from '../../support/sequences.ts';

// The fast path runs a proxy's implementation without asking the beacon for it.
const isNotToBeacon = ({ data }) => data !== '0x5c60da1b';
const tree = ({ from, to, data, value, ok, output, inner }) => ({
  from,
  to,
  data,
  value,
  ok,
  output,
  inner: inner.filter(isNotToBeacon).map(tree),
});

/** Everything that the steps do, going on past any divergence from the model. At the end every fact is read afresh. */
async function history(tester, steps) {
  const session = await tester.session(DEFAULT_SETUP);
  const events = [];
  for (const [i, step] of steps.entries()) {
    const isLast = i === steps.length - 1;
    const { execution, divergence } = await session.step(step, {
      tally: emptyTally(),
      check: isLast ? tester.check : 'full',
    });
    const writes = netWrites(execution?.writes ?? []).map(({ slot, next }) => `${slot.address} ${slot.key} ${next}`);
    // Reading everything again also brings up assets whose books broke at an earlier step.
    const broken = isLast ? [] : divergence?.broken;
    events.push({ receipt: execution?.receipt, calls: execution?.calls.map(tree), writes: writes.sort(), broken });
  }
  const facts = [...session.observer.watched()].map(
    (fact) => `${fact.name()} ${session.observer.entry(fact).answer.text}`,
  );
  return { events, facts: facts.sort() };
}

describe('the fast path and the plain path', () => {
  for (const [bug, suite] of [
    [undefined, 'all'],
    ['payout-does-not-debit', 'escrow'],
    ['marked-done-before-calls', 'timelock'],
  ]) {
    it(`give the same outcomes, calls, logs and state on ${bug ?? 'the correct build'}`, async () => {
      const build = loadBuild({ artifacts: bug && (await bugBuild(bug)) });
      const [fast, plain] = ['fast', 'plain'].map(
        (engine) => new Tester({ build, upgrade: {}, engine, strictWrites: false }, invariants),
      );
      await fc.assert(
        fc.asyncProperty(fc.noBias(fc.nat()), async (seed) => {
          const steps = sequence(seed, 0, suite).steps.slice(0, 40);
          const [actual, expected] = [await history(fast, steps), await history(plain, steps)];
          expect(actual.events).to.deep.equal(expected.events);
          expect(actual.facts).to.deep.equal(expected.facts);
        }),
        { seed: 1, numRuns: 1, endOnFailure: true },
      );
    });
  }
});
