import { expect } from 'chai';
import { guarantees, invariants } from '../../model/index.ts';
import { findBug, ledgerBugs, reportedBugs, writtenBugs } from '../../tools/mutation/bugs/index.ts';
import { mechanicalCandidates } from '../../tools/mutation/bugs/mechanical/candidates.ts';
import { editedTarget } from '../../tools/solidity/edits.ts';

describe('planted bugs', () => {
  it('have unique names', async () => {
    const names = [...writtenBugs, ...(await mechanicalCandidates())].map(({ name }) => name);
    expect(new Set(names).size).to.equal(names.length);
  });

  it('all still fit the sources', async () => {
    for (const { name, contract, edits } of [...writtenBugs, ...(await mechanicalCandidates())]) {
      expect(() => editedTarget(contract, edits), name).not.to.throw();
    }
  });

  it('credit the report that each reported one is adapted from', () => {
    expect(reportedBugs.filter(({ source }) => source)).to.have.length(22);
  });

  it('include one for every invariant and guarantee', () => {
    expect(ledgerBugs).to.have.all.keys([...invariants, ...guarantees].map(({ id }) => id));
  });

  it('are found by name', async () => {
    expect(await findBug('no-readiness-check-before-calls')).to.include({ source: 'CVE-2021-39167' });
    for (const bug of (await mechanicalCandidates()).slice(0, 1)) expect(await findBug(bug.name)).to.deep.equal(bug);
  });
});
