import { expect } from 'chai';
import { Facts } from '../../../harness/observe/facts.ts';
import { showingChanges, watchedFromStart } from '../../../harness/observe/watch.ts';
import { sequence } from '../../support/sequences.ts';

// These depend on the clock or on several entries at once, and are compared when a slot that they read changes.
const DERIVED = /^(assets\.(validateAsset|isAssetSupported)|timelock\.(isOperation|getOperationState))/;

describe('the facts that show a change', () => {
  it('include every fact whose answer the change alters', () => {
    let altered = 0;
    for (let index = 0; index < 4; index++) {
      const { planned } = sequence(5, index);
      const facts = new Facts(planned[0].before.system);
      const watched = new Set(facts.all(watchedFromStart(planned[0].before)));
      for (const { before, prediction } of planned
        .filter(({ prediction }) => prediction.changes.length > 0)
        .slice(0, 60)) {
        const shown = new Set(facts.all(showingChanges(prediction.changes, before, prediction.world)));
        for (const fact of watched) {
          if (DERIVED.test(fact.kind) || fact.predict(before) === fact.predict(prediction.world)) continue;
          expect(shown.has(fact), fact.name()).to.equal(true);
          altered++;
        }
        for (const fact of shown) watched.add(fact);
      }
    }
    expect(altered).to.be.above(200);
  });
});
