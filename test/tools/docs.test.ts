import { expect } from 'chai';
import type { FunctionLabel } from '../../model/contracts/index.ts';
import { functionsOf } from '../../model/core/abi.ts';
import { reverts } from '../../model/outcomes.ts';
import { described, pages, published, regenerated } from '../../tools/docs/pages.ts';

/** Guards that the code has, but that a run is not asked to reach. */
const UNLISTED: Partial<Record<FunctionLabel, readonly string[]>> = {
  // Before `initialize` no module has a type, and its two modules get different ones.
  'escrow.initialize': ['EscrowManager__ModuleAlreadyRegistered'],
};

describe('the readable spec', () => {
  for (const page of pages) {
    it(`has an up-to-date docs/${page}.md`, () => {
      expect(published(page), 'the page is stale: run `npm run docs`').to.equal(regenerated(page));
    });

    it(`finds every revert of the ${page} in model/outcomes.ts`, () => {
      const unlisted = described[page].flatMap(({ name, errors }) => {
        const label = functionsOf[page].get(name)?.label as FunctionLabel | undefined;
        if (label === undefined) return [];
        const listed: readonly string[] = [...(reverts[label] ?? []), ...(UNLISTED[label] ?? [])];
        return [...errors]
          .filter((error) => !listed.includes(error))
          .map((error) => `${label}: ${error || 'an empty revert'}`);
      });
      expect(unlisted).to.deep.equal([]);
    });
  }

  it('follows helpers and callbacks, and keeps the guards in order', () => {
    const { rules = [] } = described.escrow.find(({ name }) => name === 'claim') ?? {};
    expect(
      rules.filter(({ verb }) => verb === 'revert').map(({ text }) => text.replace(/^EscrowManager__|\(.*/g, '')),
    ).to.deep.equal([
      'Reentrancy',
      'EscrowNotFound',
      'ModuleNotAuthorized',
      'ZeroAmount',
      'InsufficientBalance',
      'InvalidBeneficiary',
    ]);
  });

  it('restores an edited table, and keeps edited prose', () => {
    const fresh = regenerated('timelock');
    const edited = `A new sentence.\n${fresh.replace('| `minDelay` |', '| `maxDelay` |')}`;
    expect(edited).to.include('maxDelay');
    expect(regenerated('timelock', edited)).to.equal(`A new sentence.\n${fresh}`);
  });

  it('refuses a page that has lost a marker', () => {
    expect(() => regenerated('timelock', published('timelock').replace('<!-- end -->', ''))).to.throw(
      'generated: state',
    );
  });
});
