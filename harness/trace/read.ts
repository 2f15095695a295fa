/** Finds and reads traces. Every refusal is an InputError that names the file, the step or field, and the cause. */
import path from 'node:path';
import { functionsByLabel, known } from '../../model/abi/catalog.ts';
import { refusedDeployment } from '../../model/genesis.ts';
import { nameOf, senders } from '../../model/names.ts';
import { DEFAULT_SETUP, functionOf, isCall, type Setup } from '../../model/steps.ts';
import type { Address } from '../../model/values.ts';
import { START_TIME } from '../../model/world.ts';
import { InputError } from '../errors.ts';
import { listJsonFiles, MEBIBYTE, readText, statOf } from '../files.ts';
import {
  asBoolean,
  asList,
  asString,
  FieldError,
  isObject,
  type JsonObject,
  kindOf,
  mismatch,
  quote,
  within,
  withKeys,
} from './fields.ts';
import { fitsIn, FORMAT, KEYS, LIMITS, VERSION } from './format.ts';
import { parseDocument, stepLabel } from './json.ts';
import { readExpect } from './read-expect.ts';
import { Budget, readAddress, readInvocation, readUint, readValues } from './read-values.ts';
import type { Trace, TraceStep } from './trace.ts';

/** Comes before every other check, since nothing else can be said of a file in another format. */
function checkFormat(json: unknown): void {
  if (!isObject(json))
    throw new FieldError('', `not a trace: expected an object with "format" and "steps", found ${quote(json)}`);
  if (json.format === FORMAT) return;
  if (json.format === undefined) {
    if (Array.isArray(json.steps)) withKeys(json, '', KEYS.trace);
    throw new FieldError('', `not a trace: it has no "format": "${FORMAT}"`);
  }
  const version = Number(/^lockstep-trace\/(\d+(\.\d+)?)$/.exec(asString(json.format, 'format'))?.[1]);
  if (version > VERSION) {
    throw new FieldError(
      'format',
      `${quote(json.format)} is newer than "${FORMAT}", which this version reads; upgrade Lockstep`,
    );
  }
  throw mismatch(json.format, 'format', `"${FORMAT}"`);
}

function readDeployments(json: unknown): Setup['deployWith'] {
  const given = Object.entries(withKeys(json, 'setup.deployWith', KEYS.deployWith)).map(([contract, args]) => {
    const { label, inputs } = known(functionsByLabel, `${contract}.initialize`);
    return [
      contract,
      readValues(`${label} takes`, inputs, args, `setup.deployWith.${contract}`, new Budget()),
    ] as const;
  });
  const deployWith = Object.fromEntries(given);
  const refusal = refusedDeployment({ ...DEFAULT_SETUP, deployWith });
  if (refusal) throw new FieldError('setup.deployWith', refusal);
  return deployWith;
}

function readSetup(json: unknown = {}): Setup {
  const { deployWith, ...options } = withKeys(json, 'setup', KEYS.setup);
  return {
    ...DEFAULT_SETUP,
    ...Object.fromEntries(Object.entries(options).map(([key, value]) => [key, asBoolean(value, `setup.${key}`)])),
    ...(deployWith !== undefined && { deployWith: readDeployments(deployWith) }),
  };
}

function readSender(json: unknown): Address {
  const sender = readAddress(json, 'from');
  if (senders.includes(sender)) return sender;
  throw new FieldError(
    'from',
    `${quote(json)} cannot send a transaction; the senders are ${senders.map(nameOf).join(', ')}`,
  );
}

function readAction(json: unknown, budget: Budget): TraceStep {
  const kind = kindOf(json, '', { call: KEYS.call, wait: KEYS.wait, upgrade: KEYS.upgrade });
  const { from, call, args, value = 0, expect, wait, upgrade } = json as JsonObject;
  if (kind === 'wait') return { wait: readUint(wait, 'wait') };
  if (kind === 'upgrade') {
    if (upgrade !== true) throw mismatch(upgrade, 'upgrade', 'true');
    return { upgrade };
  }
  const step = { from: readSender(from), ...readInvocation(call, args, '', budget), value: readUint(value, 'value') };
  return expect === undefined ? step : { ...step, expect: readExpect(functionOf(step), expect, budget) };
}

function readSteps(list: readonly unknown[], file: string, lines: readonly number[]): TraceStep[] {
  const budget = new Budget();
  let clock = START_TIME;
  return list.map((json, i) =>
    within(`${file}: ${stepLabel(i, lines[i])}`, () => {
      const step = readAction(json, budget);
      if ('wait' in step) {
        clock += step.wait;
        if (!fitsIn('uint64', clock))
          throw new FieldError('wait', `takes the clock to ${clock}, which does not fit in 64 bits`);
      }
      const { note } = json as JsonObject;
      return note === undefined ? step : { ...step, note: asString(note, 'note') };
    }),
  );
}

/** `file` is only for messages. */
export function parseTrace(text: string, file: string): Trace {
  if (text.length > LIMITS.fileBytes)
    throw new InputError(`${file}: is larger than the limit of ${LIMITS.fileBytes / MEBIBYTE} MiB`);
  if (text.trim() === '') throw new InputError(`${file}: is empty`);
  const { json, stepLines, flaw } = parseDocument(text.replace(/^\uFEFF/, ''), file);
  return within(file, () => {
    checkFormat(json);
    if (flaw) throw flaw;
    const fields = withKeys(json, '', KEYS.trace);
    if (fields.$schema !== undefined) asString(fields.$schema, '$schema');
    const title = fields.title === undefined ? {} : { title: asString(fields.title, 'title') };
    const invariants =
      fields.invariants === undefined
        ? []
        : asList(fields.invariants, 'invariants').map((id, i) => asString(id, `invariants[${i}]`));
    const setup = readSetup(fields.setup);
    const steps = readSteps(asList(fields.steps, 'steps'), file, stepLines);
    if (!steps.some(isCall)) throw new FieldError('steps', 'there is no call, so the trace would test nothing');
    return { ...title, ...(invariants.length > 0 && { invariants }), setup, steps };
  });
}

export function readTrace(file: string): Trace {
  return parseTrace(readText(file, LIMITS.fileBytes), file);
}

function tracesAt(place: string): string[] {
  if (!statOf(place).isDirectory()) return [place];
  const files = listJsonFiles(place);
  if (files.length === 0) throw new InputError(`${place}: the folder holds no traces (*.json)`);
  return files;
}

/** The files named, and every JSON file under the folders named, once each. `readTrace` refuses any that is no trace. */
export function findTraces(paths: readonly string[]): string[] {
  return [...new Map(paths.flatMap(tracesAt).map((file) => [path.resolve(file), file])).values()];
}
