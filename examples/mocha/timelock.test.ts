import assert from 'node:assert/strict';
import { assertPassed, invariant, run } from 'lockstep';
import { accounts, call, predict, startingWorld } from 'lockstep/model';

// `before` and `after` read the bytecode's state, and `args` is typed after the functions in `on`.
const cancelsOnlyPending = invariant({
  id: 'CANCEL-ONLY-PENDING',
  claim: 'Only a pending operation is cancelled, and it is then forgotten.',
  when: 'cancel succeeds',
  on: ['timelock.cancel'],
  applies: ({ ok }) => ok,
  holds: ({ args: [id], before, after }) =>
    before.view('timelock.isOperationPending', id) && !after.view('timelock.isOperation', id),
});

describe('the timelock', () => {
  it('agrees with the model, and keeps our own invariant', async () => {
    const report = await run({
      // Your build, such as 'out'. Without one, the bundled contracts are tested.
      artifacts: process.env.ARTIFACTS,
      suite: 'timelock',
      // With a seed and a count, and no time limit, every machine takes the same steps.
      seed: 1,
      sequences: 20,
      invariants: [cancelsOnlyPending],
    });
    // Naming the invariant also fails the test if its precondition never held.
    assertPassed(report, [cancelsOnlyPending.id]);
    console.log(`${cancelsOnlyPending.id} was evaluated ${report.invariants[cancelsOnlyPending.id]} times`);
  });

  it('is specified to refuse a new delay even from its admin', () => {
    const { outcome } = predict(startingWorld(), call(accounts.admin, 'timelock.updateDelay', 0n));
    assert.deepEqual(outcome, { ok: false, error: 'TimelockUnauthorizedCaller', args: [accounts.admin] });
  });
});
