import { expect } from 'chai';
import { assertPassed, run } from '../../../harness/index.ts';
import { addMember, replace } from '../../../tools/solidity/edits.ts';
import { editedBuild } from '../../support/builds.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { configWith } from './support.ts';

const EDITS = [
  addMember('error Busy(uint256 count); error Stopped(); bool public paused;'),
  addMember('function setPaused(bool value) external { paused = value; }'),
  addMember('modifier live() { if (paused) revert Stopped(); _; }'),
  replace(/(function deactivateModule\([^)]*\) external)/, '$1 live'),
  replace('EscrowManager__ModuleHasActiveEscrows(moduleAddress, active)', 'Busy(active)'),
];

const MODEL = `escrow.extend({
  abi: ['error Busy(uint256 count)', 'error Stopped()', 'function paused() view returns (bool)', 'function setPaused(bool value)'],
  state: { paused: { initial: false, shownBy: 'paused' } },
  errors: { EscrowManager__ModuleHasActiveEscrows: (tx, module, count) => tx.revert('Busy', count) },
  rules: {
    setPaused: ({ state }, value) => void (state.paused = value),
    deactivateModule: (tx, ...args) => (tx.state.paused ? tx.revert('Stopped') : tx.super.deactivateModule(...args)),
  },
})`;

describe('a probe whose calls an extension changes', () => {
  async function search(edits) {
    const [artifacts, config] = [await editedBuild('escrow', edits), configWith(`escrow: { model: ${MODEL} }`)];
    return run({ artifacts, config, suite: 'escrow', seed: 1, sequences: 6, workers: 1, out: scratchFolder() });
  }

  it('raises no alarm on a correct build', async () => {
    const report = await search(EDITS);
    assertPassed(report);
    expect(report.outcomes['escrow.deactivateModule']).to.include.keys('Busy', 'Stopped');
  });

  it('still sees a wrong count', async () => {
    const { failures } = await search([...EDITS, replace('[msg.sender] += 1', '[msg.sender] += 2')]);
    expect(failures[0].title).to.include('activeEscrows differs');
  });
});
