/** Finds a config and runs it. */
import fs from 'node:fs';
import path from 'node:path';
import type { System } from '../../model/core/system.ts';
import { InputError } from '../errors.ts';
import { MEBIBYTE, readText } from '../files.ts';
import { isObject } from '../trace/fields.ts';
import { type Config, defineConfig } from './config.ts';
import { blamingConfig } from './mistakes.ts';

/** What an entry point joins to the harness. */
export interface Bundle {
  /** The system that a config adds to. */
  readonly system: System;
  /** The exports of `lockstep/model`. */
  readonly model: object;
}

export const CONFIG_NAMES = ['ts', 'mts', 'js', 'mjs'].map((extension) => `lockstep.config.${extension}`);
const MAX_CONFIG_BYTES = 4 * MEBIBYTE;

/** The config in the working folder, if it has one. */
export function findConfig(): string | undefined {
  const [file, rival] = CONFIG_NAMES.filter((name) => fs.existsSync(name));
  if (rival !== undefined)
    throw new InputError(`${file} and ${rival} are both here. Delete one, or name one with --config.`);
  return file;
}

export async function loadConfig(file: string, bundle: Bundle): Promise<Config> {
  const source = readText(file, MAX_CONFIG_BYTES);
  const { createJiti } = await import('jiti');
  // The config must get this very copy of Lockstep, whichever is installed beside it, and even if none is.
  const [{ model }, fastCheck] = [bundle, await import('fast-check')];
  const virtualModules = { lockstep: { ...model, defineConfig }, 'lockstep/model': model, 'fast-check': fastCheck };
  const filename = path.resolve(file);
  const jiti = createJiti(filename, { virtualModules, moduleCache: false, interopDefault: false });
  const { default: config } = await blamingConfig(
    file,
    async () =>
      (await jiti.evalModule(source, { filename, async: true, forceTranspile: true })) as { default?: unknown },
    true,
  );
  if (isObject(config)) return config;
  throw new InputError(`${file}: has no config; it must end in "export default defineConfig({ … })"`);
}
