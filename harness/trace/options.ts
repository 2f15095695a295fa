/** Reads and lists the optional keys of a step. */
import type { Parameter } from '../../model/core/abi.ts';
import { isCall, type Step } from '../../model/core/steps.ts';
import type { Value } from '../../model/core/values.ts';
import { FieldError, type JsonObject } from './fields.ts';
import { CALL_OPTIONS, LIMITS, WAIT_OPTIONS } from './format.ts';
import { type Reader, readValue } from './read-values.ts';

const GREATEST: Record<string, number | undefined> = { gas: LIMITS.gas, gap: LIMITS.gapBytes };

export function readOptions(types: Record<string, Parameter>, json: JsonObject, reader: Reader): object {
  const options: Record<string, Value> = {};
  for (const key in types) {
    if (json[key] === undefined) continue;
    const value = readValue(types[key] as Parameter, json[key], key, reader);
    if (typeof value === 'bigint' && value > (GREATEST[key] ?? Infinity))
      throw new FieldError(key, `${value} is more than the limit of ${GREATEST[key]}`);
    if (value !== false) options[key] = value;
  }
  if (options.sameTransaction && options.origin)
    throw new FieldError('origin', 'a call in the same transaction has the origin of the call before it');
  return options;
}

/** The options that a step has, in the order in which they are written. */
export function optionsOf(step: Step): { key: string; parameter: Parameter; value: Value }[] {
  return Object.entries<Parameter>(isCall(step) ? CALL_OPTIONS : WAIT_OPTIONS).flatMap(([key, parameter]) => {
    const value = (step as unknown as Record<string, Value | undefined>)[key];
    return value === undefined ? [] : { key, parameter, value };
  });
}
