/** From a step's `expect` to the bytes that the call must produce. */
import type { AbiFunction } from '../../model/core/abi.ts';
import { encode, encodeCall, encodeLog, type RawLog, type Receipt } from '../../model/core/coding.ts';
import type { Hex } from '../../model/core/values.ts';
import { asList, type JsonObject, kindOf } from './fields.ts';
import { KEYS, TOPICS } from './format.ts';
import { lookUp, readAddress, type Reader, readHex, readValue, readValues } from './read-values.ts';

function isRaw(json: unknown): json is string {
  return typeof json === 'string' && /^0x/i.test(json);
}

function readLog(json: unknown, field: string, reader: Reader): RawLog {
  const kind = kindOf(json, field, { event: KEYS.event, topics: KEYS.rawLog });
  const log = json as JsonObject;
  if (kind === 'topics') {
    return {
      address: readAddress(log.address, `${field}.address`, reader),
      topics: readValue(TOPICS, log.topics, `${field}.topics`, reader) as Hex[],
      data: readHex(log.data, `${field}.data`),
    };
  }
  const event = lookUp(reader.system.events, 'event', log.event, `${field}.event`);
  const args = readValues(`${event.label} has`, event.inputs, log.args, `${field}.args`, reader);
  return encodeLog(event.address, event, args);
}

function readSuccess(fn: AbiFunction | undefined, { returns, events = [] }: JsonObject, reader: Reader): Receipt {
  const outputs = fn?.outputs ?? [];
  const data = isRaw(returns)
    ? readHex(returns, 'expect.returns')
    : encode(outputs, readValues(`${fn?.label ?? 'the call'} returns`, outputs, returns, 'expect.returns', reader));
  const logs = asList(events, 'expect.events').map((event, i) => readLog(event, `expect.events[${i}]`, reader));
  return { ok: true, data, logs };
}

function readRevertData({ reverts, args }: JsonObject, reader: Reader): Hex {
  if (reverts === '' || isRaw(reverts)) {
    readValues('a revert without a name has', [], args, 'expect.args', reader);
    return readHex(reverts || '0x', 'expect.reverts');
  }
  const error = lookUp(reader.system.errors, 'error', reverts, 'expect.reverts');
  return encodeCall(error, readValues(`${error.name} has`, error.inputs, args, 'expect.args', reader));
}

export function readExpect(fn: AbiFunction | undefined, json: unknown, reader: Reader): Receipt {
  const kind = kindOf(json, 'expect', { returns: KEYS.success, reverts: KEYS.failure });
  const receipt =
    kind === 'returns'
      ? readSuccess(fn, json as JsonObject, reader)
      : { ok: false, data: readRevertData(json as JsonObject, reader), logs: [] };
  for (const { data } of [receipt, ...receipt.logs]) reader.spend(data, 'expect');
  return receipt;
}
