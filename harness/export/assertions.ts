/** What the model expects, as calls to the assertions in `runtime.sol`. */
import type { AbiFunction, Parameter } from '../../model/core/abi.ts';
import { encodeCall, type RawLog, type Receipt, selectorOf } from '../../model/core/coding.ts';
import type { Log } from '../../model/core/messages.ts';
import { known, type System } from '../../model/core/system.ts';
import type { Address, Hex } from '../../model/core/values.ts';
import type { Fact } from '../observe/fact.ts';
import { receiptIn } from '../observe/getter.ts';
import { type Expressions, hexLiteral } from './expressions.ts';
import { comment, stringLiteral } from './text.ts';
import type { IgnoredLogs, Tolerance } from './tolerance.ts';

const joined = (words: readonly Hex[]): Hex => `0x${words.map((word) => word.slice(2)).join('')}`;

export class Assertions {
  constructor(
    private readonly system: System,
    private readonly expressions: Expressions,
  ) {}

  outcome(fn: AbiFunction | undefined, receipt: Receipt): string {
    return `expectOutcome(result, ${this.outcomeExpression(fn, receipt)});`;
  }

  logs(
    logs: readonly Log[],
    encoded: readonly RawLog[],
    tolerance: Tolerance,
    beacons: readonly Address[] = [],
  ): string[] {
    const reason = 'Forge also records the logs of a call that reverts.';
    const undone = tolerance.undoneEmitters.map((emitter): IgnoredLogs => ({
      kind: 'Extra',
      emitter,
      topics: [],
      reason,
    }));
    const plumbing = beacons.map((emitter): IgnoredLogs => ({
      kind: 'Extra',
      emitter,
      topics: [],
      reason: "A beacon's logs are not compared.",
    }));
    const accepted = tolerance.acceptedLogs.map((one) => ({ ...one, reason: `Accepted: ${one.reason}` }));
    return [
      `Event[] memory logs = new Event[](${logs.length});`,
      ...logs.flatMap((log, i) => [
        `logs[${i}] = ${this.logExpression(log, encoded[i] as RawLog)};`,
        ...(tolerance.isFailureReport(log) ? [`logs[${i}].followsRevert = true;`] : []),
      ]),
      ...[...plumbing, ...accepted, ...undone].flatMap(({ kind, emitter, topics, reason }) => [
        comment(reason),
        `ignore${kind}(result, logs, ${this.expressions.address(emitter)}, ${hexLiteral(joined(topics))});`,
      ]),
      'expectLogs(result, logs);',
    ];
  }

  /** @param expected The text of the model's reading. */
  fact(fact: Fact, expected: string): string {
    const { system, expressions } = this;
    const { kind, args } = fact;
    const name = stringLiteral(fact.name());
    if (kind === 'ether')
      return `expectCount(${name}, ${expressions.address(args[0] as Address)}.balance, ${expected});`;
    const probe = system.probes.get(kind);
    if (probe) {
      const values = args.map((arg, i) => expressions.typed(probe.inputs[i] as Parameter, arg));
      return `expectCount(${name}, ${kind}(${values.join(', ')}), ${expected});`;
    }
    const fn = known(system.functions, kind);
    const question = `${expressions.address(fn.address)}, ${expressions.calldata(fn.address, encodeCall(fn, args))}`;
    return `expectView(${name}, ${question}, ${this.outcomeExpression(fn, receiptIn(expected))});`;
  }

  private outcomeExpression(fn: AbiFunction | undefined, { ok, data }: Receipt): string {
    const { system, expressions } = this;
    if (ok) return data === '0x' ? 'succeeds()' : `answers(${expressions.encoded(fn?.outputs ?? [], data)})`;
    const error = system.errors.get(selectorOf(data));
    if (error === undefined) return `revertsWithData(${hexLiteral(data)})`;
    return `reverts(${stringLiteral(error.signature)}, ${expressions.encoded(error.inputs, `0x${data.slice(10)}`)})`;
  }

  private logExpression({ event }: Log, { address, topics, data }: RawLog): string {
    const { expressions } = this;
    const inputs = (isIndexed: boolean): Parameter[] =>
      event.inputs.filter(({ indexed = false }) => indexed === isIndexed);
    const parts = [
      expressions.address(address),
      stringLiteral(event.signature),
      expressions.encoded(inputs(true), joined(topics.slice(1))),
      expressions.encoded(inputs(false), data),
    ];
    return `logged(${parts.join(', ')})`;
  }
}
