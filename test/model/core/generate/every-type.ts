/** A contract with one function for each kind of ABI type. */
import { defineContract } from '../../../../model/index.ts';
import { worldOf } from '../alone.ts';

const TYPES = [
  ...[8, 16, 24, 64, 160, 248, 256].flatMap((bits) => [`uint${bits}`, `int${bits}`]),
  ...['bytes1', 'bytes4', 'bytes20', 'bytes31', 'bytes32', 'bytes', 'string', 'bool', 'address'],
  ...['uint8[]', 'int16[3]', 'string[]', 'bytes[2]', 'bytes3[2][]', 'address[][2]', 'bool[][]'],
  ...['(uint8 only)', '(int8 a, string b)', '(address a, bytes2[] b)[]', '((int40 x, bytes y)[2] a, bool b)[2]'],
];

export const world = worldOf(
  defineContract({
    abi: TYPES.map((type, i) => `function take${i}(${type} value)`),
    // Values in the state are drawn too, and must not be taken for those of another type.
    state: {
      held: { initial: [-200n, 300n, 2n ** 255n, true, 'user1', '0x12', '0xzz', `0x${'ab'.repeat(20)}`], shownBy: [] },
    },
    rules: Object.fromEntries(TYPES.map((_, i) => [`take${i}`, () => {}])),
  }),
);

export const functions = world.system.member('it').allFunctions;
