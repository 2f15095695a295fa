import { isDeepStrictEqual } from 'node:util';
import { expect } from 'chai';
import * as AbiParameters from 'ox/AbiParameters';
import { allFit, typesOf } from '../../../../model/core/abi.ts';
import { encode } from '../../../../model/core/coding.ts';
import { argumentsFor } from '../../../../model/core/generate/arbitraries.ts';
import { everyMutation, mutate } from '../../../../model/core/generate/mutate.ts';
import { withoutSetup } from '../../../../model/core/generate/scenario.ts';
import { callTo, scenarioIn } from '../alone.ts';
import { functions, world } from './every-type.ts';

const changedIn = (call, other) => Object.keys(call).filter((key) => !isDeepStrictEqual(call[key], other[key]));

describe('mutating a call', () => {
  for (const [index, fn] of functions.entries()) {
    it(`changes one input at a time, and keeps to ${typesOf(fn)}`, () => {
      const scenario = scenarioIn(world, index);
      const changed = new Set();
      let call = callTo(fn.name, ...scenario.random.draw(argumentsFor(fn.inputs, scenario)));
      for (let i = 0; i < 200; i++) {
        const mutated = mutate(scenario, call);
        expect(allFit(fn.inputs, mutated.args), `${mutated.args}`).to.equal(true);
        expect(encode(fn.inputs, mutated.args)).to.equal(AbiParameters.encode(fn.inputs, mutated.args));
        expect(changedIn(call, mutated)).to.have.length.below(2);
        for (const input of changedIn(call, mutated)) changed.add(input);
        call = mutated;
      }
      expect([...changed]).to.have.members(['from', 'args', 'value']);
    });
  }

  it('in every way gives both neighbours of a number, wrapped as its type would', () => {
    const { name } = functions.find(({ inputs }) => inputs[0].type === 'int8');
    const calls = [
      ...everyMutation(
        scenarioIn(world),
        withoutSetup(() => callTo(name, 127n)),
      ),
    ];
    expect(calls.map(({ args }) => args[0])).to.include.members([0n, 126n, -128n]);
  });
});
