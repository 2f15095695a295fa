/** Spoils a right call in one place, by the ABI type of that place. Two spoilt places show the order of the checks. */
import type { Parameter } from '../../model/abi/catalog.ts';
import { UNKNOWN_SELECTOR } from '../../model/dispatch.ts';
import { type Call, functionOf } from '../../model/steps.ts';
import { type Address, type Hex, toBytes32, type Value, ZERO_ADDRESS, ZERO_BYTES32 } from '../../model/values.ts';
import { ROLES } from '../observe/questions.ts';
import { FIRST_ADDRESS, nearNumber, someBytes, twinAddress, twinWord } from './boundaries.ts';
import { ACTORS, EVERYONE, type Script, type Stage } from './stage.ts';

function otherWord(stage: Stage, name: string | undefined, word: Hex): Hex {
  const { dice } = stage;
  const operationIds = (): Hex[] => [word, ...stage.operations.slice(-8).map(({ id }) => id)];
  const kin = name === 'moduleType' ? stage.moduleTypes : name === 'role' ? ROLES : name === 'salt' ? stage.salts : operationIds();
  return dice.weighted<() => Hex>([
    [3, () => ZERO_BYTES32],
    [1, () => toBytes32(1n)],
    [4, () => twinWord(dice, word)],
    [3, () => dice.pick(kin)],
  ])();
}

function otherList(stage: Stage, parameter: Parameter, list: readonly Value[]): Value[] {
  const { dice } = stage;
  const element = { type: parameter.type.slice(0, -2) };
  const filler = list[0] ?? { address: ZERO_ADDRESS, bytes: '0x' as Hex }[element.type] ?? 0n;
  if (list.length === 0 || dice.chance(0.3)) return [...list, filler];
  if (dice.chance(0.4)) return list.slice(0, -1);
  if (dice.chance(0.2)) return list.toReversed();
  const at = dice.chance(0.5) ? list.length - 1 : dice.below(list.length);
  return list.map((item, i) => (i === at ? otherValue(stage, element, item) : item));
}

function otherValue(stage: Stage, parameter: Parameter, value: Value): Value {
  const { dice } = stage;
  if (typeof value === 'object') return otherList(stage, parameter, value);
  if (typeof value === 'boolean') return !value;
  if (typeof value === 'bigint') return parameter.type === 'uint8' ? dice.pick([0n, 0n, 1n, 2n, 3n, 4n, 5n, 255n]) : nearNumber(dice, value);
  switch (parameter.type) {
    case 'address':
      return dice.weighted<() => Address>([
        [5, () => ZERO_ADDRESS],
        [1, () => FIRST_ADDRESS],
        [4, () => dice.pick(EVERYONE)],
        [1, () => twinAddress(dice, value)],
      ])();
    case 'bytes32':
      return otherWord(stage, parameter.name, value);
    case 'bytes4':
      return dice.pick<Hex>(['0x00000000', '0xffffffff', UNKNOWN_SELECTOR, `0x${value.slice(2, -1)}e`]);
    default:
      return dice.pick<Hex>(['0x', UNKNOWN_SELECTOR, `${value}00`, `0x${value.slice(2, -2)}ff`, someBytes(dice)]);
  }
}

export function perturb(stage: Stage, call: Call): Call {
  const { dice } = stage;
  const inputs = functionOf(call)?.inputs ?? [];
  if (dice.chance(0.04)) return { ...call, value: dice.pick([1n, 1n, 1000n]) };
  if (inputs.length === 0 || dice.chance(0.22)) return { ...call, from: dice.pick(ACTORS) };
  const at = dice.below(inputs.length);
  return { ...call, args: call.args.map((arg, i) => (i === at ? otherValue(stage, inputs[i] as Parameter, arg) : arg)) };
}

/** Offers many spoilt versions of a call. Getting the state ready for it was the costly part, and most of these revert. */
export function* barrage(stage: Stage, call: Call, count: number): Script {
  for (let i = 0; i < count; i++) {
    let candidate = call;
    for (let faults = stage.dice.pick([1, 1, 1, 2, 2, 2, 3]); faults > 0; faults--) candidate = perturb(stage, candidate);
    yield { candidate };
  }
}
