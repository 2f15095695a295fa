/** From a step's `expect` to the bytes that the call must produce. */
import { type AbiFunction, errorsByName, eventsByLabel } from '../../model/abi/catalog.ts';
import { encode, encodeCall, encodeLog, type RawLog, type Receipt } from '../../model/abi/coding.ts';
import { contracts } from '../../model/names.ts';
import type { Hex } from '../../model/values.ts';
import { asList, type JsonObject, kindOf } from './fields.ts';
import { KEYS, TOPICS } from './format.ts';
import { type Budget, lookUp, readAddress, readHex, readValue, readValues } from './read-values.ts';

function isRaw(json: unknown): json is string {
  return typeof json === 'string' && /^0x/i.test(json);
}

function readLog(json: unknown, field: string, budget: Budget): RawLog {
  const kind = kindOf(json, field, { event: KEYS.event, topics: KEYS.rawLog });
  const log = json as JsonObject;
  if (kind === 'topics') {
    return {
      address: readAddress(log.address, `${field}.address`),
      topics: readValue(TOPICS, log.topics, `${field}.topics`, budget) as Hex[],
      data: readHex(log.data, `${field}.data`),
    };
  }
  const event = lookUp(eventsByLabel, 'event', log.event, `${field}.event`);
  const args = readValues(`${event.label} has`, event.inputs, log.args, `${field}.args`, budget);
  return encodeLog(contracts[event.contract], event, args);
}

function readSuccess(fn: AbiFunction | undefined, { returns, events = [] }: JsonObject, budget: Budget): Receipt {
  const outputs = fn?.outputs ?? [];
  const data = isRaw(returns)
    ? readHex(returns, 'expect.returns')
    : encode(outputs, readValues(`${fn?.label ?? 'the call'} returns`, outputs, returns, 'expect.returns', budget));
  const logs = asList(events, 'expect.events').map((event, i) => readLog(event, `expect.events[${i}]`, budget));
  return { ok: true, data, logs };
}

function readRevertData({ reverts, args }: JsonObject, budget: Budget): Hex {
  if (reverts === '' || isRaw(reverts)) {
    readValues('a revert without a name has', [], args, 'expect.args', budget);
    return readHex(reverts || '0x', 'expect.reverts');
  }
  const error = lookUp(errorsByName, 'error', reverts, 'expect.reverts');
  return encodeCall(error, readValues(`${error.name} has`, error.inputs, args, 'expect.args', budget));
}

export function readExpect(fn: AbiFunction | undefined, json: unknown, budget: Budget): Receipt {
  const kind = kindOf(json, 'expect', { returns: KEYS.success, reverts: KEYS.failure });
  const receipt =
    kind === 'returns'
      ? readSuccess(fn, json as JsonObject, budget)
      : { ok: false, data: readRevertData(json as JsonObject, budget), logs: [] };
  for (const { data } of [receipt, ...receipt.logs]) budget.spend(data, 'expect');
  return receipt;
}
