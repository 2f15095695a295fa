/** Finds a config and runs it. */
import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../errors.ts';
import { MEBIBYTE, readText } from '../files.ts';
import { isObject } from '../trace/fields.ts';
import type { Config } from './config.ts';
import { blamingConfig } from './mistakes.ts';

export const CONFIG_NAMES = ['ts', 'mts', 'js', 'mjs'].map((extension) => `lockstep.config.${extension}`);
const MAX_CONFIG_BYTES = 4 * MEBIBYTE;

/** The config in the working folder, if it has one. */
export function findConfig(): string | undefined {
  const [file, rival] = CONFIG_NAMES.filter((name) => fs.existsSync(name));
  if (rival !== undefined)
    throw new InputError(`${file} and ${rival} are both here. Delete one, or name one with --config.`);
  return file;
}

export async function loadConfig(file: string): Promise<Config> {
  const source = readText(file, MAX_CONFIG_BYTES);
  const { createJiti } = await import('jiti');
  // The config must get this very copy of Lockstep, whichever is installed beside it, and even if none is.
  const [library, fastCheck] = await Promise.all([import('../index.ts'), import('fast-check')]);
  const virtualModules = { lockstep: library, 'lockstep/model': library, 'fast-check': fastCheck };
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
