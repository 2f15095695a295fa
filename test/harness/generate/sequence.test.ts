import { expect } from 'chai';
import { scopeOfTrace } from '../../../harness/commands/scope.ts';
import { deuss, formatTrace, parseTrace } from '../../../harness/index.ts';
import { escrowHandlers } from '../../../model/escrow/generators/handlers.ts';
import { timelockHandlers } from '../../../model/timelock/generators/handlers.ts';
import { sequence } from '../../support/sequences.ts';

describe('generated sequences', () => {
  it('depend on the seed and the index, and on nothing else', () => {
    const first = sequence(7, 3).steps;
    expect(sequence(7, 2).steps).to.not.deep.equal(first);
    expect(sequence(8, 3).steps).to.not.deep.equal(first);
    expect(sequence(7, 3).steps).to.deep.equal(first);
  });

  it('survive being written as a trace and read back', () => {
    for (let index = 0; index < 10; index++) {
      const { setup, steps } = sequence(2, index);
      expect(parseTrace(formatTrace({ setup, steps }), 'trace.json')).to.deep.equal({ setup, steps });
    }
  });

  for (const suite of ['escrow', 'timelock'] as const) {
    it(`of the ${suite} suite test only the ${suite}`, () => {
      for (let index = 0; index < 10; index++)
        expect(scopeOfTrace(deuss, '', sequence(3, index, suite)).subjects).to.deep.equal([suite]);
    });
  }

  it('run all 13 handlers, and count those that a clamp skips', () => {
    const handlers = {};
    for (let index = 0; index < 64; index++) sequence(1, index, 'all', handlers);
    const ran = Object.keys(handlers).filter((name) => handlers[name].ran > 0);
    expect(ran)
      .to.have.length(13)
      .and.to.have.members(Object.keys({ ...escrowHandlers, ...timelockHandlers }));
    expect(handlers.fuzz_deactivateModule.skipped).to.be.above(0);
  });
});
