// @ts-nocheck
/** What the model expects, as calls to the assertions in `runtime.sol`. */
import { type AbiFunction, errorsBySelector, functionsByLabel, known } from '../../model/core/abi.ts';
import { encodeCall, type RawLog, type Receipt, selectorOf } from '../../model/core/coding.ts';
import type { Log } from '../../model/core/messages.ts';
import type { Address, Hex } from '../../model/core/values.ts';
import type { World } from '../../model/core/world.ts';
import { contracts } from '../../model/names.ts';
import type { Fact } from '../observe/fact.ts';
import { receiptIn } from '../observe/getter.ts';
import { addressExpression, calldataExpression, encodedExpression, hexLiteral } from './expressions.ts';
import { stringLiteral } from './text.ts';

function outcomeExpression(fn: AbiFunction | undefined, { ok, data }: Pick<Receipt, 'ok' | 'data'>): string {
  if (ok) return data === '0x' ? 'succeeds()' : `answers(${encodedExpression(fn?.outputs ?? [], data)})`;
  const error = errorsBySelector.get(selectorOf(data));
  if (error === undefined) return `revertsWithData(${hexLiteral(data)})`;
  return `reverts("${error.signature}", ${encodedExpression(error.inputs, `0x${data.slice(10)}`)})`;
}

export function expectOutcome(fn: AbiFunction | undefined, receipt: Receipt): string {
  return `expectOutcome(result, ${outcomeExpression(fn, receipt)});`;
}

function logExpression({ event }: Log, { address, topics, data }: RawLog): string {
  const indexed = topics.slice(1).reduce<Hex>((all, topic) => `${all}${topic.slice(2)}`, '0x');
  const inTopics = encodedExpression(
    event.inputs.filter((input) => input.indexed),
    indexed,
  );
  const inData = encodedExpression(
    event.inputs.filter((input) => !input.indexed),
    data,
  );
  return `Event(${addressExpression(address)}, "${event.signature}", ${inTopics}, ${inData})`;
}

export function expectLogs(logs: readonly Log[], encoded: readonly RawLog[]): string[] {
  if (logs.length === 0) return ['expectLogs(result, new Event[](0));'];
  return [
    `Event[] memory logs = new Event[](${logs.length});`,
    ...logs.map((log, i) => `logs[${i}] = ${logExpression(log, encoded[i] as RawLog)};`),
    'expectLogs(result, logs);',
  ];
}

export function expectFact(fact: Fact, world: World): string {
  const { kind, args } = fact;
  const [name, expected] = [stringLiteral(fact.name()), fact.predict(world)];
  const address = (i: number): string => addressExpression(args[i] as Address);
  if (kind === 'ether') return `expectCount(${name}, ${address(0)}.balance, ${expected});`;
  if (kind === 'activeEscrows') return `expectCount(${name}, activeEscrows(${address(0)}), ${expected});`;
  if (kind === 'reserve') return `expectCount(${name}, reserve(${args[0]}, ${address(1)}, ${args[2]}), ${expected});`;

  const fn = known(functionsByLabel, kind);
  const outcome = outcomeExpression(fn, receiptIn(expected));
  return `expectView(${name}, ${fn.contract}, ${calldataExpression(contracts[fn.contract], encodeCall(fn, args))}, ${outcome});`;
}
