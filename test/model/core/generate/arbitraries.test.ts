import { expect } from 'chai';
import fc from 'fast-check';
import * as AbiParameters from 'ox/AbiParameters';
import { formatTrace, parseTrace } from '../../../../harness/index.ts';
import { allFit, fits, typesOf } from '../../../../model/core/abi.ts';
import { decodeCall, encode, encodeCall } from '../../../../model/core/coding.ts';
import { arbitraryFor, argumentsFor } from '../../../../model/core/generate/arbitraries.ts';
import { callTo, scenarioIn } from '../alone.ts';
import { functions, world } from './every-type.ts';

const { system } = world;
const sample = (type) => fc.sample(arbitraryFor({ type }, scenarioIn(world)), { seed: 1, numRuns: 1500 });

function expectToSurvive(fn, args) {
  expect(decodeCall(fn, encodeCall(fn, args))).to.deep.equal(args);
  const trace = { setup: system.usualSetup, steps: [callTo(fn.name, ...args)] };
  expect(parseTrace(formatTrace(trace, system), 't.json', system)).to.deep.equal(trace);
}

describe('a drawn value', () => {
  for (const fn of functions) {
    it(`fits ${typesOf(fn)}, and survives coding and a trace`, () => {
      const property = fc.property(argumentsFor(fn.inputs, scenarioIn(world)), (args) => {
        expect(allFit(fn.inputs, args)).to.equal(true);
        // Unlike the model's coding, this checks each value against the declared width.
        expect(encode(fn.inputs, args)).to.equal(AbiParameters.encode(fn.inputs, args));
        expectToSurvive(fn, args);
      });
      fc.assert(property, { seed: 1, numRuns: 60, includeErrorInReport: true });
    });
  }

  it('is sometimes at an edge of its type, or one that the state holds', () => {
    expect(sample('int24')).to.include.members([-(2n ** 23n), -200n, -1n, 0n, 2n ** 23n - 1n]);
    expect(sample('uint64')).to.include.members([0n, 2n ** 64n - 1n, world.timestamp]);
    expect(sample('address')).to.include(`0x${'ab'.repeat(20)}`);
    expect(sample('bool[]').map(({ length }) => length)).to.include.members([0, 1, 3]);
  });
});

describe('a string', () => {
  it('stays a string in a trace, whatever it looks like', () => {
    const fn = functions.find(({ inputs }) => inputs[0].type === 'string');
    for (const text of ['', '0x', '0xAB', '12', 'user1', '"\\\n', 'é😀', '\0a\0']) expectToSurvive(fn, [text]);
  });
});

describe('a value does not fit', () => {
  for (const [type, values] of Object.entries({
    uint8: [-1n, 256n, 1, '0x01'],
    int8: [-129n, 128n],
    bytes2: ['0x12', '0x123456', 'abcdef', '0xzzzz', 1n],
    bytes: ['0x1', '', '0xzz'],
    address: ['0x12', 'user1'],
    'bool[2]': [[true], [true, 1n], true],
  })) {
    it(`${type} if it is of another size or kind`, () => {
      expect(values.filter((value) => fits({ type }, value))).to.deep.equal([]);
    });
  }
});
