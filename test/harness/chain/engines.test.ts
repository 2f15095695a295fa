import { expect } from 'chai';
import fc from 'fast-check';
import { loadBuild } from '../../../harness/build/load.ts';
import { netWrites } from '../../../harness/chain/recorder.ts';
import { emptyTally } from '../../../harness/lockstep/tally.ts';
import { Tester } from '../../../harness/lockstep/tester.ts';
import { DEFAULT_SETUP, invariants } from '../../../model/index.ts';
import { bugBuild } from '../../support/builds.ts';
import { sequence } from '../../support/sequences.ts';

const tree = ({ from, to, data, value, ok, output, inner }) => ({ from, to, data, value, ok, output, inner: inner.map(tree) });

/** Everything that the steps do, going on past any divergence from the model. At the end every fact is read afresh. */
async function history(tester, steps) {
  const session = await tester.session(DEFAULT_SETUP);
  const events = [];
  for (const [i, step] of steps.entries()) {
    const check = i === steps.length - 1 ? tester.check : 'full';
    const { execution, divergence } = await session.step(step, { tally: emptyTally(), check });
    const writes = netWrites(execution?.writes ?? []).map(({ slot, next }) => `${slot.address} ${slot.key} ${next}`);
    events.push({ receipt: execution?.receipt, calls: execution?.calls.map(tree), writes: writes.sort(), broken: divergence?.broken ?? [] });
  }
  const facts = [...session.observer.watched()].map((fact) => `${fact.name()} ${session.observer.entry(fact).answer.text}`);
  return { events, facts: facts.sort() };
}

describe('the fast path and the plain path', () => {
  for (const [bug, suite] of [[undefined, 'all'], ['payout-does-not-debit', 'escrow'], ['marked-done-before-calls', 'timelock']]) {
    it(`give the same outcomes, calls, logs and state on ${bug ?? 'the correct build'}`, async () => {
      const build = loadBuild({ artifacts: bug && (await bugBuild(bug)) });
      const [fast, plain] = ['fast', 'plain'].map((engine) => new Tester({ build, upgrade: {}, engine, strictWrites: false }, invariants));
      await fc.assert(
        fc.asyncProperty(fc.noBias(fc.nat()), async (seed) => {
          const steps = sequence(seed, 0, suite).steps.slice(0, 50);
          expect(await history(fast, steps)).to.deep.equal(await history(plain, steps));
        }),
        { seed: 1, numRuns: bug ? 1 : 2, endOnFailure: true },
      );
    });
  }
});
