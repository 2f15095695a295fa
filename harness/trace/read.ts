/** Finds and reads traces. Every refusal is an InputError that names the file, the step or field, and the cause. */
import path from 'node:path';
import { END_OF_TIME } from '../../model/core/generate/scenario.ts';
import type { Member } from '../../model/core/member.ts';
import { functionOf, isCall, type Setup } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import type { Address, Value } from '../../model/core/values.ts';
import { START_TIME } from '../../model/core/world.ts';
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
import { CALL_OPTIONS, FORMAT, KEYS, LIMITS, VERSION, WAIT_OPTIONS } from './format.ts';
import { parseDocument, stepLabel } from './json.ts';
import { readOptions } from './options.ts';
import { readExpect } from './read-expect.ts';
import { readAddress, Reader, readInteger, readInvocation, readValues } from './read-values.ts';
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

/** A table with an entry for some of the tested contracts. */
function perSubject<T>(
  system: System,
  json: unknown,
  field: string,
  read: (subject: Member, entry: unknown, field: string) => T,
): Record<string, T> {
  const tested = system.testedWith(system.subjects.map(({ name }) => name));
  const given = withKeys(json, field, Object.fromEntries(tested.map(({ name }) => [name, ''])));
  return Object.fromEntries(
    Object.entries(given).map(([name, entry]) => [name, read(system.member(name), entry, `${field}.${name}`)]),
  );
}

function readSetup(reader: Reader, json: unknown = {}): Setup {
  const { system } = reader;
  const { deployWith, initializers, ...switches } = withKeys(json, 'setup', {
    ...system.definition.switches,
    ...KEYS.setup,
  });
  const readArguments = ({ name, creation }: Member, args: unknown, field: string): Value[] =>
    readValues(`${name}.${creation?.name} takes`, creation?.inputs ?? [], args, field, reader);
  return {
    ...system.usualSetup,
    ...Object.fromEntries(Object.entries(switches).map(([key, value]) => [key, asBoolean(value, `setup.${key}`)])),
    ...(deployWith !== undefined && { deployWith: perSubject(system, deployWith, 'setup.deployWith', readArguments) }),
    ...(initializers !== undefined && {
      initializers: perSubject(system, initializers, 'setup.initializers', (_, signature, field) =>
        asString(signature, field),
      ),
    }),
  };
}

function readSender(json: unknown, reader: Reader): Address {
  const { system } = reader;
  const sender = readAddress(json, 'from', reader);
  if (system.canSend(sender)) return sender;
  const senders = [...system.addresses].filter(([, address]) => system.canSend(address)).map(([name]) => name);
  throw new FieldError(
    'from',
    `${quote(json)} cannot send a transaction; the senders are ${senders.join(', ')}, and any other address without code`,
  );
}

function readAction(json: unknown, reader: Reader): TraceStep {
  const kind = kindOf(json, '', { call: KEYS.call, wait: KEYS.wait, upgrade: KEYS.upgrade });
  const { from, call, args, value = 0, expect, wait, upgrade } = json as JsonObject;
  if (kind === 'wait')
    return { wait: readInteger(wait, 'wait', reader), ...readOptions(WAIT_OPTIONS, json as JsonObject, reader) };
  if (kind === 'upgrade') {
    if (upgrade === 'schedule' || upgrade === 'execute') return { upgrade, from: readSender(from, reader) };
    if (upgrade !== true) throw mismatch(upgrade, 'upgrade', 'true, "schedule" or "execute"');
    if (from !== undefined) throw new FieldError('from', 'only "schedule" and "execute" upgrade steps have a sender');
    return { upgrade };
  }
  const step = {
    from: readSender(from, reader),
    ...readInvocation(call, args, '', reader),
    value: readInteger(value, 'value', reader),
    ...readOptions(CALL_OPTIONS, json as JsonObject, reader),
  };
  return expect === undefined ? step : { ...step, expect: readExpect(functionOf(reader.system, step), expect, reader) };
}

function readSteps(reader: Reader, list: readonly unknown[], file: string, lines: readonly number[]): TraceStep[] {
  let clock = START_TIME;
  return list.map((json, i) =>
    within(`${file}: ${stepLabel(i, lines[i])}`, () => {
      const step = readAction(json, reader);
      if ('wait' in step) {
        clock += step.wait;
        if (clock > END_OF_TIME)
          throw new FieldError('wait', `takes the clock to ${clock}, which does not fit in 64 bits`);
      }
      const { note } = json as JsonObject;
      return note === undefined ? step : { ...step, note: asString(note, 'note') };
    }),
  );
}

/** `file` is only for messages. */
export function parseTrace(system: System, text: string, file: string): Trace {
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
    const reader = new Reader(system);
    const setup = readSetup(reader, fields.setup);
    const steps = readSteps(reader, asList(fields.steps, 'steps'), file, stepLines);
    if (!steps.some(isCall)) throw new FieldError('steps', 'there is no call, so the trace would test nothing');
    return { ...title, ...(invariants.length > 0 && { invariants }), setup, steps };
  });
}

export function readTrace(system: System, file: string): Trace {
  return parseTrace(system, readText(file, LIMITS.fileBytes), file);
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
