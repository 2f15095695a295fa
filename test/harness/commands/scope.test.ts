import { expect } from 'chai';
import { bundle } from '../../../harness/bundle.ts';
import { Project } from '../../../harness/commands/project.ts';
import { scopeOfSuite } from '../../../harness/commands/scope.ts';
import { defineContract } from '../../../model/index.ts';
import { refusalOf } from '../trace/scratch.ts';

describe('a suite', () => {
  let project;
  before(async () => {
    const model = defineContract({ abi: ['function open()'], rules: { open() {} } });
    project = await Project.open(bundle, { config: { contracts: { vault: { model } } } });
  });

  it('names any tested contracts, or all of them', () => {
    expect(scopeOfSuite(project, 'vault').subjects).to.deep.equal(['vault']);
    expect(scopeOfSuite(project, 'vault,timelock').subjects).to.have.members(['timelock', 'vault']);
    expect(scopeOfSuite(project, 'all').subjects).to.have.members(['escrow', 'timelock', 'vault']);
  });

  it('is refused if it names anything else', () => {
    for (const suite of ['', 'valut', 'bond', 'vault,erc20'])
      expect(refusalOf(() => scopeOfSuite(project, suite))).to.equal(
        `suite must be escrow, timelock, vault or all, not ${suite}`,
      );
  });
});
