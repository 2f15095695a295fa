/** The numbers that no getter gives: those that a description probes, and ether balances. */
import type { Member } from '../../model/core/member.ts';
import type { Probe, Query, Sandbox } from '../../model/core/observation.ts';
import { NotModelled } from '../../model/core/revert.ts';
import type { System } from '../../model/core/system.ts';
import type { Address } from '../../model/core/values.ts';
import type { World } from '../../model/core/world.ts';
import { describeAddress, describeOutcome, describeValue } from '../trace/describe.ts';
import { UINT } from '../trace/format.ts';
import type { Fact, Reading } from './fact.ts';
import { modelSandbox } from './model-sandbox.ts';

const count = (value: bigint): Reading => ({ text: `${value}`, value });

function describeCount(system: System, text: string): string {
  return /^\d+$/.test(text) ? describeValue(system, UINT, BigInt(text)) : text;
}

export function probed(system: System, { kind, args }: Query, probe: Probe & { readonly member: Member }): Fact {
  async function read(sandbox: Sandbox): Promise<Reading> {
    const result = await probe.read(sandbox, args);
    if (typeof result === 'bigint') return count(result);
    const outcome = describeOutcome(system, probe.member.functions.get(result.fn), result.receipt);
    return { text: `unknown: when probed, ${result.fn} ${outcome}`, value: undefined };
  }

  async function rehearse(world: World): Promise<string | undefined> {
    try {
      const { text, value } = await read(modelSandbox(world));
      return value === undefined ? text : undefined;
    } catch (error) {
      if (error instanceof NotModelled) return undefined;
      throw error;
    }
  }

  const describeArgument = (i: number): string =>
    (i === 0 && probe.enumeration?.[Number(args[0])]) || describeValue(system, probe.inputs[i] ?? UINT, args[i] ?? []);
  const question = `${kind}(${args.join()})`;
  return {
    kind,
    args,
    name: () => `${kind}(${args.map((_, i) => describeArgument(i)).join(', ')})`,
    predict: (world) => `${probe.predict(world, args)}`,
    rehearse: probe.member.model.extensions.length > 0 ? rehearse : undefined,
    read: (chain, earlier) => chain.inspect(read, earlier, question),
    describe: (text) => describeCount(system, text),
  };
}

export function ether(system: System, account: Address): Fact {
  return {
    kind: 'ether',
    args: [account],
    name: () => `ether(${describeAddress(system, account)})`,
    predict: (world) => `${world.ether.get(account)}`,
    async read(chain, earlier) {
      const { balance, slot } = await chain.etherOf(account);
      return { answer: count(earlier?.get(slot) ?? balance), slots: [slot], expiry: undefined };
    },
    describe: (text) => describeCount(system, text),
  };
}
