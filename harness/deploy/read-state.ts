/** Reads a contract's starting state from the chain, where the model cannot predict it. */
import { produce } from 'immer';
import { type AbiFunction, fits, type Parameter, typesOf } from '../../model/core/abi.ts';
import { decodeAnswer, encodeCall, type RawLog } from '../../model/core/coding.ts';
import type { StateField } from '../../model/core/contract.ts';
import { leavesIn } from '../../model/core/generate/state-values.ts';
import { Mapping, type Scalar } from '../../model/core/mapping.ts';
import type { Member } from '../../model/core/member.ts';
import { type Answer, type Value, ZERO_BYTES32 } from '../../model/core/values.ts';
import { stateOf, type World } from '../../model/core/world.ts';
import type { Chain } from '../chain/chain.ts';
import { describeCalldata, describeValue } from '../trace/describe.ts';
import { recognizeLog } from '../trace/spelling.ts';
import { BUILDER } from './deployer.ts';

/** The most keys of one mapping that are asked about. */
const MAX_KEYS = 20_000;

export interface StateRead {
  readonly world: World;
  /** Each value that is not the field's initial one, such as `timelock.getMinDelay() = 172800`. */
  readonly lines: readonly string[];
}

function keysFor(inputs: readonly Parameter[], candidates: readonly Value[]): Value[][] {
  return inputs.reduce<Value[][]>(
    (keys, input) =>
      keys
        .flatMap((key) => candidates.filter((one) => fits(input, one)).map((one) => [...key, one]))
        .slice(0, MAX_KEYS),
    [[]],
  );
}

async function ask(chain: Chain, fn: AbiFunction, key: readonly Value[]): Promise<Answer> {
  const { answer } = await chain.inspect((sandbox) => sandbox.view(fn.address, encodeCall(fn, key)));
  return answer.ok ? decodeAnswer(fn, answer.data) : undefined;
}

/** A predicted state, less the entries that the build's version may leave unset, if it has. */
export async function withoutLacked(chain: Chain, predicted: World, member: Member): Promise<World> {
  let world = predicted;
  for (const variant of member.model.variants) {
    const entry = variant.mayLack?.(member.placement.deployer);
    if (entry === undefined) continue;
    const { initial, getter } = member.model.fields.get(entry.field) as StateField;
    const key = entry.key as Scalar[];
    const unset = (initial as Mapping<Scalar[], Value>).get(...key);
    if ((await ask(chain, member.functions.get(getter as string) as AbiFunction, key)) !== unset) continue;
    world = produce(world, (draft: World) => {
      (stateOf(draft, member)[entry.field] as Mapping<Scalar[], Value>).set(...key, unset);
    });
  }
  return world;
}

/** @param args Those of its deployment. They, its logs and its constant getters say which keys are worth asking about. */
export async function readState(
  chain: Chain,
  world: World,
  member: Member,
  logs: readonly RawLog[],
  args: readonly Value[],
): Promise<StateRead> {
  const { system } = world;
  const named: unknown[] = [
    args,
    logs.map((log) => (log.address === member.address ? recognizeLog(system, log)?.args : [])),
  ];
  for (const fn of member.allFunctions)
    if (fn.view && fn.status !== 'absent' && typesOf(fn) === '()') named.push(await ask(chain, fn, []));
  const usual = [ZERO_BYTES32, 0n, 1n, true, false, ...system.constants.values(), ...system.addresses.values()];
  const candidates = [...new Set([...usual, member.placement.deployer, BUILDER, ...leavesIn(named)])];

  const values: { field: string; key: Value[]; value: Value }[] = [];
  const lines: string[] = [];
  for (const [field, { initial, getter }] of member.model.fields) {
    const fn = member.allFunctions.find(
      ({ name, inputs }) => name === getter && inputs.length > 0 === initial instanceof Mapping,
    );
    if (fn?.status !== 'modelled') continue;
    for (const key of keysFor(fn.inputs, candidates)) {
      const zero: unknown = initial instanceof Mapping ? initial.get(...(key as Scalar[])) : initial;
      const value = await ask(chain, fn, key);
      if (value === undefined || String(value) === String(zero)) continue;
      values.push({ field, key, value });
      const output = fn.outputs.length > 1 ? { type: 'tuple', components: fn.outputs } : (fn.outputs[0] as Parameter);
      lines.push(
        `${describeCalldata(system, fn.address, encodeCall(fn, key))} = ${describeValue(system, { ...output, name: fn.name }, value)}`,
      );
    }
  }

  return {
    lines,
    world: produce(world, (draft: World) => {
      const state = stateOf(draft, member);
      if (member.model.fields.has('initialized')) state.initialized = true;
      for (const { field, key, value } of values) {
        if (key.length > 0) (state[field] as Mapping<Scalar[], Value>).set(...(key as Scalar[]), value);
        else state[field] = value;
      }
    }),
  };
}
