import { expect } from 'chai';
import fc from 'fast-check';
import { ModelError } from '../../../model/core/revert.ts';
import { defineContract } from '../../../model/index.ts';

const counter = defineContract({
  abi: ['function count() view returns (uint256)', 'function raise()', 'event Raised()', 'error TooHigh()'],
  state: { count: { initial: 0n, shownBy: 'count' } },
  rules: { raise() {} },
});

const sound = { id: 'A', claim: '', when: '', applies: () => true, holds: () => true };

describe('a mistake', () => {
  for (const [extension, message] of [
    [undefined, 'extend: takes an object'],
    [null, 'extend: takes an object'],
    [{ raise() {} }, 'extend: raise must be written inside "rules: { … }"'],
    [{ rule: {} }, 'extend: unknown key "rule"; did you mean "rules"?'],
    [{ traits: {} }, 'extend: unknown key "traits"'],
    [{ generators: { flow: [] } }, 'generators: unknown key "flow"; did you mean "flows"?'],
    [{ generators: { arguments: { raise: [] } } }, 'generators.arguments.raise: must be a fast-check arbitrary'],
    [{ generators: { arguments: { rise: fc.constant([]) } } }, 'generators.arguments: unknown function "rise"'],
    [{ abi: 'function lower()' }, 'abi: must be a list'],
    [{ abi: ['error Low()', 'lower(uint256)'] }, 'abi[1]: "lower(uint256)" is not a declaration'],
    [{ abi: ['function lower(unit256 by)'] }, 'abi[0]: "function lower(unit256 by)" is not a declaration'],
    [{ abi: ['function lower()'] }, 'rules: lower is in the ABI, but has no rule'],
    [{ abi: ['constructor(uint256 first)'] }, 'rules: construct is in the ABI, but has no rule'],
    [{ rules: { rise() {} } }, 'rules: unknown function "rise"; did you mean "raise"?'],
    [{ rules: { raise: 1n } }, 'rules.raise: must be a function'],
    [{ events: { Raised: 'Lifted' } }, 'events.Raised: must be a function'],
    [{ events: { Rised() {} } }, 'events: unknown event "Rised"; did you mean "Raised"?'],
    [{ abi: ['event Own()'], events: { Own() {} } }, 'events: unknown event "Own"'],
    [{ errors: { ToHigh() {} } }, 'errors: unknown error "ToHigh"; did you mean "TooHigh"?'],
    [{ state: { cap: 0n } }, 'state.cap: must be { initial, shownBy }'],
    [{ state: { cap: { initial: 0n } } }, 'state.cap: must be { initial, shownBy }'],
    [{ state: { cap: { initial: 5, shownBy: [] } } }, 'state.cap.initial: must be a bigint: 5n'],
    [{ state: { cap: { initial: 0n, shownBy: 'cap' } } }, 'state.cap.shownBy: unknown getter "cap"'],
    [{ state: { cap: { initial: 0n, shownBy: ['count', 'raise'] } } }, 'state.cap.shownBy: unknown getter "raise"'],
    [{ optional: ['rise'] }, 'optional: unknown function "rise"'],
    [{ without: 'raise' }, 'without: must be a list'],
    [{ without: ['raise(uint256)'] }, 'without: unknown function "raise(uint256)"'],
    [{ without: ['Raised()'] }, 'without: unknown function "Raised()"'],
    [{ invariants: sound }, 'invariants: must be a list'],
    [{ invariants: [{ ...sound, holds: true }] }, 'invariants[0].holds: must be a function'],
    [{ invariants: [{ ...sound, on: 'it.raise' }] }, 'invariants[0].on: must be a list'],
    [{ invariants: [sound, sound] }, 'two invariants have the ID A'],
  ]) {
    it(`in an extension is refused with: ${message}`, () => {
      expect(() => counter.extend(extension)).to.throw(ModelError, message);
    });
  }

  for (const [description, message] of [
    [{ abi: [], without: [] }, 'defineContract: unknown key "without"'],
    [{ abi: ['function raise()'], rules: { rise() {} } }, 'rules: raise is in the ABI, but has no rule'],
  ]) {
    it(`in a description is refused with: ${message}`, () => {
      expect(() => defineContract(description)).to.throw(ModelError, message);
    });
  }
});
